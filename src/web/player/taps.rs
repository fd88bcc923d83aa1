//! What a tap on the map may mean, and what each meaning makes of the order box.

use axum::Json;
use serde::{Deserialize, Serialize};

use crate::geometry::Point;
use crate::orders::{Draft, MAX_MEGABYTES, Standing};
use crate::report::{self, Mark, map};
use crate::rules;
use crate::view::View;
use crate::web::access::Player;
use crate::web::forms::{Form, Typed};
use crate::web::responses::{Refusal, Reply, blocking};

/// With `unit` chosen: a tap at `x`,`y`, in hundredths of an inch, which may be `on` another unit. With no place, the
/// unit has only been chosen.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tap {
    unit: String,
    on: String,
    x: Option<i32>,
    y: Option<i32>,
    /// The lettering under the finger.
    label: String,
    orders: Typed,
}

#[derive(Serialize)]
struct Offer {
    clause: String,
    /// The box as it is to be if the offer is taken.
    with: String,
    /// The same if it is taken back. It is given only for a clause that is in the box.
    without: Option<String>,
}

#[derive(Serialize)]
pub struct Meanings {
    name: String,
    reach: String,
    /// The likeliest first.
    offers: Vec<Offer>,
    /// Why the likeliest meaning is not among them.
    objection: Option<String>,
    /// The box as it is to be if this round's orders for the unit are taken back, if it has any.
    cleared: Option<String>,
}

pub async fn tap(player: Player, form: Form<Tap, MAX_MEGABYTES>) -> Reply<Json<Meanings>> {
    blocking(move || {
        let state = &player.game.public().state;
        let ordered = state.round.as_ref().map(|round| round.desk(player.seat).ordered).unwrap_or_default();
        let is_stored = ordered.keys().any(|unit| unit.as_str() == form.value.unit);
        meanings(&state.table_for(player.seat), &form.value, is_stored).map(Json)
    })
    .await
}

/// `is_stored` if orders have been sent for the unit in this round.
fn meanings(view: &View, tap: &Tap, is_stored: bool) -> Reply<Meanings> {
    let find = |id: &str| view.pieces().find(|piece| piece.id.as_str() == id && piece.is_on_table());
    let piece = find(&tap.unit).ok_or_else(Refusal::missing)?;
    let arms = rules::consult(view, |tactics, _| tactics.arms(piece))?;
    let clauses = |mark: Mark| report::offers(view, piece, &arms, &mark);
    let place = tap.x.zip(tap.y).map(|(x, y)| Point::new(x.into(), y.into()));
    let place = map::place_labelled(&view.field, &tap.label).or(place).map(Mark::Place);
    let is_on_ground = place.is_some() && find(&tap.on).is_none();
    let tried: Vec<String> = match find(&tap.on) {
        _ if view.standing_of(piece) != Standing::Mine => Vec::new(),
        // The finger may have been meant for the ground beside it.
        Some(other) => {
            clauses(Mark::Unit(other)).into_iter().chain(place.into_iter().flat_map(clauses).take(1)).collect()
        }
        None => clauses(place.unwrap_or(Mark::Nothing)),
    };
    let roster = view.roster();
    let lines: Vec<String> = tried.iter().map(|clause| format!("{}: {clause}", piece.id)).collect();
    let sheets = rules::read_each(view, &roster, lines.iter().map(|line| [(1, line.as_str())]))?;
    // If it cannot do what a tap plainly means, the tap must not turn into some other order.
    // On the ground that is a move, and on an enemy it is to fire or to charge.
    let meant = &sheets[..sheets.len().min(if is_on_ground { 1 } else { 2 })];
    let is_refused = tap.x.is_some() && meant.iter().all(|sheet| !sheet.faults.is_empty());
    let objection = meant.first().filter(|_| is_refused).map(|sheet| sheet.faults[0].cause.clone());

    let draft = Draft::new(tap.orders.text(), piece.id, &roster);
    let mut offers = Vec::new();
    for (clause, _) in tried.into_iter().zip(&sheets).filter(|(_, sheet)| sheet.faults.is_empty()) {
        let without = draft.has(&clause).then(|| draft.without(&clause));
        offers.push(Offer { with: draft.with(&clause), without, clause });
    }
    Ok(Meanings {
        name: piece.name.clone(),
        reach: map::reach(view, piece, &arms)?,
        offers,
        objection,
        cleared: if is_stored { Some(draft.halted()) } else { draft.has_orders().then(|| draft.cleared()) },
    })
}

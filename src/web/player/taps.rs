//! What a tap on the map may mean, and what each meaning makes of the order box.

use axum::Json;
use serde::{Deserialize, Serialize};

use super::standing::standing_order;
use crate::geometry::Point;
use crate::history::State;
use crate::id::CommanderId;
use crate::model::Piece;
use crate::orders::{Allegiance, Draft, MAX_MEGABYTES};
use crate::report::{self, Mark, map};
use crate::rules;
use crate::view::{Capabilities, View, VisibleUnit};
use crate::web::access::Player;
use crate::web::forms::{Form, Typed};
use crate::web::responses::{ErrorPage, Reply, blocking};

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
    blocking(move || meanings(&player.game.public().state, player.seat, &form.value).map(Json)).await
}

fn on_table<'a>(view: &'a View, id: &str) -> Option<&'a VisibleUnit> {
    view.units.iter().find(|known| known.piece.id().as_str() == id && known.piece.is_on_table())
}

/// Every clause that the tap could mean, and how many of the first it plainly does.
fn candidates(view: &View, piece: &Piece, arms: &Capabilities, tap: &Tap) -> (Vec<String>, usize) {
    let clauses = |mark: Mark| report::offers(view, piece, arms, &mark);
    let place = tap.x.zip(tap.y).map(|(x, y)| Point::new(x.into(), y.into()));
    let moves = map::place_labelled(&view.field, &tap.label).or(place).map(|place| clauses(Mark::Place(place)));
    match (on_table(view, &tap.on), moves) {
        _ if view.allegiance_of(piece) != Allegiance::Mine => (Vec::new(), 0),
        // It is to fire or to charge, unless the finger was meant for the ground beside the enemy.
        (Some(other), moves) => {
            let mut attacks = clauses(Mark::Unit(&other.piece));
            attacks.extend(moves.into_iter().flatten().take(1));
            (attacks, 2)
        }
        (None, Some(moves)) => (moves, 1),
        (None, None) => (clauses(Mark::Nothing), 0),
    }
}

fn meanings(state: &State, seat: CommanderId, tap: &Tap) -> Reply<Meanings> {
    let view = &state.table.table_for(seat);
    let unit = on_table(view, &tap.unit).ok_or_else(ErrorPage::missing)?;
    let (piece, roster) = (&unit.piece, view.roster());
    let arms = rules::consult(view, |tactics, _| tactics.arms(piece))?;
    let (clauses, plain) = candidates(view, piece, &arms, tap);
    let lines: Vec<String> = clauses.iter().map(|clause| format!("{}: {clause}", piece.id())).collect();
    let sheets = rules::read_each(view, &roster, lines.iter().map(|line| [(1, line.as_str())]))?;
    // If it cannot do what a tap plainly means, the tap must not turn into some other order.
    let is_refused = plain > 0 && sheets.iter().take(plain).all(|sheet| !sheet.faults.is_empty());
    let objection = sheets.first().filter(|_| is_refused).map(|sheet| sheet.faults[0].cause.clone());

    let typed = Draft::new(tap.orders.text(), piece.id(), &roster);
    let standing = if typed.has_orders() { None } else { standing_order(state, view, &roster, unit) };
    let carried_on = standing.map(|lines| Draft::new(&(typed.cleared() + &lines), piece.id(), &roster));
    let draft = carried_on.as_ref().unwrap_or(&typed);
    let mut offers = Vec::new();
    for (clause, _) in clauses.into_iter().zip(&sheets).filter(|(_, sheet)| sheet.faults.is_empty()) {
        let without = typed.has(&clause).then(|| typed.without(&clause));
        offers.push(Offer { with: draft.with(&clause), without, clause });
    }
    // A gun keeps its load when it is given a target.
    if let Some(load) = report::loads(view).into_iter().find(|load| draft.has_start(load)) {
        offers.sort_by_key(|offer| !offer.clause.starts_with(&load));
    }
    let is_stored = state.round.as_ref().is_some_and(|round| round.desk(seat).ordered.contains_key(&piece.id()));
    Ok(Meanings {
        name: piece.spec.name.clone(),
        reach: map::reach(view, piece, &arms)?,
        offers,
        objection,
        cleared: if is_stored { Some(typed.halted()) } else { typed.has_orders().then(|| typed.cleared()) },
    })
}

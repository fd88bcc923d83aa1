//! What a tap on the map may mean, and what each meaning makes of the order box.

use axum::Json;
use serde::{Deserialize, Serialize};

use super::standing_order::standing_order;
use crate::error::Result;
use crate::geometry::Point;
use crate::history::State;
use crate::id::{CommanderId, UnitId};
use crate::model::Piece;
use crate::orders::{Allegiance, Draft, MAX_MEGABYTES, Roster, Sheet};
use crate::report::{self, Mark, map};
use crate::rules;
use crate::view::{Capabilities, View, VisibleUnit};
use crate::web::access::PlayerAccess;
use crate::web::extract::Form;
use crate::web::fields::TextField;
use crate::web::responses::{ErrorPage, WebResult, blocking};

/// A tap on the map. With no place, the unit has only been chosen.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TapForm {
    /// The unit that is chosen.
    unit: String,
    /// The unit under the finger, if any.
    #[serde(rename = "on")]
    tapped_unit: String,
    /// In hundredths of an inch.
    x: Option<i32>,
    y: Option<i32>,
    /// The lettering under the finger.
    label: String,
    /// The text in the order box.
    orders: TextField,
}

impl TapForm {
    /// A tap on a place's name is for that place.
    fn place(&self, view: &View) -> Option<Point> {
        if let Some(place) = map::place_labelled(&view.field, &self.label) {
            return Some(place);
        }
        Some(Point::new(self.x?.into(), self.y?.into()))
    }
}

#[derive(Serialize)]
struct TapOffer {
    clause: String,
    /// The box as it is to be if the offer is taken.
    with: String,
    /// The same if it is taken back. It is given only for a clause that is in the box.
    without: Option<String>,
}

#[derive(Serialize)]
pub struct TapResponse {
    name: String,
    reach: String,
    /// The likeliest first.
    offers: Vec<TapOffer>,
    /// Why the likeliest meaning is not among them.
    objection: Option<String>,
    /// The box as it is to be if this round's orders for the unit are taken back, if it has any.
    cleared: Option<String>,
}

pub async fn tap(
    player: PlayerAccess,
    form: Form<TapForm, MAX_MEGABYTES>,
) -> WebResult<Json<TapResponse>> {
    blocking(move || {
        let state = &player.game.public().state;
        interpret(state, player.commander, &form.value).map(Json)
    })
    .await
}

fn interpret(state: &State, commander: CommanderId, tap: &TapForm) -> WebResult<TapResponse> {
    let view = &state.table.table_for(commander);
    let unit = unit_on_table(view, &tap.unit).ok_or_else(ErrorPage::not_found)?;
    let piece = &unit.piece;
    let known = view.roster();
    let roster = known.with_groups_made_in(tap.orders.text().lines());
    let capabilities =
        rules::with_estimates_and_terrain(view, |estimates, _| estimates.capabilities(piece))?;

    let candidates = TapCandidates::of(view, piece, &capabilities, tap);
    let lines: Vec<String> = candidates
        .clauses
        .iter()
        .map(|clause| format!("{}: {clause}", piece.id()))
        .collect();
    let sheets = rules::read_each(view, &roster, lines.iter().map(|line| [(1, line.as_str())]))?;
    let objection = candidates.objection(&sheets);

    let typed = Draft::new(tap.orders.text(), piece.id(), &roster);
    let mut offers = if !typed.has_orders()
        && let Some(standing) = standing_order(state, view, &roster, unit)
    {
        let with_standing = Draft::new(&(typed.cleared() + &standing), piece.id(), &roster);
        offers(view, candidates.clauses, &sheets, &typed, &with_standing)
    } else {
        offers(view, candidates.clauses, &sheets, &typed, &typed)
    };
    // The likeliest order for the unit alone stays first, since a tap takes that at once.
    if !offers.is_empty() {
        let position = if tap.x.is_some() || !tap.tapped_unit.is_empty() {
            1
        } else {
            offers.len()
        };
        offers.splice(
            position..position,
            offers_to_groups(view, &roster, piece, tap)?,
        );
    }

    let cleared = if has_stored_orders(state, commander, piece.id()) {
        Some(typed.halted())
    } else if typed.has_orders() {
        Some(typed.cleared())
    } else {
        None
    };
    Ok(TapResponse {
        name: piece.spec.name.clone(),
        reach: map::reach(view, piece, &capabilities)?,
        offers,
        objection,
        cleared,
    })
}

/// An offer for each order to one of the unit's groups that reads without a fault. It takes the place
/// of whatever the box has for that group's units.
fn offers_to_groups(
    view: &View,
    roster: &Roster,
    piece: &Piece,
    tap: &TapForm,
) -> Result<Vec<TapOffer>> {
    let mark = match (unit_on_table(view, &tap.tapped_unit), tap.place(view)) {
        (Some(other), _) => Mark::Unit(&other.piece),
        (None, Some(place)) => Mark::Place(place),
        (None, None) => Mark::Nothing,
    };
    let mut offers = Vec::new();
    for (group, clauses) in report::group_offers(view, piece, &mark) {
        let mut rest_of_box = tap.orders.text().to_owned();
        for &unit in &group.units {
            rest_of_box = Draft::new(&rest_of_box, unit, roster).cleared();
        }
        let lines: Vec<String> = clauses
            .iter()
            .map(|clause| format!("{}: {clause}", group.handle()))
            .collect();
        let sheets = rules::read_each(view, roster, lines.iter().map(|line| [(1, line.as_str())]))?;
        for (line, sheet) in lines.into_iter().zip(sheets) {
            if sheet.faults.is_empty() {
                offers.push(TapOffer {
                    with: format!("{rest_of_box}{line}\n"),
                    without: None,
                    clause: line,
                });
            }
        }
    }
    Ok(offers)
}

fn unit_on_table<'a>(view: &'a View, id: &str) -> Option<&'a VisibleUnit> {
    view.units
        .iter()
        .find(|unit| unit.piece.id().as_str() == id && unit.piece.is_on_table())
}

fn has_stored_orders(state: &State, commander: CommanderId, unit: UnitId) -> bool {
    let Some(round) = &state.round else {
        return false;
    };
    round.status_of(commander).ordered.contains_key(&unit)
}

/// Every clause that a tap could mean, the likeliest first.
#[derive(Default)]
struct TapCandidates {
    clauses: Vec<String>,
    /// How many of the first are what it plainly means.
    obvious: usize,
}

impl TapCandidates {
    fn of(view: &View, piece: &Piece, capabilities: &Capabilities, tap: &TapForm) -> Self {
        if view.allegiance_of(piece) != Allegiance::Mine {
            return Self::default();
        }
        let clauses_for = |mark: Mark| report::offers(view, piece, capabilities, &mark);
        let moves = tap.place(view).map(|place| clauses_for(Mark::Place(place)));
        if let Some(target) = unit_on_table(view, &tap.tapped_unit) {
            // It is to fire or to charge, unless the finger was meant for the ground beside the
            // enemy.
            let mut clauses = clauses_for(Mark::Unit(&target.piece));
            if let Some(moves) = moves {
                clauses.extend(moves.into_iter().take(1));
            }
            return Self {
                clauses,
                obvious: 2,
            };
        }
        match moves {
            Some(clauses) => Self {
                clauses,
                obvious: 1,
            },
            None => Self {
                clauses: clauses_for(Mark::Nothing),
                obvious: 0,
            },
        }
    }

    /// Why the unit cannot do what the tap plainly means, which must not then turn into some other
    /// order. `sheets` has the reading of each clause.
    fn objection(&self, sheets: &[Sheet]) -> Option<String> {
        let mut obvious = sheets.iter().take(self.obvious);
        let first_fault = obvious.next()?.faults.first()?;
        if obvious.any(|sheet| sheet.faults.is_empty()) {
            return None;
        }
        Some(first_fault.cause.clone())
    }
}

/// An offer for each clause that reads without a fault. `typed` is what is in the box, and `base`
/// is what a clause is added to.
fn offers(
    view: &View,
    clauses: Vec<String>,
    sheets: &[Sheet],
    typed: &Draft,
    base: &Draft,
) -> Vec<TapOffer> {
    let mut offers = Vec::new();
    for (clause, sheet) in clauses.into_iter().zip(sheets) {
        if !sheet.faults.is_empty() {
            continue;
        }
        let without = if typed.has(&clause) {
            Some(typed.without(&clause))
        } else {
            None
        };
        offers.push(TapOffer {
            with: base.with(&clause),
            without,
            clause,
        });
    }
    // A gun keeps its load when it is given a target.
    if let Some(load) = report::loads(view)
        .into_iter()
        .find(|load| base.has_start(load))
    {
        offers.sort_by_key(|offer| !offer.clause.starts_with(&load));
    }
    offers
}

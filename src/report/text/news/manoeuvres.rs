//! News for a quiet turn: which way each side moved on the whole.

use super::item::{Importance, News};
use crate::geometry::{INCH, Length, Point, Pose};
use crate::id::{SideId, UnitId};
use crate::model::Event;
use crate::report::text::names::Narrator;
use crate::text::capitalised;

/// A side came on if its moves went this far forward on average.
const ADVANCE: Length = INCH;
/// It gave ground if they went this far back.
const RETREAT: Length = 2 * INCH;

/// One move, measured toward the enemy's edge of the table.
struct ForwardMove {
    unit: UnitId,
    end: Point,
    /// How far forward the end is.
    reached: Length,
    /// How much farther forward that is than the start.
    gained: Length,
}

/// Which way a side moved on the whole, and which unit is foremost of those that moved.
pub fn manoeuvres(narrator: &Narrator, side: SideId) -> Option<News> {
    let view = narrator.view;
    let name = narrator.side_name(side);
    let moves = moves_of_side(narrator, side)?;
    let sentence = if let Some(foremost) = moves.iter().max_by_key(|each| each.reached) {
        let unit = foremost.unit;
        let place = narrator.whereabouts(foremost.end);
        if moves.iter().all(|each| each.unit == unit) {
            format!("{name} moved only {unit}, now {place}.")
        } else {
            format!("{name} {}, with {unit} foremost, {place}.", trend(&moves))
        }
    } else if view.is_fogged && view.side() != Some(side) {
        format!("Nothing was seen of any move by {name}.")
    } else if view.track.is_midway() {
        // In the middle of a turn, those who have not moved may yet.
        return None;
    } else {
        format!("{name} stood fast.")
    };
    Some(News::whole_sentence(
        Importance::March,
        capitalised(&sentence),
    ))
}

/// `None` if a move has no path.
fn moves_of_side(narrator: &Narrator, side: SideId) -> Option<Vec<ForwardMove>> {
    let view = narrator.view;
    let origin = Pose {
        facing: view.settings.side(side).edge.forward(),
        ..Pose::default()
    };
    let mut moves = Vec::new();
    for event in &view.events {
        if let Event::Moved(movement) = event
            && narrator
                .piece(movement.unit)
                .is_some_and(|piece| piece.side() == side)
        {
            let start = *movement.path.first()?;
            let end = *movement.path.last()?;
            let (_, started) = origin.relative(start);
            let (_, reached) = origin.relative(end);
            moves.push(ForwardMove {
                unit: movement.unit,
                end,
                reached,
                gained: reached - started,
            });
        }
    }
    Some(moves)
}

/// There must be at least one move.
fn trend(moves: &[ForwardMove]) -> &'static str {
    let total: Length = moves.iter().map(|each| each.gained).sum();
    let average = total / moves.len() as Length;
    if average >= ADVANCE {
        "came on"
    } else if average <= -RETREAT {
        "gave ground"
    } else {
        "shifted ground"
    }
}

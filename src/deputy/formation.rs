//! The formation for foot or horse to be in this turn. A column deploys before it is shot at, and
//! skirmishers close up before they are charged.

use super::decision::INERTIA;
use super::unit_context::{UnitContext, upright};
use crate::geometry::INCH;
use crate::scenario::Formation;

/// Skirmishers close up only if that saves more than this.
const SAVING_TO_CLOSE_UP: i64 = 4 * INERTIA;
/// Formed troops spread out only if that saves more than this.
const SAVING_TO_SKIRMISH: i64 = 2 * INERTIA;

pub fn choose(unit: &UnitContext) -> Formation {
    let present = unit.piece.formation;
    let just_past_this_move = unit.along_route(unit.brisk_stride() + INCH);
    if unit
        .situation
        .terrain
        .is_at_bridge(unit.piece, just_past_this_move)
    {
        return Formation::Column;
    }
    // In a race for an objective, half a move spent on drill loses it.
    if is_finishing_race(unit) {
        return present;
    }
    let taken_in_line = taken_in(unit, Formation::Line);
    if present == Formation::Column && taken_in_line == 0 && unit.is_marching() {
        return Formation::Column;
    }
    if !unit.capabilities.can_skirmish {
        return if present == Formation::Foragers {
            present
        } else {
            Formation::Line
        };
    }
    if should_skirmish(unit, taken_in_line) {
        return Formation::Skirmish;
    }
    if present == Formation::DoubleLine {
        present
    } else {
        Formation::Line
    }
}

fn is_finishing_race(unit: &UnitContext) -> bool {
    unit.assignment.is_race
        && unit.is_marching()
        && unit.two_turns_on().distance(unit.assignment.at)
            <= unit.situation.terrain.holding_reach()
}

fn should_skirmish(unit: &UnitContext, taken_in_line: i64) -> bool {
    if unit.piece.formation == Formation::Skirmish {
        return taken_in(unit, Formation::Skirmish) <= taken_in_line + SAVING_TO_CLOSE_UP;
    }
    let fires_all_round = unit.capabilities.arc.is_none();
    (unit.is_marching() || fires_all_round)
        && taken_in(unit, Formation::Skirmish) + SAVING_TO_SKIRMISH < taken_in_line
        && unit.has_room(unit.at(), Formation::Skirmish)
}

/// What it would suffer in that formation: in a turn here, and in another further along its route.
fn taken_in(unit: &UnitContext, formation: Formation) -> i64 {
    let here = unit.exchange(unit.at(), upright(formation));
    let onward = unit.exchange(unit.two_turns_on(), upright(formation));
    here.taken + onward.taken
}

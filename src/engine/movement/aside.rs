//! Plans the move of a unit that stands aside for a friend, to end a jam (R3).

use super::clearance::can_shift;
use super::manoeuvre::rise;
use super::measures::LONGEST_SIDESTEP;
use super::plan::MovePlan;
use super::planner::Planner;
use super::spots::nearest_spot;
use super::walk::walk;
use crate::geometry::{Block, INCH, Length};
use crate::model::Hindrance;

/// The room that it leaves for the friend.
const CLEARANCE: Length = INCH / 2;

/// Moves to the nearest place that is out of the way of `friends_plan`.
pub fn stand_aside(planner: &mut Planner, friends_plan: &MovePlan) {
    let from = planner.pose();
    let block = planner.now.block;
    let has_room = |at| {
        !is_in_the_way(&block.moved_to(at).grown(CLEARANCE), friends_plan)
            && can_shift(planner, &block, at)
    };
    let Some(at) = nearest_spot(from.at, from.facing.reversed(), LONGEST_SIDESTEP, has_room) else {
        return;
    };
    if at != from.at && planner.is_mobile() && rise(planner, None) {
        planner.note(Hindrance::MakingWay(planner.id_of(friends_plan.unit())));
        walk(planner, at, None);
    }
}

fn is_in_the_way(block: &Block, plan: &MovePlan) -> bool {
    plan.frames.array_windows().any(|[before, after]| {
        let leg = after.position() - before.position();
        before.block.runs_into(leg, block) || after.block.overlaps(block)
    })
}

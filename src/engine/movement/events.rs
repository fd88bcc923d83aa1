//! Turns the part of a plan that a unit got through into events for the log.

use super::context::MoveContext;
use super::plan::{Keyframe, MoveEnd, MovePlan};
use super::rules::Gait;
use crate::engine::Unit;
use crate::geometry::Point;
use crate::id::UnitId;
use crate::model::{Event, Movement};

/// Adds what the unit did to `events`.
pub fn push_move_events(
    context: MoveContext,
    plan: &MovePlan,
    end: &MoveEnd,
    events: &mut Vec<Event>,
) {
    let unit = &context.battle.units[plan.unit()];
    let id = unit.id();
    let start = plan.start();
    let last_passed = if end.has_begun {
        plan.frame_reached(end.time)
    } else {
        0
    };
    let passed = &plan.frames[..=last_passed];

    // What it did before it set off is told before the move, and the rest after.
    let (standing, moving) = passed.split_at(passed.partition_point(|frame| frame.distance == 0));
    push_changes_of_posture(id, start, standing, events);
    if let Some(gait) = end.frame.gait_used() {
        events.push(Event::Moved(movement(id, passed, &end.frame, gait)));
    } else if end.frame.block.pose.facing != start.block.pose.facing {
        events.push(turn_on_the_spot(context, unit, &end.frame));
    }
    // Guns that are run up by hand change their place without marching.
    if end.frame.distance == 0 && end.frame.position() != start.position() {
        events.push(Event::Placed {
            unit: id,
            pose: end.frame.block.pose,
        });
    }
    push_changes_of_posture(id, standing.last().unwrap_or(start), moving, events);

    let mut progress = end.frame.progress;
    let has_charged_home = end.in_contact && end.frame.charge_target.is_some();
    if has_charged_home {
        progress = progress.next();
    }
    if progress != start.progress {
        events.push(Event::Progressed { unit: id, progress });
    }
    if end.frame.has_reached_goal {
        events.push(Event::Carried { unit: id });
    }
    for &(time, by) in &plan.hindrances {
        if end.has_begun && time <= end.time {
            events.push(Event::Hindered { unit: id, by });
        }
    }
}

/// Each time that it lay down, stood up or changed formation in `frames`, which follow `before`.
fn push_changes_of_posture(
    unit: UnitId,
    before: &Keyframe,
    frames: &[Keyframe],
    events: &mut Vec<Event>,
) {
    let mut previous = before;
    for frame in frames {
        if frame.prone != previous.prone {
            events.push(Event::Lay {
                unit,
                prone: frame.prone,
            });
        }
        if frame.formation != previous.formation {
            events.push(Event::Formed {
                unit,
                formation: frame.formation,
            });
        }
        previous = frame;
    }
}

fn movement(unit: UnitId, passed: &[Keyframe], end: &Keyframe, gait: Gait) -> Movement {
    let mut path: Vec<Point> = passed.iter().chain([end]).map(Keyframe::position).collect();
    path.dedup();
    Movement {
        unit,
        path,
        facing: end.block.pose.facing,
        distance: end.distance,
        pace: gait.pace,
        charging: passed.iter().any(|frame| frame.charge_target.is_some()),
        rule: gait.rule,
    }
}

fn turn_on_the_spot(context: MoveContext, unit: &Unit, end: &Keyframe) -> Event {
    let facing = end.block.pose.facing;
    let free_pivot = context.rules.costs(&unit.piece).free_pivot;
    let is_free = unit.now.start.facing.angle_to(facing) <= free_pivot;
    Event::Turned {
        unit: unit.id(),
        facing,
        is_free,
    }
}

//! Moves a unit in a straight line, and charges it the time that the ground takes (R6, R18).

use super::measures::{WHOLE_MOVE, percent_of_move, time_for};
use super::planner::Planner;
use super::rules::Gait;
use crate::engine::terrain::{Breadth, CrossingCost, Going, stretches};
use crate::geometry::{Facing, Length, Point, Segment};
use crate::model::Hindrance;
use crate::orders::Pace;
use crate::scenario::Formation;

/// How far short a unit stops of something that it has too little move left to cross.
const BRINK: Length = 5;

/// Picks the gait for a leg along `bearing`. `None` if the leg must wait for the next move.
///
/// R6: the turn decides the gait, and a gait that has been used limits later turns.
pub fn set_off(planner: &mut Planner, bearing: Facing, pace: Option<Pace>) -> Option<Gait> {
    if !planner.has_time_left() {
        return None;
    }
    if !planner.may_turn_to(bearing) {
        planner.note(Hindrance::Wheeling);
        return None;
    }
    let first_facing = planner.unit.now.start.facing;
    let turn = first_facing
        .angle_to(bearing)
        .max(first_facing.angle_to(planner.facing()))
        .max(planner.plan.sharpest_turn(first_facing));
    let gait = planner.gait(pace, turn);
    if let Some(asked) = pace
        && gait.pace != planner.gait(pace, 0).pace
    {
        planner.note(Hindrance::TooSharp(asked));
    }
    if planner
        .now
        .gait
        .is_none_or(|fastest| gait.allowance >= fastest.allowance)
    {
        planner.now.gait = Some(gait);
    }
    planner.record();
    Some(gait)
}

/// Slides straight toward `to`, as far as time, terrain and the table's edge allow. Returns
/// whether it got there.
pub fn walk(planner: &mut Planner, to: Point, pace: Option<Pace>) -> bool {
    let on_table = planner.footing.kept_on_table(&planner.now.block, to);
    let (end, stopped_by) = planner.footing.free_run(&planner.now.block, on_table);
    if !slide(planner, end, pace) {
        return false;
    }
    if end != to {
        planner.note(stopped_by.map_or(Hindrance::TableEdge, Hindrance::Barred));
        return false;
    }
    true
}

/// Slides straight toward `to`, as far as time allows. Returns whether it got there.
fn slide(planner: &mut Planner, to: Point, pace: Option<Pace>) -> bool {
    let line = Segment::new(planner.position(), to);
    if line.from == to {
        return true;
    }
    let Some(gait) = set_off(planner, line.bearing(), pace) else {
        return false;
    };
    match planner.going() {
        Some(going) => slide_over_terrain(planner, going, line, gait.allowance),
        None => slide_until(planner, line, line.length(), gait.allowance),
    }
}

fn slide_over_terrain(
    planner: &mut Planner,
    going: &Going,
    line: Segment,
    allowance: Length,
) -> bool {
    let breadth = match planner.now.formation {
        Formation::Column | Formation::Limbered => Breadth::OneBase,
        _ => Breadth::Wider,
    };
    for stretch in stretches(going, planner.field(), line, breadth) {
        let mut speed_percent = 100;
        if let Some(terrain) = stretch.slowed_by {
            speed_percent = Length::from(going.close_ground_percent.0);
            if planner.has_time_left() {
                planner.note(Hindrance::Slowed(terrain));
            }
        }
        let end = if stretch.to_cross.is_some() {
            stretch.end - BRINK
        } else {
            stretch.end
        };
        if !slide_until(planner, line, end, allowance * speed_percent / 100) {
            return false;
        }
        if let Some((terrain, cost)) = stretch.to_cross {
            planner.note(Hindrance::Slowed(terrain));
            if !pay_to_cross(planner, cost, allowance, speed_percent) {
                return false;
            }
        }
    }
    true
}

/// Pays for a stream or barrier, but only if the unit then has time to get over. With a whole move
/// in hand it always has. Returns whether it paid.
fn pay_to_cross(
    planner: &mut Planner,
    cost: CrossingCost,
    allowance: Length,
    speed_percent: i64,
) -> bool {
    let full_delay = match cost {
        CrossingCost::Length(length) => time_for(length, allowance),
        CrossingCost::PercentOfMove(percent) => percent_of_move(percent),
    };
    let time_to_get_over = time_for(2 * BRINK * 100, allowance * speed_percent).min(WHOLE_MOVE);
    let delay = full_delay.min(WHOLE_MOVE - 2 * time_to_get_over).max(0);
    if planner.now.time + delay + time_to_get_over > WHOLE_MOVE || !planner.spend(delay) {
        return false;
    }
    planner.record();
    true
}

/// Goes on along `line` until `end` from its start, at `allowance` a move. Returns whether it got
/// there.
fn slide_until(planner: &mut Planner, line: Segment, end: Length, allowance: Length) -> bool {
    let allowance = allowance.max(1);
    let done = line.from.distance(planner.position());
    let within_reach = (WHOLE_MOVE - planner.now.time) * allowance / WHOLE_MOVE;
    let length = (end - done).min(within_reach);
    if length > 0 {
        // Rounded up, so that many short legs never add up to more than the allowance.
        let time = (length * WHOLE_MOVE + allowance - 1) / allowance;
        let now = &mut planner.now;
        now.time = WHOLE_MOVE.min(now.time + time);
        now.block = now.block.moved_to(line.from.toward(line.to, done + length));
        now.distance += length;
        planner.record();
    }
    done + length >= end
}

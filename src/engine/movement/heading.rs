//! Turns a unit toward the next point of its route. At the table's edge or on a bridge, it may
//! have to move to get room for that.

use super::clearance::{can_shift, is_free_now};
use super::crossing::crossing_astride;
use super::manoeuvre::turn_if_room;
use super::planner::Planner;
use super::walk::walk;
use crate::geometry::{Block, Facing, INCH, Length, Point, Pose, Segment};
use crate::model::Hindrance;
use crate::orders::Pace;

/// A unit does not turn toward a point that is this near.
const TOO_NEAR_TO_FACE: Length = INCH / 4;
/// A unit at the table's edge steps clear of it to make a turn sharper than this. A lesser one
/// can wait.
const SHARP_TURN: i64 = 20;
/// How much more than its own depth a column goes on, to find room to turn beyond a bridge.
const RUN_OFF: Length = 2 * INCH;

/// Turns toward `to` if there is room. Returns false if making room used up the move.
pub fn face_toward(planner: &mut Planner, to: Point, pace: Option<Pace>) -> bool {
    let from = planner.position();
    if from.distance(to) <= TOO_NEAR_TO_FACE {
        return true;
    }
    // The way is to where the whole unit will be on the table, and not to the very edge.
    let end = planner
        .footing
        .kept_on_table(&planner.block_facing(Facing::of(to - from)), to);
    if from.distance(end) <= TOO_NEAR_TO_FACE {
        return true;
    }
    let mut facing = Facing::of(end - from);
    if let Some(clear) = place_off_edge(planner, &planner.block_facing(facing), end) {
        planner.note(Hindrance::MakingRoom);
        if !walk(planner, clear, pace) {
            return false;
        }
    } else if let Some(clear) = place_off_bridge(planner, end) {
        if !walk(planner, clear, pace) {
            return false;
        }
        facing = Facing::of(end - clear);
    }
    turn_if_room(planner, facing);
    true
}

/// Where to step in from the table's edge to stand `turned`, if the way to `end` is worth it.
fn place_off_edge(planner: &Planner, turned: &Block, end: Point) -> Option<Point> {
    let from = planner.pose();
    let clear = planner.footing.kept_on_table(turned, from.at);
    let is_worth_it = from.facing.angle_to(turned.pose.facing) > SHARP_TURN
        && from.at.distance(end) > 2 * from.at.distance(clear);
    if clear != from.at && is_worth_it && can_shift(planner, turned, clear) {
        Some(clear)
    } else {
        None
    }
}

/// For a column whose tail is still on a bridge: how far on it must go to have room to turn toward
/// `to`, or failing that how far on it can.
pub fn place_off_bridge(planner: &Planner, to: Point) -> Option<Point> {
    let from = planner.pose();
    let block = &planner.now.block;
    if crossing_astride(planner).is_none() || from.at.distance(to) <= block.depth / 2 {
        return None;
    }
    let mut place = from.at;
    let ahead = Segment::new(from.at, from.offset(0, block.depth + RUN_OFF));
    for at in ahead.samples(INCH / 2) {
        if !can_shift(planner, block, at) {
            break;
        }
        place = at;
        let turned = block.placed(Pose {
            at,
            facing: from.facing.or_along(to - at),
        });
        if is_free_now(planner, &turned) {
            break;
        }
    }
    if place == from.at { None } else { Some(place) }
}

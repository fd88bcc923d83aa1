//! Takes a unit toward a point. On a measured table it follows its route, gets past what blocks
//! it, and starts afresh from there, so the functions here call each other.
//!
//! Each goes as far as the move allows, and returns whether the unit has arrived: at its goal, or
//! as near as it ever can get.

use super::board::travel_on_board;
use super::bypass::{Bypass, choose_bypass};
use super::clearance::{first_in_way, is_free_at, obstacle_ahead, occupant, stop_behind};
use super::heading::{face_toward, place_off_bridge};
use super::manoeuvre::{form_column, turn_to};
use super::planner::Planner;
use super::queue::CrossingQueue;
use super::route::route_to;
use super::walk::walk;
use crate::geometry::{Facing, INCH, Length, Point, Pose};
use crate::model::Hindrance;
use crate::orders::{Goal, Move};

/// How near to a gap a unit comes before it forms column to pass it.
const APPROACH: Length = 2 * INCH;
/// It does not move up to a gap by as little as this.
const APPROACH_TOLERANCE: Length = INCH / 4;

pub fn travel(planner: &mut Planner, goal: Point, order: &Move) -> bool {
    if planner.is_on_board() {
        travel_on_board(planner, goal, order)
    } else {
        travel_on_table(planner, goal, order)
    }
}

fn travel_on_table(planner: &mut Planner, goal: Point, order: &Move) -> bool {
    let goal = nearest_open(planner, goal);
    let Some(route) = route_to(planner, goal, order) else {
        planner.note(Hindrance::NoWay);
        return false;
    };
    if let Some(queue) = CrossingQueue::on(planner, &route) {
        join_queue(planner, &queue, &route, order);
        return false;
    }
    follow_route(planner, route, order)
}

/// The nearest point to `goal` that is on the table, and in no terrain that bars the unit.
fn nearest_open(planner: &mut Planner, goal: Point) -> Point {
    let table = planner.field().grid.bounds();
    let Some(ground) = planner.ground() else {
        return table.clamp(goal);
    };
    let (open, barred_by) = ground.nearest_open(goal);
    if let Some(terrain) = barred_by {
        planner.note(Hindrance::Barred(terrain));
    }
    table.clamp(open)
}

/// Comes as far along `route` as leaves room for those who go first, and gets ready to follow.
fn join_queue(planner: &mut Planner, queue: &CrossingQueue, route: &[Point], order: &Move) {
    let start = planner.position();
    let is_in_place = if queue.is_clear(&planner.now.block) {
        let approach = queue.approach(planner, route);
        follow_route(
            planner,
            approach,
            &Move {
                by_road: false,
                ..order.clone()
            },
        )
    } else {
        queue.leave_lanes(planner, order.pace)
    };
    if is_in_place {
        queue.wait(planner, start);
    }
}

fn follow_route(planner: &mut Planner, mut route: Vec<Point>, order: &Move) -> bool {
    for number in 0..route.len() {
        let wanted = route[number];
        if wanted == planner.position() {
            continue;
        }
        if !planner.has_time_left() {
            return false;
        }
        if !order.keeps_facing && !face_toward(planner, wanted, order.pace) {
            return false;
        }
        let next = planner.footing.kept_on_table(&planner.now.block, wanted);
        route[number] = next;
        let is_last = number + 1 == route.len();
        let is_goal_taken = is_last && !is_free_at(planner, next);
        if is_goal_taken || obstacle_ahead(planner, next).is_some() {
            return get_past(planner, &route[number..], order);
        }
        if !walk(planner, next, order.pace) {
            return false;
        }
        if is_last && next != wanted {
            planner.note(Hindrance::TableEdge);
        }
    }
    true
}

/// Goes on along `route`, whose first leg is not clear.
fn get_past(planner: &mut Planner, route: &[Point], order: &Move) -> bool {
    let goal = planner
        .footing
        .kept_on_table(&planner.now.block, route[route.len() - 1]);
    match choose_bypass(planner, route, goal, order) {
        Bypass::FormColumn => pass_in_column(planner, route, order),
        Bypass::TurnSquare(facing) => pass_square_to_river(planner, facing, route, order),
        Bypass::Detour {
            way,
            stop,
            hindrance,
        } => {
            if let Some(hindrance) = hindrance {
                planner.note(hindrance);
            }
            take_way(planner, &way, stop, goal, order)
        }
        Bypass::PressOnTo { stop } => {
            planner.plan.avoids_friends = false;
            take_way(planner, &[stop], stop, goal, order)
        }
        Bypass::PressOnAlongRoute => {
            planner.plan.avoids_friends = false;
            walk(planner, route[0], order.pace);
            false
        }
    }
}

/// Comes up to the gap, forms column and goes on.
fn pass_in_column(planner: &mut Planner, route: &[Point], order: &Move) -> bool {
    let from = planner.position();
    if let Some((_, obstacle)) = first_in_way(planner, &planner.now.block, route[0]) {
        let block = &planner.now.block;
        let (touching, _) = planner
            .footing
            .free_run(block, block.free_run(route[0], &[obstacle]));
        let is_far_off = from.distance(touching) > APPROACH + APPROACH_TOLERANCE;
        if is_far_off && !walk(planner, touching.toward(from, APPROACH), order.pace) {
            return false;
        }
    }
    form_column(planner) && travel_on_table(planner, route[route.len() - 1], order)
}

fn pass_square_to_river(
    planner: &mut Planner,
    facing: Facing,
    route: &[Point],
    order: &Move,
) -> bool {
    if !turn_to(planner, facing) || planner.facing() != facing {
        return false;
    }
    match place_off_bridge(planner, route[0]) {
        Some(clear) => {
            walk(planner, clear, order.pace) && follow_route(planner, route.to_vec(), order)
        }
        None => get_past(planner, route, order),
    }
}

/// Goes through the points of `way` with its facing kept. Unless that brings it to `stop`, which
/// is the nearest to `goal` that it could stand, it finds a new route from there.
fn take_way(planner: &mut Planner, way: &[Point], stop: Point, goal: Point, order: &Move) -> bool {
    let from = planner.position();
    for &point in way {
        if !walk(planner, point, order.pace) {
            return false;
        }
    }
    if planner.position() == stop {
        return settle_near_goal(planner, goal, order);
    }
    planner.position() != from && travel_on_table(planner, goal, order)
}

/// For a unit that is as near to `goal` as it can stand: notes what keeps it from the goal itself,
/// or turns, if that would let it get there in its next move.
fn settle_near_goal(planner: &mut Planner, goal: Point, order: &Move) -> bool {
    if matches!(
        order.goal,
        Goal::Via(_) | Goal::Follow(_) | Goal::FollowAt(..)
    ) {
        return true;
    }
    let at_goal = planner.now.block.moved_to(goal);
    if let Some(friend) = occupant(planner, &at_goal) {
        return stop_behind(planner, friend);
    }
    let Some(terrain) = planner.footing.obstacle_under(&at_goal) else {
        return true;
    };
    let facing = planner.facing().or_along(goal - planner.position());
    let turned = at_goal.placed(Pose { at: goal, facing });
    if !order.keeps_facing && planner.footing.obstacle_under(&turned).is_none() {
        let is_turn_finished = turn_to(planner, facing);
        if !is_turn_finished || planner.facing() == facing {
            return false;
        }
    }
    planner.note(Hindrance::Barred(terrain));
    true
}

//! The way that a unit would take if it had the measured table to itself: by road, round terrain
//! and over rivers (R18).

use super::crossing::crossing_on;
use super::measures::BRIDGEHEAD;
use super::planner::Planner;
use crate::engine::terrain::{Going, Ground, RoadUse, road_between};
use crate::geometry::{INCH, Length, Point, Pose, Segment};
use crate::model::Hindrance;
use crate::orders::{Goal, Move};
use crate::scenario::Formation;

/// How far off the line over a crossing a point may be, and still count as on it.
const TOLERANCE: Length = INCH / 4;

/// The turning points to `goal`. `None` if terrain leaves no way there.
pub fn route_to(planner: &mut Planner, goal: Point, order: &Move) -> Option<Vec<Point>> {
    let Some(going) = planner.going() else {
        return Some(vec![goal]);
    };
    let field = planner.field();
    let from = planner.position();
    let ground = going.ground(field, planner.unit.kind(), from);
    let road = road_to(planner, going, goal, order).filter(|road| ground.is_route_open(from, road));
    if order.by_road && road.is_none() && is_setting_out(planner) && !going.is_on_road(field, goal)
    {
        planner.note(Hindrance::NoRoad);
    }
    let route = road.or_else(|| ground.route(from, goal))?;
    Some(crossing_squarely(planner, &route, &ground).unwrap_or(route))
}

/// The way by road, for a unit that is told to take one or is a column on its way somewhere.
fn road_to(planner: &Planner, going: &Going, goal: Point, order: &Move) -> Option<Vec<Point>> {
    let prefers_roads = planner.now.formation == Formation::Column
        && matches!(order.goal, Goal::To(_) | Goal::Via(_) | Goal::Occupy(_));
    if !order.by_road && !prefers_roads {
        return None;
    }
    road_between(
        going,
        planner.field(),
        Segment::new(planner.position(), goal),
        RoadUse::of(order),
    )
}

/// Whether it has yet to make any way with this step, in this move or an earlier one.
fn is_setting_out(planner: &Planner) -> bool {
    let (_, progress) = planner.unit.command.acting();
    progress.aim.is_none() && planner.now.distance == 0
}

/// If even a column would not clear the banks on `route`: one that goes straight over the middle
/// of its crossing.
fn crossing_squarely(planner: &Planner, route: &[Point], ground: &Ground) -> Option<Vec<Point>> {
    let from = planner.position();
    let goal = *route.last()?;
    let crossing = crossing_on(planner, route)?;
    if Segment::legs(from, route).all(|leg| column_stays_dry(planner, leg)) {
        return None;
    }
    let near_bank = crossing.offset(0, -BRIDGEHEAD);
    let far_bank = crossing.offset(0, BRIDGEHEAD);
    let mut points = if is_on_crossing(from, crossing) {
        Vec::new()
    } else {
        ground.route(from, near_bank)?
    };
    if is_on_crossing(goal, crossing) {
        points.push(goal);
    } else {
        points.push(far_bank);
        points.extend(ground.route(far_bank, goal)?);
    }
    if ground.is_route_open(from, &points) {
        Some(points)
    } else {
        None
    }
}

/// Whether the unit, at its narrowest, could go along `leg` with no base in a river.
fn column_stays_dry(planner: &Planner, leg: Segment) -> bool {
    if leg.from == leg.to {
        return true;
    }
    let narrowest = planner.column().unwrap_or(planner.now.formation);
    let start = Pose {
        at: leg.from,
        facing: leg.bearing(),
    };
    let column = planner.unit.piece.block_as(start, narrowest);
    column.free_run(leg.to, &planner.footing.water) == leg.to
}

fn is_on_crossing(point: Point, crossing: Pose) -> bool {
    let (aside, ahead) = crossing.relative(point);
    aside.abs() <= TOLERANCE && ahead.abs() <= BRIDGEHEAD + TOLERANCE
}

//! Picks the place where a unit lines a wall, or the edge of a wood or village (R18).

use super::clearance::occupant;
use super::place::LINING_INSET;
use super::planner::Planner;
use crate::geometry::{Facing, INCH, Length, Outline, Path, Point, Pose, Segment};
use crate::orders::Destination;
use crate::scenario::Formation;

/// The most places that are looked at to find one that is vacant.
const MOST_PLACES: usize = 200;
/// Each inch by which an edge is too short for a unit counts as this many degrees off the enemy.
const DEGREES_PER_INCH_SHORT: i64 = 5;

/// The place on the edge of a wood or village that best faces the enemy.
pub fn line_edge(planner: &Planner, area: &Outline) -> Destination {
    let centre = area.centre();
    let toward_enemy = planner.facing().or_along(planner.threat(centre) - centre);
    let frontage = frontage(planner);
    let penalty = |leg: &Segment| {
        let too_short_by = (frontage - leg.length()).max(0);
        Outline::outward(*leg).angle_to(toward_enemy) + too_short_by * DEGREES_PER_INCH_SHORT / INCH
    };
    let mut legs: Vec<Segment> = area.edge().legs().collect();
    legs.sort_by_key(|leg| (penalty(leg), planner.station(leg.middle())));
    let places = legs
        .into_iter()
        .flat_map(|leg| places_along(leg, Outline::outward(leg), frontage, leg.middle()));
    first_vacant(planner, places)
}

/// The nearest place behind a wall, hedge or trench.
pub fn line_barrier(planner: &Planner, barrier: &Path) -> Destination {
    let from = planner.position();
    let threat = planner.threat(barrier.nearest(from));
    let frontage = frontage(planner);
    let toward_enemy = |leg: Segment| {
        let turn = if leg.side(threat) > 0 { 90 } else { -90 };
        leg.bearing().turned(turn)
    };
    let mut legs: Vec<Segment> = barrier.legs().collect();
    legs.sort_by_key(|leg| {
        (
            leg.nearest(from).distance(from),
            planner.station(leg.middle()),
        )
    });
    let places = legs
        .into_iter()
        .flat_map(|leg| places_along(leg, toward_enemy(leg), frontage, from));
    first_vacant(planner, places)
}

/// Whether no friend would be in the way of the unit deployed at `pose`.
pub fn is_vacant(planner: &Planner, pose: Pose) -> bool {
    let pose = Pose {
        at: planner.field().grid.snap(pose.at),
        ..pose
    };
    let block = planner.unit.piece.block_as(pose, lining_formation(planner));
    occupant(planner, &block).is_none()
}

/// A column cannot line anything, so it is measured as a line.
fn lining_formation(planner: &Planner) -> Formation {
    match planner.now.formation {
        Formation::Column => Formation::Line,
        formation => formation,
    }
}

fn frontage(planner: &Planner) -> Length {
    planner.block_in(lining_formation(planner)).width
}

/// The first of `places` that is vacant, or else the first of all.
fn first_vacant(planner: &Planner, places: impl Iterator<Item = Pose>) -> Destination {
    let mut places = places.take(MOST_PLACES).peekable();
    let first = places.peek().copied().unwrap_or(planner.pose());
    let best = places
        .find(|&pose| is_vacant(planner, pose))
        .unwrap_or(first);
    Destination {
        at: best.at,
        facing: Some(best.facing),
    }
}

/// Places an inch apart where a unit would line `leg`, looking toward `facing`. Those nearest to
/// `preferred` come first, and of two as near the one to the right.
fn places_along(leg: Segment, facing: Facing, frontage: Length, preferred: Point) -> Vec<Pose> {
    let margin = frontage.min(leg.length()) / 2;
    let span = Segment::new(
        leg.from.toward(leg.to, margin),
        leg.to.toward(leg.from, margin),
    );
    let mut points: Vec<Point> = span.samples(INCH).collect();
    points.push(span.nearest(preferred));
    points.sort_by_key(|&point| {
        let (to_the_right, _) = Pose {
            at: preferred,
            facing,
        }
        .relative(point);
        (point.distance_squared(preferred), -to_the_right)
    });
    let inset = facing.step(LINING_INSET);
    points
        .into_iter()
        .map(|point| Pose {
            at: point - inset,
            facing,
        })
        .collect()
}

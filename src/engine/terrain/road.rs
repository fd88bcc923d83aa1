//! Finds the way along a road on a measured table (R18).

use super::going::Going;
use crate::geometry::{Length, Path, Point, Segment};
use crate::orders::Move;
use crate::scenario::{Field, Terrain};

/// Why a unit would take a road.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RoadUse {
    /// Its order says `by road`.
    Ordered,
    /// Only if the road happens to go its way.
    IfConvenient,
}

impl RoadUse {
    pub fn of(order: &Move) -> Self {
        if order.by_road {
            Self::Ordered
        } else {
            Self::IfConvenient
        }
    }
}

/// The turning points by which a road takes a unit from one end of `trip` to the other. A road is
/// convenient if both ends are on it, and it is at most a third longer than the straight line.
pub fn road_between(
    going: &Going,
    field: &Field,
    trip: Segment,
    road_use: RoadUse,
) -> Option<Vec<Point>> {
    let Segment { from, to } = trip;
    let half_width = going.road_width.0 / 2;
    let is_ordered = road_use == RoadUse::Ordered;
    let has_both_ends =
        |road: &Path| road.is_within(half_width, from) && road.is_within(half_width, to);
    let road = field
        .lines(|kind| kind == Terrain::Road)
        .map(|(_, road)| road)
        .filter(|road| is_ordered || has_both_ends(road))
        .min_by_key(|road| road.nearest(from).distance(from) + road.nearest(to).distance(to))?;
    let way = way_along(road, half_width, trip)?;
    let length: Length = Segment::legs(from, &way).map(Segment::length).sum();
    if is_ordered || length * 3 <= from.distance(to) * 4 {
        Some(way)
    } else {
        None
    }
}

/// The way onto `road`, along it and off it again. `None` if it would bring the unit no nearer.
fn way_along(road: &Path, half_width: Length, trip: Segment) -> Option<Vec<Point>> {
    let Segment { from, to } = trip;
    let mut way = bends_between(road, from, to);
    let joins_at = road.nearest(from);
    let leaves_at = road.nearest(to);
    if way.is_empty() && leaves_at.distance(to) >= from.distance(to) - half_width {
        return None;
    }
    if joins_at.distance(from) > half_width {
        way.insert(0, joins_at);
    }
    if leaves_at.distance(to) > half_width {
        way.push(leaves_at);
    }
    way.retain(|point| point.distance(from) > half_width / 2);
    way.push(to);
    Some(way)
}

/// The road's bends, in the order in which they are passed on the way from `from` to `to`.
fn bends_between(road: &Path, from: Point, to: Point) -> Vec<Point> {
    let (first_leg, _) = road.nearest_leg(from);
    let (last_leg, _) = road.nearest_leg(to);
    let mut bends = road.points()[first_leg.min(last_leg) + 1..=first_leg.max(last_leg)].to_vec();
    if first_leg > last_leg {
        bends.reverse();
    }
    bends
}

//! Lines that bend, such as roads, rivers and walls.

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::length::Length;
use super::point::Point;
use super::segment::Segment;

/// A line through two or more points.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Point>", into = "Vec<Point>")]
pub struct Path {
    points: Vec<Point>,
    bounds: Bounds,
}

impl TryFrom<Vec<Point>> for Path {
    type Error = &'static str;
    fn try_from(mut points: Vec<Point>) -> Result<Self, Self::Error> {
        points.dedup();
        if points.len() < 2 {
            return Err("a path needs at least two different points");
        }
        Ok(Self {
            bounds: Bounds::around(points.iter().copied()),
            points,
        })
    }
}

impl From<Path> for Vec<Point> {
    fn from(path: Path) -> Self {
        path.points
    }
}

impl Path {
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub(super) fn reversed(mut self) -> Self {
        self.points.reverse();
        self
    }

    pub fn legs(&self) -> impl Iterator<Item = Segment> + Clone {
        self.points
            .windows(2)
            .map(|pair| Segment::new(pair[0], pair[1]))
    }

    /// The leg nearest to `point`, with its number.
    pub fn nearest_leg(&self, point: Point) -> (usize, Segment) {
        let legs = self.legs().enumerate();
        legs.min_by_key(|(_, leg)| leg.nearest(point).distance_squared(point))
            .expect("a path has a leg")
    }

    /// 1 on one side of the path, -1 on the other, and 0 on the line of its nearest leg.
    pub fn side_of(&self, point: Point) -> i64 {
        let (_, leg) = self.nearest_leg(point);
        leg.side(point).signum()
    }

    pub fn nearest(&self, point: Point) -> Point {
        let (_, leg) = self.nearest_leg(point);
        leg.nearest(point)
    }

    /// The point half way along it.
    pub fn middle(&self) -> Point {
        let mut remaining = self.legs().map(Segment::length).sum::<Length>() / 2;
        for leg in self.legs() {
            if remaining <= leg.length() {
                return leg.from.toward(leg.to, remaining);
            }
            remaining -= leg.length();
        }
        self.points[0]
    }

    pub fn is_within(&self, reach: Length, point: Point) -> bool {
        self.bounds.grown(reach).contains(point)
            && self
                .legs()
                .any(|leg| leg.nearest(point).distance_squared(point) <= reach * reach)
    }

    /// Where `line` crosses, each place once.
    pub fn crossings(&self, line: Segment) -> Vec<Point> {
        if !self.bounds.meets(&line.bounds()) {
            return Vec::new();
        }
        let mut places: Vec<Point> = self.legs().filter_map(|leg| line.crossing(leg)).collect();
        places.dedup();
        places
    }

    /// Whether it runs between two points, so that a straight way from one ends on its other side.
    pub fn separates(&self, one: Point, other: Point) -> bool {
        self.crossings(Segment::new(one, other)).len() % 2 == 1
    }

    /// Points about `margin` off each side of every bend, and beyond both ends.
    pub fn points_around(&self, margin: Length) -> Vec<Point> {
        self.legs()
            .flat_map(|leg| corners_around(leg, margin))
            .collect()
    }
}

/// Four points, each `margin` diagonally out from an end of `leg`.
fn corners_around(leg: Segment, margin: Length) -> [Point; 4] {
    let bearing = leg.bearing();
    let diagonal = |turn: i64| bearing.turned(turn).step(margin);
    [
        leg.from + diagonal(135),
        leg.from + diagonal(-135),
        leg.to + diagonal(45),
        leg.to + diagonal(-45),
    ]
}

//! Straight lines between two points: a leg of a move, a line of sight, or the edge of a shape.

use super::bounds::Bounds;
use super::facing::Facing;
use super::length::Length;
use super::point::Point;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Segment {
    pub from: Point,
    pub to: Point,
}

impl Segment {
    pub fn new(from: Point, to: Point) -> Self {
        Self { from, to }
    }

    /// The legs of a journey from `from` by way of each of `points`.
    pub fn legs(from: Point, points: &[Point]) -> impl Iterator<Item = Self> {
        let starts = std::iter::once(from).chain(points.iter().copied());
        starts
            .zip(points)
            .map(|(start, &end)| Self::new(start, end))
    }

    /// The edges of a four-sided shape, starting from its first corner.
    pub(super) fn edges_of_quad(corners: &[Point; 4]) -> [Self; 4] {
        [0, 1, 2, 3].map(|n| Self::new(corners[n], corners[(n + 1) % 4]))
    }

    /// The vector from its start to its end.
    pub fn way(self) -> Point {
        self.to - self.from
    }

    pub fn length(self) -> Length {
        self.from.distance(self.to)
    }

    pub fn bearing(self) -> Facing {
        Facing::of(self.way())
    }

    pub fn bounds(self) -> Bounds {
        Bounds::around([self.from, self.to])
    }

    pub fn middle(self) -> Point {
        self.from.midway(self.to)
    }

    /// The point of the segment that is nearest to `point`.
    pub fn nearest(self, point: Point) -> Point {
        let along = (point - self.from).dot(self.way());
        let whole = self.way().length_squared();
        if along <= 0 {
            self.from
        } else if along >= whole {
            self.to
        } else {
            self.from + self.way().scaled_nearest(along, whole)
        }
    }

    /// Positive for a point on the right, looking along the segment.
    pub fn side(self, point: Point) -> i64 {
        self.way().cross(point - self.from)
    }

    /// Where the two meet, ends included. Parallel segments never do.
    pub fn meeting(self, other: Self) -> Option<Point> {
        let start_side = other.side(self.from);
        let end_side = other.side(self.to);
        let is_parallel = start_side == end_side;
        if is_parallel
            || have_same_sign(start_side, end_side)
            || have_same_sign(self.side(other.from), self.side(other.to))
        {
            return None;
        }
        let whole = (start_side - end_side).abs();
        Some(self.from + self.way().scaled_nearest(start_side.abs(), whole))
    }

    /// Where this passes from one side of `other` to the other. A point on `other` counts as
    /// on its left, so a journey that pauses on the line crosses it just once.
    pub fn crossing(self, other: Self) -> Option<Point> {
        let starts_on_right = other.side(self.from) > 0;
        let ends_on_right = other.side(self.to) > 0;
        if starts_on_right == ends_on_right {
            return None;
        }
        self.meeting(other)
    }

    /// Points from end to end, at most `gap` apart.
    pub fn samples(self, gap: Length) -> impl Iterator<Item = Point> {
        let steps = self.length() / gap + 1;
        (0..=steps).map(move |step| self.from + self.way().scaled(step, steps))
    }
}

/// Both positive or both negative.
fn have_same_sign(a: i64, b: i64) -> bool {
    a.signum() * b.signum() > 0
}

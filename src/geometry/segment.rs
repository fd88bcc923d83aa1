//! Straight lines between two points.

use super::{Bounds, Facing, Length, Point};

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
        [from].into_iter().chain(points.iter().copied()).zip(points).map(|(from, &to)| Self::new(from, to))
    }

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

    pub fn nearest(self, point: Point) -> Point {
        let (along, whole) = ((point - self.from).dot(self.way()), self.way().dot(self.way()));
        match along {
            ..=0 => self.from,
            _ if along >= whole => self.to,
            _ => self.from + self.way().scaled_nearest(along, whole),
        }
    }

    /// Positive for a point on the right, looking along the segment.
    pub fn side(self, point: Point) -> i64 {
        self.way().cross(point - self.from)
    }

    /// Where the two meet, ends included. Parallel segments never do.
    pub fn meeting(self, other: Self) -> Option<Point> {
        let apart = |a: i64, b: i64| a.signum() * b.signum() > 0;
        let (start, end) = (other.side(self.from), other.side(self.to));
        if start == end || apart(start, end) || apart(self.side(other.from), self.side(other.to)) {
            return None;
        }
        Some(self.from + self.way().scaled_nearest(start.abs(), (start - end).abs()))
    }

    /// Where this passes from one side of `other` to the other. A point on `other` counts as on its left, so a
    /// journey that pauses on the line crosses it just once.
    pub fn crossing(self, other: Self) -> Option<Point> {
        ((other.side(self.from) > 0) != (other.side(self.to) > 0)).then(|| self.meeting(other)).flatten()
    }

    /// Points from end to end, at most `gap` apart.
    pub fn samples(self, gap: Length) -> impl Iterator<Item = Point> {
        let steps = self.length() / gap + 1;
        (0..=steps).map(move |step| self.from + self.way().scaled(step, steps))
    }
}

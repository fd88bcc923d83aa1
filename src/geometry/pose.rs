//! A position with a facing, and measurements taken from it.

use serde::{Deserialize, Serialize};

use super::facing::{Facing, UNIT};
use super::length::Length;
use super::point::Point;

/// The centre of a front edge, and the way it faces.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pose {
    pub at: Point,
    pub facing: Facing,
}

impl Pose {
    /// The point so far to the right and so far ahead.
    pub fn offset(self, right: Length, ahead: Length) -> Point {
        let front = self.facing.vector();
        let side = front.perpendicular();
        let shift = Point::new(
            side.x * right + front.x * ahead,
            side.y * right + front.y * ahead,
        );
        self.at + shift.scaled_nearest(1, UNIT)
    }

    /// How far `point` lies to the right, and how far ahead.
    pub fn relative(self, point: Point) -> (Length, Length) {
        let front = self.facing.vector();
        let to_point = point - self.at;
        let local = Point::new(front.cross(to_point), front.dot(to_point)).scaled_nearest(1, UNIT);
        (local.x, local.y)
    }

    /// Whether `point` is at most `arc` degrees (90 or less) off the facing, to the nearest
    /// hundredth of an inch.
    pub fn covers(self, arc: i64, point: Point) -> bool {
        const TOLERANCE: i64 = UNIT / 2;
        let to_point = point - self.at;
        let right_of = |turn: i64| self.facing.turned(turn).vector().cross(to_point);
        right_of(-arc) >= -TOLERANCE
            && right_of(arc) <= TOLERANCE
            && self.facing.vector().dot(to_point) >= 0
    }
}

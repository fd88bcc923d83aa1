//! Points, which also serve as vectors. The rest of the geometry is built on them.

use std::fmt;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use super::length::{INCH, Inches, Length};

/// The largest coordinate that a file may give. The product of three still fits in a `Length`.
const MAX_COORDINATE: Length = 3000 * INCH;

/// A place on the table, or the vector from one place to another.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "[i32; 2]", into = "[i64; 2]")]
pub struct Point {
    pub x: Length,
    pub y: Length,
}

impl TryFrom<[i32; 2]> for Point {
    type Error = &'static str;

    fn try_from([x, y]: [i32; 2]) -> Result<Self, Self::Error> {
        let point = Self::new(x.into(), y.into());
        if point.x.abs().max(point.y.abs()) > MAX_COORDINATE {
            return Err("a point is far off any table");
        }
        Ok(point)
    }
}

impl From<Point> for [i64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Point {
    pub(super) const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: Length, y: Length) -> Self {
        Self { x, y }
    }

    pub fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive when `other` points to the right of `self`.
    pub fn cross(self, other: Self) -> i64 {
        self.x * other.y - self.y * other.x
    }

    /// This vector after a quarter turn clockwise.
    pub(super) fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub(super) fn length_squared(self) -> i64 {
        self.dot(self)
    }

    pub fn distance_squared(self, other: Self) -> i64 {
        (other - self).length_squared()
    }

    /// Rounded up.
    pub fn distance(self, other: Self) -> Length {
        let squared = self.distance_squared(other);
        // A float's root is much quicker than an integer's. Squares here are far below 2^52, so it
        // is exact to the unit on every machine.
        let root = (squared as f64).sqrt() as i64;
        if root * root < squared {
            root + 1
        } else {
            root
        }
    }

    /// Times a fraction, truncated toward zero.
    pub fn scaled(self, numerator: i64, denominator: i64) -> Self {
        Self::new(
            self.x * numerator / denominator,
            self.y * numerator / denominator,
        )
    }

    /// Times a fraction, to the nearest hundredth. The denominator must be positive.
    pub(super) fn scaled_nearest(self, numerator: i64, denominator: i64) -> Self {
        let scale = |coordinate: Length| {
            let product = coordinate * numerator;
            (product + product.signum() * (denominator / 2)) / denominator
        };
        Self::new(scale(self.x), scale(self.y))
    }

    /// At most `length` along the way to `goal`.
    pub fn toward(self, goal: Self, length: Length) -> Self {
        let length = length.max(0);
        let distance = self.distance(goal);
        if distance <= length {
            return goal;
        }
        self + (goal - self).scaled(length, distance)
    }

    pub fn midway(self, other: Self) -> Self {
        self + (other - self).scaled(1, 2)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", Inches(self.x), Inches(self.y))
    }
}

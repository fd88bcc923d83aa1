//! Points on the page, as `geometry::Point` is for points on the table.

use std::ops::{Add, Mul, Sub};

use crate::geometry::Facing;

/// A place or an offset on the page, in pixels. `y` runs down.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PagePoint {
    pub x: f64,
    pub y: f64,
}

pub const fn xy(x: f64, y: f64) -> PagePoint {
    PagePoint { x, y }
}

impl PagePoint {
    pub const EAST: Self = xy(1.0, 0.0);
    pub const SOUTH: Self = xy(0.0, 1.0);

    /// One pixel in the direction of `facing`.
    pub fn heading(facing: Facing) -> Self {
        let angle = (facing.degrees() as f64).to_radians();
        xy(angle.sin(), -angle.cos())
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    /// The same direction, one pixel long. An offset of nothing stays nothing.
    pub fn normalised(self) -> Self {
        const LEAST_DIVISOR: f64 = 1e-9;
        self * (1.0 / self.length().max(LEAST_DIVISOR))
    }

    /// Turned a quarter clockwise.
    pub fn right(self) -> Self {
        xy(-self.y, self.x)
    }

    pub fn midway(self, other: Self) -> Self {
        (self + other) * 0.5
    }

    pub fn dot_product(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }
}

impl Add for PagePoint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        xy(self.x + other.x, self.y + other.y)
    }
}

impl Sub for PagePoint {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        xy(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for PagePoint {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        xy(self.x * factor, self.y * factor)
    }
}

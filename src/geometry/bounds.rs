//! Bounding boxes: the table, its zones, and a quick test before any exact one.

use serde::{Deserialize, Serialize};

use super::length::Length;
use super::point::Point;

/// A box whose sides run north-south and east-west. Its edges count as inside.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The smallest box that holds all the points.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let boxes = points.into_iter().map(|point| Self {
            min: point,
            max: point,
        });
        boxes.reduce(Self::joined).unwrap_or_default()
    }

    /// The smallest box that holds both.
    pub fn joined(self, other: Self) -> Self {
        Self {
            min: Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Point::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub fn grown(self, margin: Length) -> Self {
        let margin = Point::new(margin, margin);
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    pub(super) fn moved_by(self, shift: Point) -> Self {
        Self {
            min: self.min + shift,
            max: self.max + shift,
        }
    }

    /// Whether the two overlap or touch.
    pub fn meets(&self, other: &Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    pub fn contains(&self, point: Point) -> bool {
        self.clamp(point) == point
    }

    /// The point of the box that is nearest to `point`.
    pub fn clamp(&self, point: Point) -> Point {
        Point::new(
            point.x.max(self.min.x).min(self.max.x),
            point.y.max(self.min.y).min(self.max.y),
        )
    }
}

//! How far a unit has got with an order.

use serde::{Deserialize, Serialize};

use crate::geometry::{Facing, Point, Pose};
use crate::scenario::Formation;

/// Where a step is taking a unit, and how it is to face there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Destination {
    pub at: Point,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facing: Option<Facing>,
}

/// How far a unit has got with an order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderProgress {
    /// The steps that are finished.
    pub done: usize,
    /// The end of the current step, fixed when it began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aim: Option<Destination>,
    /// The formation that it left to pass a gap, and takes up again when it arrives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resume: Option<Formation>,
    /// Where its next mission has it stand. For an attack on troops, it is where they were last seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub post: Option<Pose>,
    /// Whether it has got to where its mission wants it, at least once.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_there: bool,
    /// The turn in which it began steps that last for so many turns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<u32>,
}

impl OrderProgress {
    pub fn is_at_start(&self) -> bool {
        *self == Self::default()
    }

    /// With the current step finished.
    pub fn next(self) -> Self {
        Self {
            done: self.done + 1,
            aim: None,
            ..self
        }
    }
}

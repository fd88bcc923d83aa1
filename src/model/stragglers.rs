//! Men who have left their unit's ranks, and may yet return to them.

use serde::{Deserialize, Serialize};

use crate::geometry::Point;

/// Men apart from their unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stragglers {
    /// Tells it from the unit's other groups.
    pub number: u32,
    pub figures: u32,
    pub at: Point,
    pub mood: Mood,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    GoneToGround,
    /// Gone to ground, but the unit has carried its objective: they rejoin next turn.
    Heartened,
    Fleeing,
    /// Marching back to the unit.
    Rallied,
}

impl Mood {
    /// Whether the men are lying on the ground.
    pub fn is_down(self) -> bool {
        matches!(self, Self::GoneToGround | Self::Heartened)
    }
}

//! The score of a battle, and how the battle ended.

use serde::{Deserialize, Serialize};

use crate::geometry::bounded;
use crate::id::SideId;

/// One side's points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// Points for the objectives that it holds.
    #[serde(deserialize_with = "bounded")]
    pub objectives: u32,
    /// Points for what the enemy has lost.
    #[serde(deserialize_with = "bounded")]
    pub losses: u32,
}

impl Score {
    pub fn total(self) -> u32 {
        self.objectives + self.losses
    }
}

/// How a battle ended.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// `None` is a draw.
    pub winner: Option<SideId>,
    /// The sides that had lost too much to go on. With none, time ran out.
    pub broken: Vec<SideId>,
    /// Whether the loser resigned.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub conceded: bool,
    /// The sides that left the field to save their armies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withdrawn: Vec<SideId>,
    /// Whether the umpire ended it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_ruled: bool,
    /// Whether the umpire ended its campaign with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ends_campaign: bool,
}

//! The two sides of a battle, and the commanders who give their orders.

use serde::{Deserialize, Serialize};

use crate::geometry::{Bounds, Facing};
use crate::id::{CommanderId, SideId};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub id: SideId,
    pub name: String,
    /// The edge of the table that is behind it.
    pub edge: Edge,
    /// The ground that it may deploy on before the first turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone: Option<Bounds>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edge {
    North,
    East,
    South,
    West,
}

impl Edge {
    /// The way a side looks from this edge.
    pub fn forward(self) -> Facing {
        match self {
            Self::North => Facing::SOUTH,
            Self::East => Facing::WEST,
            Self::South => Facing::NORTH,
            Self::West => Facing::EAST,
        }
    }
}

/// Someone who gives orders. A side with just one uses the side's id.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commander {
    pub id: CommanderId,
    pub side: SideId,
    pub name: String,
    pub briefing: String,
}

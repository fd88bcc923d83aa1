//! Shot that is laid on the table with a template, and strikes whatever lies under it.

use serde::{Deserialize, Serialize};

use crate::dice::Roll;
use crate::geometry::{Length, Point, bounded};
use crate::id::{RuleNumber, UnitId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    Green,
    Red,
    White,
    Blue,
}

/// One part of a template, as it fell.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    pub corners: [Point; 4],
    /// A section of the canister cone has none.
    pub colour: Option<Colour>,
    pub strikes: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Load {
    /// `aside` is how far to the right the far end of the stick swung.
    Roundshot {
        swing: Roll,
        #[serde(deserialize_with = "bounded")]
        aside: Length,
        die: Roll,
        colour: Colour,
    },
    /// For each unit and section: who was under it, what was needed, and a die for each figure.
    Canister(Vec<(UnitId, u8, Roll)>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cannonade {
    pub unit: UnitId,
    pub target: UnitId,
    pub load: Load,
    pub template: Vec<Patch>,
    /// Friend or foe, each with its hits.
    pub struck: Vec<(UnitId, u32)>,
    pub rule: RuleNumber,
}

/// What a gun's shot may come to, as shares of `outcomes`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gunnery {
    pub target: UnitId,
    pub is_canister: bool,
    pub outcomes: u64,
    /// The hits on the enemy, added up over all outcomes.
    pub hits: u64,
    /// The outcomes in which a friend is hit.
    pub mishaps: u64,
}

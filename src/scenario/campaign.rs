//! Battles that are linked by who won them, and by the units that fight in more than one.

use serde::{Deserialize, Serialize};

use super::Scenario;
use crate::id::{SideId, UnitId, Word};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Campaign {
    pub title: String,
    pub situation: String,
    /// The percentage of its losses that a unit makes good between battles.
    pub recovery: u32,
    /// The same, for an army that was broken.
    pub rout_recovery: u32,
    pub units: Vec<Veteran>,
    /// It starts with the first.
    pub legs: Vec<CampaignBattle>,
}

/// A unit that carries its losses from battle to battle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Veteran {
    pub id: UnitId,
    pub side: SideId,
    pub name: String,
}

/// One battle. Whatever is given for each side is in the order of the campaign's sides.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CampaignBattle {
    pub id: Word,
    /// With the campaign's sides, one commander each, and its veterans under their own ids.
    pub scenario: Scenario,
    pub veterans: Vec<UnitId>,
    /// What winning it is worth.
    pub points: u32,
    /// Fresh men who join each veteran before it, as a percentage of full strength.
    pub drafts: [u32; 2],
    /// The leg that follows a win for each side, and a draw. `None` ends the campaign.
    pub next: [Option<usize>; 3],
}

impl Campaign {
    pub fn sides(&self) -> [SideId; 2] {
        [0, 1].map(|rank| self.legs[0].scenario.commanders[rank].side)
    }

    /// 0 or 1, or 2 for nobody.
    pub fn rank(&self, side: Option<SideId>) -> usize {
        self.sides().iter().position(|&own| Some(own) == side).unwrap_or(2)
    }
}

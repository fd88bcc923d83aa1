//! Battles that are linked by who won them, and by the units that fight in more than one.

use serde::{Deserialize, Serialize};

use super::definition::Scenario;
use super::side_index::{PerSide, SideIndex};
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
    /// The battles. The campaign starts with the first.
    #[serde(rename = "legs")]
    pub battles: Vec<CampaignBattle>,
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
    pub drafts: PerSide<u32>,
    /// The number of the battle that follows a win for each side, and a draw, as the log stores
    /// them. `None` ends the campaign. See `Campaign::next_battle`.
    pub next: [Option<usize>; 3],
}

impl Campaign {
    /// In the campaign's own order, which a battle's `Settings` need not share.
    pub fn sides(&self) -> PerSide<SideId> {
        let commanders = &self.battles[0].scenario.commanders;
        [commanders[0].side, commanders[1].side]
    }

    /// Where a side comes in `sides`, if it is in the campaign.
    pub fn index_of(&self, side: SideId) -> Option<SideIndex> {
        let sides = self.sides();
        SideIndex::BOTH
            .into_iter()
            .find(|&index| sides[index] == side)
    }

    /// The number of the battle that follows the one numbered `battle`, or `None` if the campaign
    /// ends there. A draw has no `winner`.
    pub fn next_battle(&self, battle: usize, winner: Option<SideId>) -> Option<usize> {
        let [if_first_wins, if_second_wins, if_drawn] = self.battles.get(battle)?.next;
        match winner.and_then(|side| self.index_of(side)) {
            Some(SideIndex::First) => if_first_wins,
            Some(SideIndex::Second) => if_second_wins,
            None => if_drawn,
        }
    }
}

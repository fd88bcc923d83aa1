//! The terms of a battle: its rule set and house values, its length, its fog and its two sides.

use serde::{Deserialize, Serialize};

use super::side::Side;
use super::side_index::{PerSide, SideIndex};
use crate::geometry::Length;
use crate::id::{SideId, Word};

/// A rule set's house values, by name.
pub type HouseValues = serde_json::Map<String, serde_json::Value>;

/// What both sides know of the battle before it starts, apart from the ground.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub title: String,
    pub situation: String,
    /// The rule set's name.
    pub rules: Word,
    pub turns: u32,
    pub fog: bool,
    /// Under fog: how far troops see.
    #[serde(default)]
    pub sight: Length,
    /// Under fog: how far they see those who lie hidden in cover.
    #[serde(default)]
    pub cover_sight: Length,
    /// How far a courier rides in a turn. With none, messages between allies arrive at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub courier: Option<Length>,
    pub counter_moves: CounterMoves,
    pub sides: PerSide<Side>,
    pub house: HouseValues,
}

impl Settings {
    pub fn has_side(&self, side: SideId) -> bool {
        self.sides.iter().any(|known| known.id == side)
    }

    /// `side` must be one of the two. A log that names any other is refused as it is read.
    pub fn index_of(&self, side: SideId) -> SideIndex {
        debug_assert!(self.has_side(side), "{side} is not in this battle");
        if self.sides[SideIndex::First].id == side {
            SideIndex::First
        } else {
            SideIndex::Second
        }
    }

    pub fn side(&self, side: SideId) -> &Side {
        &self.sides[self.index_of(side)]
    }

    pub fn enemy_of(&self, side: SideId) -> &Side {
        &self.sides[self.index_of(side).other()]
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum CounterMoves {
    /// One mail a turn: counter-moves are written beforehand as `if` orders.
    #[default]
    Sealed,
    /// Two mails a turn: players see the first moves, then answer them.
    Live,
}

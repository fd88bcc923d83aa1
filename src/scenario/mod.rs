//! A battle as its author set it out: the ground, the sides and their troops.

mod build;
mod campaign;
mod cover;
mod field;
mod file;
mod room;
mod seniority;
mod side_index;
mod soundness;
mod troops;
mod unit_type;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use build::{Rulebook, read, read_campaign, recruit};
pub use campaign::{Campaign, CampaignBattle, Veteran};
pub use cover::Cover;
pub use field::{CellTerrain, Feature, Field, Objective, Shape, Terrain};
pub use room::{Footprint, may_mingle, share_ground};
pub use seniority::{Seniority, Station};
pub use side_index::{PerSide, SideIndex};
pub use troops::{Base, Formation, Kind, LossUnit, UnitSpec};
pub use unit_type::UnitType;

use crate::error::{Error, Result, choose_from};
use crate::geometry::{Bounds, Facing, Length};
use crate::id::{CommanderId, SideId, Word};

/// The largest scenario file.
pub const MAX_MEGABYTES: u64 = 4;
pub const MAX_UNITS: usize = 5000;

/// A scenario or campaign that is compiled into the binary.
pub struct BuiltIn {
    pub name: &'static str,
    pub text: &'static str,
}

pub const BUILT_IN_CAMPAIGNS: &[BuiltIn] =
    &[BuiltIn { name: "august-1870", text: include_str!("../../games/august-1870.toml") }];

/// A scenario to start from, with every key explained.
pub const STARTER: &str = include_str!("../../games/starter.toml");

/// A rule set's house values, by name.
pub type HouseValues = serde_json::Map<String, serde_json::Value>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    #[serde(rename = "terms")]
    pub settings: Arc<Settings>,
    pub field: Arc<Field>,
    pub commanders: Vec<Commander>,
    pub units: Vec<Arc<UnitSpec>>,
}

impl Scenario {
    /// All of the side of that name, or else the one commander.
    pub fn commanders_called(&self, name: &str) -> Result<Vec<CommanderId>> {
        let of_side = self.commanders.iter().filter(|seat| seat.side.as_str().eq_ignore_ascii_case(name));
        let of_side: Vec<CommanderId> = of_side.map(|seat| seat.id).collect();
        Ok(if of_side.is_empty() { vec![self.commander(name)?.id] } else { of_side })
    }
    /// The commander that a user named. A side with just one commander names them too.
    pub fn commander(&self, name: &str) -> Result<&Commander> {
        let is_named = |id: &str| id.to_lowercase() == name.to_lowercase();
        let of_side: Vec<&Commander> =
            self.commanders.iter().filter(|commander| is_named(commander.side.as_str())).collect();
        let only = of_side.first().copied().filter(|_| of_side.len() == 1);
        self.commanders.iter().find(|commander| is_named(commander.id.as_str())).or(only).ok_or_else(|| {
            let ids = self.commanders.iter().map(|commander| commander.id.as_str());
            Error::new(format!("this game has no commander called \"{name}\""), choose_from(name, ids))
        })
    }
}

/// What both sides know of the battle before it starts, apart from the ground.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub title: String,
    pub situation: String,
    pub rules: Word,
    pub turns: u32,
    pub fog: bool,
    /// Under fog: how far troops see, and how far they see those who lie hidden in cover.
    #[serde(default)]
    pub sight: Length,
    #[serde(default)]
    pub cover_sight: Length,
    /// How far a courier rides in a turn. With none, messages between allies arrive at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub courier: Option<Length>,
    pub counter_moves: CounterMoves,
    pub sides: [Side; 2],
    pub house: HouseValues,
}

impl Settings {
    pub fn has_side(&self, side: SideId) -> bool {
        self.sides.iter().any(|known| known.id == side)
    }

    /// `side` must be one of the two. A log that names any other is refused as it is read.
    pub fn index_of(&self, side: SideId) -> SideIndex {
        debug_assert!(self.has_side(side), "{side} is not in this battle");
        if self.sides[SideIndex::First].id == side { SideIndex::First } else { SideIndex::Second }
    }

    /// 0 for the side listed first, else 1.
    pub fn rank(&self, side: SideId) -> usize {
        usize::from(self.sides[0].id != side)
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

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    pub id: SideId,
    pub name: String,
    pub edge: Edge,
    /// The north-west and south-east corners of the ground that it may deploy on before the first turn.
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

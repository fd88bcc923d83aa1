//! What events record of fire: what was needed to hit, why, and how the dice fell.

use serde::{Deserialize, Serialize};

use crate::dice::Roll;
use crate::geometry::{Length, bounded};
use crate::id::Word;
use crate::scenario::Terrain;

/// Fire from those bases of a unit that need the same score, before any die is rolled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot {
    #[serde(deserialize_with = "bounded")]
    pub bases: u32,
    #[serde(deserialize_with = "bounded")]
    pub dice: u32,
    /// The shortest that any of the bases measured.
    #[serde(deserialize_with = "bounded")]
    pub range: Length,
    /// The band that it counts as, after any shelter.
    pub band: Word,
    /// The least that a die must show to hit.
    pub needs: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shelter: Option<Shelter>,
    /// What each hit must roll to be confirmed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirm: Option<u8>,
    /// Whether the firer had moved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moved: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exposure: Option<Exposure>,
}

/// A `Shot`, with its dice.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Volley {
    pub shot: Shot,
    pub roll: Roll,
    /// The roll to confirm the hits, if the shot needs one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirming: Option<Roll>,
    #[serde(deserialize_with = "bounded")]
    pub hits: u32,
}

/// What makes a target harder to hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shelter {
    /// It is lying down.
    Prone,
    /// Its ranks are empty, and its men have gone to ground.
    GoneToGround,
    /// It is in open order.
    Skirmishing,
    /// It is in or behind terrain.
    Cover,
}

/// Why cover that a target had at hand did it no good.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exposure {
    /// The bases that were aimed at stand outside it.
    Outside,
    /// The fire did not cross the wall or hedge.
    WrongSideOf(Terrain),
}

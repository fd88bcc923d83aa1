//! What events record of enemies who meet, and of how they fight hand to hand.

use serde::{Deserialize, Serialize};

use crate::dice::Roll;
use crate::geometry::bounded;
use crate::id::UnitId;

/// Two enemies who are touching.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contact {
    pub attacker: UnitId,
    pub defender: UnitId,
    /// The turn in which they met.
    #[serde(deserialize_with = "bounded")]
    pub turn: u32,
    pub is_charge: bool,
    pub aspect: Aspect,
}

impl Contact {
    /// The other party, if `unit` is one of them.
    pub fn opponent_of(&self, unit: UnitId) -> Option<UnitId> {
        if unit == self.attacker {
            Some(self.defender)
        } else if unit == self.defender {
            Some(self.attacker)
        } else {
            None
        }
    }
}

/// The side of the defender that an attack falls on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Front,
    Flank,
    Rear,
}

/// One unit's share of its side's total in a melee.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fighter {
    pub unit: UnitId,
    #[serde(deserialize_with = "bounded")]
    pub points: u32,
    pub aspect: Aspect,
    #[serde(deserialize_with = "bounded")]
    pub bonus: u32,
    pub roll: Roll,
}

impl Fighter {
    pub fn total(&self) -> u32 {
        self.points + self.bonus + self.roll.total()
    }
}

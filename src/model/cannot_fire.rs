//! Why a unit does not fire as it was told.

use serde::{Deserialize, Serialize};

use crate::geometry::{Length, bounded};
use crate::id::UnitId;
use crate::scenario::Kind;

/// Why a unit cannot fire.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CannotFire {
    MovedTooFar,
    Charging,
    Limbered,
    GunsMoved,
    TooFewMen,
    NoTarget,
    OutOfRange(UnitId, #[serde(deserialize_with = "bounded")] Length),
    OutOfArc(UnitId),
    OutOfSight(UnitId),
    TooSheltered(UnitId),
    InMelee(UnitId),
    Rallying,
    /// It was shaken by fire last turn.
    Silenced,
    /// Fire does nothing to that enemy.
    Unharmed(UnitId),
    FriendsAtRisk(UnitId),
    /// Nobody is with those guns.
    Abandoned(UnitId),
    /// The enemy that it was given has left the table, or its side's sight.
    TargetGone,
    /// No enemy of the kind that it was given is in range and arc.
    NoneOfKind(Kind),
    /// R12: it must answer the fire that checked it.
    Checked,
}

impl CannotFire {
    pub fn enemy(self) -> Option<UnitId> {
        match self {
            Self::OutOfRange(enemy, _) | Self::OutOfArc(enemy) | Self::OutOfSight(enemy) => Some(enemy),
            Self::TooSheltered(enemy) | Self::InMelee(enemy) | Self::Unharmed(enemy) => Some(enemy),
            Self::FriendsAtRisk(enemy) | Self::Abandoned(enemy) => Some(enemy),
            Self::MovedTooFar | Self::Charging | Self::Limbered | Self::GunsMoved | Self::TooFewMen => None,
            Self::NoTarget | Self::Rallying | Self::Silenced | Self::TargetGone | Self::NoneOfKind(_) => None,
            Self::Checked => None,
        }
    }
}

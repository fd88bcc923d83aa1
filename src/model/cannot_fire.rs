//! Why a unit does not fire as it was told.

use serde::{Deserialize, Serialize};

use crate::geometry::{Length, bounded};
use crate::id::{UnitId, Word};
use crate::scenario::Kind;

/// Why a unit cannot fire.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CannotFire {
    /// It has moved too far this turn.
    MovedTooFar,
    /// It is charging.
    Charging,
    /// Its guns are limbered.
    Limbered,
    /// Its guns have moved, unlimbered or turned far this turn.
    GunsMoved,
    /// Too few men are in its ranks.
    TooFewMen,
    /// No enemy is in range and arc.
    NoTarget,
    /// It is to hold its fire until an enemy is this near.
    HeldUntil(#[serde(deserialize_with = "bounded")] Length),
    /// That enemy is out of range, at that distance.
    OutOfRange(UnitId, #[serde(deserialize_with = "bounded")] Length),
    /// That enemy is outside its arc.
    OutOfArc(UnitId),
    /// It has no clear view of that enemy.
    OutOfSight(UnitId),
    /// That enemy is too well sheltered to be hit at this range.
    TooSheltered(UnitId),
    /// That enemy is in a melee.
    InMelee(UnitId),
    /// It is rallying.
    Rallying,
    /// Nobody is with those guns.
    Abandoned(UnitId),
    /// The enemy that it was given has left the table, or its side's sight.
    TargetGone,
    /// No enemy of the kind that it was given is in range and arc.
    NoneOfKind(Kind),
    /// A reason of the rule set's own, under its name for it.
    Special { reason: Word, enemy: Option<UnitId> },
}

impl CannotFire {
    pub fn special(reason: &'static str, enemy: Option<UnitId>) -> Self {
        Self::Special {
            reason: reason.into(),
            enemy,
        }
    }

    /// The enemy that it names.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn enemy(self) -> Option<UnitId> {
        match self {
            Self::OutOfRange(enemy, _)
            | Self::OutOfArc(enemy)
            | Self::OutOfSight(enemy)
            | Self::TooSheltered(enemy)
            | Self::InMelee(enemy)
            | Self::Abandoned(enemy) => Some(enemy),
            Self::Special { reason: _, enemy } => enemy,
            Self::MovedTooFar
            | Self::Charging
            | Self::Limbered
            | Self::GunsMoved
            | Self::TooFewMen
            | Self::NoTarget
            | Self::HeldUntil(_)
            | Self::Rallying
            | Self::TargetGone
            | Self::NoneOfKind(_) => None,
        }
    }
}

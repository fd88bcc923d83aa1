//! What events record of a mission or a timed order: what the unit chose to do, and why.

use serde::{Deserialize, Serialize};

use crate::geometry::{Length, bounded_if_any};
use crate::id::UnitId;
use crate::orders::{Condition, Ending, Order};

/// The plain moves and fire that a unit makes of its mission, for one turn.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub order: Order,
    /// How many of those steps are the unit's own next steps, which come before its mission.
    pub own_steps: usize,
    /// The farthest that it is to go, so as to keep its place among others.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "bounded_if_any"
    )]
    pub most: Option<Length>,
    pub reason: Reason,
}

/// Why a unit with a mission does what it does. Odds are chances in a hundred.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It is on its way to its post.
    Marching,
    /// The same, but more slowly than it might, for the sake of the others.
    KeepingPace,
    /// It is at its post.
    InPlace,
    /// It is at its post, and turns or fires to meet that enemy.
    Facing(UnitId),
    /// It is waiting for that friend to come up, or to make room.
    WaitingFor(UnitId),
    /// It is going to the side from which it is to attack.
    WorkingRound,
    /// It leaves its column, before that enemy's fire is close.
    Deploying(UnitId),
    Closing(UnitId),
    /// It stands and fires at that enemy, since that pays.
    Firefight(UnitId),
    Charging {
        enemy: UnitId,
        odds: u8,
    },
    OddsTooPoor {
        enemy: UnitId,
        odds: u8,
    },
    /// The odds are good, but a limit or the ground forbids the charge.
    CannotCharge(UnitId),
    /// It is making for the place where it last saw its enemy.
    Searching,
    /// It takes its place from that friend.
    Conforming(UnitId),
    /// It is getting out of that enemy's reach.
    GivingGround(UnitId),
    Watching(UnitId),
    Bombarding(UnitId),
    /// No enemy is to be seen at the place that it is to fire on.
    NobodyThere,
    /// What it is to fire on is out of its range.
    OutOfRange,
    /// It cannot see what it is to fire on.
    NoView,
    /// It has been told only how to fire.
    Standing,
    NoCover,
    /// The troops that its mission is about have left the battle, or its side's sight.
    TroopsGone,
}

impl Reason {
    /// Whether the unit cannot do what it was told.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::OutOfRange | Self::NoCover | Self::TroopsGone)
    }
}

/// What moves a unit on to the next stage of its order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// What it was waiting for has come.
    Ending(Ending),
    /// What it was holding its fire for has come.
    OpenFire(Condition),
    /// It has carried its mission out.
    Accomplished,
    /// The troops that its mission is about are gone.
    TroopsGone,
}

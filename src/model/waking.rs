//! Why a sleeping commander is woken.

use serde::{Deserialize, Serialize};

use crate::id::UnitId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WakeReason {
    /// What they asked to be woken by has come.
    Alarm,
    /// That enemy has come within a move of charging, or of medium range.
    Contact(UnitId),
    /// Their troops have fired, fought or been fired on.
    Fire,
    Broken(UnitId),
    /// That unit cannot go on with its order.
    Stuck(UnitId),
    /// The objective with that number is no longer their side's.
    ObjectiveLost(usize),
    /// They have slept for as long as anyone may.
    Rested,
    Ruling,
    AllyWrote,
    Wrote,
    BattleOver,
}

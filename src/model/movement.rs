//! What events record of a move, and of what got in its way.

use serde::{Deserialize, Serialize};

use crate::geometry::{Facing, Length, Point, bounded};
use crate::id::{RuleNumber, UnitId};
use crate::orders::Pace;
use crate::scenario::Terrain;

/// One move by one unit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Movement {
    pub unit: UnitId,
    /// From where it started to where it ended.
    pub path: Vec<Point>,
    pub facing: Facing,
    #[serde(deserialize_with = "bounded")]
    pub distance: Length,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace: Option<Pace>,
    /// Making for an enemy under an order to charge, at whatever pace.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub charging: bool,
    pub rule: RuleNumber,
}

/// Why a unit did less than it was told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hindrance {
    /// That friend holds it up.
    Friend(UnitId),
    /// It is going round that friend.
    Round(UnitId),
    /// It is standing aside for that friend.
    MakingWay(UnitId),
    /// It is shifting ground, to find room to turn or change formation.
    MakingRoom,
    /// The enemy pins it, so it cannot move.
    Pinned,
    /// It had no room to turn or change formation, and gave that step up.
    NoRoom,
    /// Nothing leads to where it was sent.
    NoWay,
    /// It cannot enter or cross that terrain.
    Barred(Terrain),
    /// That terrain cost it part of its move.
    Slowed(Terrain),
    /// The unit that its order names has left the table, or its side's sight.
    TargetGone,
    /// The turn was too sharp for the pace that was ordered.
    TooSharp(Pace),
    /// The enemy is too far off for a charge, so it closes at another pace.
    ChargeShort,
    /// It goes no farther than the edge of the table.
    TableEdge,
    /// The rules make it take up a formation, whatever its orders.
    ForcedFormation,
    /// It is making for another ford or bridge, because that friend is on the nearest.
    Diverted(UnitId),
    /// It was told to go by road, and none leads that way.
    NoRoad,
    /// It is forming column, to pass where it otherwise could not.
    TooWide,
    /// It draws back as it turns, to stay in cover.
    KeepingCover,
    /// The next leg turns too far for the pace that it has used.
    Wheeling,
    /// Too little of the move is left to change formation.
    NoTime,
    /// Nobody is in its ranks, so its orders wait.
    Scattered,
    /// It is a reinforcement with no room to come on, and waits a turn.
    NoRoomToArrive,
    /// It was told to retire to a place that lies ahead of it.
    RetiringForward,
    /// A limit of its order keeps it from that terrain, or in it.
    GroundLimit(usize),
    /// A limit of its order keeps it from going nearer to the enemy.
    DistanceLimit,
}

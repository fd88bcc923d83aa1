//! What happens in a turn. An event records a result, so applying one needs no dice, tables or judgement.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::action::{Action, Marker};
use super::cannot_fire::CannotFire;
use super::piece::{OrderProgress, Status, Stragglers};
use crate::dice::Roll;
use crate::geometry::{Facing, Length, Point, Pose, bounded};
use crate::id::{RuleNumber, SideId, UnitId, Word};
use crate::orders::{Counter, Pace};
use crate::scenario::{Formation, Terrain, UnitSpec};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// `second` lists the units that move second this turn.
    Began {
        #[serde(deserialize_with = "bounded")]
        turn: u32,
        second: Vec<UnitId>,
    },
    Phase(Phase),
    /// R2: the side `caller` rolls for the better of this round's ties.
    Tossed {
        caller: SideId,
        roll: Roll,
        winner: SideId,
    },
    /// The unit takes up one of its `if` orders afresh, or goes back to its plain order.
    Countered {
        unit: UnitId,
        counter: Option<(usize, Counter)>,
    },
    Progressed {
        unit: UnitId,
        progress: OrderProgress,
    },
    /// It reached the place it was sent to, or beat the enemy it charged.
    Carried {
        unit: UnitId,
    },
    Hindered {
        unit: UnitId,
        by: Hindrance,
    },
    Formed {
        unit: UnitId,
        formation: Formation,
    },
    Lay {
        unit: UnitId,
        prone: bool,
    },
    /// `is_free` if the turn does not count as moving.
    Turned {
        unit: UnitId,
        facing: Facing,
        is_free: bool,
    },
    Moved(Movement),
    /// It now counts as having moved `distance`.
    DroppedBack {
        unit: UnitId,
        to: Point,
        #[serde(deserialize_with = "bounded")]
        distance: Length,
    },
    /// It now stands here, without having marched.
    Placed {
        unit: UnitId,
        pose: Pose,
    },
    /// R3: it has lined up front to front with the side of the enemy that it attacked.
    SquaredUp {
        unit: UnitId,
        enemy: UnitId,
        pose: Pose,
    },
    /// It had scattered, and stands in its ranks again.
    Reformed {
        unit: UnitId,
        pose: Pose,
    },
    Arrived {
        unit: UnitId,
        pose: Pose,
    },
    Acted(Box<Action>),
    Marked {
        unit: UnitId,
        marker: Marker,
    },
    /// It was driven back.
    Retired {
        unit: UnitId,
        from: Point,
        pose: Pose,
    },
    Recovered {
        unit: UnitId,
        figures: u32,
    },
    Contact(Contact),
    Fired {
        unit: UnitId,
        target: UnitId,
        volleys: Vec<Volley>,
        rule: RuleNumber,
    },
    /// It did not fire, or with `is_switched` fires at another enemy than the one that it was given.
    Balked {
        unit: UnitId,
        why: CannotFire,
        is_switched: bool,
    },
    /// From the ranks, or from the numbered group.
    Lost {
        unit: UnitId,
        figures: u32,
        group: Option<u32>,
        cause: Cause,
    },
    Detached {
        unit: UnitId,
        group: Stragglers,
        rule: RuleNumber,
    },
    /// The group of that number has moved, or changed its mood.
    Regrouped {
        unit: UnitId,
        group: Stragglers,
        from: Point,
    },
    Rejoined {
        unit: UnitId,
        group: u32,
        figures: u32,
        /// `None` for the umpire's ruling.
        rule: Option<RuleNumber>,
    },
    /// `winner` is a side, or `None` for a tie.
    Fought {
        sides: [Vec<Fighter>; 2],
        winner: Option<SideId>,
    },
    /// Beaten without a fight.
    Overrun {
        unit: UnitId,
        by: UnitId,
        rule: RuleNumber,
    },
    /// It is no longer in contact with anyone.
    Parted {
        unit: UnitId,
    },
    Removed {
        unit: UnitId,
        status: Status,
        /// `None` for the umpire's ruling.
        rule: Option<RuleNumber>,
    },
    Held {
        objective: usize,
        side: Option<SideId>,
    },
    /// F1: the enemy now sees it.
    Sighted {
        unit: UnitId,
        at: Point,
    },
    /// F1: the enemy, who last saw it there, no longer does.
    Vanished {
        unit: UnitId,
        at: Point,
    },
    /// The end of a round of sightings.
    Looked,
    /// F4: an enemy whom its side cannot see is firing on it, from roughly that direction.
    FiredOn {
        unit: UnitId,
        from: Facing,
    },
    /// F5: `side` finds out who holds an objective.
    Learned {
        side: SideId,
        objective: usize,
        holder: Option<SideId>,
    },
    /// Both armies have been set out.
    Deployed,
    /// The umpire adds a unit to the battle.
    Joined(Arc<UnitSpec>),
    Ended {
        #[serde(deserialize_with = "bounded")]
        turn: u32,
        score: [Score; 2],
    },
    /// A ruling has changed the score.
    Scored([Score; 2]),
    Over(Outcome),
}

/// Why a unit did less than it was told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hindrance {
    Friend(UnitId),
    /// It is going round that friend.
    Round(UnitId),
    /// It is standing aside for that friend.
    MakingWay(UnitId),
    MakingRoom,
    Pinned,
    /// It had no room to turn or change formation, and gave that step up.
    NoRoom,
    NoWay,
    Barred(Terrain),
    Slowed(Terrain),
    TargetGone,
    /// The turn was too sharp for the pace that was ordered.
    TooSharp(Pace),
    ChargeShort,
    TableEdge,
    /// The rules make it take up a formation, whatever its orders.
    ForcedFormation,
    /// It is making for another ford or bridge, because that friend is on the nearest.
    Diverted(UnitId),
    /// It was told to go by road, and none leads that way.
    NoRoad,
    /// It is forming column, to pass where it otherwise could not.
    TooWide,
    KeepingCover,
    /// The next leg turns too far for the pace that it has used.
    Wheeling,
    /// Too little of the move is left to change formation.
    NoTime,
    Scattered,
    NoRoomToArrive,
    /// It was told to retire to a place that lies ahead of it.
    RetiringForward,
}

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
        (self.attacker == unit).then_some(self.defender).or((self.defender == unit).then_some(self.attacker))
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
    pub needs: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shelter: Option<Shelter>,
    /// What each hit must roll to be confirmed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirm: Option<u8>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moved: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exposure: Option<Exposure>,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shelter {
    Prone,
    /// Its ranks are empty, and its men have gone to ground.
    GoneToGround,
    Skirmishing,
    Cover,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Volley {
    pub shot: Shot,
    pub roll: Roll,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirming: Option<Roll>,
    #[serde(deserialize_with = "bounded")]
    pub hits: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Fire,
    Melee,
    /// They ran off the table.
    Flight,
    Ruling,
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    #[serde(deserialize_with = "bounded")]
    pub objectives: u32,
    /// Points for what the enemy has lost.
    #[serde(deserialize_with = "bounded")]
    pub losses: u32,
}

impl Score {
    pub fn total(self) -> u32 {
        self.objectives + self.losses
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// `None` is a draw.
    pub winner: Option<SideId>,
    /// The sides that had lost too much to go on. With none, time ran out.
    pub broken: Vec<SideId>,
    /// Whether the loser resigned.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub conceded: bool,
    /// The sides that left the field to save their armies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withdrawn: Vec<SideId>,
    /// Whether the umpire ended it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_ruled: bool,
    /// Whether the umpire ended its campaign with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ends_campaign: bool,
}

/// A step of the turn. Reports give each a heading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    FirstMoves,
    CounterMoves,
    /// One of the rule set's own, under the words that head it.
    Named(Word),
    /// The same, where the sides take turns.
    OfSide(SideId, Word),
    Reckoning,
    /// Never logged: a view puts it before what the umpire has done since the turn.
    Rulings,
}

impl Event {
    pub fn phase(name: &'static str) -> Self {
        Self::Phase(Phase::Named(name.into()))
    }

    pub fn phase_of(side: SideId, name: &'static str) -> Self {
        Self::Phase(Phase::OfSide(side, name.into()))
    }
}

impl From<Action> for Event {
    fn from(action: Action) -> Self {
        Self::Acted(Box::new(action))
    }
}

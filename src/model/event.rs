//! What happens in a turn. An event records a result, so applying one needs no dice, tables or judgement.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cannon::{Cannonade, Load};
use super::cannot_fire::CannotFire;
use super::ladder::{Climb, Deed};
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
    /// R14: it had scattered, and stands in its ranks again.
    Reformed {
        unit: UnitId,
        pose: Pose,
    },
    Arrived {
        unit: UnitId,
        pose: Pose,
    },
    /// It gives up this turn's move and fire, to rally.
    Resting {
        unit: UnitId,
    },
    Climbed(Climb),
    Retired {
        unit: UnitId,
        from: Point,
        pose: Pose,
    },
    /// It had to retire, and could not.
    Cornered {
        unit: UnitId,
    },
    /// It loses its next shot.
    Silenced {
        unit: UnitId,
    },
    Recovered {
        unit: UnitId,
        figures: u32,
    },
    Cannonade(Box<Cannonade>),
    /// One unit's blows in a melee.
    Struck {
        unit: UnitId,
        target: UnitId,
        roll: Roll,
        #[serde(deserialize_with = "bounded")]
        hits: u32,
        rule: RuleNumber,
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
    Tested {
        unit: UnitId,
        trial: Trial,
        roll: Roll,
        passed: bool,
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
        rule: RuleNumber,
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
        rule: RuleNumber,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    FirstMoves,
    CounterMoves,
    Fire,
    Melee,
    Morale,
    Rallying,
    /// Where the sides take turns, these four are each for one side.
    Cannon(SideId),
    Moves(SideId),
    Combat(SideId),
    Nerve(SideId),
    Reckoning,
    /// Never logged: a view puts it before what the umpire has done since the turn.
    Rulings,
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
    /// R12: it is deploying to return fire.
    Checked,
    /// It is making for another ford or bridge, because that friend is on the nearest.
    Diverted(UnitId),
    /// It was told to go by road, and none leads that way.
    NoRoad,
    /// It is forming column, to pass where it otherwise could not.
    TooWide,
    KeepingCover,
    /// R6: the next leg turns too far for the pace that it has used.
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

/// What a unit has done and suffered so far in a turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Activity {
    pub start: Pose,
    pub moves_second: bool,
    pub distance: Length,
    /// Whether it moved at all, counting turning, rising and changing formation.
    pub stirred: bool,
    pub pace: Option<Pace>,
    pub charging: bool,
    /// F3: whether the enemy watched it do so.
    pub is_seen_charging: bool,
    pub is_resting: bool,
    pub is_silenced: bool,
    pub fired_on: bool,
    pub has_fired: bool,
    pub shot_down: u32,
    /// The last friend that it had to wait for.
    pub held_up_by: Option<UnitId>,
    /// R12: the enemy whose fire last turn makes it deploy and answer.
    pub checked_by: Option<UnitId>,
    /// R12: the same, for next turn.
    pub to_be_checked_by: Option<UnitId>,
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

/// A test of morale.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trial {
    /// R12
    LongRange { from: UnitId },
    /// R13
    Hits { casualties: u32 },
    /// R15
    Charge { by: UnitId, figures: u32 },
    /// P8
    Nerve {
        #[serde(deserialize_with = "bounded")]
        bases: u32,
        is_led: bool,
        #[serde(deserialize_with = "bounded")]
        weariness: u32,
        #[serde(deserialize_with = "bounded")]
        experience: i32,
    },
}

impl Trial {
    /// The most that a test of nerve may roll.
    pub fn morale(self) -> Option<i32> {
        let Self::Nerve { bases, is_led, weariness, experience } = self else { return None };
        Some(bases as i32 + i32::from(is_led) - weariness as i32 + experience)
    }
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

impl Event {
    /// The one unit that this is chiefly about.
    pub fn unit(&self) -> Option<UnitId> {
        match self {
            Self::Countered { unit, .. } | Self::Progressed { unit, .. } | Self::Carried { unit } => Some(*unit),
            Self::Hindered { unit, .. } | Self::Formed { unit, .. } | Self::Lay { unit, .. } => Some(*unit),
            Self::Turned { unit, .. } | Self::DroppedBack { unit, .. } | Self::Placed { unit, .. } => Some(*unit),
            Self::Fired { unit, .. } | Self::Lost { unit, .. } | Self::Tested { unit, .. } => Some(*unit),
            Self::Detached { unit, .. } | Self::Regrouped { unit, .. } | Self::Rejoined { unit, .. } => Some(*unit),
            Self::Overrun { unit, .. } | Self::Parted { unit } | Self::Removed { unit, .. } => Some(*unit),
            Self::Arrived { unit, .. } | Self::Resting { unit } | Self::Retired { unit, .. } => Some(*unit),
            Self::Cornered { unit } | Self::Silenced { unit } | Self::Recovered { unit, .. } => Some(*unit),
            Self::Struck { unit, .. } | Self::FiredOn { unit, .. } => Some(*unit),
            Self::Sighted { unit, .. } | Self::Vanished { unit, .. } => Some(*unit),
            Self::SquaredUp { unit, .. } | Self::Reformed { unit, .. } | Self::Balked { unit, .. } => Some(*unit),
            Self::Joined(spec) => Some(spec.id),
            Self::Looked | Self::Deployed | Self::Tossed { .. } | Self::Learned { .. } => None,
            Self::Climbed(climb) => Some(climb.attempt.unit),
            Self::Cannonade(shot) => Some(shot.unit),
            Self::Moved(movement) => Some(movement.unit),
            Self::Began { .. } | Self::Phase(_) | Self::Contact(_) | Self::Fought { .. } => None,
            Self::Held { .. } | Self::Ended { .. } | Self::Scored(_) | Self::Over(_) => None,
        }
    }

    /// The unit in whose story it is told.
    pub fn subject(&self) -> Option<UnitId> {
        if let Self::Contact(contact) = self { Some(contact.attacker) } else { self.unit() }
    }

    /// The other units that it concerns.
    pub fn others(&self) -> Vec<UnitId> {
        match self {
            Self::Fired { target, .. } | Self::Struck { target, .. } | Self::Overrun { by: target, .. } => {
                vec![*target]
            }
            Self::SquaredUp { enemy, .. } => vec![*enemy],
            Self::Balked { why, .. } => why.enemy().into_iter().collect(),
            Self::Climbed(climb) => climb.attempt.target.into_iter().collect(),
            Self::Cannonade(shot) => {
                let bystanders = shot.struck.iter().map(|(unit, _)| *unit).filter(|&unit| unit != shot.target);
                [shot.target].into_iter().chain(bystanders).collect()
            }
            Self::Contact(contact) => vec![contact.attacker, contact.defender],
            Self::Fought { sides, .. } => sides.iter().flatten().map(|fighter| fighter.unit).collect(),
            _ => Vec::new(),
        }
    }

    pub fn concerns(&self, unit: UnitId) -> bool {
        self.unit() == Some(unit) || self.others().contains(&unit)
    }

    /// If this is a shot: who fired, and at whom.
    pub fn shot(&self) -> Option<(UnitId, UnitId)> {
        match self {
            Self::Fired { unit, target, .. } => Some((*unit, *target)),
            Self::Cannonade(shot) => Some((shot.unit, shot.target)),
            Self::Climbed(Climb { attempt, .. }) if attempt.deed == Deed::Shooting => {
                Some((attempt.unit, attempt.target?))
            }
            _ => None,
        }
    }

    /// Every roll that it records.
    pub fn rolls(&self) -> Vec<&Roll> {
        match self {
            Self::Struck { roll, .. } | Self::Tested { roll, .. } | Self::Tossed { roll, .. } => vec![roll],
            Self::Climbed(climb) => vec![&climb.own, &climb.opposing],
            Self::Fired { volleys, .. } => {
                volleys.iter().flat_map(|volley| [&volley.roll].into_iter().chain(&volley.confirming)).collect()
            }
            Self::Fought { sides, .. } => sides.iter().flatten().map(|fighter| &fighter.roll).collect(),
            Self::Cannonade(shot) => match &shot.load {
                Load::Roundshot { swing, die, .. } => vec![swing, die],
                Load::Canister(rolls) => rolls.iter().map(|(_, _, roll)| roll).collect(),
            },
            _ => Vec::new(),
        }
    }

    /// Whether it says where the unit went, or how it stands there.
    pub fn is_movement(&self) -> bool {
        matches!(
            self,
            Self::Moved(_)
                | Self::DroppedBack { .. }
                | Self::Placed { .. }
                | Self::SquaredUp { .. }
                | Self::Reformed { .. }
                | Self::Arrived { .. }
                | Self::Retired { .. }
                | Self::Turned { .. }
                | Self::Formed { .. }
                | Self::Lay { .. }
                | Self::Regrouped { .. }
                | Self::Rejoined { .. }
        )
    }

    /// Whether it changes what a side has lost.
    pub fn changes_losses(&self) -> bool {
        matches!(self, Self::Lost { .. } | Self::Recovered { .. } | Self::Removed { .. })
    }

    /// Whether it would tell an onlooker something of the unit's orders.
    pub fn betrays_orders(&self) -> bool {
        matches!(
            self,
            Self::Countered { .. }
                | Self::Progressed { .. }
                | Self::Carried { .. }
                | Self::Hindered { .. }
                | Self::Balked { .. }
        )
    }
}

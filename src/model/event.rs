//! What happens in a turn. An event records a result, so applying one needs no dice, tables or
//! judgement. The larger records that events carry are in `movement`, `fire`, `melee`, `action` and
//! `outcome`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::action::{Action, Marker};
use super::cannot_fire::CannotFire;
use super::choice::{Choice, Cue};
use super::fire::Volley;
use super::melee::{Contact, Fighter};
use super::movement::{Hindrance, Movement};
use super::outcome::{Outcome, Score};
use super::piece::Status;
use super::stragglers::Stragglers;
use crate::dice::Roll;
use crate::geometry::{Facing, Length, Point, Pose, bounded};
use crate::id::{RuleNumber, SideId, UnitId, Word};
use crate::orders::{IfOrder, OrderProgress};
use crate::scenario::{Formation, PerSide, UnitSpec};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A turn starts. `second` lists the units that move second in it.
    Began {
        #[serde(deserialize_with = "bounded")]
        turn: u32,
        second: Vec<UnitId>,
    },
    /// A step of the turn starts.
    Phase(Phase),
    /// R2: the side `caller` rolls to see which side wins this round's ties.
    Tossed {
        caller: SideId,
        roll: Roll,
        winner: SideId,
    },
    /// The unit takes up one of its `if` orders afresh, or goes back to its plain order.
    Countered {
        unit: UnitId,
        counter: Option<(usize, IfOrder)>,
    },
    /// The unit has got further with its order.
    Progressed {
        unit: UnitId,
        progress: OrderProgress,
    },
    /// The unit has made this turn's moves and fire of its mission.
    Decided { unit: UnitId, choice: Arc<Choice> },
    /// The unit has been given a post, has got there, or with a `cue` goes on to the next stage of
    /// its order.
    Staged {
        unit: UnitId,
        progress: OrderProgress,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cue: Option<Cue>,
    },
    /// The unit reached the place it was sent to, or beat the enemy it charged.
    Carried { unit: UnitId },
    /// The unit did less than it was told.
    Hindered { unit: UnitId, by: Hindrance },
    /// The unit changed formation.
    Formed { unit: UnitId, formation: Formation },
    /// The unit lay down, or stood up.
    Lay { unit: UnitId, prone: bool },
    /// The unit turned where it stood. `is_free` if that does not count as moving.
    Turned {
        unit: UnitId,
        facing: Facing,
        is_free: bool,
    },
    /// A unit moved along a path.
    Moved(Movement),
    /// The unit gives up part of its move, and counts as having moved `distance`.
    DroppedBack {
        unit: UnitId,
        to: Point,
        #[serde(deserialize_with = "bounded")]
        distance: Length,
    },
    /// The unit stands here, without having marched.
    Placed { unit: UnitId, pose: Pose },
    /// R3: the unit has lined up front to front with the side of the enemy that it attacked.
    SquaredUp {
        unit: UnitId,
        enemy: UnitId,
        pose: Pose,
    },
    /// The unit had scattered, and stands in its ranks again.
    Reformed { unit: UnitId, pose: Pose },
    /// A reinforcement came on to the table.
    Arrived { unit: UnitId, pose: Pose },
    /// A unit did something that is its rule set's own.
    Acted(Box<Action>),
    /// The rule set put a marker beside the unit.
    Marked { unit: UnitId, marker: Marker },
    /// The unit was driven back.
    Retired {
        unit: UnitId,
        from: Point,
        pose: Pose,
    },
    /// The unit got back figures that it had lost.
    Recovered { unit: UnitId, figures: u32 },
    /// Two enemies met.
    Contact(Contact),
    /// The unit fired, with one volley for each group of its bases that needed the same score.
    Fired {
        unit: UnitId,
        target: UnitId,
        volleys: Vec<Volley>,
        rule: RuleNumber,
    },
    /// The unit did not fire, or with `is_switched` fires at another enemy than it was given.
    Balked {
        unit: UnitId,
        why: CannotFire,
        is_switched: bool,
    },
    /// The unit lost figures from its ranks, or from the numbered group of its stragglers.
    Lost {
        unit: UnitId,
        figures: u32,
        group: Option<u32>,
        cause: Cause,
    },
    /// Men left the unit's ranks as a group of stragglers.
    Detached {
        unit: UnitId,
        group: Stragglers,
        rule: RuleNumber,
    },
    /// The group of stragglers with that number has moved, or changed its mood.
    Regrouped {
        unit: UnitId,
        group: Stragglers,
        from: Point,
    },
    /// Men from the numbered group of stragglers are back in the ranks.
    Rejoined {
        unit: UnitId,
        group: u32,
        figures: u32,
        /// `None` for the umpire's ruling.
        rule: Option<RuleNumber>,
    },
    /// A melee was fought. `winner` is `None` for a tie.
    Fought {
        sides: [Vec<Fighter>; 2],
        winner: Option<SideId>,
    },
    /// The unit was beaten without a fight.
    Overrun {
        unit: UnitId,
        by: UnitId,
        rule: RuleNumber,
    },
    /// The unit is no longer in contact with anyone.
    Parted { unit: UnitId },
    /// The unit left the table, and `status` says how.
    Removed {
        unit: UnitId,
        status: Status,
        /// `None` for the umpire's ruling.
        rule: Option<RuleNumber>,
    },
    /// The objective with that number has a new holder, or none.
    Held {
        objective: usize,
        side: Option<SideId>,
    },
    /// F1: the unit comes into the enemy's sight.
    Sighted { unit: UnitId, at: Point },
    /// F1: the enemy, who last saw the unit there, no longer sees it.
    Vanished { unit: UnitId, at: Point },
    /// The end of a round of sightings.
    Looked,
    /// F4: an enemy whom the unit's side cannot see is firing on it, from roughly that direction.
    FiredOn { unit: UnitId, from: Facing },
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
    /// A turn is over, and this is the score.
    Ended {
        #[serde(deserialize_with = "bounded")]
        turn: u32,
        score: PerSide<Score>,
    },
    /// A ruling has changed the score.
    Scored(PerSide<Score>),
    /// The battle is over.
    Over(Outcome),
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

/// A step of the turn. Reports give each a heading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// The moves of the units that do not move second.
    FirstMoves,
    /// The moves that answer those.
    CounterMoves,
    /// One of the rule set's own, under the words that head it.
    Named(Word),
    /// The same, where the sides take turns.
    OfSide(SideId, Word),
    /// The end of the turn, when objectives and the score are settled.
    Reckoning,
    /// Never logged: a view puts it before what the umpire has done since the turn.
    Rulings,
}

/// Why a unit lost figures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// They were shot.
    Fire,
    /// They fell in hand-to-hand fighting.
    Melee,
    /// They ran off the table.
    Flight,
    /// The umpire took them off.
    Ruling,
}

//! A unit's whole orders, and what a commander can say of the turn.

use serde::{Deserialize, Serialize};

use super::action::{Fire, Move};
use super::condition::{Condition, Ending};
use super::mission::{Body, Limit, Mission, Task};
use super::place::{Direction, Target};
use super::progress::OrderProgress;
use crate::geometry::bounded;
use crate::scenario::Formation;

/// What a commander says about the turn as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Signal {
    /// The orders that now stand will do.
    Ready,
    /// Do not resolve before the deadline.
    Wait,
    /// Give this battle up, and march away with what is left.
    Withdraw,
}

impl Signal {
    /// Whether it says that its writer has no more to add.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Ready | Self::Withdraw)
    }
}

/// Everything that one unit has been told.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Orders {
    /// What it does while none of its `if` orders applies.
    pub plain: Order,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counters: Vec<IfOrder>,
    /// Whether they were written as a change to the unit's earlier orders, and not in their place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_amendment: bool,
    /// For orders that amend earlier ones: what carries over of the unit's progress with those.
    #[serde(default, skip_serializing_if = "OrderProgress::is_at_start")]
    pub begun: OrderProgress,
    /// The body that it was last taken out of, which it can rejoin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left: Option<Body>,
}

/// Steps to take in turn, and how to fire throughout. With neither, a unit holds and fires at
/// will.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fire: Option<Fire>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub limits: Vec<Limit>,
    /// The units that were given this order together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
}

impl Order {
    pub fn of(steps: Vec<Step>, fire: Option<Fire>) -> Self {
        Self {
            steps,
            fire,
            ..Self::default()
        }
    }
}

/// An `if` order.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct IfOrder {
    pub when: Condition,
    pub then: Order,
}

/// One thing for a unit to do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Go(Move),
    Charge(Target),
    Face(Direction),
    /// Clockwise, in degrees.
    Turn(#[serde(deserialize_with = "bounded")] i64),
    Form(Formation),
    /// Whichever formation this kind of unit fights in.
    Deploy,
    LieDown,
    Rise,
    Rally,
    Mission(Box<Mission>),
    Until(Until),
}

impl Step {
    /// Whether the rules can carry it out as it is. A mission or a wait needs judgement first.
    pub fn is_plain(&self) -> bool {
        !matches!(self, Self::Mission(_) | Self::Until(_))
    }

    /// Whether it takes the unit somewhere.
    pub fn is_move(&self) -> bool {
        match self {
            Self::Go(_) | Self::Charge(_) => true,
            Self::Mission(mission) => !mission.task.is_fire(),
            _ => false,
        }
    }

    /// Whether it sends the unit against the enemy.
    pub fn goes_for_enemy(&self) -> bool {
        matches!(self, Self::Charge(_))
            || matches!(self.task(), Some(Task::Attack(_) | Task::Pursue(_)))
    }

    /// Whether it only changes the way that the unit stands.
    pub fn is_drill(&self) -> bool {
        matches!(
            self,
            Self::Face(_)
                | Self::Turn(_)
                | Self::Form(_)
                | Self::Deploy
                | Self::LieDown
                | Self::Rise
        )
    }

    pub fn task(&self) -> Option<&Task> {
        match self {
            Self::Mission(mission) => Some(&mission.task),
            _ => None,
        }
    }
}

impl From<Task> for Step {
    fn from(task: Task) -> Self {
        Self::Mission(Box::new(task.into()))
    }
}

/// A point at which an order waits. When its ending comes, the unit goes on to the step after it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Until {
    pub ending: Ending,
    /// How many of the steps before it are given up then, if they are not finished.
    pub covers: usize,
}

/// The first `Until` among `steps`, and its position, if the unit is in the stage that it ends.
pub fn current_until(steps: &[Step]) -> Option<(usize, &Until)> {
    let drill = steps.iter().take_while(|step| step.is_drill()).count();
    for (position, step) in steps.iter().enumerate() {
        if let Step::Until(until) = step {
            let is_current = position.saturating_sub(until.covers) <= drill;
            return is_current.then_some((position, until));
        }
    }
    None
}

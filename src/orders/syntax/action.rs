//! Moves and fire: the plain things that a unit can be told to do.

use serde::{Deserialize, Serialize};

use super::place::{Direction, Place, Target};
use crate::geometry::{Length, Pose, bounded};
use crate::id::{UnitId, Word};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    /// `None` is the unit's usual pace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace: Option<Pace>,
    pub goal: Goal,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_road: bool,
    /// Without turning to face the way it goes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_facing: bool,
}

impl Move {
    /// By any way, facing the way that it goes.
    pub fn to(goal: Goal, pace: Option<Pace>) -> Self {
        Self {
            pace,
            goal,
            by_road: false,
            keeps_facing: false,
        }
    }

    /// Straight ahead.
    pub fn forward(extent: Extent, pace: Option<Pace>) -> Self {
        Self {
            keeps_facing: true,
            ..Self::to(Goal::By(Direction::Relative(0), extent), pace)
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    March,
    QuickMarch,
    ColumnMarch,
    Walk,
    Trot,
    Gallop,
    Charge,
}

impl Pace {
    /// The pace that has this `name`.
    pub fn named(name: &str) -> Option<Self> {
        let paces = [
            Self::March,
            Self::QuickMarch,
            Self::ColumnMarch,
            Self::Walk,
            Self::Trot,
            Self::Gallop,
        ];
        paces.into_iter().find(|pace| pace.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::March => "march",
            Self::QuickMarch => "quick march",
            Self::ColumnMarch => "column march",
            Self::Walk => "walk",
            Self::Trot => "trot",
            Self::Gallop => "gallop",
            Self::Charge => "charge",
        }
    }
}

/// Where a move goes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    To(Place),
    /// On the way to somewhere else.
    Via(Place),
    /// To a place, and then to face the enemy.
    Occupy(Place),
    Across(Place),
    Follow(UnitId),
    /// The same, so far behind.
    FollowAt(UnitId, #[serde(deserialize_with = "bounded")] Length),
    By(Direction, Extent),
    /// To stand just so. Only missions give this.
    Post(Pose),
}

impl Goal {
    /// The friend that it keeps behind.
    pub fn followed(&self) -> Option<UnitId> {
        match self {
            Self::Follow(friend) | Self::FollowAt(friend, _) => Some(*friend),
            _ => None,
        }
    }
}

/// How far a move in some direction goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    Length(#[serde(deserialize_with = "bounded")] Length),
    OneMove,
    /// Until told otherwise.
    Onward,
}

/// How a unit is to fire.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fire {
    AtWill,
    At(Target),
    /// With the rule set's ammunition of that name.
    With(Word, Option<Target>),
    Hold,
}

impl Fire {
    pub fn target(self) -> Option<Target> {
        match self {
            Self::At(target) => Some(target),
            Self::With(_, target) => target,
            Self::AtWill | Self::Hold => None,
        }
    }
}

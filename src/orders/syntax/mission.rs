//! Missions and limits. `engine/missions` turns a mission into plain moves and fire each turn.

use serde::{Deserialize, Serialize};

use super::action::{Fire, Move, Pace};
use super::condition::Condition;
use super::place::{Direction, Hand, Place, Target};
use crate::geometry::{Facing, Length, bounded};
use crate::id::UnitId;
use crate::scenario::Kind;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mission {
    pub task: Task,
    /// `None` leaves the pace to the unit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace: Option<Pace>,
    /// How a body of units is to stand.
    #[serde(default, skip_serializing_if = "Arrangement::is_as_it_stands")]
    pub arrangement: Arrangement,
}

impl From<Task> for Mission {
    fn from(task: Task) -> Self {
        Self {
            task,
            pace: None,
            arrangement: Arrangement::default(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// A move that several units make as a body.
    March(March),
    Attack(Attack),
    Defend(Place),
    /// With no friend named, it is the nearest that is closer to the enemy.
    Support(Option<Place>),
    /// With no hand given, it keeps level on the side where it is.
    FormOn(Place, Option<Hand>),
    Screen(Place),
    CoverFlank(Hand),
    Bombard(Place),
    /// Stand and fire so, for one stage of a timed order.
    Fire(Fire),
    Scout(Place),
    TakeCover,
    /// Out of the range of the enemy, or of one kind of their troops.
    FallBack(Option<Kind>),
    Relieve(UnitId),
    /// Give up its place to the friend who is coming to relieve it.
    HandOver(UnitId),
    Pursue(Target),
    /// A leader goes with the body that he is in.
    Ride,
}

impl Task {
    /// Whether it goes on for as long as it is the last step of an order.
    pub fn is_endless(&self) -> bool {
        match self {
            Self::March(_)
            | Self::TakeCover
            | Self::FallBack(_)
            | Self::Relieve(_)
            | Self::HandOver(_)
            | Self::Pursue(_) => false,
            Self::Attack(_)
            | Self::Defend(_)
            | Self::Support(_)
            | Self::FormOn(..)
            | Self::Screen(_)
            | Self::CoverFlank(_)
            | Self::Bombard(_)
            | Self::Fire(_)
            | Self::Scout(_)
            | Self::Ride => true,
        }
    }

    /// Whether the unit only stands and fires.
    pub fn is_fire(&self) -> bool {
        matches!(self, Self::Bombard(_) | Self::Fire(_))
    }

    /// The friends that it takes its place from.
    pub fn friends(&self) -> &[UnitId] {
        match self {
            Self::Support(Some(friends)) | Self::FormOn(friends, _) | Self::Screen(friends) => {
                friends.units()
            }
            _ => &[],
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct March {
    /// Its pace is the mission's, and so `None` here.
    pub order: Move,
    /// With `None`, the body faces the enemy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facing: Option<Direction>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attack {
    /// A piece of ground, or enemy troops.
    pub target: Place,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approach: Option<Approach>,
    /// The friends that it does not get ahead of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<Place>,
}

/// The side from which an attack is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Approach {
    From(Facing),
    /// Whichever flank is nearer.
    InFlank,
}

/// How the units of a body stand to each other.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrangement {
    /// With `None`, they keep their present places.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<BodyShape>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub posts: Vec<(UnitId, PostInBody)>,
}

impl Arrangement {
    pub fn is_as_it_stands(&self) -> bool {
        self.shape.is_none() && self.posts.is_empty()
    }

    /// Takes in whatever `later` says.
    pub fn amend(&mut self, later: &Self) {
        self.shape = later.shape.or(self.shape);
        for &(unit, post) in &later.posts {
            self.posts
                .retain(|&(other, other_post)| other != unit && other_post != post);
            self.posts.push((unit, post));
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BodyShape {
    Line,
    TwoLines,
    Column,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PostInBody {
    Left,
    Right,
    /// At the head of a column, or in the first line.
    Leading,
}

/// What units that were ordered together have in common. It does not list them, so that an order
/// to a whole army stays small.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Body {
    /// The group's name, if they were ordered as one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The first of them by id.
    pub first: UnitId,
    pub size: usize,
}

/// Something that a unit is not to do for as long as its order lasts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    /// That line, by its number among the terrain.
    NoCrossing(usize),
    /// That area.
    StayIn(usize),
    KeepAway(#[serde(deserialize_with = "bounded")] Length, Target),
    /// Out of the range of the enemy, or of one kind of their troops.
    OutOfRange(Option<Kind>),
    /// It fires at nothing farther off than this.
    FireWithin(#[serde(deserialize_with = "bounded")] Length),
    /// It does not fire until the first time that this is true.
    FireWhen(Condition),
    NoCharge,
}

impl Limit {
    pub fn is_of_fire(&self) -> bool {
        matches!(self, Self::FireWithin(_) | Self::FireWhen(_))
    }

    /// Whether it keeps the unit off the enemy.
    pub fn is_of_distance(&self) -> bool {
        matches!(self, Self::KeepAway(..) | Self::OutOfRange(_))
    }

    pub fn is_of_ground(&self) -> bool {
        matches!(self, Self::NoCrossing(_) | Self::StayIn(_))
    }

    /// Whether a later limit takes the place of this one.
    pub fn is_like(&self, later: &Self) -> bool {
        match (self, later) {
            (Self::StayIn(_), Self::StayIn(_)) => true,
            (Self::KeepAway(_, enemy), Self::KeepAway(_, later_enemy)) => enemy == later_enemy,
            _ => self == later || (self.is_of_fire() && later.is_of_fire()),
        }
    }
}

//! Orders once they have been read. The log stores them in this form.

use serde::{Deserialize, Serialize};

use crate::geometry::{Cell, Facing, Length, Point, bounded, bounded_if_any};
use crate::id::{UnitId, Word};
use crate::scenario::{Formation, Kind};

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
}

/// Steps to take in turn, and how to fire throughout. With neither, a unit holds and fires at
/// will.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fire: Option<Fire>,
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
}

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
    By(Direction, Extent),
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

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Clockwise from the way the unit faces: 0 is ahead, 180 is back.
    Relative(#[serde(deserialize_with = "bounded")] i64),
    Compass(Facing),
    Toward(Place),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Point(Point),
    Cell(Cell),
    /// By its number among the scenario's terrain.
    Feature(usize),
    Objective(usize),
    Troops(Target),
    /// "North of", "behind": on that side of a place, and so far from it.
    Beside(
        Box<Direction>,
        #[serde(deserialize_with = "bounded_if_any")] Option<Length>,
        Box<Place>,
    ),
    /// "Within 12 of": as soon as the place is that near.
    Near(#[serde(deserialize_with = "bounded")] Length, Box<Place>),
}

impl Place {
    /// The distance of a place that is "the north edge of" another: just inside it.
    pub const EDGE: Length = -25;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Unit(UnitId),
    /// The nearest enemy, or the nearest of one kind; in a condition, any.
    Enemy(Option<Kind>),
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

/// True when every test of any one list is.
pub type Condition = Vec<Vec<Test>>;

/// One part of a condition.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// Some one such unit shows all of the signs.
    Seen(Target, Vec<Sign>),
    /// None does.
    NotSeen(Target, Vec<Sign>),
    Lost(Losses),
    /// The unit was fired on last turn.
    UnderFire,
}

/// Something that a unit can be seen to do, or somewhere that it can be seen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    Within(#[serde(deserialize_with = "bounded")] Length),
    InRange,
    Charging,
    ChargingUs,
    OnFlank,
    /// At a place, or within so much of it.
    At(
        Place,
        #[serde(deserialize_with = "bounded_if_any")] Option<Length>,
    ),
}

/// At least this much.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Losses {
    Figures(u32),
    Bases(u32),
    Percent(u32),
}

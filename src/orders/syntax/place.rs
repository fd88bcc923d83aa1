//! The places, directions and troops that an order can name.

use serde::{Deserialize, Serialize};

use crate::geometry::{Cell, Facing, Length, Point, bounded, bounded_if_any};
use crate::id::UnitId;
use crate::scenario::Kind;
use crate::text::lexer::spelling;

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
    /// Whichever of its units is nearest, among those in sight.
    Group(Group),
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

    /// The units that it names, if it is a unit or a group.
    pub fn units(&self) -> &[UnitId] {
        match self {
            Self::Troops(Target::Unit(unit)) => std::slice::from_ref(unit),
            Self::Group(group) => &group.units,
            _ => &[],
        }
    }

    pub fn is_troops(&self) -> bool {
        matches!(self, Self::Troops(_) | Self::Group(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Unit(UnitId),
    /// The nearest enemy, or the nearest of one kind; in a condition, any.
    Enemy(Option<Kind>),
}

/// Several units under one name, as they were known when the order was read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub units: Vec<UnitId>,
}

/// Left or right, as troops face.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hand {
    Left,
    Right,
}

impl Hand {
    /// What a distance to the right is multiplied by, to be on this hand.
    pub fn sign(self) -> i64 {
        match self {
            Self::Left => -1,
            Self::Right => 1,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

impl Group {
    /// Whether it has this name, leaving aside "the" and the way that it is spelt.
    pub fn is_called(&self, name: &str) -> bool {
        let plain = |name: &str| {
            let spelling = spelling(name);
            let (first, rest) = spelling.split_once(' ').unwrap_or_default();
            if ["the", "my", "our"].contains(&first) {
                rest.to_owned()
            } else {
                spelling
            }
        };
        plain(&self.name) == plain(name)
    }
}

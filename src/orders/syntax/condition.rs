//! What an order can wait for, end on, or depend on.

use serde::{Deserialize, Serialize};

use super::place::{Group, Place, Target};
use crate::geometry::{Facing, Length, Point, bounded, bounded_if_any};
use crate::scenario::Kind;

/// True when every test of any one list is.
pub type Condition = Vec<Vec<Test>>;

/// The turn that a condition waits for, if that is all that it says.
pub fn only_turn(condition: &Condition) -> Option<u32> {
    match condition.as_slice() {
        [tests] if let [Test::Turn(turn)] = tests[..] => Some(turn),
        _ => None,
    }
}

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
    /// A group shows all of the signs. `engine/condition.rs` says how many of its units must.
    Group(Group, Vec<Sign>),
    /// Some other unit of the same side, of that kind if one is given, shows all of the signs.
    Ours(Option<Kind>, Vec<Sign>),
    /// It is this turn, or a later one.
    Turn(u32),
    /// The unit's side holds the objective with that number, as far as it knows.
    Taken(usize),
    /// The enemy holds it.
    Fallen(usize),
    Not(Box<Test>),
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
    /// It has got to where it was sent or, if its orders are not known, is on the table.
    Arrived,
    /// It is on the other side of that line of terrain from this point.
    Across(usize, Point),
    /// It is not at that place.
    Away(Place),
    /// It lies that way from the place.
    Beyond(Facing, Place),
    /// It has scattered, or left the battle.
    Broken,
    /// Its guns cannot fire.
    Silenced,
    Limbered,
    Lost(Losses),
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

/// What ends some steps of an order, or a wait.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The first time that this is true.
    When(Condition),
    /// After so many turns.
    Turns(u32),
}

/// What a sleeping commander has asked to be woken by.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alarm {
    /// Whether any fire will do, even if there was fire in the turn before.
    pub on_contact: bool,
    /// With no alternatives, it is never true.
    pub when: Condition,
}

impl Alarm {
    /// The most turns that anyone sleeps through.
    pub const MAX_TURNS: u32 = 6;
}

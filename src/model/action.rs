//! The one event that stands for whatever a rule set does in its own way, such as a test of morale
//! or a shot laid with a template.
//!
//! Only the rule set knows what an action's name and factors mean. Everything that could give a
//! unit away has a field of its own, so the fog can hide it without asking the rule set.

use serde::{Deserialize, Serialize};

use crate::dice::Roll;
use crate::geometry::{Point, bounded};
use crate::id::{RuleNumber, UnitId, Word};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Action {
    /// The rule set's own name for it.
    pub name: Word,
    pub kind: ActionKind,
    pub unit: UnitId,
    /// The enemy that it is aimed at. Whoever cannot see both is told nothing of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<UnitId>,
    /// The enemy that brought it about. Whoever cannot see that enemy is not told which it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provoked_by: Option<UnitId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub factors: Vec<Factor>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<Roll>,
    /// For a test: whether the unit passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passed: Option<bool>,
    /// Those that it fell on, friend or foe. An onlooker is told only of those that they can see.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub victims: Vec<Victim>,
    /// What the map shows of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patches: Vec<Patch>,
    pub rule: RuleNumber,
}

impl Action {
    /// One with no target, factors or dice yet.
    pub fn new(name: &'static str, kind: ActionKind, unit: UnitId, rule: &'static str) -> Self {
        Self {
            name: name.into(),
            kind,
            unit,
            target: None,
            provoked_by: None,
            factors: Vec::new(),
            rolls: Vec::new(),
            passed: None,
            victims: Vec::new(),
            patches: Vec::new(),
            rule: rule.into(),
        }
    }

    /// The value of the factor of that name. One that is not listed counts for nothing.
    pub fn factor(&self, name: &str) -> i64 {
        let found = self.factors.iter().find(|factor| factor.name == name);
        found.map_or(0, |factor| factor.value.into())
    }

    pub fn has_passed(&self) -> bool {
        self.passed == Some(true)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    /// The unit counts as having fired, and its target as being under fire.
    Fire,
    Melee,
    Morale,
}

/// A number that went into an action or came out of it, under the rule set's name for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(Word, i32)", into = "(Word, i32)")]
pub struct Factor {
    pub name: Word,
    pub value: i32,
}

impl Factor {
    pub fn new(name: &'static str, value: i32) -> Self {
        Self {
            name: name.into(),
            value,
        }
    }
}

impl From<(Word, i32)> for Factor {
    fn from((name, value): (Word, i32)) -> Self {
        Self { name, value }
    }
}

impl From<Factor> for (Word, i32) {
    fn from(factor: Factor) -> Self {
        (factor.name, factor.value)
    }
}

/// A unit that an action fell on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Victim {
    pub unit: UnitId,
    #[serde(deserialize_with = "bounded")]
    pub hits: u32,
    /// Any dice that were rolled against this unit alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rolls: Vec<RollToHit>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RollToHit {
    pub needs: u8,
    pub roll: Roll,
}

/// A piece of ground that an action covered, such as one part of a template.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    /// The rule set's name for how it is drawn.
    pub style: Word,
    pub corners: [Point; 4],
}

/// A counter that a rule set puts beside a unit. It stays for this turn, and can be looked back on
/// in the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    pub name: Word,
    /// The enemy that brought it about, if there was one and it can be seen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provoked_by: Option<UnitId>,
}

impl Marker {
    pub fn new(name: &'static str) -> Self {
        Self {
            name: name.into(),
            provoked_by: None,
        }
    }
}

//! What a mention of troops says of them, before it is known which are meant.

use crate::orders::roster::{Roster, RosterUnit};
use crate::scenario::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Ours,
    Enemy,
}

/// How many of those that fit are meant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Usual,
    All,
    /// Those that have no other order.
    Rest,
    /// "Any", "the nearest".
    Any,
}

/// A unit or a group, by its number in the roster.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Who {
    Unit(usize),
    Group(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Candidate {
    pub who: Who,
    /// How many words of the mention are in its name or id.
    pub hits: usize,
    /// Whether the mention has its id, or the whole of its name.
    pub is_exact: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Mention {
    /// Those with any word of the mention in their names.
    pub candidates: Vec<Candidate>,
    /// Whether it has a word that only a name would have.
    pub is_named: bool,
    pub kind: Option<Kind>,
    pub owner: Option<Owner>,
    pub scope: Scope,
    /// Whether it says "battery" or "regiment".
    pub is_single: bool,
    /// Whether it says "batteries" or "regiments".
    pub is_several: bool,
    /// Whether it says "everyone" or "the army".
    pub is_army: bool,
    /// Whether it has a word such as "French", which alone means the enemy.
    pub has_nation: bool,
    pub says_both: bool,
    /// Whether it has "his" or "their", which may be the enemy's or a general's own.
    pub says_theirs: bool,
    /// Whether a word of it is only rather like a name.
    pub is_guess: bool,
}

impl Mention {
    /// Any enemy.
    pub fn enemy() -> Self {
        Self {
            owner: Some(Owner::Enemy),
            ..Self::default()
        }
    }
}

impl Roster {
    /// The place in the roster of the enemy unit whose id is those tidy words.
    pub(super) fn enemy_called(&self, words: &str) -> Option<usize> {
        let mut units = self.units.iter();
        units.position(|unit| unit.is_enemy() && unit.id.as_str() == words)
    }

    /// The unit, or the units of the group.
    pub(super) fn units_of(&self, who: Who) -> impl Iterator<Item = &RosterUnit> {
        let (alone, members) = match who {
            Who::Unit(number) => (self.units.get(number), Vec::new()),
            Who::Group(number) => (None, self.group(number).units),
        };
        let members = members.into_iter().filter_map(|id| self.unit(id));
        alone.into_iter().chain(members)
    }
}

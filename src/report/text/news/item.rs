//! One piece of news, and how much it matters.

use crate::id::UnitId;
use crate::report::text::grammar::{agreeing, short_list};
use crate::report::text::names::Narrator;
use crate::text::capitalised;

/// From the least to the most newsworthy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Importance {
    March,
    Position,
    Crossing,
    Fire { percent_lost: u32 },
    Rally,
    Sighting,
    Arrival,
    HeavyFire { percent_lost: u32 },
    Flight,
    Melee,
    UnitLost,
    Objective,
}

pub struct News {
    pub importance: Importance,
    /// The number of the event that it tells of. News of the whole turn is told with the first.
    pub event_number: usize,
    /// The units that the sentence begins with. With none, `text` is the whole of it.
    pub units: Vec<UnitId>,
    pub text: String,
}

impl News {
    /// `predicate` follows the unit's name.
    pub fn of_unit(importance: Importance, unit: UnitId, predicate: impl Into<String>) -> Self {
        Self::of_units(importance, vec![unit], predicate.into())
    }

    pub fn of_units(importance: Importance, units: Vec<UnitId>, predicate: String) -> Self {
        Self {
            importance,
            event_number: 0,
            units,
            text: predicate,
        }
    }

    pub fn whole_sentence(importance: Importance, sentence: String) -> Self {
        Self::of_units(importance, Vec::new(), sentence)
    }

    pub fn sentence(&self, narrator: &Narrator) -> String {
        let subject = match self.units[..] {
            [] => return self.text.clone(),
            [unit] => narrator.mention(unit),
            _ => short_list(&self.units),
        };
        let predicate = agreeing(&self.units, &self.text);
        capitalised(&format!("{subject} {predicate}."))
    }
}

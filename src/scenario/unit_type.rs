//! The kinds of unit that a rule set has, and what each may be.

use std::ops::RangeInclusive;

use super::base::Base;
use super::formation::Formation;
use super::troops::Kind;
use crate::text::listed;

/// What a rule set allows of one kind of unit. The first formation and weapon are the usual ones.
pub struct UnitType {
    pub base: Base,
    pub bases: RangeInclusive<u32>,
    pub formations: &'static [Formation],
    pub weapons: &'static [&'static str],
    /// What it can be told to fire.
    pub ammunition: &'static [&'static str],
    /// Which of `prone`, `grade` and the rule set's traits mean anything for it.
    pub options: &'static [&'static str],
}

impl UnitType {
    /// The type for `kind`, if the rule set has such troops.
    pub fn find(types: &[(Kind, UnitType)], kind: Kind) -> Option<&UnitType> {
        types
            .iter()
            .find(|(known, _)| *known == kind)
            .map(|(_, unit_type)| unit_type)
    }

    /// If troops of that kind cannot take up the formation, gives the names of those that they can,
    /// with `joiner` before the last.
    pub fn check_formation(
        types: &[(Kind, UnitType)],
        kind: Kind,
        formation: Formation,
        joiner: &str,
    ) -> Result<(), String> {
        let allowed = Self::find(types, kind).map_or(&[][..], |unit_type| unit_type.formations);
        if allowed.contains(&formation) {
            return Ok(());
        }
        Err(listed(
            allowed.iter().map(|formation| formation.name()),
            joiner,
        ))
    }
}

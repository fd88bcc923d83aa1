//! Reads the name of a group, of either side.

use super::cursor::{Cursor, Found};
use super::unit_name::{ambiguous_name, match_any_units};
use super::vocabulary::{KINDS, VERBS};
use crate::id::UnitId;
use crate::orders::names::{Exactness, NameMatch};
use crate::orders::roster::RosterUnit;
use crate::orders::syntax::Group;
use crate::scenario::MAX_GROUP_UNITS;

/// The groups that are named here, unless the words are better read as a unit, a kind of troops or a
/// verb. Consumes nothing.
pub fn match_groups(cursor: &mut Cursor) -> Option<NameMatch<usize>> {
    let groups = cursor.roster.groups.find(cursor.remaining())?;
    if let Some(units) = match_any_units(cursor) {
        // "The 39th" fits both its battalions, and so means the regiment.
        let is_vague = units.fit.tokens == groups.fit.tokens && units.candidates.len() > 1;
        if units.fit >= groups.fit && !is_vague {
            return None;
        }
    }
    let is_one_loose_word = groups.fit.tokens == 1 && groups.fit.exactness == Exactness::Part;
    if is_one_loose_word && (cursor.sees_any(KINDS) || cursor.sees_any(VERBS)) {
        return None;
    }
    Some(groups)
}

/// Consumes the name of a group, if one stands here. It must fit just one, which has units left. Of
/// several that fit, any of the writer's own is meant.
pub fn group(cursor: &mut Cursor) -> Found<Group> {
    let Some(found) = match_groups(cursor) else {
        return Ok(None);
    };
    let start = cursor.at;
    cursor.at += found.fit.tokens;
    let roster = cursor.roster;
    let mut groups: Vec<Group> = found
        .candidates
        .iter()
        .map(|&number| roster.group(number))
        .collect();
    let is_own = |group: &Group| {
        group
            .units
            .iter()
            .any(|&id| roster.unit(id).is_some_and(RosterUnit::is_mine))
    };
    if groups.iter().any(is_own) {
        groups.retain(is_own);
    }
    if groups.len() > 1 {
        return Err(ambiguous_name(
            cursor,
            start,
            groups.into_iter().map(|group| group.name),
        ));
    }
    let group = groups.remove(0);
    if group.units.is_empty() {
        return Err(cursor.mistake_from(
            start,
            format!("there are no troops in {}", group.name),
            "Name a unit instead.",
        ));
    }
    Ok(Some(group))
}

/// The same, for a group that an order only speaks of. Each order keeps its own copy, so it cannot be
/// a large one.
pub fn mentioned_group(cursor: &mut Cursor) -> Found<Group> {
    let start = cursor.at;
    let group = group(cursor)?;
    if group
        .as_ref()
        .is_some_and(|group| group.units.len() > MAX_GROUP_UNITS)
    {
        let remedy = format!("Name one of its units, or a group of at most {MAX_GROUP_UNITS}.");
        return Err(cursor.mistake_from(start, "that is too many units to go by", remedy));
    }
    Ok(group)
}

/// Whether the units are the enemy's.
pub fn are_enemies(cursor: &Cursor, units: &[UnitId]) -> bool {
    units
        .iter()
        .any(|&id| cursor.roster.unit(id).is_some_and(RosterUnit::is_enemy))
}

//! Reads the name or id of a unit, of either side.

use super::coordinates::peek_unspaced_cell;
use super::cursor::Cursor;
use super::vocabulary::ARTICLES;
use crate::error::Mistake;
use crate::orders::names::{Exactness, NameMatch};
use crate::orders::roster::RosterUnit;
use crate::text::listed;

/// The most choices that are offered for a name that fits several things.
const MAX_CHOICES: usize = 6;

pub type UnitMatch<'a> = NameMatch<&'a RosterUnit>;

/// The allowed units that the words here name best. Consumes nothing.
pub fn match_units<'a>(
    cursor: &Cursor<'a>,
    is_allowed: impl Fn(&RosterUnit) -> bool,
) -> Option<UnitMatch<'a>> {
    let roster = cursor.roster;
    let found = roster.unit_names.find(cursor.remaining(), |number| {
        is_allowed(&roster.units[number])
    })?;
    let candidates = found
        .candidates
        .into_iter()
        .map(|number| &roster.units[number])
        .collect();
    Some(NameMatch {
        fit: found.fit,
        candidates,
    })
}

/// The units that the words here name best. Consumes nothing.
pub fn match_any_units<'a>(cursor: &Cursor<'a>) -> Option<UnitMatch<'a>> {
    match_units(cursor, |_| true)
}

/// Like `match_any_units`, but preferred units win if they are in play and fit as many words.
/// Nothing wins over an id.
pub fn match_units_preferring<'a>(
    cursor: &Cursor<'a>,
    is_preferred: impl Fn(&RosterUnit) -> bool,
) -> Option<UnitMatch<'a>> {
    let best = match_any_units(cursor)?;
    if let Some(preferred) = match_units(cursor, |unit| unit.in_play && is_preferred(unit))
        && preferred.fit.tokens == best.fit.tokens
        && (best.fit.exactness != Exactness::Id || preferred.fit == best.fit)
    {
        return Some(preferred);
    }
    Some(best)
}

pub fn sees_unit_id(cursor: &Cursor) -> bool {
    match_any_units(cursor).is_some_and(|units| units.fit.exactness == Exactness::Id)
}

/// Consumes a name that was matched here. It must fit just one unit, which is still in play.
pub fn one_unit<'a>(cursor: &mut Cursor, units: &UnitMatch<'a>) -> Result<&'a RosterUnit, Mistake> {
    let start = cursor.at;
    cursor.at += units.fit.tokens;
    let [unit] = units.candidates[..] else {
        let choices = units
            .candidates
            .iter()
            .map(|unit| format!("{} ({})", unit.id, unit.name));
        return Err(ambiguous_name(cursor, start, choices));
    };
    if !unit.in_play {
        let cause = format!("{} has left the battle", unit.id);
        return Err(cursor.mistake_from(start, cause, "Name another unit."));
    }
    Ok(unit)
}

/// The mistake of a name, from `start` to here, that fits each of `choices`.
pub fn ambiguous_name(
    cursor: &Cursor,
    start: usize,
    choices: impl Iterator<Item = String>,
) -> Mistake {
    let cause = format!("\"{}\" fits more than one", cursor.typed_from(start));
    let remedy = format!("Say which: {}.", listed(choices.take(MAX_CHOICES), "or"));
    cursor.mistake_from(start, cause, remedy)
}

/// Skips "the", "my" and the like, unless the word is some unit's id, or is the A of A3.
pub fn skip_articles(cursor: &mut Cursor) {
    while cursor.sees(ARTICLES) && peek_unspaced_cell(cursor).is_none() && !sees_unit_id(cursor) {
        cursor.eat(ARTICLES);
    }
}

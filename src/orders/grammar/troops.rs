//! Reads a mention of troops other than those being ordered: a unit by name, or the enemy in
//! general.

use super::cursor::{Cursor, Found};
use super::unit_name::{match_units, match_units_preferring, one_unit, skip_articles};
use super::vocabulary::KINDS;
use crate::orders::names::Exactness;
use crate::orders::roster::RosterUnit;
use crate::orders::syntax::Target;
use crate::text::lexer::Token;

/// "The enemy", "enemy cavalry", "nearest", or a unit by name.
pub fn troops(cursor: &mut Cursor) -> Found<Target> {
    cursor.attempt(|cursor| {
        skip_articles(cursor);
        troops_after_articles(cursor)
    })
}

fn troops_after_articles(cursor: &mut Cursor) -> Found<Target> {
    let says_nearest = cursor.eat("nearest|closest|any|anything|anyone|whatever is nearest");
    let mut named = match_units_preferring(cursor, RosterUnit::is_enemy);
    // The name of the enemy's side may also start the name of a unit.
    let starts_long_name = named.as_ref().is_some_and(|units| units.fit.tokens > 1);
    let says_enemy = !starts_long_name && eat_enemy_word(cursor);
    if says_enemy || says_nearest {
        named = match_units(cursor, RosterUnit::is_enemy);
    }

    let start = cursor.at;
    let kind = cursor.pick(KINDS);
    if let Some(units) = named {
        // "The guns" are any of the enemy's, unless one of theirs has just that name.
        let is_longer_than_kind = start + units.fit.tokens > cursor.at;
        let is_exact_enemy =
            units.candidates[0].is_enemy() && units.fit.exactness != Exactness::Part;
        if kind.is_none() || is_longer_than_kind || (is_exact_enemy && !says_nearest) {
            cursor.at = start;
            return Ok(Some(Target::Unit(one_unit(cursor, &units)?.id)));
        }
    }
    if !says_nearest && !says_enemy && kind.is_none() {
        return Ok(None);
    }
    cursor.eat("unit|troops|target");
    Ok(Some(Target::Enemy(kind)))
}

/// Consumes "enemy", or the name of the enemy's side.
fn eat_enemy_word(cursor: &mut Cursor) -> bool {
    if let Some(word) = cursor.remaining().first().and_then(Token::spelling)
        && cursor.roster.enemy_words.contains(&word)
    {
        cursor.at += 1;
        return true;
    }
    cursor.eat("enemy|enemies|foe|hostile")
}

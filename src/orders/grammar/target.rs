//! Reads the enemy that is to be charged or fired at.

use super::cursor::{Cursor, Found};
use super::place::plain_place;
use super::troops::troops;
use super::unit_name::skip_articles;
use crate::error::Mistake;
use crate::orders::roster::RosterUnit;
use crate::orders::syntax::Target;

/// Troops, which must not be on the writer's own side.
pub fn enemy(cursor: &mut Cursor) -> Found<Target> {
    let start = cursor.at;
    if let Some(target) = cursor.antecedents.enemy
        && cursor.eat("them|it")
    {
        return Ok(Some(target));
    }
    let target = troops(cursor)?;
    cursor.antecedents.enemy = target.or(cursor.antecedents.enemy);
    if let Some(Target::Unit(id)) = target
        && cursor
            .roster
            .units
            .iter()
            .any(|unit| unit.id == id && !unit.is_enemy())
    {
        let cause = format!("{id} is on your own side");
        return Err(cursor.mistake_from(start, cause, "Name an enemy unit, or say \"nearest\"."));
    }
    Ok(target)
}

pub fn expected_enemy(cursor: &mut Cursor) -> Mistake {
    skip_articles(cursor);
    if matches!(cursor.look_ahead(plain_place), Ok(Some(_))) {
        return cursor.mistake(
            "only one unit can be charged, not a place or a group",
            "Name the enemy who is there, or write \"attack\" instead.",
        );
    }
    let remedy = match cursor
        .roster
        .suggest_unit(cursor.word(), RosterUnit::is_enemy)
    {
        Some(meant) => format!("Did you mean {meant}?"),
        None => "Name an enemy unit as the report does, or say \"nearest\".".to_owned(),
    };
    cursor.expected("an enemy unit that you know of", remedy)
}

//! Reads a limit: something that a unit is not to do for as long as its order lasts.

use super::coordinates::point;
use super::cursor::{Cursor, Found};
use super::distance::distance;
use super::place::{area, required_line};
use super::target::{enemy, expected_enemy};
use super::timing::{as_condition, end_time};
use super::verb::sees_verb;
use super::vocabulary::{LimitVerb, WEAPONS};
use crate::error::Mistake;
use crate::orders::syntax::{Limit, Target};
use crate::scenario::Kind;

/// What follows the verb of a limit.
pub fn limit(cursor: &mut Cursor, verb: LimitVerb) -> Result<Limit, Mistake> {
    match verb {
        LimitVerb::NoCrossing => Ok(Limit::NoCrossing(required_line(cursor)?)),
        LimitVerb::NoLeaving => {
            let remedy = "Name one, or write \"hold\".";
            let area = area(cursor)?
                .ok_or_else(|| cursor.expected("a wood, a village or a hill", remedy))?;
            Ok(Limit::StayIn(area))
        }
        LimitVerb::NoCharge => Ok(Limit::NoCharge),
        LimitVerb::OutOf => Ok(Limit::OutOfRange(whose_range(cursor)?)),
        LimitVerb::Keep => {
            let remedy = "Write, say: keep 20 from enemy infantry, keep out of range, or keep level with a unit.";
            after_stay(cursor)?.ok_or_else(|| cursor.expected("a distance to keep", remedy))
        }
    }
}

/// What follows "stay" or "keep", if that is a limit: "in the wood", "20 from enemy infantry".
pub fn after_stay(cursor: &mut Cursor) -> Found<Limit> {
    cursor.attempt(|cursor| {
        if cursor.eat("in|inside|on|to|within") {
            return Ok(area(cursor)?.map(Limit::StayIn));
        }
        cursor.eat("at least|more than");
        if cursor.look_ahead(point).is_some() {
            return Ok(None);
        }
        let Some(gap) = distance(cursor)? else {
            return Ok(None);
        };
        if !cursor.eat("from|away from|clear of|off") {
            return Ok(None);
        }
        let enemy = enemy(cursor)?.ok_or_else(|| expected_enemy(cursor))?;
        Ok(Some(Limit::KeepAway(gap, enemy)))
    })
}

/// What follows "out of": "range", "rifle range", "range of the enemy guns".
pub fn whose_range(cursor: &mut Cursor) -> Result<Option<Kind>, Mistake> {
    cursor.eat("enemy|their|the");
    let kind = cursor.pick(WEAPONS);
    if !cursor.eat("range|shot") {
        return Err(cursor.expected(
            "the word \"range\"",
            "Write, say: out of range, or out of rifle range.",
        ));
    }
    if !cursor.eat("of") {
        return Ok(kind);
    }
    let start = cursor.at;
    match enemy(cursor)?.ok_or_else(|| expected_enemy(cursor))? {
        Target::Enemy(named_kind) => Ok(named_kind.or(kind)),
        Target::Unit(id) => Err(cursor.mistake_from(
            start,
            "a range is that of a kind of troops",
            format!("Write \"enemy infantry\" or \"enemy guns\", or keep a distance from {id}."),
        )),
    }
}

/// What follows "hold fire", if it is not for good: "until 12", "until the dragoons charge".
pub fn fire_limit(cursor: &mut Cursor) -> Found<Limit> {
    let range = cursor.attempt(|cursor| {
        if !cursor.eat("until|till") {
            return Ok(None);
        }
        cursor.skip("the|enemy|they|is|are|come|get|within|at");
        let range = distance(cursor)?;
        cursor.eat("away|of us");
        Ok(range.filter(|_| {
            !cursor.sees("of|from|and|or")
                || cursor.look_ahead(|cursor| cursor.eat("and") && sees_verb(cursor))
        }))
    })?;
    if let Some(range) = range {
        return Ok(Some(Limit::FireWithin(range)));
    }
    Ok(end_time(cursor)?.map(|ending| Limit::FireWhen(as_condition(cursor, ending))))
}

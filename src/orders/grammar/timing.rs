//! Reads when a clause is to start, and when it is to end.

use super::condition::{condition, whole_number};
use super::cursor::{Cursor, Found};
use super::place::sees_start_of_place;
use super::vocabulary::WHEN;
use crate::orders::syntax::{Condition, Ending, Test};

const UNTIL: &str = "until|till|til";
/// Words that say a clause waits for the one before it to be finished.
pub const ON_ARRIVAL: &str = "on arrival|upon arrival|on arriving|once there|when there";

/// "On turn 4", "after two turns", "when the ford is taken".
pub fn start_time(cursor: &mut Cursor) -> Found<Ending> {
    let on_turn = |turn: u32| Ok(Some(Ending::When(vec![vec![Test::Turn(turn)]])));
    if cursor.sees("after that") || cursor.sees(ON_ARRIVAL) {
        return Ok(None);
    }
    if cursor.eat("on turn|in turn|from turn|at turn") {
        return on_turn(whole_number(cursor, "the number of a turn")?);
    }
    if cursor.eat("after turn") {
        return on_turn(whole_number(cursor, "the number of a turn")? + 1);
    }
    if let Some(turns) = turns_after(cursor, "after|in")? {
        return Ok(Some(Ending::Turns(turns)));
    }
    if !cursor.eat(WHEN) {
        return Ok(None);
    }
    Ok(Some(Ending::When(condition(cursor)?)))
}

/// "Until the zouaves break", "for two turns".
pub fn end_time(cursor: &mut Cursor) -> Found<Ending> {
    if let Some(turns) = turns_after(cursor, "for")? {
        return Ok(Some(Ending::Turns(turns)));
    }
    if !cursor.eat(UNTIL) {
        return Ok(None);
    }
    Ok(Some(Ending::When(condition(cursor)?)))
}

/// One of `words`, and a number of turns.
pub fn turns_after(cursor: &mut Cursor, words: &str) -> Found<u32> {
    cursor.attempt(|cursor| {
        if !cursor.eat(words) {
            return Ok(None);
        }
        if cursor.eat("a turn|this turn") {
            return Ok(Some(1));
        }
        if !cursor.look_ahead(|cursor| cursor.number().is_some() && cursor.eat("turn|more turn")) {
            return Ok(None);
        }
        let turns = whole_number(cursor, "a number of turns")?;
        cursor.eat("turn|more turn");
        Ok(Some(turns))
    })
}

/// Whether a start or an end stands here. "Until" can also bring in a place to stop. Consumes nothing.
pub fn sees_timing(cursor: &mut Cursor) -> bool {
    if cursor.sees(UNTIL) {
        let names_place = |cursor: &mut Cursor| {
            cursor.eat(UNTIL) && (sees_start_of_place(cursor) || cursor.number().is_some())
        };
        return cursor.look_ahead(end_time).is_ok() || !cursor.look_ahead(names_place);
    }
    cursor.sees(WHEN)
        || cursor.sees(ON_ARRIVAL)
        || cursor.sees("on turn|in turn|from turn|at turn|unless")
        || !matches!(
            cursor.look_ahead(|cursor| turns_after(cursor, "for|in")),
            Ok(None)
        )
}

/// An ending as a condition, with its turns counted from this one.
pub fn as_condition(cursor: &Cursor, ending: Ending) -> Condition {
    match ending {
        Ending::When(condition) => condition,
        Ending::Turns(turns) => vec![vec![Test::Turn(cursor.roster.turn + turns)]],
    }
}

//! Reads a request to sleep: "wake me on contact", "wake me on turn 6".

use super::condition::{condition, whole_number};
use super::cursor::{Cursor, Found};
use super::timing::{as_condition, start_time};
use crate::error::Mistake;
use crate::orders::syntax::{Alarm, Ending, Test};
use crate::text::lexer::Lexeme;

pub const WAKE_ME: &str = "wake me|wake me up|wake us|wake us up|sleep until|sleep till|sleep for";
const CONTACT: &str = "contact|on contact|at contact|on first contact|first contact|when there is contact|when the shooting starts|when shooting starts|when the firing starts|when the fighting starts|when something happens|if anything happens|if something happens";
const EXAMPLES: &str =
    "Write, say: wake me on contact, wake me on turn 6, or wake me when the ford is taken.";
const MAX_ALTERNATIVES: usize = 8;

/// The whole of a line that asks to sleep.
pub fn alarm(cursor: &mut Cursor) -> Found<Alarm> {
    cursor.eat("please");
    if !cursor.eat(WAKE_ME) {
        return Ok(None);
    }
    let mut alarm = Alarm::default();
    for _ in 0..MAX_ALTERNATIVES {
        read_alternative(cursor, &mut alarm)?;
        cursor.eat_mark(",");
        if !cursor.eat("or") {
            break;
        }
    }
    while cursor.eat_mark(".,") || cursor.eat("please|thanks|thank you|at the latest") {}
    if !cursor.is_done() {
        return Err(cursor.mistake(
            format!("the line makes sense up to \"{:.40}\"", cursor.word()),
            "Put \"wake me\" on a line of its own.",
        ));
    }
    Ok(Some(alarm))
}

fn read_alternative(cursor: &mut Cursor, alarm: &mut Alarm) -> Result<(), Mistake> {
    if cursor.eat(CONTACT) {
        alarm.on_contact = true;
        return Ok(());
    }
    let start = cursor.at;
    let ending = if let Some(ending) = start_time(cursor)? {
        ending
    } else if matches!(cursor.peek(0), Some(Lexeme::Number(_))) {
        let turns = whole_number(cursor, "a number of turns")?;
        if !cursor.eat("turn") {
            return Err(cursor.expected("the word \"turns\"", EXAMPLES));
        }
        Ending::Turns(turns)
    } else if cursor.is_done() {
        return Err(cursor.expected("a time to wake", EXAMPLES));
    } else {
        cursor.eat("if|for");
        Ending::When(condition(cursor)?)
    };
    let condition = as_condition(cursor, ending);
    let now = cursor.roster.turn;
    if condition
        .iter()
        .any(|tests| matches!(tests[..], [Test::Turn(turn)] if turn <= now))
    {
        let cause = format!("these orders are for turn {now} already");
        return Err(cursor.mistake_from(start, cause, "Name a later turn, or write \"ready\"."));
    }
    alarm.when.extend(condition);
    Ok(())
}

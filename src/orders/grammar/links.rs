//! Reads what links one clause of a sentence to the next: marks, "then", a condition or a time.

use super::condition::condition;
use super::cursor::{Cursor, Found};
use super::instruction::Spanned;
use super::subject::sees_subject;
use super::timing::{ON_ARRIVAL, start_time};
use super::vocabulary::{IF, TRAILERS};
use crate::error::Mistake;
use crate::orders::syntax::{Condition, Ending};
use crate::text::lexer::Lexeme;

const AND: &str = "and|while";
const THEN: &str = "then|and then|after that|afterward|next";

/// What stands between a clause and whatever follows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    Nothing,
    /// A comma, "and" or the like.
    Pause,
    /// "Then" or "on arrival": what follows waits for what went before.
    Then,
    FullStop,
}

pub fn separator(cursor: &mut Cursor) -> Separator {
    let start = cursor.at;
    let mut says_then = false;
    loop {
        if cursor.eat(THEN) || cursor.eat(ON_ARRIVAL) {
            says_then = true;
        } else if !cursor.eat_mark(";,.-&+/") && !cursor.eat(AND) && !cursor.eat(TRAILERS) {
            break;
        }
    }
    let skipped = &cursor.tokens[start..cursor.at];
    if skipped.is_empty() {
        Separator::Nothing
    } else if skipped
        .iter()
        .any(|token| token.lexeme == Lexeme::Mark('.'))
    {
        if says_then && !sees_subject(cursor) {
            Separator::Then
        } else {
            Separator::FullStop
        }
    } else if says_then {
        Separator::Then
    } else {
        Separator::Pause
    }
}

/// One of `words` and a condition, with any marks or "then" after it.
pub fn if_phrase(cursor: &mut Cursor, words: &str) -> Found<Spanned<Condition>> {
    if !cursor.eat(words) {
        return Ok(None);
    }
    let start = cursor.at;
    let value = condition(cursor)?;
    let span = cursor.span_from(start);
    skip_end_of_phrase(cursor);
    Ok(Some(Spanned { value, span }))
}

/// A time that stands before its clause, with any marks or "then" after it.
pub fn leading_time(cursor: &mut Cursor) -> Found<Spanned<Ending>> {
    let start = cursor.at;
    let Some(value) = start_time(cursor)? else {
        return Ok(None);
    };
    let span = cursor.span_from(start);
    skip_end_of_phrase(cursor);
    Ok(Some(Spanned { value, span }))
}

fn skip_end_of_phrase(cursor: &mut Cursor) {
    while cursor.eat_mark(":-,;>") || cursor.eat("then") {}
}

/// Whether the words up to the next full stop end in an "if", which then governs only those.
pub fn sees_own_condition(cursor: &mut Cursor) -> bool {
    cursor.look_ahead(|cursor| {
        while !cursor.is_done() && !cursor.sees_mark(".") {
            if cursor.sees(IF) {
                return true;
            }
            cursor.at += 1;
        }
        false
    })
}

/// "When the ford is taken, the reserve advances" is a sentence of its own.
pub fn sees_time_and_subject(cursor: &mut Cursor) -> bool {
    cursor.look_ahead(|cursor| matches!(leading_time(cursor), Ok(Some(_))) && sees_subject(cursor))
}

/// The mistake of a word that is left over after a clause.
pub fn unexpected_word(cursor: &Cursor) -> Mistake {
    let word = cursor.word();
    let remedy = if let Some(meant) = cursor.roster.suggest_unit_or_place(word) {
        format!("Did you mean \"to {meant}\"? Put \"to\" before a place, and \";\" between orders.")
    } else {
        "Remove it, or put it after # to make it a comment.".to_owned()
    };
    cursor.mistake(
        format!("the order makes sense up to \"{word:.40}\""),
        remedy,
    )
}

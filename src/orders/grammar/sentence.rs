//! Reads the sentences of a line. Each says who is ordered, on what condition, to do what.

use std::ops::Range;

use super::clause::{Instruction, clause};
use super::condition::condition;
use super::cursor::{Cursor, Found};
use super::subject::{Subject, expected_subject, sees_subject, subject};
use super::verb::sees_verb;
use super::vocabulary::{IF, TRAILERS};
use crate::error::Mistake;
use crate::id::UnitId;
use crate::orders::syntax::{Condition, Step};
use crate::text::lexer::Lexeme;

const THEN: &str = "and|then|and then|after that|afterward|while|next";
const OTHERWISE: &str = "otherwise|else|or else|but|if not";

/// Something that was read, and the bytes of the line that it was read from.
#[derive(Debug, Clone)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Range<usize>,
}

#[derive(Debug, Clone)]
pub struct ParsedSentence {
    pub subject: Subject,
    /// Where the subject is written, which may be in an earlier sentence.
    pub subject_span: Range<usize>,
    /// Its span includes the "if".
    pub when: Option<Spanned<Condition>>,
    /// Each has the span of the whole clause that it came from.
    pub instructions: Vec<Spanned<Instruction>>,
}

/// Every sentence of the line. The units that subjects name are also put in `named`, even if the
/// line then fails.
pub fn sentences(
    cursor: &mut Cursor,
    named: &mut Vec<UnitId>,
) -> Result<Vec<ParsedSentence>, Mistake> {
    let mut sentences = Vec::new();
    while !cursor.is_done() {
        let sentence = sentence(cursor, sentences.last(), named)?;
        sentences.push(sentence);
    }
    Ok(sentences)
}

/// A sentence with no subject of its own has that of the `previous`.
fn sentence(
    cursor: &mut Cursor,
    previous: Option<&ParsedSentence>,
    named: &mut Vec<UnitId>,
) -> Result<ParsedSentence, Mistake> {
    cursor.skip(OTHERWISE);
    cursor.eat_mark(",");
    cursor.eat("please|have|tell");
    let mut when = if_phrase(cursor)?;

    let start = cursor.at;
    let subject = match previous {
        Some(previous) if !sees_subject(cursor) => Spanned {
            value: previous.subject.clone(),
            span: previous.subject_span.clone(),
        },
        _ => {
            let value = subject(cursor)?.ok_or_else(|| expected_subject(cursor))?;
            Spanned {
                value,
                span: cursor.span_from(start),
            }
        }
    };
    named.extend(&subject.value.named);

    cursor.skip_marks(":-,;=>.");
    if when.is_none() {
        when = if_phrase(cursor)?;
    }
    let mut sentence = ParsedSentence {
        subject: subject.value,
        subject_span: subject.span,
        when,
        instructions: Vec::new(),
    };
    read_clauses(cursor, &mut sentence)?;
    Ok(sentence)
}

/// "If" and a condition, with any marks or "then" after it.
fn if_phrase(cursor: &mut Cursor) -> Found<Spanned<Condition>> {
    let start = cursor.at;
    if !cursor.eat(IF) {
        return Ok(None);
    }
    let value = condition(cursor)?;
    let span = cursor.span_from(start);
    while cursor.eat_mark(":-,;>") || cursor.eat("then") {}
    Ok(Some(Spanned { value, span }))
}

/// What stands between a clause and whatever follows it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Nothing,
    /// A comma, "then" or the like.
    Pause,
    FullStop,
}

fn separator(cursor: &mut Cursor) -> Separator {
    let start = cursor.at;
    while cursor.eat_mark(";,.-&+/") || cursor.eat(THEN) || cursor.eat(TRAILERS) {}
    let skipped = &cursor.tokens[start..cursor.at];
    if skipped.is_empty() {
        Separator::Nothing
    } else if skipped
        .iter()
        .any(|token| token.lexeme == Lexeme::Mark('.'))
    {
        Separator::FullStop
    } else {
        Separator::Pause
    }
}

/// Reads clauses up to the end of the line, or the start of another sentence.
fn read_clauses(cursor: &mut Cursor, sentence: &mut ParsedSentence) -> Result<(), Mistake> {
    loop {
        read_clause(cursor, sentence)?;
        let separator = separator(cursor);
        if cursor.is_done() || cursor.sees(OTHERWISE) {
            return Ok(());
        }
        if cursor.sees(IF) {
            return read_late_condition(cursor, sentence, separator);
        }
        match separator {
            Separator::Nothing if !sees_verb(cursor) => return Err(unexpected_word(cursor)),
            // Only a full stop ends an `if` order, or it would be unclear whom the "if" governs.
            Separator::Pause if sentence.when.is_none() && sees_subject(cursor) => return Ok(()),
            Separator::FullStop if sees_subject(cursor) => return Ok(()),
            _ => {}
        }
    }
}

fn read_clause(cursor: &mut Cursor, sentence: &mut ParsedSentence) -> Result<(), Mistake> {
    let is_hold = |instruction: &Spanned<Instruction>| instruction.value == Instruction::Hold;
    let start = cursor.at;
    for value in clause(cursor)? {
        let is_move = matches!(value, Instruction::Step(Step::Go(_) | Step::Charge(_)));
        if is_move && sentence.instructions.iter().any(is_hold) {
            if !cursor.sees(IF) {
                return Err(cursor.mistake_from(
                    start,
                    "this line says both to hold and to move",
                    "Drop one of the two, or make the move an \"if\" order on a line of its own.",
                ));
            }
            // "Hold, and charge if ...": the hold can only be the plain order, which needs no
            // words.
            sentence.instructions.retain(|earlier| !is_hold(earlier));
        }
        sentence.instructions.push(Spanned {
            value,
            span: cursor.span_from(start),
        });
    }
    Ok(())
}

/// Deals with an "if" after a clause. It governs this sentence if no order follows it. Otherwise
/// it starts the next, and is left unread.
fn read_late_condition(
    cursor: &mut Cursor,
    sentence: &mut ParsedSentence,
    separator: Separator,
) -> Result<(), Mistake> {
    let start = cursor.at;
    let when = if_phrase(cursor)?;
    let ends_sentence = cursor.is_done() || cursor.sees(OTHERWISE) || cursor.sees_mark(".");
    if ends_sentence && sentence.when.is_none() {
        sentence.when = when;
        cursor.skip_marks(".");
        return Ok(());
    }
    if !ends_sentence && separator != Separator::Nothing {
        cursor.at = start;
        return Ok(());
    }
    Err(cursor.mistake_from(
        start,
        "it is not clear what this \"if\" governs",
        "Give each \"if\" a line of its own, as in: unit if enemy within 12: form line",
    ))
}

/// The mistake of a word that is left over after a clause.
fn unexpected_word(cursor: &Cursor) -> Mistake {
    let word = cursor.word();
    let remedy = if cursor.sees("unless|until|till") {
        "Give the order plainly, and the exception on a line of its own, as in: \
         UNIT if enemy within 12: halt"
            .to_owned()
    } else if let Some(meant) = cursor.roster.suggest_unit_or_place(word) {
        format!("Did you mean \"to {meant}\"? Put \"to\" before a place, and \";\" between orders.")
    } else {
        "Remove it, or put it after # to make it a comment.".to_owned()
    };
    cursor.mistake(
        format!("the order makes sense up to \"{word:.40}\""),
        remedy,
    )
}

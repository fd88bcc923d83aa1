//! The shapes of an order that is put as a question. "Could the guns fire on the hill?" is an
//! order, and "Can guns fire over infantry?" is not.

use super::commands::is_imperative;
use super::dictionary::WordClass::*;
use super::own_troops::leading_troops;
use super::words::{
    Words, has, has_goal, has_pair, has_word, skip, skip_word, starts_with, starts_with_verb,
    starts_with_word,
};

/// How near the start of a sentence words such as "possible to" must be.
const PERMISSION_WITHIN_WORDS: usize = 6;

/// How a sentence ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EndMark {
    QuestionMark,
    Other,
}

/// Whether it is a question, by its mark or by starting with a verb such as "can".
pub fn is_question(words: Words, end: EndMark) -> bool {
    // "Do", "don't" and "have" start imperatives too.
    end == EndMark::QuestionMark || (is_inverted(words) && !starts_with_word(words, "do dont have"))
}

fn is_inverted(words: Words) -> bool {
    starts_with(words, &[Is, Do, May])
        || starts_with_word(words, "will shall was were did has have")
}

pub fn is_order_put_as_question(words: Words, end: EndMark) -> bool {
    if is_polite_request(words, end) {
        return true;
    }
    for clause in words.split(|word| word.class == Comma).skip(1) {
        if starts_with_word(clause, "could") && is_polite_request(clause, end) {
            return true;
        }
    }
    !is_inverted(words) && is_addressed_to_unit(words)
}

/// "Hussars: charge?"
fn is_addressed_to_unit(words: Words) -> bool {
    let Some(troops) = leading_troops(words) else {
        return false;
    };
    let order = skip(troops.rest, &[Colon, Comma, Arrow]);
    let is_destination = starts_with_word(order, "to") && has_goal(order);
    troops.is_sure() && (starts_with_verb(order) || is_destination)
}

fn is_polite_request(words: Words, end: EndMark) -> bool {
    if let Some(asked) = after_asking_permission(words) {
        return is_imperative(asked)
            || leading_troops(asked)
                .is_some_and(|troops| troops.is_sure() && !troops.rest.is_empty());
    }
    let [modal, rest @ ..] = skip(words, &[Please]) else {
        return false;
    };
    if modal.class != May && !modal.is("will shall") {
        return false;
    }
    let is_urged = has(words, &[Please]) || has_pair(words, "for this", "me turn");
    let is_hypothetical = has_word(rest, "or if");

    // "Could you move the guns up?"
    if starts_with(rest, &[Person]) {
        let asked = skip_word(skip(&rest[1..], &[Please, Filler]), "mind");
        return is_imperative(asked) && (is_urged || !is_hypothetical);
    }

    // "Could the guns move up?"
    let has_question_mark = end == EndMark::QuestionMark;
    let means_particular_troops = starts_with(rest, &[Determiner])
        || (starts_with(rest, &[OwnUnit]) && has_question_mark)
        || starts_with_word(rest, "all everyone everybody");
    if !means_particular_troops {
        return false;
    }
    let Some(troops) = leading_troops(rest) else {
        return false;
    };
    if is_urged {
        return true;
    }
    if is_hypothetical {
        return false;
    }
    if modal.is("might would") && is_entreaty(troops.rest) {
        return true;
    }
    let action = skip(troops.rest, &[Filler]);
    let has_verb = starts_with_verb(action) || starts_with_word(action, "line");
    has_verb && (has_goal(troops.rest) || modal.is("could") || !has_question_mark)
}

/// What follows "Is it possible to" or "Would it be OK if".
fn after_asking_permission(words: Words<'_>) -> Option<Words<'_>> {
    let at = words
        .array_windows()
        .take(PERMISSION_WITHIN_WORDS)
        .position(|[one, next]| one.is("possible ok okay alright right") && next.is("for if to"))?;
    Some(&words[at + 2..])
}

/// Whether the words after "Would the guns" ask for something, and do not just wonder about it.
fn is_entreaty(words: Words) -> bool {
    (has_goal(words) || has(words, &[Causative]))
        && !has(words, &[Remark, Person])
        && !starts_with_word(words, "have")
}

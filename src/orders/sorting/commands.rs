//! The shapes of a clause that gives an order outright: troops and what they are to do, an
//! imperative, a wish, or a verb with no unit.

use super::dictionary::WordClass::*;
use super::own_troops::{Certainty, leading_troops, mentions_own};
use super::predicate::{SubjectPosition, is_pronoun_told, is_told};
use super::tagging::TaggedWord;
use super::words::{
    Words, after_word, ends_with, has, has_goal, has_word, is_of_another_time, is_personal,
    is_remark, main_clause, skip, skip_word, starts_with, starts_with_verb, starts_with_word,
};

/// The most words in a label such as "Orders for this turn:", with its colon.
const MAX_LABEL_WORDS: usize = 5;
/// How near the start of a clause a word of wishing must be.
const WISH_WITHIN_WORDS: usize = 6;
const WISHES: &str = "like want require rather prefer time pleasure intend wish grateful obliged";

/// Whether any clause of the sentence is an order.
pub fn has_command(sentence: Words) -> bool {
    (0..sentence.len()).any(|at| {
        let (before, rest) = sentence.split_at(at);
        is_start_of_clause(before) && is_command(before, rest)
    })
}

fn is_start_of_clause(before: Words) -> bool {
    before
        .last()
        .is_none_or(|last| matches!(last.class, Comma | Colon) || last.is("then so but"))
}

/// Whether the clause at the start of `words` is an order. `before` is the sentence up to there.
fn is_command(before: Words, words: Words) -> bool {
    let clause = skip(words, &[Filler, Please, And, Comma]);
    if let Some(troops) = leading_troops(clause)
        && is_told(troops, position_after(before))
    {
        return true;
    }
    // "If the vanguard is charged, it forms square."
    if starts_with(clause, &[Pronoun]) && starts_with(before, &[If]) && mentions_own(before) {
        return is_pronoun_told(&clause[1..]);
    }
    if is_wish(clause) || is_imperative(clause) {
        return true;
    }
    let follows_label = ends_with(before, &[Colon]) && before.len() <= MAX_LABEL_WORDS;
    let may_omit_unit =
        before.is_empty() || follows_label || (mentions_own(before) && !is_remark(before));
    may_omit_unit && is_order_without_unit(clause)
}

fn position_after(before: Words) -> SubjectPosition {
    let follows_order = has_goal(before) && !is_remark(before) && !has(before, &[Person]);
    if before.is_empty() || starts_with(before, &[If]) || follows_order {
        SubjectPosition::Opening
    } else {
        SubjectPosition::Later
    }
}

/// "I'd like the guns on the hill", "It is time the dragoons charged".
fn is_wish(words: Words) -> bool {
    let Some(at) = words
        .iter()
        .take(WISH_WITHIN_WORDS)
        .position(|word| word.is(WISHES))
    else {
        return false;
    };
    let before = &words[..at];
    let wish = &words[at];
    let is_writers_wish =
        starts_with_word(before, "i id we wed it its") && !has(before, &[Remark, Do, Not]);
    // "I like the hussars" asks for nothing.
    let is_liking = wish.is("like") && !has_word(before, "id wed would should");
    if !is_writers_wish || is_liking {
        return false;
    }

    let wished = skip_word(&words[at + 1..], "for if");
    let Some(troops) = leading_troops(wished) else {
        return after_word(wished, "to").is_some_and(is_imperative);
    };
    let rest = troops.rest;
    if wish.is("wish") {
        return starts_with_word(rest, "to");
    }
    if rest.is_empty() || starts_with(rest, &[Is]) {
        return false;
    }
    troops.is_sure() || has_goal(rest) || has(rest, &[Verb])
}

/// "Send the hussars to K4", "I'll move the guns up", "Don't let the hussars cross".
pub fn is_imperative(words: Words) -> bool {
    let [verb, after @ ..] = skip_to_verb(words) else {
        return false;
    };
    let has_speaker = starts_with_word(words, "i we im");
    let clause = main_clause(after);
    // "Sending the grenadiers over was a mistake."
    if is_of_another_time(clause) || (verb.is_verb_in_ing() && is_remark(clause)) {
        return false;
    }
    let is_command_verb = verb.is_verb() || verb.class == Causative;
    let is_chat = || is_remark(clause) || is_personal(clause);

    // The troops are its object, though perhaps after a word such as "up".
    let object = if starts_with(after, &[Preposition, Manoeuvre]) {
        &after[1..]
    } else {
        after
    };
    let Some(troops) = leading_troops(object) else {
        // "Take the hill with the grenadiers."
        return is_command_verb
            && !verb.is("tell give come call get")
            && !has_speaker
            && mentions_own(clause)
            && !is_chat();
    };
    let has_determiner = starts_with(object, &[Determiner]);
    let is_about_game = troops.is_sure() || has_goal(clause) || (has_determiner && verb.is_verb());

    if is_command_verb || verb.is_verb_in_ing() || (verb.is("have") && !has_speaker) {
        if starts_with(troops.rest, &[Is, Remark, Person]) {
            return false;
        }
        // "Tell the cavalry to wait."
        let has_action = starts_with_word(troops.rest, "to") || starts_with_verb(troops.rest);
        return is_about_game || (has_action && troops.certainty == Certainty::Likely);
    }
    could_be_unknown_imperative(verb)
        && !has_speaker
        && (has_determiner || verb.is_misspelt_verb())
        && is_about_game
        && !is_chat()
}

/// Drops words such as "I am going to" and "please do not".
fn skip_to_verb(mut words: Words<'_>) -> Words<'_> {
    while let [word, after @ ..] = words {
        let is_lead_in = word.is("i we ill im am are will shall lets try to")
            || matches!(word.class, Do | Not | Filler | Please)
            || (word.is("going") && starts_with_word(after, "to"));
        if !is_lead_in {
            break;
        }
        words = after;
    }
    words
}

fn could_be_unknown_imperative(word: &TaggedWord) -> bool {
    word.class == Unknown && !word.ends_with("ing") && !word.ends_with("s")
}

/// "Advance to the ford": it has a verb and a goal, and nothing that is foreign to the game.
fn is_order_without_unit(words: Words) -> bool {
    let [verb, after @ ..] = skip_word(words, "general") else {
        return false;
    };
    if !verb.is_verb() {
        return false;
    }
    let clause = main_clause(after);
    // "Turn 3" and "March 3" are a heading and a date.
    let has_distance =
        starts_with(clause, &[Number]) && clause.len() <= 2 && !verb.is("turn march");
    let has_object = has_goal(clause) || has_distance || starts_with_word(clause, "fire");
    let has_foreign_word = has(
        clause,
        &[Unknown, Person, NotMine, Remark, Is, Feeling, OtherTime],
    );
    has_object && (has(clause, &[Cell]) || !has_foreign_word)
}

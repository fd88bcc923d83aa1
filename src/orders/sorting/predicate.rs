//! Judges whether the words after the name of some troops tell them to do something.
//!
//! The less sure it is that the troops are the writer's, the more like an order the rest must be.
//! Lengths are in words: an order with no verb is short, and chat runs on.

use super::dictionary::WordClass::*;
use super::own_troops::{Certainty, TroopsMention};
use super::words::{
    Words, after_word, has, has_goal, has_word, is_of_another_time, is_personal, is_remark,
    main_clause, skip, skip_word, starts_with, starts_with_verb, starts_with_word,
};

/// Where troops are named. At the opening, they can be given an order that has no verb.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SubjectPosition {
    /// At the start of the sentence, or after a condition or another order.
    Opening,
    Later,
}

/// Whether what follows the mention tells the troops to do something.
pub fn is_told(troops: TroopsMention, position: SubjectPosition) -> bool {
    let words = skip(troops.rest, &[Filler, Please]);
    let [first, after @ ..] = words else {
        return false;
    };
    if is_of_another_time(main_clause(words)) {
        return false;
    }
    let certainty = troops.certainty;
    match first.class {
        Colon | Arrow => {
            leads_to_verb(after)
                || (position == SubjectPosition::Opening && is_labelled_order(after, certainty))
        }
        // The lexer makes a comma of the dash in "->".
        Comma if starts_with(after, &[Arrow]) => has_goal(after),
        Comma => troops.is_sure() && after.split(|word| word.class == Comma).any(leads_to_verb),
        If => troops.is_sure() && has(after, &[Verb, Colon]) && !has(after, &[Person]),
        Must => is_told_after_must(after, certainty),
        Do if has_word(&after[..after.len().min(2)], "same likewise") => true,
        May | Do | Not => leads_to_verb(after) && !first.is("might would"),
        Is => is_told_after_is(after, certainty),
        Preposition if first.is("to") => names_action(after, certainty),
        _ => is_told_by_other_words(words, certainty, position),
    }
}

/// Whether the words after "it" or "they", which stands for own troops, tell them to do something.
pub fn is_pronoun_told(rest: Words) -> bool {
    let troops = TroopsMention {
        certainty: Certainty::Likely,
        rest,
    };
    is_told(troops, SubjectPosition::Later)
}

/// Whether a verb comes first, but for words such as "now" and "not".
fn leads_to_verb(words: Words) -> bool {
    let words = skip(words, &[Filler, Please, Not]);
    starts_with_verb(words) || (starts_with(words, &[Causative]) && has_goal(words))
}

/// Whether the words after "will" or "is to" are something to do, even with an unknown verb.
fn names_action(words: Words, certainty: Certainty) -> bool {
    let words = skip(words, &[Filler, Please, Not]);
    if leads_to_verb(words) {
        return true;
    }
    let is_chat = starts_with(words, &[Remark, Is, Feeling, OtherTime, Person])
        || starts_with_word(words, "have like");
    !is_chat && !words.is_empty() && (certainty == Certainty::Sure || has_goal(words))
}

/// What follows "Hussars:", when it has no verb.
fn is_labelled_order(words: Words, certainty: Certainty) -> bool {
    if words.is_empty()
        || is_remark(words)
        || starts_with(words, &[Person])
        || has(words, &[NotMine])
    {
        return false;
    }
    match certainty {
        Certainty::Sure => true,
        Certainty::Likely => has_goal(words),
        Certainty::Possible => false,
    }
}

/// "The guns will fire", "ought to fire", "will have to fire".
fn is_told_after_must(words: Words, certainty: Certainty) -> bool {
    let action = match words {
        [have, to, action @ ..] if have.is("have need") && to.is("to") => action,
        _ => skip_word(words, "to"),
    };
    names_action(action, certainty)
}

/// "The guns are to fire", "are ordered to fire", "are on no account to fire", "are going to D4".
fn is_told_after_is(words: Words, certainty: Certainty) -> bool {
    const ORDERED: &str = "going ordered directed desired instructed requested";
    match skip(words, &[Not, Filler]) {
        [to, action @ ..] if to.is("to") => names_action(action, certainty),
        [ordered, to, action @ ..] if ordered.is(ORDERED) && to.is("to") => {
            names_action(action, certainty)
        }
        [on, no, _, to, action @ ..] if on.is("on under") && no.is("no") && to.is("to") => {
            names_action(action, certainty)
        }
        [verb, rest @ ..] => {
            verb.is_verb_in_ing() && has(main_clause(rest), &[Place, Cell]) && !is_personal(rest)
        }
        [] => false,
    }
}

/// Words that start with neither a mark nor an auxiliary such as "will".
fn is_told_by_other_words(words: Words, certainty: Certainty, position: SubjectPosition) -> bool {
    let [first, after @ ..] = words else {
        return false;
    };
    if first.is("had") {
        return after_word(after, "better").is_some_and(|action| names_action(action, certainty));
    }
    if first.is("carry carries keep keeps")
        && starts_with_word(after, "on going firing moving still")
    {
        return true;
    }
    if first.is("have has") {
        return after_word(after, "to").is_some_and(leads_to_verb);
    }
    if first.is_verb() || first.is_misspelt_verb() {
        return is_told_after_verb(after, certainty);
    }
    position == SubjectPosition::Opening
        && !is_remark(words)
        && is_told_without_verb(words, certainty)
}

fn is_told_after_verb(words: Words, certainty: Certainty) -> bool {
    let clause = main_clause(words);
    if has(clause, &[Remark, Is]) {
        return false;
    }
    let needs_no_goal = match certainty {
        Certainty::Sure => true,
        // "Everyone stay safe" is not about the game.
        Certainty::Likely => !has(clause, &[Unknown]),
        Certainty::Possible => clause.len() < 4,
    };
    needs_no_goal || has_goal(words)
}

/// "Hussars 6 forward", "Guns onto the hill", "Fusiliers D4".
fn is_told_without_verb(words: Words, certainty: Certainty) -> bool {
    let [first, after @ ..] = words else {
        return false;
    };
    let is_sure = certainty == Certainty::Sure;
    let clause = main_clause(words);
    match first.class {
        Number if is_sure && after.len() < 6 && !has(after, &[OwnUnit, OtherUnit, Place, Cell]) => {
            has(after, &[Filler, Manoeuvre])
        }
        Preposition | Number => {
            !first.is("of for with as from")
                && has_goal_or_friend(clause)
                && (is_sure || words.len() < 6 || has(words, &[Place, Cell]))
        }
        Cell | Manoeuvre => is_sure || clause.len() < 5,
        Place => is_sure && clause.len() < 3,
        // "Fusiliers pick off the Zouaves".
        Unknown | Causative => {
            is_sure && !has(clause, &[Person]) && (has_goal_or_friend(after) || clause.len() < 3)
        }
        _ => false,
    }
}

fn has_goal_or_friend(words: Words) -> bool {
    has_goal(words) || has(words, &[OwnUnit, Troops])
}

//! The looser shapes of an order, which are tried on a sentence when no clause of it is a command.
//! To pass over an order does more harm than to stop at a line of chat.

use super::dictionary::WordClass::*;
use super::own_troops::{TroopsMention, ends_with_other_owner, leading_troops, mentions_own};
use super::predicate::{SubjectPosition, is_pronoun_told, is_told};
use super::words::{
    Words, has, has_goal, has_pair, has_word, is_of_another_time, is_personal, is_remark, skip,
    starts_with, starts_with_verb, starts_with_word,
};

/// An order after some other words: "On receipt of this the Grenadiers will form column".
pub fn is_buried_order(sentence: Words) -> bool {
    let is_opinion = has(sentence, &[Feeling, QuestionWord])
        || has_word(sentence, "think guess reckon doubt sure says");
    if is_opinion || is_of_another_time(sentence) {
        return false;
    }
    (1..sentence.len()).any(|at| order_starts_at(sentence, at))
}

fn order_starts_at(sentence: Words, at: usize) -> bool {
    let (before, words) = sentence.split_at(at);
    let has_condition = starts_with(sentence, &[If]) || starts_with_word(sentence, "should");
    if has_condition && starts_with(words, &[Pronoun]) && mentions_own(before) {
        return is_pronoun_told(&words[1..]);
    }
    let Some(troops) = leading_troops(words).filter(TroopsMention::is_sure) else {
        // "Tin cans march to D4": whoever they are, they are being sent somewhere.
        return starts_with_verb(words)
            && has(words, &[Cell])
            && !is_remark(sentence)
            && !is_personal(sentence);
    };
    let is_in_condition = before.iter().rev().take(2).any(|word| word.class == If);
    if is_in_condition || ends_with_other_owner(before) {
        return false;
    }
    let rest = troops.rest;
    let is_firm = starts_with(rest, &[Must])
        || (starts_with(rest, &[Is]) && starts_with_word(&rest[1..], "to"));
    let has_action = starts_with_verb(rest) || starts_with_word(rest, "to");
    let is_plain = has_action && (has_condition || !is_remark(sentence));
    (is_firm || is_plain) && is_told(troops, SubjectPosition::Later)
}

/// A sentence of any shape that has the writer's troops and something for them to do, and nothing
/// that makes it a remark.
pub fn has_troops_and_action(words: Words) -> bool {
    let names_troops = mentions_own(words) || has_word(words, "everyone everybody every");
    if !names_troops || is_conversation(words) || is_of_another_time(words) {
        return false;
    }
    if (0..words.len()).any(|at| makes_it_a_remark(words, at)) {
        return false;
    }
    if opens_with_unknown_verb(words) {
        return true;
    }
    let is_passive = words
        .array_windows()
        .any(|[be, done]| be.is("be") && done.class == Remark);
    let has_action = is_passive || (0..words.len()).any(|at| is_action(words, at));
    if has_action && has_goal(words) {
        return true;
    }
    let opens_with_unit = leading_troops(words).is_some_and(|troops| troops.is_sure());
    opens_with_unit && (has_action || has_destination(words))
}

/// Whether it has a word such as "I" or "could", and does not ask for anything to go anywhere.
fn is_conversation(words: Words) -> bool {
    if !has(words, &[Person, May]) {
        return false;
    }
    let tells_troops = (1..words.len()).any(|at| {
        let previous = &words[at - 1];
        (previous.is("to") || previous.class == OwnUnit) && is_action(words, at)
    });
    let is_request = (tells_troops || has(words, &[Please])) && has_goal(words);
    !is_request
}

/// Whether the word at `at` shows that the sentence is a remark.
fn makes_it_a_remark(words: Words, at: usize) -> bool {
    let word = &words[at];
    match word.class {
        Feeling | NotMine | QuestionWord => true,
        Is if word.is("be") => false,
        Is | Remark => {
            // "The ford is to be held", "The guns, having unlimbered, will fire".
            let is_participle = at > 0 && words[at - 1].is("be having");
            let leads_to_action = word.is("is are were")
                && starts_with_word(&words[at + 1..], "to necessary essential vital");
            !is_participle && !leads_to_action
        }
        _ => false,
    }
}

/// Whether the word at `at` is a verb, and is not used as a noun, as in "the charge".
fn is_action(words: Words, at: usize) -> bool {
    let is_noun = words[..at]
        .last()
        .is_some_and(|previous| previous.is("the a an") || previous.is_possessive);
    matches!(words[at].class, Verb | Causative) && !is_noun
}

/// "Pepper the village with the guns".
fn opens_with_unknown_verb(words: Words) -> bool {
    let [first, rest @ ..] = words else {
        return false;
    };
    first.class == Unknown
        && !first.ends_with("ing")
        && starts_with(skip(rest, &[Determiner]), &[OtherUnit, Place])
}

/// Whether a word such as "to" has two more after it, of which one is a place.
fn has_destination(words: Words) -> bool {
    words.windows(3).any(|three| {
        three[0].is("to into onto up along toward towards") && has(&three[1..], &[Place, Cell])
    })
}

/// "No change for the guns", "Leave them where they are".
pub fn is_no_change(words: Words) -> bool {
    if starts_with_word(words, "leave keep") && has_pair(words, "where", "they it he") {
        return true;
    }
    let is_unchanged = has_pair(words, "no", "change")
        || has_pair(words, "same", "as again order orders target")
        || has_pair(words, "as", "before");
    let names_troops = mentions_own(words)
        || has_pair(words, "for", "my")
        || starts_with_word(words, "all everyone everybody");
    is_unchanged && names_troops && !has(words, &[Remark, Is, Feeling, Person])
}

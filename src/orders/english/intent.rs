//! Judges whether a sentence that could not be read was meant as an order. If it was, it keeps its
//! writer from being in. If not, it is passed over.
//!
//! To mention a unit, a place or a word such as "fire" is not enough. Some part of the sentence must
//! have the shape of an order, and nothing before its verb that makes it a remark.

use super::mention::Scope;
use super::party::{Role, can_be, likelier_role};
use super::sense::{Action, Link, Opener, Preposition, Sense};
use super::word::Word;
use super::words::words_of;
use crate::orders::roster::Roster;

/// An order with no known verb is short. Talk runs on.
const MAX_WORDS_WITHOUT_VERB: usize = 8;
/// The most words before a colon that may be a name.
const MAX_LABEL_WORDS: usize = 3;
/// How a question opens if it asks for something to be done.
const REQUESTS: [&str; 9] = [
    "could",
    "would",
    "might",
    "may",
    "can you",
    "can u",
    "will you",
    "how about",
    "is it ",
];

pub fn is_meant_as_order(sentence: &[Word], roster: &Roster) -> bool {
    if is_labelled_order(sentence, roster) || has_tidy_shape(sentence, roster) {
        return true;
    }
    let is_apology = sentence.iter().take(2).any(|word| word.text == "sorry")
        && sentence
            .get(1)
            .is_some_and(|word| word.preposition().is_some());
    if is_apology || is_question(sentence) && !is_request(sentence) && !asks_leave(sentence, roster)
    {
        return false;
    }
    let mut is_addressed = false;
    let mut is_spoken_of = false;
    // "1 FG: fall back to C5" is for someone, whoever that is.
    let has_cell = sentence.iter().any(Word::is_cell);
    let is_sent_to_cell = has_cell
        && sentence
            .iter()
            .any(|word| word.preposition() == Some(Preposition::To))
        && sentence.iter().take(2).any(|word| is_own(word, roster))
        && !(0..sentence.len()).any(|at| is_remark(sentence, at));
    if is_sent_to_cell || is_order_in_form(sentence, roster) {
        return true;
    }
    let follows_label = has_cell
        && sentence
            .iter()
            .take(4)
            .any(|word| word.link() == Some(Link::Colon));
    // "If hard pressed, retire to J1", "guns forget that, fire at the wall".
    let leads_to_order = after_small_words(sentence)
        .first()
        .is_some_and(|word| word.opener().is_some() || is_own(word, roster));
    for (position, phrase) in sentence.split(ends_phrase).enumerate() {
        let phrase = after_small_words(phrase);
        let asks_of_them = is_spoken_of
            && phrase
                .iter()
                .any(|word| word.is_any(&[Sense::Please, Sense::It, Sense::They]));
        is_spoken_of |= has_own_troops(phrase, roster);
        if tells_troops(phrase, is_addressed || asks_of_them, roster)
            || ((position == 0 || follows_label || leads_to_order) && tells_someone(phrase, roster))
        {
            return true;
        }
        // "Hussars, ..." and "The 93e, having done enough, ...".
        is_addressed |=
            matches!(phrase, [only] if is_own(only, roster)) || opens_condition(phrase, roster);
    }
    false
}

/// "Hussars: advance ...", "hussars if ...: ..." and "the hussars shall ..." are orders, whatever follows.
fn is_labelled_order(sentence: &[Word], roster: &Roster) -> bool {
    let words = after_small_words(sentence);
    let is_all = sentence.first().is_some_and(|word| word.text == "all")
        && sentence
            .get(1)
            .is_some_and(|word| word.link() == Some(Link::Colon));
    if is_all {
        return true;
    }
    if words.is_empty() || !is_own_at(words, 0, roster) {
        return false;
    }
    let is_colon = |word: &Word| word.link() == Some(Link::Colon);
    let is_in_list =
        |word: &&Word| is_own(word, roster) || matches!(word.link(), Some(Link::And | Link::Comma));
    let rest = &words[words.iter().take_while(is_in_list).count()..];
    match rest {
        [colon, more @ ..] if is_colon(colon) && !more.is_empty() => {
            let is_talk = has_talk(more) || (0..more.len()).any(|at| is_remark(more, at));
            is_present_verb(&more[0]) || !is_talk
        }
        [opener, more @ ..] if opener.opener().is_some() => {
            more.iter()
                .any(|word| is_colon(word) || is_present_verb(word))
                && !has_talk(more)
        }
        [not, verb, ..] if not.is(Sense::Not) => is_present_verb(verb) && !has_talk(rest),
        [modal, verb, ..] => {
            ["shall", "is to", "are to"].contains(&modal.text.as_str()) && !verb.is(Sense::Copula)
        }
        _ => false,
    }
}

/// Whether it has the writer's troops and then, with no remark up to there, a verb and somewhere to go or
/// someone to go at. What follows may be anything.
fn is_order_in_form(sentence: &[Word], roster: &Roster) -> bool {
    let words = after_small_words(sentence);
    let Some(troops) = (0..words.len().min(4)).find(|&at| is_own_at(words, at, roster)) else {
        return false;
    };

    let Some(verb) =
        (troops + 1..words.len().min(troops + 4)).find(|&at| is_present_verb(&words[at]))
    else {
        return false;
    };
    let Some(goal) = (verb + 1..words.len()).find(|&at| is_goal(&words[at], roster)) else {
        return false;
    };
    !(0..=goal)
        .any(|at| is_remark(words, at) || words[at].is(Sense::We) || words[at].ends_sentence())
}

/// "Fsu1: advance 3" is for someone, whoever that is, and "if enemy within 9:" is half an order.
fn has_tidy_shape(sentence: &[Word], roster: &Roster) -> bool {
    let Some(colon) = sentence
        .iter()
        .position(|word| word.link() == Some(Link::Colon))
    else {
        return false;
    };
    let (label, rest) = (&sentence[..colon], &sentence[colon + 1..]);
    let says_where = |words: &[Word]| {
        words
            .iter()
            .any(|word| word.number.is_some() || is_goal(word, roster))
    };
    match rest.first() {
        _ if has_talk(sentence) => false,
        None => label.first().is_some_and(|word| word.opener().is_some()) && says_where(label),
        Some(first) => {
            label.len() <= MAX_LABEL_WORDS
                && (is_present_verb(first) || first.opener().is_some())
                && says_where(rest)
        }
    }
}

pub fn is_present_verb(word: &Word) -> bool {
    word.is_sure_verb() && !word.is_any(&[Sense::Past, Sense::Ongoing, Sense::Remark, Sense::Wish])
}

/// Whether it has a question mark, or starts as a question does.
pub fn is_question(sentence: &[Word]) -> bool {
    let is_inverted = |word: &Word| {
        ["can", "does", "do", "is", "are", "will", "did"].contains(&word.text.as_str())
    };
    let words = after_small_words(sentence);
    let opens_as_one = match words {
        [first, second, ..] => {
            first.is(Sense::Question) || (is_inverted(first) && !second.is(Sense::Not))
        }
        _ => false,
    };
    opens_as_one || sentence.iter().any(|word| word.asks)
}

/// Whether a question asks for something to be done, and is not about the rules.
pub fn is_request(sentence: &[Word]) -> bool {
    let opens_request = |phrase: &[Word]| {
        let first = after_small_words(phrase).first();
        first.is_some_and(|word| {
            REQUESTS
                .iter()
                .any(|opening| word.text.starts_with(opening))
        })
    };
    let is_urged = |word: &Word| {
        word.is_any(&[Sense::Please, Sense::ThisTurn])
            || ["just", "maybe"].contains(&word.text.as_str())
    };
    let is_hypothetical = sentence.iter().any(|word| word.is(Sense::Or))
        || after_small_words(sentence)
            .first()
            .is_some_and(|word| word.is(Sense::Question));
    // Nobody asks whether the rules let a unit go to G4.
    let has_cell = sentence.iter().any(Word::is_cell)
        && sentence
            .iter()
            .any(|word| word.preposition() == Some(Preposition::To));
    !is_hypothetical
        && (has_cell
            || sentence.iter().any(is_urged)
            || sentence.split(ends_phrase).any(opens_request))
}

/// "Can the guns move up to the ford?" may be an order, but "Can guns fire over infantry?" is not.
fn asks_leave(sentence: &[Word], roster: &Roster) -> bool {
    let words = after_small_words(sentence);
    let is_particular = words.get(1).is_some_and(|word| {
        word.is(Sense::Article)
            || word
                .troops
                .as_ref()
                .is_some_and(|troops| troops.is_named || troops.owner.is_some())
    });
    let is_about_rules = words.iter().any(|word| {
        word.opener().is_some()
            || word.is_any(&[Sense::Or, Sense::Remark, Sense::InPlace])
            || word.preposition() == Some(Preposition::From)
    });
    let has_move = words.iter().any(|word| {
        word.is_cell()
            || word
                .actions()
                .any(|action| action.is_move() || action.is_friendly() || action == Action::Turn)
    });
    let opens_with_troops = words.first().is_some_and(|word| is_own(word, roster));
    (words.first().is_some_and(|word| word.text == "can") && is_particular && has_move
        || opens_with_troops && words.len() < 5)
        && !is_about_rules
}

fn ends_phrase(word: &Word) -> bool {
    matches!(
        word.link(),
        Some(Link::Comma | Link::Colon | Link::Semicolon | Link::Stop | Link::But)
    ) || word.text == "so"
}

fn after_small_words(words: &[Word]) -> &[Word] {
    let is_small = |word: &&Word| {
        word.link().is_some()
            || (word.is_any(&[Sense::Filler, Sense::Article])
                && !word.is_thing()
                && !word.is_verb())
    };
    &words[words.iter().take_while(is_small).count()..]
}

/// Whether it names the writer's own troops, and not just "men" or "everyone".
fn is_own(word: &Word, roster: &Roster) -> bool {
    word.troops.as_ref().is_some_and(|troops| {
        !troops.says_theirs
            && can_be(troops, Role::Own, roster)
            && likelier_role(troops, Role::Friend, roster) == Role::Friend
    })
}

pub fn names_own_troops(line: &str, roster: &Roster) -> bool {
    has_own_troops(&words_of(line, roster), roster)
}

/// Whether it speaks to the umpire, or of how things have gone.
pub fn is_talk(line: &str, roster: &Roster) -> bool {
    has_talk(&words_of(line, roster))
}

pub fn has_talk(words: &[Word]) -> bool {
    let is_personal = |word: &Word| {
        word.is(Sense::Thanks) || ["i", "im", "you", "me", "your"].contains(&word.text.as_str())
    };
    words.iter().any(|word| {
        word.asks
            || is_personal(word)
            || (word.is(Sense::Remark) && !word.is_verb() && !word.is_thing())
    })
}

fn has_own_troops(words: &[Word], roster: &Roster) -> bool {
    (0..words.len()).any(|at| is_own_at(words, at, roster))
}

/// "Your hussars" are someone else's, and "the rest" may be anything.
fn is_own_at(words: &[Word], at: usize, roster: &Roster) -> bool {
    let is_yours = at > 0 && ["your", "ur", "her"].contains(&words[at - 1].text.as_str());
    let is_particular = words[at].troops.as_ref().is_some_and(|troops| {
        troops.is_named || troops.kind.is_some() || troops.is_army || !troops.candidates.is_empty()
    });
    let is_everyone = words[at].text.starts_with("every");
    is_own(&words[at], roster) && (is_particular || is_everyone) && !is_yours
}

/// Whether it names somewhere to go, or someone to go at.
fn is_goal(word: &Word, roster: &Roster) -> bool {
    let is_enemy = word
        .troops
        .as_ref()
        .is_some_and(|troops| can_be(troops, Role::Enemy, roster) && troops.scope != Scope::Any);
    let is_manner = word.is_any(&[
        Sense::InPlace,
        Sense::InFlank,
        Sense::OutOfRange,
        Sense::ByRoad,
    ]);
    let is_direction = word.senses.iter().any(|sense| sense.is_direction()) && word.text.len() > 1;
    word.place.is_some() || is_enemy || is_direction || is_manner || word.formation().is_some()
}

fn opens_condition(phrase: &[Word], roster: &Roster) -> bool {
    phrase
        .first()
        .is_some_and(|word| matches!(word.opener(), Some(Opener::If | Opener::When)))
        && has_own_troops(phrase, roster)
}

/// Whether the word at `at` shows talk of how things are or were.
fn is_remark(words: &[Word], at: usize) -> bool {
    let word = &words[at];
    let is_wished = words[..at]
        .iter()
        .any(|word| (word.is(Sense::Wish) && !word.text.starts_with("ha")) || word.text == "be");
    if word.is(Sense::Copula) && word.text != "be" {
        let next = words[at + 1..]
            .iter()
            .find(|next| !next.is_any(&[Sense::Not, Sense::Filler]));
        let leads_to_order = next.is_some_and(|next| {
            next.preposition() == Some(Preposition::To)
                || (next.is_verb()
                    && next.is(Sense::Ongoing)
                    && words[at..].iter().any(|word| word.place.is_some()))
        });
        return !leads_to_order;
    }
    let is_past = word.is_past() || (word.is_unknown() && word.text.ends_with("ed"));
    let is_perfect =
        ["have", "has"].contains(&word.text.as_str()) && at > 0 && words[at - 1].troops.is_some();
    let is_prediction = ["would", "might", "hope"].contains(&word.text.as_str()) && at > 0;
    (is_past && !is_wished)
        || is_perfect
        || is_prediction
        || (word.is_any(&[Sense::Remark, Sense::Question]) && !word.is_verb() && !word.is_thing())
}

/// The words up to any condition, reason or aside, after which anything may be said.
fn main_clause(phrase: &[Word]) -> &[Word] {
    let starts_aside = |word: &Word| {
        word.opener().is_some()
            || word.is(Sense::Any) && word.is(Sense::Weighty)
            || word.is(Sense::Reason)
            || word.link() == Some(Link::While)
            || (word.is(Sense::Relative) && word.is(Sense::Question))
    };
    let end = phrase.iter().skip(1).position(starts_aside);
    &phrase[..end.map_or(phrase.len(), |end| end + 1)]
}

/// Whether it has the writer's troops, and something for them to do. `is_addressed` is whether an
/// earlier phrase has named them.
fn tells_troops(phrase: &[Word], is_addressed: bool, roster: &Roster) -> bool {
    let words = main_clause(phrase);
    let troops = (0..words.len()).find(|&at| is_own_at(words, at, roster));
    if (troops.is_none() && !is_addressed)
        || words
            .first()
            .is_some_and(|word| word.opener().is_some() && !is_addressed && phrase.len() < 5)
    {
        return false;
    }
    let is_verb_at = |at: usize| {
        let word = &words[at];
        let is_noun = at > 0
            && (words[at - 1].is(Sense::Article)
                || words[at - 1].is_possessive
                || words[at - 1].is_of());
        let is_real = word.actions().any(|action| action != Action::Begin) && !word.is(Sense::Wish);
        Some(at) != troops
            && is_real
            && !is_noun
            && (!word.is_thing()
                || words
                    .get(at + 1)
                    .is_some_and(|next| next.is(Sense::Article)))
    };
    let verb = (0..words.len()).find(|&at| is_verb_at(at));
    let has_goal = (0..words.len()).any(|at| Some(at) != troops && is_goal(&words[at], roster));
    let has_friend = troops
        .is_some_and(|troops| (troops + 1..words.len()).any(|at| is_own_at(words, at, roster)));
    let is_asked = words.iter().any(|word| {
        word.is_any(&[Sense::Wish, Sense::Please, Sense::Modal])
            && !word.is_verb()
            && !word.text.starts_with("ha")
    });
    let is_told_at_once = troops.is_some()
        && verb.is_some_and(|verb| {
            Some(verb) == troops.map(|troops| troops + 1)
                && !words[verb].is_any(&[Sense::Past, Sense::Ongoing, Sense::Remark])
        });
    let judged = if (is_asked || is_told_at_once) && (has_goal || has_friend) {
        verb.map_or(words.len(), |verb| verb + 1)
    } else {
        words.len()
    };
    if (0..judged).any(|at| is_remark(words, at)) {
        return false;
    }
    let is_personal = words.iter().any(|word| word.is(Sense::We)) && !is_asked;
    let opens_with_troops = troops.is_none_or(|troops| troops == 0);
    let unknown = words.iter().filter(|word| word.is_unknown()).count();
    let is_told_to = troops.is_some_and(|troops| {
        words
            .get(troops + 1)
            .is_some_and(|next| next.is(Sense::Modal) || next.text == "to")
    });
    match verb {
        Some(verb) if words[verb].is(Sense::Ongoing) && !is_asked => {
            has_goal && opens_with_troops && unknown == 0
        }
        Some(_) if has_goal || has_friend => !is_personal || unknown == 0,
        Some(verb) => !is_personal && (unknown == 0 || is_told_to || (verb <= 1 && unknown == 1)),
        None if is_personal => false,
        None if is_told_to && has_goal => true,
        None if opens_with_troops => {
            is_told_to && (unknown < 3 || has_goal)
                || (has_goal || has_friend) && words.len() <= MAX_WORDS_WITHOUT_VERB
        }
        // "Bung the Turcos into the town."
        None => {
            has_goal
                && (is_asked
                    || words[0].does(Action::Begin)
                    || words[0].is_unknown() && words[1].is(Sense::Article))
        }
    }
}

/// Whether it tells someone who is not known, or nobody, to go somewhere: "Lobsters trot to G4".
fn tells_someone(phrase: &[Word], roster: &Roster) -> bool {
    let words = main_clause(phrase);
    // "That regiment" is someone who is not known.
    let is_nameless = |word: &&Word| {
        word.is_unknown()
            || word
                .troops
                .as_ref()
                .is_some_and(|troops| troops.is_single && !troops.is_named)
    };
    let subject = words.iter().take_while(is_nameless).count();
    let rest = &words[subject..];
    let rest = if rest
        .first()
        .is_some_and(|word| word.text == "to" || word.is(Sense::Modal))
    {
        &rest[1..]
    } else {
        rest
    };
    let Some((verb, after)) = rest.split_first() else {
        return false;
    };
    let is_order_verb = verb
        .actions()
        .any(|action| !matches!(action, Action::Begin | Action::Send | Action::Lacking))
        && !verb.is_any(&[Sense::Ongoing, Sense::Turn, Sense::Wish]);
    let has_goal = after.iter().any(|word| is_goal(word, roster))
        || matches!(after, [only] if only.number.is_some() && verb.does(Action::Move) && verb.text != "march");
    let is_talk = (0..words.len()).any(|at| is_remark(words, at) || words[at].is(Sense::We))
        || after.iter().filter(|word| word.is_unknown()).count() > usize::from(subject > 0);
    subject <= 2 && is_order_verb && has_goal && !is_talk
}

//! Finds a unit that is named by its letter on the map of a plain-text report: "C: fire at d".

use super::line::TokenLine;
use super::mention::{Candidate, Mention, Who};
use super::sense::Sense;
use crate::orders::roster::Roster;

/// Letters that are also words, or points of the compass.
const WORD_LETTERS: &str = "aeimnrstuvwxy";
/// A letter after one of these, and before the end of its phrase, is a unit whatever else it can be.
const BEFORE_TROOPS: [&str; 10] = [
    "from", "at", "on", "against", "behind", "beside", "with", "of", "follow", "support",
];
const AFTER_TROOPS: [&str; 14] = [
    "to", "from", "at", "on", "in", "if", "unless", "until", "when", "then", "and", "for", "with",
    "instead",
];

/// The letter's case says which side is meant.
pub fn letter_at(line: &TokenLine, at: usize, roster: &Roster) -> Option<Mention> {
    let span = line.tokens.get(at)?.span.clone();
    let &[letter] = line.text[span].as_bytes() else {
        return None;
    };
    let is_in_word = line.touches_next(at) && line.tokens[at + 1].spelling().is_some();
    let is_word = WORD_LETTERS.contains(char::from(letter.to_ascii_lowercase()));
    let is_an_id = roster
        .units
        .iter()
        .any(|unit| unit.id.as_str() == line.texts[at]);
    if is_in_word || is_an_id || (is_word && !stands_as_name(line, at)) {
        return None;
    }
    let mut mention = Mention {
        is_named: true,
        ..Mention::default()
    };
    for (number, unit) in roster.units.iter().enumerate() {
        if unit.letter == char::from(letter) {
            mention.candidates.push(Candidate {
                who: Who::Unit(number),
                hits: 1,
                is_exact: true,
            });
        }
    }
    (!mention.candidates.is_empty()).then_some(mention)
}

fn stands_as_name(line: &TokenLine, at: usize) -> bool {
    let before = at
        .checked_sub(1)
        .map_or("", |before| line.texts[before].as_str());
    let is_mark = |at: usize| {
        line.tokens
            .get(at)
            .is_none_or(|token| token.spelling().is_none())
    };
    let ends_phrase = is_mark(at + 1) || AFTER_TROOPS.contains(&line.texts[at + 1].as_str());
    // "A and B:".
    let mut rest = line.texts[at..]
        .iter()
        .skip_while(|text| text.len() == 1 && *text != ":" || *text == "and");
    let is_in_heading = rest.next().is_some_and(|text| text == ":")
        && (is_mark(at.wrapping_sub(1)) || before == "and");
    // "To a" is no point of the compass.
    let is_after_to = before == "to" && line.is(at, "a") && ends_phrase;
    let opens_order = is_after_to || is_subject(line, at);
    ["unit", "marked"].contains(&before)
        || opens_order
        || line.is_in_brackets(at..at + 1)
        || is_in_heading
        || line.text[line.tokens[at].span.end..].starts_with(" (")
        || ((BEFORE_TROOPS.contains(&before) && (before != "from" || line.is(at + 1, "to"))
            || is_after_hostile_verb(line, at))
            && ends_phrase)
}

fn is_after_hostile_verb(line: &TokenLine, at: usize) -> bool {
    let is_hostile = |sense: &Sense| matches!(sense, Sense::Verb(action) if action.is_hostile());
    (at.saturating_sub(2)..at).any(|start| {
        let phrase = line.look_up(start);
        start + phrase.length == at && phrase.senses.iter().any(is_hostile)
    })
}

/// "E to G4", "a dont fire", "A, C and E advance", "A charges".
fn is_subject(line: &TokenLine, at: usize) -> bool {
    use Sense;
    let is_letter = |at: usize| {
        line.texts
            .get(at)
            .is_some_and(|text| text.len() == 1 && text.chars().all(char::is_alphabetic))
    };
    let is_joiner = |at: usize| [",", "and", "+", "&"].iter().any(|text| line.is(at, text));
    let opens_clause = at == 0 || line.is(at - 1, ":") || line.is(at - 1, ",");
    if (at > 1 && is_joiner(at - 1) && is_letter(at - 2))
        || (opens_clause && is_joiner(at + 1) && is_letter(at + 2))
    {
        return true;
    }
    if !opens_clause || at + 1 == line.tokens.len() {
        return false;
    }
    let senses = line.senses(at + 1);
    let is_verb = senses.iter().any(|sense| matches!(sense, Sense::Verb(_)));
    let is_arrow = line.is(at + 1, "-") || line.is(at + 1, ">");
    let is_before_distance = is_verb && line.whole_number(at + 2).is_some();
    let is_told = line.is(at + 1, "to")
        || is_arrow
        || is_before_distance
        || (is_verb && senses.contains(&Sense::Plural));
    // "I will" and "a charge" have no unit.
    is_told
        || (!line.is(at, "i")
            && (senses.contains(&Sense::Not)
                || senses.contains(&Sense::Modal)
                || is_verb && !line.is(at, "a")))
}

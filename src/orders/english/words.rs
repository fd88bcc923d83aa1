//! Divides a line into words. A phrase of the vocabulary, or a name, is one word.

use std::ops::Range;

use super::letters::letter_at;
use super::lexicon::{self, Entry};
use super::line::TokenLine;
use super::mention::{Mention, Scope};
use super::place_names::place_at;
use super::sense::{Action, Link, Measure, Preposition, Sense};
use super::troop_names::mention_at;
use super::word::Word;
use crate::orders::roster::Roster;
use crate::orders::syntax::Place;
use crate::text::lexer::Lexeme;

/// The most words between a verb and the "up" or "out" that belongs to it.
const MAX_SPLIT_WORDS: usize = 6;

pub fn words_of(text: &str, roster: &Roster) -> Vec<Word> {
    let mut line = TokenLine::new(text);
    mend_slips(&mut line, roster);
    let mut words = Vec::new();
    let mut at = bullet_length(&line);
    let mut setting = Setting::Order;
    while at < line.tokens.len() {
        let (length, mut word) =
            mark_at(&line, at).unwrap_or_else(|| word_at(&line, at, setting, roster));
        word.span = line.span(at..at + length);
        let typed = &text[word.span.clone()];
        word.text = line.texts[at..at + length].join(" ");
        word.is_possessive = typed.ends_with("'s")
            || typed.ends_with("’s")
            || text[word.span.end..].starts_with(['\'', '’']);
        at += length;
        setting = setting.after(&word);
        let is_stop_of_short_form = line.is(at, ".") && continues_after_stop(&line, at, &word);
        at += usize::from(is_stop_of_short_form);
        if !is_apposition(&line, at - length..at, &word, words.last_mut(), roster) {
            words.push(word);
        }
    }
    join_split_verbs(&mut words);
    words
}

/// Whether a word in brackets only says again who the troops before it are: "Wilmot (H)", "guns (E1)".
fn is_apposition(
    line: &TokenLine,
    tokens: Range<usize>,
    word: &Word,
    before: Option<&mut Word>,
    roster: &Roster,
) -> bool {
    let Some(before) = before else { return false };
    let is_label = line.text[..before.span.start].ends_with(['(', '['])
        && line.text[before.span.end..].starts_with([')', ']']);
    let Some(troops) = before
        .troops
        .as_mut()
        .filter(|_| is_label || line.is_in_brackets(tokens))
    else {
        return false;
    };
    let mut same = troops.candidates.clone();
    same.retain(|candidate| {
        let is_named = word.troops.as_ref().is_some_and(|other| {
            other
                .candidates
                .iter()
                .any(|other| other.who == candidate.who)
        });
        let is_there = word.place.as_ref().is_some_and(|place| {
            let mut units = roster.units_of(candidate.who);
            units
                .any(|unit| place.candidates == [Place::Cell(roster.field.grid.cell(unit.pose.at))])
        });
        is_named || is_there
    });
    if same.is_empty() {
        return false;
    }
    *troops = Mention {
        candidates: same,
        is_named: true,
        ..Mention::default()
    };
    true
}

/// "Shake the 5th out" has the verb "shake out".
fn join_split_verbs(words: &mut Vec<Word>) {
    const PARTICLES: [&str; 9] = [
        "up", "out", "off", "down", "back", "round", "around", "away", "in",
    ];
    let typed = |word: &Word| word.text.clone();
    let mut at = 0;
    while at + 2 < words.len() {
        let is_in_object = |word: &&Word| {
            word.troops.is_some()
                || word.is_any(&[
                    Sense::Article,
                    Sense::It,
                    Sense::They,
                    Sense::Selves,
                    Sense::Link(Link::And),
                ])
        };
        let object = words[at + 1..]
            .iter()
            .take(MAX_SPLIT_WORDS)
            .take_while(is_in_object)
            .count();
        let after = at + 1 + object;
        if object > 0
            && words[at].troops.is_none()
            && words[after - 1].link().is_none()
            && let Some(next) = words.get(after)
        {
            let typed_next = typed(next);
            let particle = typed_next.split(' ').next().unwrap_or_default();
            let phrase = lexicon::look_up(&[typed(&words[at]), particle.to_owned()]);
            let has_own_object = words
                .get(after + 1)
                .is_some_and(|word| word.is_thing() || word.is(Sense::Article));
            let is_preposition = matches!(particle, "in" | "up" | "down" | "round" | "around")
                && has_own_object
                || particle == "in" && typed_next != "in";
            let is_verb = phrase
                .senses
                .iter()
                .any(|sense| matches!(sense, Sense::Verb(action) if *action != Action::Charge));
            if PARTICLES.contains(&particle) && phrase.length == 2 && is_verb && !is_preposition {
                words[at].senses = phrase.senses;
                if typed_next == particle && !has_own_object {
                    words.remove(after);
                }
            }
        }
        at += 1;
    }
}

/// A word that is one slip from a word of the vocabulary, and like no name, is looked up as that.
fn mend_slips(line: &mut TokenLine, roster: &Roster) {
    let directory = roster.directory();
    let mut at = 0;
    while at < line.tokens.len() {
        let known = line.look_up(at).length;
        let resembles = |names| !line.spellings(at, names).words.is_empty();
        let is_unknown = known == 0 && matches!(line.lexeme(at), Some(Lexeme::Word(_)));
        if is_unknown
            && !resembles(&directory.troops)
            && !resembles(&directory.places)
            && let Some(meant) = lexicon::mended(&line.texts[at])
        {
            line.texts[at] = meant;
        }
        at += known.max(1);
    }
}

/// The phrase of the vocabulary that starts at a token. What only a condition can say is known only in one.
fn phrase_at(line: &TokenLine, at: usize, setting: Setting) -> Entry {
    let is_wanted =
        |sense| setting == Setting::Condition || !matches!(sense, Sense::Sign(_) | Sense::Harm);
    let phrase = lexicon::look_up_among(&line.texts[at..], is_wanted);
    let is_word_of_condition = || line.look_up(at).length == 1;
    if phrase.length == 0 && is_word_of_condition() {
        return line.look_up(at);
    }
    // "Go in front of" is not "go in", since that would break a longer phrase.
    for cut in (1..phrase.length).rev() {
        let next = lexicon::look_up_among(&line.texts[at + cut..], is_wanted);
        let is_mere_preposition =
            next.length == 2 && matches!(next.senses[0], Sense::Preposition(_) | Sense::Filler);
        if cut + next.length > phrase.length
            && !is_mere_preposition
            && !matches!(next.senses[0], Sense::Verb(_))
        {
            let shorter = lexicon::look_up_among(&line.texts[at..at + cut], is_wanted);
            if shorter.length == cut
                && shorter
                    .senses
                    .iter()
                    .any(|sense| matches!(sense, Sense::Verb(_) | Sense::Way(_)))
            {
                return shorter;
            }
        }
    }
    phrase
}

/// What part of a sentence a word stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    Order,
    Condition,
}

impl Setting {
    fn after(self, word: &Word) -> Self {
        let is_any = word
            .troops
            .as_ref()
            .is_some_and(|troops| troops.scope == Scope::Any);
        if word.opener().is_some() || word.is(Sense::Relative) || word.text == "should" || is_any {
            Self::Condition
        } else if word.link().is_some_and(|link| link != Link::And) {
            Self::Order
        } else {
            self
        }
    }
}

/// The tokens of "-", "3." or "(c)" at the head of a line.
fn bullet_length(line: &TokenLine) -> usize {
    let Some(first) = line.tokens.first() else {
        return 0;
    };
    let after = &line.text[first.span.end..];
    let is_label = match &first.lexeme {
        Lexeme::Number(_) => {
            after.starts_with(['.', ')'])
                && !line
                    .tokens
                    .get(2)
                    .is_some_and(|_| line.senses(2).contains(&Sense::Single) && !line.is(3, ":"))
        }
        Lexeme::Word(word) => word.len() == 1 && after.starts_with(')'),
        _ => false,
    };
    let mut length = usize::from(is_label);
    while ["-", "+", "."].iter().any(|mark| line.is(length, mark)) {
        length += 1;
    }
    length
}

/// "Gren. attack" and "conc. fire" are not two sentences.
fn continues_after_stop(line: &TokenLine, stop: usize, word: &Word) -> bool {
    const MAX_SHORT_FORM: usize = 5;
    let Some(next) = line.tokens.get(stop + 1) else {
        return false;
    };
    let typed_next = &line.text[next.span.clone()];
    let has_capital = line.text[word.span.clone()].contains(char::is_uppercase);
    let is_short = line.texts[stop - 1].len() <= MAX_SHORT_FORM && word.place.is_none();
    let goes_on = typed_next.starts_with([',', ':', ';'])
        || (typed_next.starts_with(char::is_lowercase) && has_capital && word.troops.is_some());
    is_short && goes_on && line.text[line.tokens[stop].span.clone()] == *"."
}

fn mark_at(line: &TokenLine, at: usize) -> Option<(usize, Word)> {
    let &Lexeme::Mark(mark) = line.lexeme(at)? else {
        return None;
    };
    let run = (at..)
        .take_while(|&at| line.is(at, "-") || line.is(at, "="))
        .count();
    let is_before_number = line.touches_next(at) && line.whole_number(at + 1).is_some();
    let (length, sense) = match mark {
        _ if line.is(at + run, ">") => (run + 1, Some(Sense::Preposition(Preposition::To))),
        '@' => (1, Some(Sense::Preposition(Preposition::At))),
        '%' => (1, Some(Sense::Measure(Measure::Percent))),
        // "J3-J4".
        '-' if at > 0
            && line.whole_number(at - 1).is_some()
            && line.touches_next(at - 1)
            && line.whole_number(at + 2).is_some()
            && line.touches_next(at + 1)
            && !is_before_number =>
        {
            (1, Some(Sense::Preposition(Preposition::To)))
        }
        '-' if is_before_number => (1, Some(Sense::Weighty)),
        // "W/" is "with".
        '/' if at > 0 && line.is(at - 1, "w") => (1, Some(Sense::Filler)),
        '+' if at > 0
            && line.whole_number(at - 1).is_some()
            && line.touches_next(at - 1)
            && !line.touches_next(at) =>
        {
            (1, Some(Sense::OrMore))
        }
        '&' | '+' | '/' => (1, Some(Sense::Link(Link::And))),
        ',' | '-' | '|' => (1, Some(Sense::Link(Link::Comma))),
        ':' | '=' => (1, Some(Sense::Link(Link::Colon))),
        ';' => (1, Some(Sense::Link(Link::Semicolon))),
        '.' | '?' => (1, Some(Sense::Link(Link::Stop))),
        '~' => (1, Some(Sense::Filler)),
        _ => (1, None),
    };
    let word = Word {
        senses: sense.into_iter().collect(),
        asks: mark == '?',
        ..Word::default()
    };
    Some((length, word))
}

/// The longest reading wins. Those that are as long are all kept.
fn word_at(line: &TokenLine, at: usize, setting: Setting, roster: &Roster) -> (usize, Word) {
    let lead_in = match line.texts[at..] {
        [ref unit, ref marked, ..] if unit == "unit" && marked == "marked" => 2,
        _ => usize::from(line.is(at, "unit")),
    };
    let is_in_phrase = line.look_up(at).length > 2;
    if let Some(troops) = letter_at(line, at + lead_in, roster).filter(|_| !is_in_phrase) {
        let word = Word {
            troops: Some(troops),
            ..Word::default()
        };
        return (lead_in + 1, word);
    }
    let phrase = phrase_at(line, at, setting);
    let troops = mention_at(line, at, roster);
    let place = place_at(line, at, roster);
    let load = load_at(line, at, roster);
    let lengths = [
        troops.as_ref().map(|(length, _)| *length),
        place.as_ref().map(|(length, _)| *length),
        load.map(|(length, _)| length),
    ];
    let length = lengths
        .into_iter()
        .flatten()
        .fold(phrase.length.max(1), usize::max);

    let mut word = Word {
        troops: of_length(troops, length),
        place: of_length(place, length),
        load: of_length(load, length),
        ..Word::default()
    };
    if phrase.length == length {
        word.senses = phrase.senses;
    }
    match line.lexeme(at) {
        Some(&Lexeme::Number(number)) if length == 1 => word.number = Some(number),
        Some(&Lexeme::Ordinal(number)) if length == 1 => word.ordinal = Some(number),
        _ => {}
    }
    if length == 1 {
        let spelling = line.tokens[at].spelling().unwrap_or_default();
        let is_spelt_as_place = roster.directory().places.has(&spelling) || !word.senses.is_empty();
        drop_chance_names(&mut word, is_spelt_as_place);
    }
    // Another name for troops who are not here is like any unknown word.
    if !word.is_thing() {
        word.senses.retain(|sense| !matches!(sense, Sense::Name(_)));
    }
    // No adverb that the vocabulary lacks changes what is to be done.
    if word.is_unknown() && line.texts[at].ends_with("ly") && line.texts[at].len() > 5 {
        word.senses.push(Sense::Manner);
    }
    (length, word)
}

fn of_length<T>(found: Option<(usize, T)>, wanted: usize) -> Option<T> {
    let (length, found) = found?;
    (length == wanted).then_some(found)
}

/// A common word by itself is no name just because some name has it, as "Right Horse" has "right".
/// Nor is a word a guess at one name if it is surely another.
fn drop_chance_names(word: &mut Word, is_spelt_as_place: bool) {
    let can_be_noun = |sense: &Sense| {
        matches!(
            sense,
            Sense::Verb(_) | Sense::Kind(_) | Sense::Troops | Sense::Name(_) | Sense::Terrain(_)
        )
    };
    let is_common = !word.senses.is_empty() && !word.senses.iter().any(can_be_noun);
    let is_sure_place = word.place.as_ref().is_some_and(|place| !place.is_guess);
    word.troops.take_if(|troops| {
        let is_exact = troops.candidates.iter().any(|candidate| candidate.is_exact);
        let is_chance = troops.is_named && is_common && !is_exact && word.ordinal.is_none();
        is_chance || (is_sure_place && troops.is_named && !is_exact)
    });
    let is_sure_troops = word.troops.as_ref().is_some_and(|troops| !troops.is_guess);
    let is_exact_troops = word
        .troops
        .as_ref()
        .is_some_and(|troops| troops.candidates.iter().any(|candidate| candidate.is_exact));
    word.place.take_if(|place| {
        is_common || (place.is_guess && is_sure_troops) || (is_exact_troops && !is_spelt_as_place)
    });
}

/// "Canister", under a rule set that has it or not.
fn load_at(line: &TokenLine, at: usize, roster: &Roster) -> Option<(usize, &'static str)> {
    for &(phrases, load) in roster.ammunition {
        for phrase in phrases.split('|') {
            let mut words = phrase.split(' ').enumerate();
            if words.all(|(offset, word)| line.is(at + offset, word)) {
                return Some((phrase.split(' ').count(), load));
            }
        }
    }
    None
}

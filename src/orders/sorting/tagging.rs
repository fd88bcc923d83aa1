//! Gives each word of a sentence its class, from the names in the roster or else the dictionary.

use super::dictionary::{self, WordClass, class_of};
use crate::orders::grammar::coordinates::{TOKENS_IN_CELL, peek_unspaced_cell};
use crate::orders::grammar::cursor::Cursor;
use crate::orders::grammar::unit_name::{match_any_units, match_units};
use crate::orders::names::{Exactness, Fit};
use crate::orders::roster::{Roster, RosterUnit};
use crate::text::lexer::{Lexeme, Token};

/// No more of a sentence than this many words and marks is looked at.
const MAX_TOKENS: usize = 80;

/// A word, a mark, a number, or a whole name.
pub struct TaggedWord<'a> {
    /// In lower case. `None` for a mark, a number, or a name of several words.
    text: Option<&'a str>,
    pub class: WordClass,
    /// Whether it was typed with "'s" after it.
    pub is_possessive: bool,
}

impl TaggedWord<'_> {
    /// Whether it is one of `choices`, which are separated by spaces.
    pub fn is(&self, choices: &str) -> bool {
        self.text
            .is_some_and(|text| choices.split(' ').any(|choice| choice == text))
    }

    pub fn ends_with(&self, ending: &str) -> bool {
        self.text.is_some_and(|text| text.ends_with(ending))
    }

    /// Whether it is something that troops are told to do, even if it is also the name of a unit
    /// or a place.
    pub fn is_verb(&self) -> bool {
        self.class == WordClass::Verb || self.text.and_then(class_of) == Some(WordClass::Verb)
    }

    /// "Advancing", "holding".
    pub fn is_verb_in_ing(&self) -> bool {
        self.text.is_some_and(dictionary::is_verb_in_ing)
    }

    pub fn is_misspelt_verb(&self) -> bool {
        self.class == WordClass::Unknown && self.text.is_some_and(dictionary::is_nearly_a_verb)
    }
}

/// The class of the next few tokens.
struct Tag {
    class: WordClass,
    tokens: usize,
}

/// Tags some tokens of `line`. A name of several words becomes one word.
pub fn tag_words<'a>(
    line: &'a str,
    tokens: &'a [Token],
    roster: &'a Roster,
) -> Vec<TaggedWord<'a>> {
    let tokens = &tokens[..tokens.len().min(MAX_TOKENS)];
    let mut cursor = Cursor::new(line, tokens, roster);
    let mut words = Vec::new();
    while let Some(lexeme) = cursor.peek(0) {
        let start = cursor.at;
        let text = match lexeme {
            Lexeme::Word(word) => Some(word.as_str()),
            _ => None,
        };
        let tag = tag_name(&mut cursor, text).unwrap_or_else(|| Tag {
            class: class_of_lexeme(lexeme, roster),
            tokens: 1,
        });
        cursor.at += tag.tokens;
        words.push(TaggedWord {
            text: if tag.tokens == 1 { text } else { None },
            class: tag.class,
            is_possessive: is_possessive(&cursor, start),
        });
    }
    words
}

/// Whether what was typed from `start` to the cursor ends in "'s" or "s'".
fn is_possessive(cursor: &Cursor, start: usize) -> bool {
    let typed = cursor.typed_from(start).to_lowercase();
    typed.ends_with("'s")
        || typed.ends_with("’s")
        || cursor.typed_after(start).starts_with(['\'', '’'])
}

/// The unit, place or cell whose name starts here, with `first_word`. Consumes nothing.
fn tag_name(cursor: &mut Cursor, first_word: Option<&str>) -> Option<Tag> {
    // "The horse" would fit "The Earl of Bedford's Horse".
    if first_word == Some("the") {
        return None;
    }
    let usual_class = || first_word.and_then(class_of);
    // One word of a longer name counts only if it has no other meaning, as "foot" and "guard" have.
    let is_name =
        |fit: Fit| fit.exactness != Exactness::Part || fit.tokens > 1 || usual_class().is_none();

    // The longest reading wins, and of those that are as long, the last.
    let mut best: Option<Tag> = None;
    let mut consider = |class, tokens| {
        if best.as_ref().is_none_or(|best| tokens >= best.tokens) {
            best = Some(Tag { class, tokens });
        }
    };
    // "The battery" may be the writer's, whatever the enemy's is called.
    if let Some(units) = match_any_units(cursor)
        && is_name(units.fit)
        && (units.fit.tokens > 1 || usual_class() != Some(WordClass::Troops))
    {
        consider(WordClass::OtherUnit, units.fit.tokens);
    }
    if let Some(places) = cursor.roster.place_names.find(cursor.remaining(), |_| true)
        && is_name(places.fit)
    {
        consider(WordClass::Place, places.fit.tokens);
    }
    if let Some(cell) = peek_unspaced_cell(cursor)
        && cursor.roster.field.grid.has(cell)
    {
        consider(WordClass::Cell, TOKENS_IN_CELL);
    }
    if let Some(units) = match_units(cursor, RosterUnit::is_mine)
        && is_name(units.fit)
    {
        consider(WordClass::OwnUnit, units.fit.tokens);
    }
    best
}

fn class_of_lexeme(lexeme: &Lexeme, roster: &Roster) -> WordClass {
    match lexeme {
        Lexeme::Number(_) => WordClass::Number,
        Lexeme::Ordinal(_) => WordClass::NearlyOwn,
        Lexeme::Mark(':') => WordClass::Colon,
        Lexeme::Mark('>' | '@') => WordClass::Arrow,
        Lexeme::Mark('&' | '+' | '/') => WordClass::And,
        Lexeme::Mark(_) => WordClass::Comma,
        Lexeme::Word(word) => match class_of(word) {
            Some(class) => class,
            None if roster.is_nearly_own(word) => WordClass::NearlyOwn,
            None => WordClass::Unknown,
        },
    }
}

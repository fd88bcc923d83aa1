//! Tells an attempt at an order from the chat around it in a mail.

use super::cursor::Cursor;
use super::names::{Exactness, Roster, Standing};
use super::sheet::tokens;
use super::vocabulary::{IF, MAIN_VERBS};
use crate::lexer::Lexeme;

/// How much a line looks like an order, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Chat,
    /// It has a place or a verb of the order language in it.
    Mentions,
    NamesUnit,
    /// It starts as an order does, or has both a unit and a verb.
    Attempt,
    Order,
}

impl Cursor<'_> {
    fn is_order(&mut self) -> bool {
        self.skip_bullet();
        !self.is_done() && (self.signal().is_some() || self.sentences(&mut Vec::new()).is_ok())
    }
}

impl Roster {
    /// Whether it is a whole order, or a signal. This is much quicker than `likeness`.
    pub fn is_order(&self, line: &str) -> bool {
        tokens(line).is_ok_and(|tokens| Cursor { line, tokens: &tokens, at: 0, roster: self }.is_order())
    }

    pub fn likeness(&self, line: &str) -> Likeness {
        let Ok(tokens) = tokens(line).or_else(|_| tokens(&line[..line.floor_char_boundary(900)])) else {
            return Likeness::Chat;
        };
        let at = |at: usize| Cursor { line, tokens: &tokens, at, roster: self };
        let mut cursor = at(0);
        cursor.skip_bullet();
        let start = cursor.at;
        if at(0).is_order() {
            return Likeness::Order;
        }
        let names_unit = (start..tokens.len()).any(|place| {
            // Part of a name counts if it is a real word, and then "first" or "light" alone does only to start a line.
            let is_word = matches!(&tokens[place].lexeme, Lexeme::Word(word) if place == start || word.len() > 5);
            at(place)
                .units_here(|_| true)
                .is_some_and(|(fit, _)| fit.exactness != Exactness::Part || fit.tokens > 1 || is_word)
        });
        let has_verb = (start..tokens.len()).any(|place| {
            MAIN_VERBS.iter().any(|verb| at(place).sees(verb))
                && !(place > 0 && at(place - 1).sees("in march|of march|until march|next march"))
        });
        let names_place = (start..tokens.len()).any(|place| {
            let is_named = self
                .place_names
                .find(&tokens[place..], |_| true)
                .is_some_and(|(fit, _)| fit.exactness == Exactness::Whole);
            is_named || (at(place).word().len() > 1 && at(place).cell().is_some_and(|cell| self.field.grid.has(cell)))
        });
        let is_labelled = line.split_once(':').is_some_and(|(label, _)| {
            self.likeliest(label.trim(), |unit| unit.standing == Standing::Mine, false).is_some()
        });
        let mut cursor = at(start);
        let is_addressed =
            matches!(cursor.subject(), Ok(Some(_))) && (cursor.mark(":") || cursor.sees(IF) || cursor.sees_verb());
        let is_about_war =
            |place: usize| at(place).sees("enemy|charged|charging|within|losses|flank|flanked|fire|fired|range");
        let is_condition = super::joining::is_sequel(line) && (start..tokens.len()).any(is_about_war);
        match () {
            () if is_addressed || is_labelled || (names_unit && has_verb) => Likeness::Attempt,
            () if names_unit => Likeness::NamesUnit,
            () if has_verb || names_place || is_condition => Likeness::Mentions,
            () => Likeness::Chat,
        }
    }
}

//! A position in one line of orders. It matches words and marks, goes back when a reading fails,
//! and makes mistakes that point at what was typed. It knows none of the grammar.

use std::ops::Range;

use super::vocabulary::Phrases;
use crate::error::Mistake;
use crate::orders::roster::Roster;
use crate::orders::syntax::{Place, Target};
use crate::text::lexer::{Lexeme, Token};

/// The lexer gives numbers in hundredths.
pub const HUNDREDTHS: i64 = 100;

/// `Ok(None)` means that the thing is not here, and nothing was consumed.
pub type Found<T> = Result<Option<T>, Mistake>;

/// What earlier words of a line have settled.
#[derive(Default)]
pub struct Antecedents {
    /// Whether the subject is more than one unit.
    pub is_for_several: bool,
    /// What "it" may mean: the place of the latest mission.
    pub place: Option<Place>,
    /// What "they" may mean: the enemy who was last named.
    pub enemy: Option<Target>,
    /// Whether a mission has named some friend.
    pub has_friend: bool,
}

pub struct Cursor<'a> {
    pub line: &'a str,
    pub tokens: &'a [Token],
    /// The index of the next token.
    pub at: usize,
    pub roster: &'a Roster,
    pub antecedents: Antecedents,
}

impl<'a> Cursor<'a> {
    /// Starts after the bullet or number of a list, if there is one.
    pub fn new(line: &'a str, tokens: &'a [Token], roster: &'a Roster) -> Self {
        let mut cursor = Self {
            line,
            tokens,
            at: 0,
            roster,
            antecedents: Antecedents::default(),
        };
        cursor.skip_bullet();
        cursor
    }

    fn skip_bullet(&mut self) {
        if matches!(self.peek(0), Some(Lexeme::Number(_)))
            && self.typed_after(self.at).starts_with(['.', ')'])
        {
            self.at += 1;
        }
        loop {
            self.skip_marks("-+.:");
            // "PS" is skipped only if there is room for an order after it.
            if self.remaining().len() <= 2 || !self.eat("ps") {
                break;
            }
        }
    }

    pub fn peek(&self, ahead: usize) -> Option<&'a Lexeme> {
        self.tokens.get(self.at + ahead).map(|token| &token.lexeme)
    }

    pub fn remaining(&self) -> &'a [Token] {
        &self.tokens[self.at..]
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    /// Whether one of `marks` stands here.
    pub fn sees_mark(&self, marks: &str) -> bool {
        matches!(self.peek(0), Some(Lexeme::Mark(mark)) if marks.contains(*mark))
    }

    /// Consumes one of `marks`.
    pub fn eat_mark(&mut self, marks: &str) -> bool {
        let is_here = self.sees_mark(marks);
        if is_here {
            self.at += 1;
        }
        is_here
    }

    /// Consumes any number of `marks`.
    pub fn skip_marks(&mut self, marks: &str) {
        while self.eat_mark(marks) {}
    }

    /// Whether one of `phrases`, which are separated by `|`, stands here.
    pub fn sees(&self, phrases: &str) -> bool {
        self.longest_match(phrases).is_some()
    }

    /// Consumes the longest of `phrases` that stands here.
    pub fn eat(&mut self, phrases: &str) -> bool {
        let Some(length) = self.longest_match(phrases) else {
            return false;
        };
        self.at += length;
        true
    }

    /// Consumes any number of `phrases`.
    pub fn skip(&mut self, phrases: &str) {
        while self.eat(phrases) {}
    }

    /// Consumes what joins two items of a list: one of `marks`, "and", or both.
    pub fn eat_list_separator(&mut self, marks: &str) -> bool {
        let has_mark = self.eat_mark(marks);
        let has_and = self.eat("and");
        has_mark || has_and
    }

    /// Whether any phrase in `table` stands here.
    pub fn sees_any<T>(&self, table: Phrases<T>) -> bool {
        table.iter().any(|(phrases, _)| self.sees(phrases))
    }

    /// Consumes the longest phrase in `table` that stands here, and gives its meaning.
    pub fn pick<T: Copy>(&mut self, table: Phrases<T>) -> Option<T> {
        let (length, meaning) = table
            .iter()
            .filter_map(|(phrases, meaning)| Some((self.longest_match(phrases)?, *meaning)))
            .max_by_key(|(length, _)| *length)?;
        self.at += length;
        Some(meaning)
    }

    /// The number of tokens in the longest of `phrases` that stands here.
    fn longest_match(&self, phrases: &str) -> Option<usize> {
        // This is most of the work of reading orders, so phrases are sifted by their first two
        // letters.
        let typed: &[u8] = match self.peek(0)? {
            Lexeme::Word(word) => word.as_bytes(),
            // The only number that starts a phrase, as in "2 ranks".
            Lexeme::Number(_) => b"2",
            _ => return None,
        };
        let bytes = phrases.as_bytes();
        let starts_phrase = |at: usize| at == 0 || bytes[at - 1] == b'|';
        let second_letter_fits = |at: usize| match bytes.get(at + 1) {
            Some(second) if second.is_ascii_alphabetic() => typed.get(1) == Some(second),
            _ => true,
        };
        memchr::memchr_iter(typed[0], bytes)
            .filter(|&at| starts_phrase(at) && second_letter_fits(at))
            .filter_map(|at| phrases[at..].split('|').next())
            .filter_map(|phrase| self.match_phrase(phrase))
            .max()
    }

    /// The number of words in `phrase`, if it stands here.
    fn match_phrase(&self, phrase: &str) -> Option<usize> {
        let mut length = 0;
        for word in phrase.split(' ') {
            if !is_form_of(self.peek(length)?, word) {
                return None;
            }
            length += 1;
        }
        Some(length)
    }

    /// Consumes a number, and gives it in hundredths.
    pub fn number(&mut self) -> Option<i64> {
        let Some(&Lexeme::Number(hundredths)) = self.peek(0) else {
            return None;
        };
        self.at += 1;
        Some(hundredths)
    }

    /// Runs `read`, and goes back to where it began if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Found<T>) -> Found<T> {
        let start = self.at;
        let found = read(self)?;
        if found.is_none() {
            self.at = start;
        }
        Ok(found)
    }

    /// Runs `read`, and goes back to where it began whatever it finds.
    pub fn look_ahead<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.at;
        let found = read(self);
        self.at = start;
        found
    }

    /// Whether the token at `index` runs into the next, with no space between.
    pub fn touches_next(&self, index: usize) -> bool {
        self.tokens[index].span.end == self.tokens[index + 1].span.start
    }

    /// The bytes of the tokens from `start` to here, or of the token at `start` if there are none.
    pub fn span_from(&self, start: usize) -> Range<usize> {
        let Some(first) = self.tokens.get(start) else {
            let end = self.tokens.last().map_or(0, |last| last.span.end);
            return end..end;
        };
        let last = if self.at > start {
            &self.tokens[self.at - 1]
        } else {
            first
        };
        first.span.start..last.span.end
    }

    /// What was typed from `start` to here.
    pub fn typed_from(&self, start: usize) -> &'a str {
        &self.line[self.span_from(start)]
    }

    /// The rest of the line after `typed_from(start)`, with the quotes that the lexer drops.
    pub fn typed_after(&self, start: usize) -> &'a str {
        &self.line[self.span_from(start).end..]
    }

    /// The bytes of the word that stands here, with any digits that are joined to it.
    pub fn word_span(&self) -> Range<usize> {
        let mut span = self.span_from(self.at);
        for token in self.tokens.iter().skip(self.at + 1) {
            if token.span.start > span.end || matches!(token.lexeme, Lexeme::Mark(_)) {
                break;
            }
            span.end = token.span.end;
        }
        span
    }

    /// The word that stands here, as it was typed.
    pub fn word(&self) -> &'a str {
        &self.line[self.word_span()]
    }

    /// A mistake in the word that stands here.
    pub fn mistake(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Mistake {
        Mistake::new(self.word_span(), cause, remedy)
    }

    /// A mistake in the tokens from `start` to here.
    pub fn mistake_from(
        &self,
        start: usize,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Mistake {
        Mistake::new(self.span_from(start), cause, remedy)
    }

    /// The mistake of having something other than `wanted` here.
    pub fn expected(&self, wanted: &str, remedy: impl Into<String>) -> Mistake {
        let cause = match self.peek(0) {
            None => format!("the line ends where {wanted} should be"),
            Some(Lexeme::Mark(_)) => format!("{wanted} is missing here"),
            Some(_) => format!("\"{:.40}\" is not {wanted}", self.word()),
        };
        self.mistake(cause, remedy)
    }
}

/// Whether `typed` is `word` of the vocabulary, perhaps with -s or -es after it.
fn is_form_of(typed: &Lexeme, word: &str) -> bool {
    match typed {
        Lexeme::Word(typed) => match typed.strip_prefix(word) {
            Some("") => true,
            // "As" is not a form of "a", nor "ins" of "in".
            Some("s" | "es") => word.len() > 2 || word == "go",
            _ => false,
        },
        Lexeme::Number(hundredths) => word == "2" && *hundredths == 2 * HUNDREDTHS,
        _ => false,
    }
}

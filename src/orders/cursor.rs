//! A place in one line of orders, and the small readers that every part of the grammar uses.

use std::ops::Range;

use super::names::Roster;
use super::vocabulary::Phrases;
use crate::error::Mistake;
use crate::geometry::{Grid, INCH, Inches, Length};
use crate::text::lexer::{Lexeme, Token};

/// `Ok(None)` means that the thing is not here, and nothing was consumed.
pub type Found<T> = Result<Option<T>, Mistake>;

pub struct Cursor<'a> {
    pub line: &'a str,
    pub tokens: &'a [Token],
    pub at: usize,
    pub roster: &'a Roster,
}

impl<'a> Cursor<'a> {
    pub fn peek(&self, ahead: usize) -> Option<&'a Lexeme> {
        self.tokens.get(self.at + ahead).map(|token| &token.lexeme)
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    /// Consumes one of `marks`.
    pub fn mark(&mut self, marks: &str) -> bool {
        let found = matches!(self.peek(0), Some(Lexeme::Mark(mark)) if marks.contains(*mark));
        self.at += usize::from(found);
        found
    }

    /// The number of tokens in the longest of the `|`-parted phrases that stands here. A word may end in -s or -es.
    fn length_of(&self, phrases: &str) -> usize {
        let initial = match self.peek(0) {
            Some(Lexeme::Word(word)) => word.as_bytes()[0],
            Some(Lexeme::Number(_)) => b'2',
            _ => return 0,
        };
        let fits = |(ahead, word): (usize, &str)| match self.peek(ahead) {
            Some(Lexeme::Word(typed)) => match typed.strip_prefix(word) {
                Some("") => true,
                Some("s" | "es") => word.len() > 2 || word == "go",
                _ => false,
            },
            Some(Lexeme::Number(hundredths)) => word == "2" && *hundredths == 200,
            _ => false,
        };
        // This is most of the work of reading orders, so phrases are sifted by their first two letters.
        let (bytes, second) = (
            phrases.as_bytes(),
            if let Some(Lexeme::Word(word)) = self.peek(0) { word.as_bytes().get(1) } else { None },
        );
        let is_likely = |&at: &usize| {
            (at == 0 || bytes[at - 1] == b'|')
                && bytes.get(at + 1).is_none_or(|next| !next.is_ascii_alphabetic() || Some(next) == second)
        };
        let starts = memchr::memchr_iter(initial, bytes).filter(is_likely);
        let words = starts.filter_map(|at| phrases[at..].split('|').next()).map(|phrase| phrase.split(' '));
        words.filter(|words| words.clone().enumerate().all(fits)).map(Iterator::count).max().unwrap_or(0)
    }

    pub fn sees(&self, phrases: &str) -> bool {
        self.length_of(phrases) > 0
    }

    pub fn eat(&mut self, phrases: &str) -> bool {
        let length = self.length_of(phrases);
        self.at += length;
        length > 0
    }

    pub fn skip(&mut self, phrases: &str) {
        while self.eat(phrases) {}
    }

    pub fn pick<T: Copy>(&mut self, table: Phrases<T>) -> Option<T> {
        let lengths = table.iter().map(|(phrases, meaning)| (self.length_of(phrases), *meaning));
        let (length, meaning) = lengths.filter(|(length, _)| *length > 0).max_by_key(|(length, _)| *length)?;
        self.at += length;
        Some(meaning)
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

    /// Whether `read` would succeed here. Consumes nothing.
    pub fn would(&mut self, read: impl FnOnce(&mut Self) -> bool) -> bool {
        let start = self.at;
        let would = read(self);
        self.at = start;
        would
    }

    /// A number, in hundredths.
    pub fn number(&mut self) -> Option<i64> {
        let Some(&Lexeme::Number(hundredths)) = self.peek(0) else { return None };
        self.at += 1;
        Some(hundredths)
    }

    /// A distance in inches or yards.
    pub fn length(&mut self) -> Found<Length> {
        let start = self.at;
        let Some(number) = self.number() else { return Ok(None) };
        let grid = &self.roster.field.grid;
        let mut marks = self.line[self.span_from(start).end..].chars().map(|mark| "'’′".contains(mark));
        if marks.next() == Some(true) && marks.next() != Some(true) {
            return Err(self.mistake_from(
                start,
                "one tick after a number means feet",
                "Write the distance in inches, as just a number.",
            ));
        }
        let length = if grid.is_board() {
            self.eat("hex|square|cell|space");
            if number % 100 != 0
                || self.sees("inch|ins|yard|yd|yds|cm")
                || self.line[self.span_from(start).end..].starts_with(['"', '”'])
            {
                let cause =
                    format!("on this board, distances are counted in whole {}", crate::text::plural(grid.noun()));
                return Err(self.mistake_from(start, cause, "Write just the number, as in advance 2."));
            }
            number / 100 * Grid::CELL
        } else if self.eat("yard|yd|yds|y") {
            number * 12 / 200 // The order language has one scale: 12 inches to 200 yards.
        } else if self.sees("cm|mm|metre|meter|m|feet|foot|ft|pace|mile|square|hex|cell|turn|move")
            && self.is_last_word()
        {
            return Err(self.mistake_from(start, "distances are in inches or yards", "Write, say, 6 or 100 yards."));
        } else {
            // "3 in" is a distance, but "3 in line" and "3 in front of" go on.
            if self.eat("inch|ins") || (self.sees("in") && !self.would(Self::goes_on_after_in)) {
                self.eat("in");
            }
            number
        };
        if !(1..=Inches::MAX).contains(&length) {
            let remedy = format!("Give a distance above 0, and no more than {} inches.", Inches::MAX / INCH);
            return Err(self.mistake_from(start, "that distance is out of range", remedy));
        }
        Ok(Some(length))
    }

    fn goes_on_after_in(&mut self) -> bool {
        self.at += 1;
        self.sees("front|rear|the|a") || self.pick(super::vocabulary::FORMATIONS).is_some()
    }

    /// Whether the next word cannot be the verb of a new clause, as "turn" is in "advance 3 turn left".
    fn is_last_word(&mut self) -> bool {
        !self.sees("turn|move") || !matches!(self.peek(1), Some(Lexeme::Word(_)))
    }

    /// The bytes of the tokens from `start` to here, or of the token at `start` if there are none.
    pub fn span_from(&self, start: usize) -> Range<usize> {
        match self.tokens.get(start) {
            Some(first) => first.span.start..self.tokens[self.at.max(start + 1) - 1].span.end,
            None => self.tokens.last().map_or(0..0, |last| last.span.end..last.span.end),
        }
    }

    /// What was typed from `start` to here.
    pub fn typed_from(&self, start: usize) -> &'a str {
        &self.line[self.span_from(start)]
    }

    /// The word that stands here, with any digits that are joined to it.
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

    pub fn word(&self) -> &'a str {
        &self.line[self.word_span()]
    }

    pub fn mistake(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Mistake {
        Mistake::new(self.word_span(), cause, remedy)
    }

    pub fn mistake_from(&self, start: usize, cause: impl Into<String>, remedy: impl Into<String>) -> Mistake {
        Mistake::new(self.span_from(start), cause, remedy)
    }

    /// The error for finding something other than `wanted`.
    pub fn expected(&self, wanted: &str, remedy: impl Into<String>) -> Mistake {
        match self.peek(0) {
            None => self.mistake(format!("the line ends where {wanted} should be"), remedy),
            Some(Lexeme::Mark(_)) => self.mistake(format!("{wanted} is missing here"), remedy),
            Some(_) => self.mistake(format!("\"{:.40}\" is not {wanted}", self.word()), remedy),
        }
    }
}

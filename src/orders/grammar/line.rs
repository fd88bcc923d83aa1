//! The way into the grammar: reads a line of text as sentences or as a signal, or asks what shape
//! it has.

use super::alarm::alarm;
use super::cursor::Cursor;
use super::naming::naming;
use super::sentence::{ParsedSentence, sentences};
use super::subject::{eat_subject, sees_subject_and_order};
use super::vocabulary::{SIGNALS, TRAILERS};
use crate::error::Mistake;
use crate::id::UnitId;
use crate::orders::roster::Roster;
use crate::orders::syntax::Signal;
use crate::text::lexer;

const MAX_LINE_BYTES: usize = 1000;

pub fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

/// Runs `read` on a line, between any bullet and any comment. Fails only if the line is too long.
pub fn with_cursor<T>(
    line: &str,
    roster: &Roster,
    read: impl FnOnce(&mut Cursor) -> T,
) -> Result<T, Mistake> {
    let text = without_comment(line).trim_end();
    if text.len() > MAX_LINE_BYTES {
        let remedy = format!(
            "Keep each to {MAX_LINE_BYTES} characters. Several lines for one unit are joined."
        );
        return Err(Mistake::new(0..1, "this line is too long", remedy));
    }
    let tokens = lexer::tokens(text);
    Ok(read(&mut Cursor::new(line, &tokens, roster)))
}

/// Whether the line passes `test`. One that is empty or too long passes none.
pub fn passes(line: &str, roster: &Roster, test: impl FnOnce(&mut Cursor) -> bool) -> bool {
    with_cursor(line, roster, |cursor| !cursor.is_done() && test(cursor)).unwrap_or(false)
}

/// A line that has been read as sentences, with or without success.
pub struct ParsedLine {
    pub sentences: Result<Vec<ParsedSentence>, Mistake>,
    /// The units that its subjects name, as far as it could be read.
    pub named: Vec<UnitId>,
}

impl ParsedLine {
    pub fn parse(line: &str, roster: &Roster) -> Self {
        with_cursor(line, roster, Self::read).unwrap_or_else(Self::failed)
    }

    pub fn read(cursor: &mut Cursor) -> Self {
        let mut named = Vec::new();
        let sentences = sentences(cursor, &mut named);
        Self { sentences, named }
    }

    pub fn failed(mistake: Mistake) -> Self {
        Self {
            sentences: Err(mistake),
            named: Vec::new(),
        }
    }

    /// The units that this line takes out of `everyone else`: those that it sweeps in, and those
    /// that it names, even if it is bad.
    pub fn spoken_for(&self) -> impl Iterator<Item = UnitId> {
        let sentences = self.sentences.as_deref().unwrap_or_default();
        let swept = sentences
            .iter()
            .flat_map(|sentence| &sentence.subject.swept);
        self.named.iter().chain(swept).copied()
    }
}

/// Consumes the rest of the line, and says whether it has no mistake in it.
pub fn eat_sentences(cursor: &mut Cursor) -> bool {
    ParsedLine::read(cursor).sentences.is_ok()
}

/// `ready`, `wait` or the like, alone on the line. Consumes nothing.
pub fn peek_signal(cursor: &mut Cursor) -> Option<Signal> {
    cursor.look_ahead(|cursor| {
        let signal = cursor.pick(SIGNALS)?;
        while cursor.eat_mark(".,") || cursor.eat(TRAILERS) {}
        cursor.is_done().then_some(signal)
    })
}

impl Roster {
    /// What the line signals, if that is all it does.
    pub fn signal(&self, line: &str) -> Option<Signal> {
        with_cursor(line, self, peek_signal).ok().flatten()
    }

    /// Whether it starts as a request to sleep or to name a group does, however it goes on.
    pub fn is_request(&self, line: &str) -> bool {
        passes(line, self, |cursor| {
            !matches!(cursor.look_ahead(alarm), Ok(None)) || !matches!(naming(cursor), Ok(None))
        })
    }

    /// Whether it is a line such as "Hussars:", which governs the orders listed under it.
    pub fn is_heading(&self, line: &str) -> bool {
        without_comment(line).trim_end().ends_with(':')
            && passes(line, self, |cursor| {
                eat_subject(cursor) && cursor.eat_mark(":") && cursor.is_done()
            })
    }

    /// Whether it starts with a unit, and tells it something.
    pub fn has_own_subject(&self, line: &str) -> bool {
        passes(line, self, sees_subject_and_order)
    }
}

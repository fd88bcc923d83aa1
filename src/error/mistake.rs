//! Errors at a place in a user's text. A parser makes a `Mistake` from a byte range, and whoever
//! holds the text turns that into a `Fault`, which quotes the line.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::general::Error;

/// The most characters of a line that are shown, so that the caret stays under its word in a mail.
const EXCERPT_WIDTH: usize = 66;
/// The least room that an excerpt leaves for the mistake and what follows it.
const ROOM_FOR_MISTAKE: usize = 15;

/// A mistake found at a byte range of some text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub span: Range<usize>,
    pub cause: String,
    pub remedy: String,
}

impl Mistake {
    pub fn new(span: Range<usize>, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            span,
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }

    /// Turns the byte range into a line and column of `text`, whose first line has the number
    /// `first_line`.
    pub fn locate(self, text: &str, first_line: usize) -> Fault {
        let start = text.floor_char_boundary(self.span.start);
        let line = line_around(text, start);
        let end = text.floor_char_boundary(self.span.end.clamp(start, line.end));

        let chars_before = text[line.start..start].chars().count();
        // A mistake far along its line is shown in the middle of the excerpt.
        let indent = if chars_before > EXCERPT_WIDTH - ROOM_FOR_MISTAKE {
            EXCERPT_WIDTH / 2
        } else {
            chars_before
        };
        let width = text[start..end].chars().count();
        Fault {
            line: first_line + text[..line.start].matches('\n').count(),
            column: chars_before + 1,
            excerpt: excerpt(&text[line], chars_before - indent),
            indent,
            width: width.clamp(1, EXCERPT_WIDTH - indent),
            cause: self.cause,
            remedy: self.remedy,
            offers: Vec::new(),
        }
    }
}

/// The line that the byte at `offset` is in, without its newline.
fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[offset..]
        .find('\n')
        .map_or(text.len(), |newline| offset + newline);
    start..end
}

/// As much of a line as fits after the first `skipped` characters, with spaces for any controls.
fn excerpt(line: &str, skipped: usize) -> String {
    let shown = line.trim_end().chars().skip(skipped).take(EXCERPT_WIDTH);
    shown
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect()
}

/// A mistake with its line, column and a caret under it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub line: usize,
    pub column: usize,
    pub excerpt: String,
    /// How many characters of the excerpt come before the caret.
    indent: usize,
    /// How many characters the caret is under.
    width: usize,
    pub cause: String,
    pub remedy: String,
    /// For a line of orders: what it may have meant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Offer>,
}

/// Some words that a writer can take, by their number, in place of their own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub number: u32,
    pub words: String,
}

impl Fault {
    pub fn offering(self, offers: &[Offer]) -> Self {
        Self {
            offers: offers.to_vec(),
            ..self
        }
    }

    /// The line that goes under the excerpt.
    pub fn caret(&self) -> String {
        let spaces = " ".repeat(self.indent.min(EXCERPT_WIDTH));
        let carets = "^".repeat(self.width.min(EXCERPT_WIDTH));
        spaces + &carets
    }

    /// The excerpt before, over and after the caret.
    pub fn parts(&self) -> (String, String, String) {
        let mut chars = self.excerpt.chars();
        let before = chars.by_ref().take(self.indent).collect();
        let over = chars.by_ref().take(self.width).collect();
        let after = chars.collect();
        (before, over, after)
    }

    /// As an error that starts with the file, line and column. Text with no file name is placed as
    /// by `on_line`.
    pub fn in_file(&self, file: &str) -> Error {
        self.error_at(&format!("{file}:{}:{}", self.line, self.column))
    }

    /// As an error that starts with the line's number, for text that is not in a file.
    pub fn on_line(&self) -> Error {
        self.error_at(&format!("line {}", self.line))
    }

    fn error_at(&self, place: &str) -> Error {
        let Self {
            cause,
            excerpt,
            remedy,
            ..
        } = self;
        let caret = self.caret();
        Error::new(
            format!("{place}: {cause}\n    {excerpt}\n    {caret}"),
            remedy,
        )
    }
}

//! Tells an order, and an attempt at one, from the chat around it in a mail.

use super::cursor::Cursor;
use super::intent::tries_to_order;
use super::names::Roster;
use super::sheet::{Signal, tokens};

/// How much a line looks like an order, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Chat,
    /// It tells the writer's own troops to do something, but cannot be read.
    Attempt,
    Order,
}

impl Roster {
    /// What the line signals, if that is all it does.
    pub fn signal(&self, line: &str) -> Option<Signal> {
        let tokens = tokens(line).ok()?;
        let mut cursor = Cursor { line, tokens: &tokens, at: 0, roster: self };
        cursor.skip_bullet();
        cursor.signal()
    }

    /// Whether it is a whole order, or a signal. This is much quicker than `likeness`.
    pub fn is_order(&self, line: &str) -> bool {
        self.passes(line, |cursor| cursor.signal().is_some() || cursor.sentences(&mut Vec::new()).is_ok())
    }

    pub fn likeness(&self, line: &str) -> Likeness {
        if self.is_order(line) {
            Likeness::Order
        } else if self.is_heading(line) || tries_to_order(line, self) {
            Likeness::Attempt
        } else {
            Likeness::Chat
        }
    }
}

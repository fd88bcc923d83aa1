//! The verdict on one line of a mail: an order, an attempt at one, or chat.

use super::intent::tries_to_order;
use crate::orders::roster::Roster;

/// How much a line looks like an order, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Chat,
    /// It tells the writer's own troops to do something, but cannot be read.
    Attempt,
    Order,
}

impl Roster {
    pub fn likeness(&self, line: &str) -> Likeness {
        if self.is_order(line) {
            Likeness::Order
        } else if self.is_heading(line) || self.is_request(line) || tries_to_order(line, self) {
            Likeness::Attempt
        } else {
            Likeness::Chat
        }
    }
}

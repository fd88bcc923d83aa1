//! A reply with its lines sorted. Every line of new text is in one of the lists, and the answer
//! shows them all.

use super::commands::MailCommand;
use crate::error::{Fault, Mistake};
use crate::orders::Roster;

const MAX_STRANDED: usize = 100;

#[derive(Default)]
pub struct SortedReply {
    /// The lines for the order reader, each with its number.
    pub orders: Vec<(usize, String)>,
    pub commands: Vec<MailCommand>,
    /// What looks like an order, but stands where it cannot safely be read.
    pub misplaced_orders: Vec<Fault>,
    /// Chat, and whatever else is not acted on.
    pub passed_over: Vec<String>,
    /// Those of the lines passed over that ask something.
    pub questions: Vec<String>,
    /// How many orders there are in the player's earlier mail, quoted below.
    pub quoted_orders: usize,
}

impl SortedReply {
    pub fn has_command(&self, command: &MailCommand) -> bool {
        self.commands.contains(command)
    }

    /// Whether anything in it was meant as an order, even if it cannot be read.
    pub fn has_orders(&self) -> bool {
        !self.orders.is_empty() || !self.misplaced_orders.is_empty()
    }

    /// Whether it orders any unit, and does not only give a signal such as `ready`.
    pub fn orders_a_unit(&self, roster: &Roster) -> bool {
        self.orders
            .iter()
            .any(|(_, line)| roster.signal(line).is_none())
    }

    /// Adds an order after a gap, so that it is not read as a part of the one before.
    pub fn add_order(&mut self, line: &str) {
        let number = self.orders.last().map_or(1, |(number, _)| number + 2);
        self.orders.push((number, line.to_owned()));
    }

    /// Reports a whole line as not read.
    pub(super) fn strand(&mut self, number: usize, line: &str, cause: &str, remedy: &str) {
        if self.misplaced_orders.len() < MAX_STRANDED {
            let mistake = Mistake::new(0..line.len(), cause, remedy);
            self.misplaced_orders.push(mistake.locate(line, number));
        }
    }
}

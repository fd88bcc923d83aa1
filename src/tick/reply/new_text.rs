//! Sorts what a player newly wrote into orders, commands and chat, once `sorting` has set the
//! quoted text aside and wrapped lines have been joined.

use super::commands::MailCommand;
use super::line_role::{LineRole, NearbyLines, role_of};
use super::signature::{MailPart, is_sign_off, is_thanks};
use super::sorted::SortedReply;
use super::unwrapping::TypedLine;
use crate::game::Message;
use crate::orders::{Likeness, Line, Roster, Signal};
use crate::scenario::Scenario;

/// Sorts the lines that are new in one text, from top to bottom.
pub struct NewTextSorter<'a> {
    reply: &'a mut SortedReply,
    lines: &'a [TypedLine],
    roster: &'a Roster,
    scenario: &'a Scenario,
    part: MailPart,
    /// Only beside a heading for this turn does one for next turn count.
    has_this_turn_heading: bool,
    is_under_next_turn_heading: bool,
    /// The number of the line on which the latest order ended.
    last_order_end: Option<usize>,
}

impl<'a> NewTextSorter<'a> {
    pub fn new(
        reply: &'a mut SortedReply,
        lines: &'a [TypedLine],
        roster: &'a Roster,
        scenario: &'a Scenario,
    ) -> Self {
        Self {
            reply,
            lines,
            roster,
            scenario,
            part: MailPart::Body,
            has_this_turn_heading: lines
                .iter()
                .any(|line| is_heading_for(&line.text, "this turn")),
            is_under_next_turn_heading: false,
            last_order_end: None,
        }
    }

    pub fn sort_all(mut self) {
        for (index, line) in self.lines.iter().enumerate() {
            let text = from_table_row(&line.text, self.roster);
            self.follow_headings(&text);
            if !text.contains(char::is_alphanumeric) {
                continue;
            }
            if line.is_doubtful {
                let cause = "this may be one line that was wrapped, or two";
                let remedy = "Nothing in it was stored or sent. Send it again with shorter lines, \
                              or a blank line between the two.";
                self.reply.strand(line.first_number, &text, cause, remedy);
                continue;
            }
            match self.command_in(&text) {
                Some(command) => self.sort_command(line.first_number, text, command),
                None => self.sort_order_or_chat(index, text),
            }
        }
    }

    /// Keeps track of whether the signature has begun, and of which turn the lines are for.
    fn follow_headings(&mut self, text: &str) {
        if is_sign_off(text) || (is_thanks(text) && self.last_order_end.is_some()) {
            self.part = MailPart::Signature;
        }
        if is_heading_for(text, "this turn") {
            self.is_under_next_turn_heading = false;
        } else if self.has_this_turn_heading && is_heading_for(text, "next turn") {
            self.is_under_next_turn_heading = true;
        }
    }

    /// The command that a line gives, unless it only looks like one.
    fn command_in(&self, text: &str) -> Option<MailCommand> {
        let roster = self.roster;
        let Some(command) = MailCommand::parse(text) else {
            let withdraws = roster.signal(text) == Some(Signal::Withdraw);
            return withdraws.then_some(MailCommand::Withdraw);
        };
        let is_something_else = match &command {
            // "Deputy" under a name is a job title.
            MailCommand::Deputy => {
                self.part == MailPart::Signature && text.starts_with(char::is_uppercase)
            }
            // An order may be addressed to a unit as a message is to a player.
            MailCommand::Message(message) => {
                message.is_for_nobody(self.scenario)
                    && roster.likeness(&message.text) > Likeness::Chat
                    && !self.could_be_an_order(message)
            }
            _ => false,
        };
        if is_something_else {
            None
        } else {
            Some(command)
        }
    }

    /// Whether a message reads as an order with its "to" left out. "To all: advance 3" must not go
    /// to the enemy.
    fn could_be_an_order(&self, message: &Message) -> bool {
        let roster = self.roster;
        let as_order = message.as_order();
        roster.is_order(&as_order)
            || (message.is_for_nobody(self.scenario) && roster.likeness(&as_order) > Likeness::Chat)
    }

    fn sort_command(&mut self, number: usize, text: String, command: MailCommand) {
        if let MailCommand::Message(message) = &command {
            if self.could_be_an_order(message) {
                let cause = "this could be an order or a message";
                let remedy = "Nothing was stored or sent. For an order, leave out the \"to\". For \
                              a message, name the player.";
                self.reply.strand(number, &text, cause, remedy);
                return;
            }
            if message.is_for_nobody(self.scenario) {
                self.reply.passed_over.push(text);
            }
        }
        self.reply.commands.push(command);
    }

    fn sort_order_or_chat(&mut self, index: usize, text: String) {
        let roster = self.roster;
        let line = &self.lines[index];
        match role_of(&text, &self.nearby_lines(index), roster) {
            LineRole::Order
                if self.is_under_next_turn_heading && roster.signal(&text).is_none() =>
            {
                let cause = "this is for a later turn, and orders take effect at once";
                let remedy = "Send it next turn, or put it after this turn's order with \"then\".";
                self.reply.strand(line.first_number, &text, cause, remedy);
            }
            LineRole::Order => {
                // A wrapped line must leave no gap in the numbers, which would part an order from
                // its condition.
                let number = match self.order_above(line) {
                    Some((number_above, _)) => number_above + 1,
                    None => line.first_number,
                };
                self.reply.orders.push((number, text));
                self.last_order_end = Some(line.last_number);
            }
            LineRole::OrderOrName => {
                let cause = "this may be an order, or part of your signature";
                let remedy = "If it is an order, send it again with a colon after the unit. If \
                              not, say \"ready\".";
                self.reply.strand(line.first_number, &text, cause, remedy);
            }
            LineRole::Chat => {
                if text.ends_with('?') && self.part == MailPart::Body {
                    self.reply.questions.push(text.clone());
                }
                self.reply.passed_over.push(text);
            }
        }
    }

    /// The order that ends directly above a line, with the number that it was given.
    fn order_above(&self, line: &TypedLine) -> Option<Line<'_>> {
        if self.last_order_end != Some(line.first_number - 1) {
            return None;
        }
        let (number, order) = self.reply.orders.last()?;
        Some((*number, order))
    }

    fn nearby_lines(&self, index: usize) -> NearbyLines<'_> {
        let line = &self.lines[index];
        let previous = self.lines[..index].last();
        let next = self.lines.get(index + 1);
        let below = next.filter(|next| line.is_directly_above(next.first_number));
        NearbyLines {
            has_line_above: previous
                .is_some_and(|previous| previous.is_directly_above(line.first_number)),
            order_above: self.order_above(line).map(|(_, order)| order),
            below: below.map(|below| below.text.as_str()),
            next: next.map(|next| next.text.as_str()),
            part: self.part,
        }
    }
}

fn is_heading_for(text: &str, turn: &str) -> bool {
    text.ends_with(':') && text.to_lowercase().contains(turn)
}

/// Makes `| Hussars | walk 2 |` into `Hussars: walk 2`.
fn from_table_row(line: &str, roster: &Roster) -> String {
    let cells: Vec<&str> = line
        .split('|')
        .map(str::trim)
        .filter(|cell| !cell.is_empty())
        .collect();
    if let [unit, orders @ ..] = &cells[..]
        && !orders.is_empty()
        && roster.is_heading(&format!("{unit}:"))
    {
        return format!("{unit}: {}", orders.join("; "));
    }
    line.to_owned()
}

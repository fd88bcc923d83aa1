//! Reads what a commander has typed as orders and messages, and stores nothing. `submit.rs` stores
//! the result.

use std::collections::BTreeMap;

use super::messages::{Message, whom_to_write_to};
use super::record::Record;
use crate::error::Result;
use crate::id::CommanderId;
use crate::orders::{Line, Refusal, Roster, Sheet};
use crate::report::ReadBack;
use crate::rules;
use crate::scenario::Scenario;
use crate::view::View;

/// The most messages in one submission.
pub const MAX_MESSAGES: usize = 20;

/// The lines of `text`, numbered from 1.
pub fn numbered(text: &str) -> Vec<Line<'_>> {
    (1..).zip(text.lines()).collect()
}

/// What the orders on `sheet` would do, as told to the commander whose view this is.
pub fn read_back(view: &View, sheet: &Sheet) -> Result<ReadBack> {
    Ok(ReadBack::new(
        view,
        sheet,
        rules::forecast(view, &sheet.orders)?,
    ))
}

/// Some lines as they were understood.
pub struct Reading {
    /// The view that they were read against.
    pub view: View,
    pub sheet: Sheet,
    /// What became of the messages among them.
    pub remarks: Vec<String>,
}

impl Reading {
    pub fn is_blank(&self) -> bool {
        self.sheet.is_blank() && self.remarks.is_empty()
    }

    pub fn read_back(&self) -> Result<ReadBack> {
        let mut read_back = read_back(&self.view, &self.sheet)?;
        read_back.remarks.extend(self.remarks.iter().cloned());
        Ok(read_back)
    }
}

/// Some lines, divided into orders and messages.
#[derive(Default)]
pub(super) struct SortedLines<'a> {
    pub orders: Vec<Line<'a>>,
    pub messages: Vec<Message>,
    /// By line number, why each line that looks like a message is among the orders instead.
    refusals: BTreeMap<usize, Refusal>,
}

impl Record {
    /// Reads orders, and stores nothing.
    pub fn check(&self, commander: CommanderId, lines: &[Line]) -> Result<Reading> {
        let (reading, _) = self.read_lines(commander, lines)?;
        Ok(reading)
    }

    pub(super) fn read_lines<'a>(
        &self,
        commander: CommanderId,
        lines: &[Line<'a>],
    ) -> Result<(Reading, SortedLines<'a>)> {
        let round = self.state.open_round()?;
        let view = self.state.view(Some(commander));
        let roster = view.roster();
        let mut sorted = sort_lines(lines, commander, self.state.scenario(), &roster);
        let mut sheet = rules::read_orders(&view, &roster, sorted.orders.iter().copied())?;
        round
            .status_of(commander)
            .reconcile_with_earlier(&mut sheet, None);
        for fault in &mut sheet.faults {
            if let Some(Refusal { cause, remedy }) = sorted.refusals.remove(&fault.line) {
                fault.cause = cause;
                fault.remedy = remedy;
            }
        }
        let remarks = sorted.messages.iter().map(remark_on).collect();
        Ok((
            Reading {
                view,
                sheet,
                remarks,
            },
            sorted,
        ))
    }
}

fn sort_lines<'a>(
    lines: &[Line<'a>],
    from: CommanderId,
    scenario: &Scenario,
    roster: &Roster,
) -> SortedLines<'a> {
    let mut sorted = SortedLines::default();
    for &(number, line) in lines {
        if sorted.messages.len() < MAX_MESSAGES
            && let Some(message) = Message::parse(line)
        {
            let Some(refusal) = refusal_of(&message, from, scenario, roster) else {
                sorted.messages.push(message);
                continue;
            };
            sorted.refusals.insert(number, refusal);
        }
        sorted.orders.push((number, line));
    }
    sorted
}

/// Why a line that looks like a message is not sent as one.
fn refusal_of(
    message: &Message,
    from: CommanderId,
    scenario: &Scenario,
    roster: &Roster,
) -> Option<Refusal> {
    // "To all: advance 3" must not go to the enemy.
    if roster.is_order(&message.as_order()) {
        let cause = "this could be an order or a message";
        let remedy = "For an order, leave out the \"to\". For a message, name the player.";
        return Some(Refusal::new(cause.to_owned(), remedy.to_owned()));
    }
    if message.is_for_nobody(scenario) {
        let cause = format!("there is nobody called \"{}\" to write to", message.to);
        return Some(Refusal::new(cause, whom_to_write_to(scenario, from)));
    }
    None
}

/// What the read-back says of a message that has not been sent yet.
fn remark_on(message: &Message) -> String {
    let Message { to, text } = message;
    if text.is_empty() {
        format!("The message for {to} is empty: write it on the same line, after the colon.")
    } else {
        format!("A message for {to}: \"{text}\"")
    }
}

//! Takes a commander's orders.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

use super::admin::owed;
use super::deputies::hand_back;
use super::messages::{Message, post_messages, whom_to_write_to};
use super::rulings::stated;
use super::{Game, Record};
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::history::{Entry, Letter, Mail, Private, State, Submission, with_reason};
use crate::id::CommanderId;
use crate::orders::{Line, Refusal, Roster, Sheet};
use crate::report::ReadBack;
use crate::rules;
use crate::scenario::Scenario;
use crate::view::View;

/// The most messages in one submission.
pub const MAX_MESSAGES: usize = 20;

pub fn numbered(text: &str) -> Vec<Line<'_>> {
    (1..).zip(text.lines()).collect()
}

/// What `sheet` would come to, for the commander whose view this is.
pub fn read_back(view: &View, sheet: &Sheet) -> Result<ReadBack> {
    Ok(ReadBack::new(view, sheet, rules::forecast(view, &sheet.orders)?))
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
        let mut reading = read_back(&self.view, &self.sheet)?;
        reading.remarks.extend(self.remarks.iter().cloned());
        Ok(reading)
    }
}

/// Whose hand enters a commander's orders.
#[derive(Clone, Copy)]
pub enum Hand<'a> {
    /// Whoever sits at the keyboard. That counts as the umpire for a commander who plays by mail.
    Keyboard,
    Own,
    /// The same, on their page. The form is known by this id, so that it is taken only once.
    Page(Digest),
    Umpire {
        reason: &'a str,
    },
}

/// Why a line that looks like a message is not sent as one.
fn objection(message: &Message, from: CommanderId, scenario: &Scenario, roster: &Roster) -> Option<Refusal> {
    // "To all: advance 3" must not go to the enemy.
    if roster.is_order(&message.as_order()) {
        let remedy = "For an order, leave out the \"to\". For a message, name the player.";
        return Some(("this could be an order or a message".to_owned(), remedy.to_owned()));
    }
    let nobody = || format!("there is nobody called \"{}\" to write to", message.to);
    message.is_for_nobody(scenario).then(|| (nobody(), whom_to_write_to(scenario, from)))
}

/// Some lines, parted into orders and messages.
struct Sorted<'a> {
    reading: Reading,
    orders: Vec<Line<'a>>,
    messages: Vec<Message>,
}

impl Record {
    /// Reads orders, and stores nothing.
    pub fn check(&self, commander: CommanderId, lines: &[Line]) -> Result<Reading> {
        Ok(self.sort(commander, lines)?.reading)
    }

    fn sort<'a>(&self, commander: CommanderId, lines: &[Line<'a>]) -> Result<Sorted<'a>> {
        let round = self.state.open_round()?;
        let view = self.state.view(Some(commander));
        let roster = view.roster();
        let (mut orders, mut messages, mut objections) = (Vec::new(), Vec::new(), BTreeMap::new());
        for &(number, line) in lines {
            let Some(message) = Message::parse(line).filter(|_| messages.len() < MAX_MESSAGES) else {
                orders.push((number, line));
                continue;
            };
            match objection(&message, commander, self.state.scenario(), &roster) {
                Some(veto) => {
                    objections.insert(number, veto);
                    orders.push((number, line));
                }
                None => messages.push(message),
            }
        }
        let mut sheet = rules::read_orders(&view, &roster, orders.iter().copied())?;
        round.desk(commander).weigh(&mut sheet, None);
        for fault in &mut sheet.faults {
            if let Some(veto) = objections.remove(&fault.line) {
                (fault.cause, fault.remedy) = veto;
            }
        }
        let remarks = messages.iter().map(|message| match message.text.as_str() {
            "" => format!("The message for {} is empty: write it on the same line, after the colon.", message.to),
            text => format!("A message for {}: \"{text}\"", message.to),
        });
        Ok(Sorted { reading: Reading { view, sheet, remarks: remarks.collect() }, orders, messages })
    }
}

impl Game {
    /// Reads orders, stores the good lines and sends the messages.
    pub fn submit(&mut self, commander: CommanderId, lines: &[Line], hand: Hand, now: Timestamp) -> Result<Reading> {
        let (state, reason) =
            (&self.state(), if let Hand::Umpire { reason } = hand { Some(stated(reason)?) } else { None });
        if state.open_round()?.is_locked && reason.is_none() {
            let cause = "this turn is being played again with the dice that it had, so its orders are closed";
            return Err(Error::new(
                cause,
                "The umpire can restate them with `galloper umpire orders`, giving a reason.",
            )
            .on_page("The umpire can still enter them for you."));
        }
        let Sorted { reading, orders, messages } = self.record().sort(commander, lines)?;
        let posted = post_messages(state, commander, &messages);
        let form = if let Hand::Page(id) = hand { Some(id) } else { None };
        let id = form.unwrap_or_else(Digest::random);
        let mut mail = Mail { messages: posted.texts, ..Mail::new(id, commander) };
        let mut entries: Vec<Entry> = posted.entries.into_iter().map(Entry::Admin).collect();
        if !reading.sheet.is_blank() {
            let has_mail = state.player(commander).address.is_some();
            let is_on_behalf = reason.is_some() || (has_mail && matches!(hand, Hand::Keyboard));
            entries.push(Entry::Submitted(Arc::new(submission(state, commander, &orders, &reading.sheet))));
            entries.extend(hand_back(state, commander).into_iter().filter(|_| !is_on_behalf));
            if is_on_behalf {
                let text = format!("The umpire entered orders on behalf of {}.", state.table.name_of(commander));
                let explained = with_reason(&text, reason.as_deref());
                (mail.sheet, mail.remarks) = (reading.sheet.clone(), vec![explained.clone()]);
                match reason.filter(|_| state.table.is_fogged()) {
                    // The reason may well speak of the orders.
                    Some(reason) => entries.extend([Entry::Announced(text), self.word_to_side_of(commander, &reason)?]),
                    None => entries.push(Entry::Announced(explained)),
                }
                entries.extend(has_mail.then(|| owed(commander, Letter::Answer { is_empty: false })));
            }
        }
        if !entries.is_empty() || !mail.messages.is_empty() {
            let mail =
                Some(mail).filter(|mail| form.is_some() || !mail.messages.is_empty() || !mail.remarks.is_empty());
            self.commit(now, entries, Private { mail, ..Private::default() })?;
        }
        Ok(Reading { remarks: posted.remarks, ..reading })
    }
}

pub(super) fn submission(state: &State, commander: CommanderId, lines: &[Line], sheet: &Sheet) -> Submission {
    // A gap decides which order a lone condition belongs to, so the audit must find it again.
    let (mut text, mut before) = (Vec::new(), 0);
    for &(number, line) in lines.iter().filter(|(_, line)| !line.trim().is_empty()) {
        if !text.is_empty() && number > before + 1 && crate::orders::is_sequel(line) {
            text.push("");
        }
        text.push(line.trim());
        before = number;
    }
    Submission {
        round: state.round.as_ref().map_or(0, |round| round.opening.round),
        commander,
        text: text.join("\n"),
        orders: sheet.orders.iter().map(|(unit, orders)| (*unit, Arc::new(orders.clone()))).collect(),
        signal: sheet.signal,
        written: None,
        unread: (!sheet.faults.is_empty()).then(|| sheet.unmended.clone()),
        has_stray: false,
        by_deputy: false,
    }
}

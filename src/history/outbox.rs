//! What the log knows of a game's mail: the letters that are owed to players, what became of each,
//! and which of the players' mails have been acted on.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::admin_event::{AdminEvent, Letter};
use super::fold_error::FoldError;
use super::round::Round;
use crate::dice::Digest;
use crate::id::CommanderId;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct MailState {
    /// Every letter there has been. A letter's number is its index here.
    pub outbox: Vec<OutboxItem>,
    /// The mail that has been acted on.
    pub received: BTreeSet<Digest>,
    /// The highest round that any player has been seen to hold a key for.
    pub round_seen: u32,
    /// Whether the log has come from a backup since the open round's dice were promised.
    pub is_restored: bool,
    /// Whether each turn's mail waits for the umpire's approval.
    pub needs_approval: bool,
    /// The first commit whose mail is waiting for that approval.
    pub unapproved: Option<usize>,
}

/// One letter to one commander.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OutboxItem {
    pub to: CommanderId,
    pub letter: Letter,
    /// The commit that added it, from 0.
    pub commit: usize,
    /// The time of that commit.
    pub since: Timestamp,
    /// The highest round that there had been by then.
    pub round: u32,
    /// When it was sent, withdrawn or refused.
    pub settled: Option<Timestamp>,
    /// The deadline that it gave.
    pub deadline: Option<Timestamp>,
    /// Whether a server has ever taken it.
    pub was_sent: bool,
    /// Whether it was refused for good, or bounced.
    pub is_undelivered: bool,
}

impl OutboxItem {
    /// Whether it arrived, as far as is known.
    pub fn is_delivered(&self) -> bool {
        self.was_sent && !self.is_undelivered
    }
}

/// The point in a game at which an event is recorded.
#[derive(Clone, Copy)]
pub(super) struct EventContext {
    pub time: Timestamp,
    pub commit_number: usize,
    /// The highest round there has been.
    pub last_round: u32,
    /// After a rollback, this may be lower than `last_round`.
    pub open_round: Option<u32>,
}

impl MailState {
    fn numbered(&self) -> impl DoubleEndedIterator<Item = (u32, &OutboxItem)> + Clone {
        self.outbox
            .iter()
            .enumerate()
            .map(|(number, item)| (number as u32, item))
    }

    /// The letters of the open round, each with its number, newest first.
    fn numbered_in(&self, round: &Round) -> impl Iterator<Item = (u32, &OutboxItem)> {
        let round_number = round.opening.round;
        self.numbered()
            .rev()
            .take_while(move |(_, item)| item.round == round_number)
    }

    /// The letters that can go now, each with its number.
    pub fn unsent(&self) -> impl Iterator<Item = (u32, &OutboxItem)> {
        self.numbered()
            .filter(|(_, item)| item.settled.is_none() && !self.awaits_approval(item))
    }

    fn awaits_approval(&self, item: &OutboxItem) -> bool {
        self.unapproved.is_some_and(|first| item.commit >= first)
    }

    /// Every letter to that commander, each with its number.
    pub fn letters_to(
        &self,
        commander: CommanderId,
    ) -> impl DoubleEndedIterator<Item = (u32, &OutboxItem)> + Clone {
        self.numbered()
            .filter(move |(_, item)| item.to == commander)
    }

    /// The letters of the open round, newest first.
    pub fn letters_of(&self, round: &Round) -> impl Iterator<Item = &OutboxItem> {
        self.numbered_in(round).map(|(_, item)| item)
    }

    /// How many letters to the same commander came before this one.
    pub(super) fn earlier_letters_to_reader(&self, number: u32) -> u32 {
        let (earlier, rest) = self.outbox.split_at(number as usize);
        earlier.iter().filter(|item| item.to == rest[0].to).count() as u32
    }

    /// The latest deadline that any report of the open round has given to those readers.
    pub(super) fn reported_deadline(
        &self,
        round: &Round,
        is_reader: impl Fn(CommanderId) -> bool,
    ) -> Option<Timestamp> {
        let reports = self
            .letters_of(round)
            .filter(|item| item.letter == Letter::Report && is_reader(item.to));
        reports.filter_map(|item| item.deadline).max()
    }

    /// The number of the report that this commander must have before the open round can go on
    /// without them, if it has not reached them.
    pub fn report_awaited(&self, round: &Round, commander: CommanderId) -> Option<u32> {
        // One who has sent orders has seen the report somehow.
        let mut has_copy = round
            .statuses
            .get(&commander)
            .is_some_and(|status| status.heard.is_some());
        for (number, item) in self.numbered_in(round) {
            if item.to != commander {
                continue;
            }
            let is_awaited = item.settled.is_none() || (item.is_undelivered && !has_copy);
            if item.letter == Letter::Report && is_awaited {
                return Some(number);
            }
            let has_report = matches!(
                item.letter,
                Letter::Report | Letter::Copy | Letter::Correction
            );
            if has_report && item.is_delivered() {
                has_copy = true;
            }
        }
        None
    }

    /// Whether the report that this commander awaits was refused or bounced.
    pub fn is_cut_off(&self, round: &Round, commander: CommanderId) -> bool {
        self.report_awaited(round, commander)
            .is_some_and(|number| self.outbox[number as usize].is_undelivered)
    }

    pub(super) fn is_report(&self, number: u32) -> bool {
        self.outbox
            .get(number as usize)
            .is_some_and(|item| item.letter == Letter::Report)
    }

    /// If the umpire approves each turn's mail, holds back that of this commit and all after it.
    pub(super) fn hold_for_approval(&mut self, commit_number: usize) {
        if self.needs_approval && self.unapproved.is_none() {
            self.unapproved = Some(commit_number);
        }
    }

    /// Applies the mail's part of an event.
    pub(super) fn apply(
        &mut self,
        event: &AdminEvent,
        context: EventContext,
    ) -> Result<(), FoldError> {
        let time = context.time;
        match event {
            AdminEvent::Owed { to, letter } => self.add(*to, letter.clone(), context),
            AdminEvent::Sent { letter, deadline } => {
                let item = self.item_mut(*letter)?;
                item.settled = Some(time);
                item.deadline = *deadline;
                item.was_sent = true;
            }
            AdminEvent::Undelivered { letter } => {
                let item = self.item_mut(*letter)?;
                item.settled = Some(time);
                item.is_undelivered = true;
            }
            AdminEvent::Withdrawn { letter } => self.item_mut(*letter)?.settled = Some(time),
            AdminEvent::Seated { commander } => self.cancel_letters_to(*commander, time),
            AdminEvent::ClockSetBack => self.set_clock_back(time),
            AdminEvent::Rescheduled { until } => {
                let round = context.open_round.ok_or(FoldError::RoundNotOpen)?;
                self.limit_deadlines(round, *until);
            }
            AdminEvent::Restored => self.is_restored = true,
            AdminEvent::Paused {
                round_seen: Some(round),
                ..
            } => {
                self.round_seen = self.round_seen.max(*round);
            }
            AdminEvent::Vetting(true) => self.needs_approval = true,
            AdminEvent::Vetting(false) => {
                self.needs_approval = false;
                self.unapproved = None;
            }
            AdminEvent::Approved => self.unapproved = None,
            _ => {}
        }
        Ok(())
    }

    fn item_mut(&mut self, number: u32) -> Result<&mut OutboxItem, FoldError> {
        self.outbox
            .get_mut(number as usize)
            .ok_or(FoldError::UnknownLetter)
    }

    fn add(&mut self, to: CommanderId, letter: Letter, context: EventContext) {
        self.outbox.push(OutboxItem {
            to,
            letter,
            commit: context.commit_number,
            since: context.time,
            round: context.last_round,
            settled: None,
            deadline: None,
            was_sent: false,
            is_undelivered: false,
        });
    }

    /// What was owed to the last holder of a seat is not for the next.
    fn cancel_letters_to(&mut self, commander: CommanderId, now: Timestamp) {
        for item in &mut self.outbox {
            if item.to == commander {
                item.settled.get_or_insert(now);
                item.is_undelivered = false;
            }
        }
    }

    /// Brings each later deadline that a letter of that round gave forward to `latest`.
    fn limit_deadlines(&mut self, round: u32, latest: Timestamp) {
        for item in &mut self.outbox {
            if item.round == round {
                item.deadline = item.deadline.map(|deadline| deadline.min(latest));
            }
        }
    }

    /// Nothing can have happened later than `now`.
    fn set_clock_back(&mut self, now: Timestamp) {
        for item in &mut self.outbox {
            item.since = item.since.min(now);
            item.settled = item.settled.map(|time| time.min(now));
        }
    }
}

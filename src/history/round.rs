//! The open call for orders, and what each commander has sent for it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::entry::{Opening, Recipient, Submission, Surrender};
use crate::id::{CommanderId, SideId, UnitId};
use crate::model::Outcome;
use crate::orders::{Sheet, Signal};
use crate::scenario::Scenario;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Round {
    pub opening: Opening,
    pub desks: BTreeMap<CommanderId, SubmissionStatus>,
    pub opened: Timestamp,
    /// The earlier rounds that this one continues, whose keys are still good.
    pub continued: Vec<u32>,
    pub extended: Option<Timestamp>,
    /// When the deadline was last moved.
    pub deadline_set: Option<Timestamp>,
    /// If the clock has been set back in this round: the latest time that it had shown.
    pub set_back_from: Option<Timestamp>,
    /// Whether it waits for its deadline even though everyone is in.
    pub is_kept_open: bool,
    /// After a rollback that keeps the orders. Its dice are known, so players cannot change them.
    pub is_locked: bool,
    /// Those for whom the deputy will write, unless they do themselves.
    pub deputised: BTreeSet<CommanderId>,
}

/// What one commander has sent in the open round.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SubmissionStatus {
    has_answered: bool,
    pub signal: Option<Signal>,
    /// Whether the umpire has taken their `ready` back, and they have not written since.
    pub was_ready: bool,
    /// The messages that they have sent, each with who it was for.
    pub messages: BTreeSet<(Recipient, String)>,
    /// Present while a line is unread: the units that still need theirs sent again.
    pub unread: Option<BTreeSet<UnitId>>,
    /// Whether the umpire has been told of that line.
    pub is_referred: bool,
    /// When the last submission was stored, and when the latest was written.
    pub heard: Option<Timestamp>,
    pub written: Option<Timestamp>,
    /// When each unit's orders were written.
    pub ordered: BTreeMap<UnitId, Timestamp>,
    /// What they have been asked to confirm, and the commit that asks.
    pub asked: Option<(Surrender, usize)>,
}

impl SubmissionStatus {
    pub fn is_in(&self) -> bool {
        self.has_answered && self.unread.is_none()
    }

    /// Settles what a new sheet comes to beside what has been sent before, and returns the units whose orders it loses.
    /// `written` is when its mail was written, if it came in one.
    pub fn weigh(&self, sheet: &mut Sheet, written: Option<Timestamp>) -> Vec<UnitId> {
        // Two mails apply in the order written, even when the earlier comes later.
        let is_overtaken = |time: Option<&Timestamp>| written.is_some() && time.copied() > written;
        let overtaken = sheet.orders.extract_if(.., |unit, _| is_overtaken(self.ordered.get(unit)));
        let overtaken = overtaken.map(|(unit, _)| unit).collect();
        if is_overtaken(self.written.as_ref()) {
            sheet.signal = None;
        }
        // One who has withdrawn and then says only `ready` wants the turn run, not fought.
        let is_only_ready = sheet.signal == Some(Signal::Ready) && sheet.orders.is_empty();
        if is_only_ready && self.signal == Some(Signal::Withdraw) {
            sheet.signal = Some(Signal::Withdraw);
        }
        overtaken
    }

    pub(super) fn take(&mut self, submission: &Submission, time: Timestamp) {
        let written = submission.written.unwrap_or(time);
        (self.heard, self.written) = (Some(time), self.written.max(Some(written)));
        self.ordered.extend(submission.orders.keys().map(|&unit| (unit, written)));
        self.was_ready = false;
        self.is_referred &= submission.unread.is_none();
        let is_ready =
            matches!(submission.signal, Some(Signal::Ready | Signal::Withdraw)) && submission.unread.is_none();
        let has_orders = !submission.orders.is_empty();
        self.has_answered |= has_orders || is_ready;
        // `ready` covers only what its writer has seen read back, and new orders take an earlier `ready` back.
        self.signal = match submission.signal {
            signal if is_ready => signal,
            Some(Signal::Wait) => Some(Signal::Wait),
            _ => self.signal.filter(|&signal| signal == Signal::Wait && submission.signal.is_none()),
        };
        let mut left = self.unread.take().filter(|_| !is_ready);
        left.iter_mut().for_each(|units| units.retain(|unit| !submission.orders.contains_key(unit)));
        self.unread = left.filter(|units| !units.is_empty() || !has_orders);
        if let Some(units) = &submission.unread {
            self.unread.get_or_insert_default().extend(units);
        }
    }
}

impl Round {
    pub(super) fn new(opening: Opening, opened: Timestamp, deputised: BTreeSet<CommanderId>) -> Self {
        Self {
            opening,
            desks: BTreeMap::new(),
            opened,
            continued: Vec::new(),
            extended: None,
            deadline_set: None,
            set_back_from: None,
            is_kept_open: false,
            is_locked: false,
            deputised,
        }
    }

    /// Whether a reply with the key of that round is for this one.
    pub fn takes_key_of(&self, round: u32) -> bool {
        round == self.opening.round || self.continued.contains(&round)
    }

    /// Takes back the `ready` of each commander who passes `test`.
    pub(super) fn unready(&mut self, test: impl Fn(CommanderId) -> bool) {
        for (commander, desk) in &mut self.desks {
            if test(*commander) && desk.signal == Some(Signal::Ready) {
                desk.signal = None;
                desk.was_ready = true;
            }
        }
    }

    pub fn desk(&self, commander: CommanderId) -> SubmissionStatus {
        self.desks.get(&commander).cloned().unwrap_or_default()
    }

    /// Those who owe orders and are not in.
    pub fn missing(&self) -> Vec<CommanderId> {
        self.persons().filter(|&commander| !self.desk(commander).is_in()).collect()
    }

    /// Those who owe orders and give them themselves.
    pub fn persons(&self) -> impl Iterator<Item = CommanderId> {
        self.opening.owing.iter().copied().filter(|commander| !self.deputised.contains(commander))
    }

    /// Whether all of those are in, and have no more to say.
    pub fn is_ready(&self) -> bool {
        let is_final =
            |desk: SubmissionStatus| desk.is_in() && matches!(desk.signal, Some(Signal::Ready | Signal::Withdraw));
        self.persons().all(|commander| is_final(self.desk(commander))) && self.waiting().is_empty()
    }

    /// Whether all of `side` who owe orders have said that the army withdraws.
    fn withdraws(&self, side: SideId, scenario: &Scenario) -> bool {
        let seats =
            scenario.commanders.iter().filter(|seat| seat.side == side && self.opening.owing.contains(&seat.id));
        let mut signals =
            seats.filter(|seat| !self.deputised.contains(&seat.id)).map(|seat| self.desk(seat.id).signal).peekable();
        signals.peek().is_some() && signals.all(|signal| signal == Some(Signal::Withdraw))
    }

    /// How the battle ends, if an army withdraws.
    pub fn withdrawal(&self, scenario: &Scenario) -> Option<Outcome> {
        let (withdrawn, staying): (Vec<SideId>, Vec<SideId>) =
            scenario.settings.sides.iter().map(|side| side.id).partition(|&side| self.withdraws(side, scenario));
        (!withdrawn.is_empty()).then(|| Outcome { winner: staying.first().copied(), withdrawn, ..Outcome::default() })
    }

    /// Those who have asked for the turn not to run early, or have still to confirm that they give up.
    pub fn waiting(&self) -> Vec<CommanderId> {
        let waits = |desk: &SubmissionStatus| desk.signal == Some(Signal::Wait) || desk.asked.is_some();
        self.desks.iter().filter(|(_, desk)| waits(desk)).map(|(id, _)| *id).collect()
    }
}

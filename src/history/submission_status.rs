//! What one commander's submissions in the open round add up to: whether they are in, whether they
//! are ready, and which of two mails counts.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::admin_event::Surrender;
use super::entry::Submission;
use super::private::Recipient;
use crate::id::UnitId;
use crate::orders::{Offers, Sheet, Signal};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SubmissionStatus {
    /// Whether they have given any orders, or said that they have none to give.
    has_answered: bool,
    pub signal: Option<Signal>,
    /// Whether they are ready because they are asleep.
    is_asleep: bool,
    /// Whether the umpire has taken their `ready` back, and they have not written since.
    pub was_ready: bool,
    /// The messages that they have sent, each with who it was for.
    pub messages: BTreeSet<(Recipient, String)>,
    /// Present while a line is unread: the units whose orders have still to be sent again.
    pub unread: Option<BTreeSet<UnitId>>,
    /// The readings that they have been offered for such lines.
    pub offers: Offers,
    /// Whether the umpire has been told of that line.
    pub is_referred: bool,
    /// When the last submission was stored.
    pub heard: Option<Timestamp>,
    /// The latest time at which any submission was written.
    pub written: Option<Timestamp>,
    /// When each unit's orders were written.
    pub ordered: BTreeMap<UnitId, Timestamp>,
    /// The same, leaving out amendments.
    replaced: BTreeMap<UnitId, Timestamp>,
    /// What they have been asked to confirm, and the commit that asks.
    pub asked: Option<(Surrender, usize)>,
}

impl SubmissionStatus {
    /// Whether they have answered, and no line of theirs is unread.
    pub fn is_in(&self) -> bool {
        self.has_answered && self.unread.is_none()
    }

    /// Whether they are in, and have no more to say.
    pub(super) fn is_ready(&self) -> bool {
        self.is_in() && self.signal.is_some_and(Signal::is_final)
    }

    /// Whether they have asked for the turn not to run early, or have something to confirm.
    pub(super) fn is_waiting(&self) -> bool {
        self.signal == Some(Signal::Wait) || self.asked.is_some()
    }

    /// Fits a new sheet to what has been sent before, and returns the units whose orders it loses.
    /// `written` is when its mail was written, if it came in one.
    pub fn reconcile_with_earlier(
        &self,
        sheet: &mut Sheet,
        written: Option<Timestamp>,
    ) -> Vec<UnitId> {
        let overruled = match written {
            Some(written) => self.remove_overruled(sheet, written),
            None => Vec::new(),
        };
        // One who has withdrawn and then says only `ready` wants the turn run, not fought.
        let is_only_ready = sheet.signal == Some(Signal::Ready) && sheet.orders.is_empty();
        if is_only_ready && self.signal == Some(Signal::Withdraw) {
            sheet.signal = Some(Signal::Withdraw);
        }
        overruled
    }

    /// A mail that was written later overrules an earlier one, even if it arrived first. Returns
    /// the units whose orders are removed.
    fn remove_overruled(&self, sheet: &mut Sheet, written: Timestamp) -> Vec<UnitId> {
        if self.written.is_some_and(|latest| latest > written) {
            sheet.signal = None;
            sheet.alarm = None;
        }
        // An amendment that has overtaken its order must not put that order out.
        let removed = sheet.orders.extract_if(.., |unit, orders| {
            let times = if orders.is_amendment {
                &self.ordered
            } else {
                &self.replaced
            };
            times.get(unit).is_some_and(|&latest| latest > written)
        });
        removed.map(|(unit, _)| unit).collect()
    }

    /// Takes in a submission that was stored at `time`.
    pub(super) fn apply(&mut self, submission: &Submission, time: Timestamp) {
        if self.is_asleep {
            self.wake();
        }
        let written = submission.written.unwrap_or(time);
        self.heard = Some(time);
        self.written = self.written.max(Some(written));
        for (&unit, orders) in &submission.orders {
            self.ordered.insert(unit, written);
            if !orders.is_amendment {
                self.replaced.insert(unit, written);
            }
        }
        if !submission.orders.is_empty()
            || submission.effective_signal().is_some_and(Signal::is_final)
        {
            self.has_answered = true;
        }
        self.is_asleep = submission.effective_alarm().is_some();
        self.offers.clone_from(&submission.offers);
        self.update_signal(submission);
        self.update_unread(submission);
    }

    /// `wait` lasts until another signal is given. `ready` covers only what its writer has seen
    /// read back, so any new submission takes it back.
    fn update_signal(&mut self, submission: &Submission) {
        let keeps_waiting = self.signal == Some(Signal::Wait) && submission.signal.is_none();
        if !keeps_waiting {
            self.signal = submission.effective_signal();
        }
        self.was_ready = false;
    }

    /// Unread lines are made good by new orders for all their units, or given up by `ready`.
    fn update_unread(&mut self, submission: &Submission) {
        if submission.effective_signal().is_some_and(Signal::is_final) {
            self.unread = None;
        } else if let Some(units) = &mut self.unread {
            units.retain(|unit| !submission.orders.contains_key(unit));
            if units.is_empty() && !submission.orders.is_empty() {
                self.unread = None;
            }
        }
        if let Some(units) = &submission.unread {
            self.unread.get_or_insert_default().extend(units);
            self.is_referred = false;
        }
        for line in self.offers.open() {
            self.unread.get_or_insert_default().extend(&line.units);
        }
    }

    pub(super) fn take_back_ready(&mut self) {
        if self.signal == Some(Signal::Ready) && !self.is_asleep {
            self.signal = None;
            self.was_ready = true;
        }
    }

    /// A sleeper is in, and ready.
    pub(super) fn sleep_on(&mut self) {
        self.is_asleep = true;
        self.has_answered = true;
        self.signal = Some(Signal::Ready);
    }

    /// They stay in only if they have written in this round.
    pub(super) fn wake(&mut self) {
        self.is_asleep = false;
        self.has_answered = self.heard.is_some();
        self.signal = None;
    }

    /// Nothing can have happened later than `now`.
    pub(super) fn set_clock_back(&mut self, now: Timestamp) {
        self.heard = self.heard.map(|time| time.min(now));
        self.written = self.written.map(|time| time.min(now));
        for time in self.ordered.values_mut().chain(self.replaced.values_mut()) {
            *time = now.min(*time);
        }
    }
}

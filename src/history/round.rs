//! The open call for orders, and what each commander has sent for it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::entry::{Opening, Submission};
use crate::id::Id;
use crate::orders::Signal;
use crate::scenario::Scenario;
use crate::view::Outcome;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Round {
    pub opening: Opening,
    pub desks: BTreeMap<Id, Desk>,
    pub opened: Timestamp,
    pub extended: Option<Timestamp>,
    /// After a rollback that keeps the orders. Its dice are known, so players cannot change them.
    pub is_locked: bool,
    /// Those for whom the deputy will write, unless they do themselves.
    pub deputised: BTreeSet<Id>,
}

/// What one commander has sent in the open round.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Desk {
    has_answered: bool,
    pub signal: Option<Signal>,
    /// Present while a line is unread: the units that still need theirs sent again.
    pub unread: Option<BTreeSet<Id>>,
    /// Whether the umpire has been told of that line.
    pub is_referred: bool,
    /// When the last submission was stored, and when the latest was written.
    pub heard: Option<Timestamp>,
    pub written: Option<Timestamp>,
    /// When each unit's orders were written.
    pub ordered: BTreeMap<Id, Timestamp>,
}

impl Desk {
    pub fn is_in(&self) -> bool {
        self.has_answered && self.unread.is_none()
    }

    pub(super) fn take(&mut self, submission: &Submission, time: Timestamp) {
        let written = submission.written.unwrap_or(time);
        (self.heard, self.written) = (Some(time), self.written.max(Some(written)));
        self.ordered.extend(submission.orders.keys().map(|&unit| (unit, written)));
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
    pub fn desk(&self, commander: Id) -> Desk {
        self.desks.get(&commander).cloned().unwrap_or_default()
    }

    /// Those who owe orders and are not in.
    pub fn missing(&self) -> Vec<Id> {
        self.persons().filter(|&commander| !self.desk(commander).is_in()).collect()
    }

    /// Those who owe orders and give them themselves.
    pub fn persons(&self) -> impl Iterator<Item = Id> {
        self.opening.owing.iter().copied().filter(|commander| !self.deputised.contains(commander))
    }

    /// Whether all of those are in, and have no more to say.
    pub fn is_ready(&self) -> bool {
        let is_final = |desk: Desk| desk.is_in() && matches!(desk.signal, Some(Signal::Ready | Signal::Withdraw));
        self.persons().all(|commander| is_final(self.desk(commander)))
    }

    /// Whether all of `side` who owe orders have said that the army withdraws.
    fn withdraws(&self, side: Id, scenario: &Scenario) -> bool {
        let seats =
            scenario.commanders.iter().filter(|seat| seat.side == side && self.opening.owing.contains(&seat.id));
        let mut signals =
            seats.filter(|seat| !self.deputised.contains(&seat.id)).map(|seat| self.desk(seat.id).signal).peekable();
        signals.peek().is_some() && signals.all(|signal| signal == Some(Signal::Withdraw))
    }

    /// How the battle ends, if an army withdraws.
    pub fn withdrawal(&self, scenario: &Scenario) -> Option<Outcome> {
        let (withdrawn, staying): (Vec<Id>, Vec<Id>) =
            scenario.terms.sides.iter().map(|side| side.id).partition(|&side| self.withdraws(side, scenario));
        (!withdrawn.is_empty()).then(|| Outcome { winner: staying.first().copied(), withdrawn, ..Outcome::default() })
    }

    /// Those who have asked for the turn not to run early.
    pub fn waiting(&self) -> Vec<Id> {
        self.desks.iter().filter(|(_, desk)| desk.signal == Some(Signal::Wait)).map(|(id, _)| *id).collect()
    }
}

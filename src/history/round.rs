//! The open call for orders, and what each commander has sent for it.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::entry::{Opening, Submission};
use crate::id::Id;
use crate::orders::Signal;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Round {
    pub opening: Opening,
    pub desks: BTreeMap<Id, Desk>,
    pub opened: Timestamp,
    pub extended: Option<Timestamp>,
    /// After a rollback that keeps the orders. Its dice are known, so players cannot change them.
    pub is_locked: bool,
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
        let is_ready = submission.signal == Some(Signal::Ready) && submission.unread.is_none();
        let has_orders = !submission.orders.is_empty();
        self.has_answered |= has_orders || is_ready;
        // `ready` covers only what its writer has seen read back, and new orders take an earlier `ready` back.
        self.signal = match submission.signal {
            _ if is_ready => Some(Signal::Ready),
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
        self.opening.owing.iter().copied().filter(|&commander| !self.desk(commander).is_in()).collect()
    }

    /// Those who have asked for the turn not to run early.
    pub fn waiting(&self) -> Vec<Id> {
        self.desks.iter().filter(|(_, desk)| desk.signal == Some(Signal::Wait)).map(|(id, _)| *id).collect()
    }
}

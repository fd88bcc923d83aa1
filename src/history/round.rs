//! A round: one call for orders, from its opening until it is played. It knows who owes orders,
//! and what each of them has sent.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::admin_event::AdminEvent;
use super::entry::Opening;
use super::fold_error::FoldError;
use super::submission_status::SubmissionStatus;
use crate::id::{CommanderId, SideId};
use crate::model::Outcome;
use crate::orders::Signal;
use crate::scenario::Scenario;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Round {
    pub opening: Opening,
    /// What each commander has sent. One who has sent nothing may be left out.
    pub statuses: BTreeMap<CommanderId, SubmissionStatus>,
    pub opened: Timestamp,
    /// The earlier rounds that this one continues, whose keys are still good.
    pub continued: Vec<u32>,
    /// The deadline that it has been given apart from those in its reports.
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

impl Round {
    pub fn new(opening: Opening, opened: Timestamp, deputised: BTreeSet<CommanderId>) -> Self {
        Self {
            opening,
            statuses: BTreeMap::new(),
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

    /// What that commander has sent.
    pub fn status_of(&self, commander: CommanderId) -> SubmissionStatus {
        self.statuses.get(&commander).cloned().unwrap_or_default()
    }

    pub(super) fn status_mut(&mut self, commander: CommanderId) -> &mut SubmissionStatus {
        self.statuses.entry(commander).or_default()
    }

    /// Those who owe orders and give them themselves, rather than through the deputy.
    pub fn human_commanders(&self) -> impl Iterator<Item = CommanderId> {
        self.opening
            .owing
            .iter()
            .copied()
            .filter(|commander| !self.deputised.contains(commander))
    }

    /// Those of `human_commanders` who are not in.
    pub fn missing(&self) -> Vec<CommanderId> {
        let is_in = |id: &CommanderId| self.statuses.get(id).is_some_and(SubmissionStatus::is_in);
        self.human_commanders().filter(|id| !is_in(id)).collect()
    }

    /// Whether all who give their own orders are in, and none of them has asked to wait.
    pub fn is_everyone_in(&self) -> bool {
        self.missing().is_empty() && self.waiting().is_empty()
    }

    /// Those who have asked for the turn not to run early, or have still to confirm a surrender.
    pub fn waiting(&self) -> Vec<CommanderId> {
        self.statuses
            .iter()
            .filter(|(_, status)| status.is_waiting())
            .map(|(id, _)| *id)
            .collect()
    }

    /// Whether all of `human_commanders` are in and have no more to say, and nobody is waiting.
    pub fn is_ready(&self) -> bool {
        let is_ready = |id| {
            self.statuses
                .get(&id)
                .is_some_and(SubmissionStatus::is_ready)
        };
        self.human_commanders().all(is_ready) && self.waiting().is_empty()
    }

    /// How the battle ends, if an army withdraws.
    pub fn withdrawal(&self, scenario: &Scenario) -> Option<Outcome> {
        let mut withdrawn = Vec::new();
        let mut winner = None;
        for side in &scenario.settings.sides {
            if self.withdraws(side.id, scenario) {
                withdrawn.push(side.id);
            } else {
                winner = Some(side.id);
            }
        }
        if withdrawn.is_empty() {
            return None;
        }
        Some(Outcome {
            winner,
            withdrawn,
            ..Outcome::default()
        })
    }

    /// An army withdraws if it has any of `human_commanders`, and they all say so.
    fn withdraws(&self, side: SideId, scenario: &Scenario) -> bool {
        let mut anyone_said_so = false;
        for commander in &scenario.commanders {
            if commander.side != side || !self.human_commanders().any(|id| id == commander.id) {
                continue;
            }
            let signal = self
                .statuses
                .get(&commander.id)
                .and_then(|status| status.signal);
            if signal != Some(Signal::Withdraw) {
                return false;
            }
            anyone_said_so = true;
        }
        anyone_said_so
    }

    /// Takes over the orders and keys of the round that this one replaces.
    pub(super) fn continue_from(&mut self, earlier: Self) {
        self.statuses = earlier.statuses;
        self.continued = earlier.continued;
        self.continued.push(earlier.opening.round);
    }

    /// Adds a commander to those who owe orders.
    pub(super) fn call_on(&mut self, commander: CommanderId) {
        if !self.opening.owing.contains(&commander) {
            self.opening.owing.push(commander);
        }
    }

    pub(super) fn take_back_ready(&mut self, commanders: &[CommanderId]) {
        for commander in commanders {
            if let Some(status) = self.statuses.get_mut(commander) {
                status.take_back_ready();
            }
        }
    }

    /// Applies the round's part of an event, which is in the commit of that time and number.
    pub(super) fn apply(
        &mut self,
        event: &AdminEvent,
        time: Timestamp,
        commit_number: usize,
    ) -> Result<(), FoldError> {
        match event {
            AdminEvent::Seated { commander } => {
                if let Some(status) = self.statuses.get_mut(commander) {
                    status.asked = None;
                }
            }
            AdminEvent::Asked { commander, about } => {
                self.status_mut(*commander).asked = about.map(|about| (about, commit_number));
            }
            AdminEvent::Resigned { commander } => {
                self.opening.owing.retain(|owing| owing != commander);
                self.statuses.remove(commander);
            }
            AdminEvent::Referred { commander } => {
                let status = self
                    .statuses
                    .get_mut(commander)
                    .ok_or(FoldError::NothingToRefer)?;
                status.is_referred = true;
            }
            AdminEvent::Woken { commander, .. } => self.status_mut(*commander).wake(),
            AdminEvent::Extended { until } => self.move_deadline(*until, time),
            AdminEvent::Rescheduled { until } => {
                self.move_deadline(*until, time);
                if self.set_back_from.is_some_and(|shown| shown <= time) {
                    self.set_back_from = None;
                }
            }
            AdminEvent::KeptOpen => {
                self.is_kept_open = true;
                for status in self.statuses.values_mut() {
                    status.take_back_ready();
                }
            }
            AdminEvent::ClockSetBack => self.set_clock_back(time),
            _ => {}
        }
        Ok(())
    }

    fn move_deadline(&mut self, until: Timestamp, now: Timestamp) {
        self.extended = Some(until);
        self.deadline_set = Some(now);
    }

    /// Nothing can have happened later than `now`.
    fn set_clock_back(&mut self, now: Timestamp) {
        self.opened = self.opened.min(now);
        self.deadline_set = self.deadline_set.map(|time| time.min(now));
        for status in self.statuses.values_mut() {
            status.set_clock_back(now);
        }
    }
}

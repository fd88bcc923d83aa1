//! Builds a `State` from a log, one entry at a time. No rules are run: the log holds the events
//! that they gave, and it is for the audit to check those.

use std::sync::Arc;

use jiff::Timestamp;

use super::announcements;
use super::apply_admin::{apply_admin, apply_private};
use super::entry::{Commit, Entry, Opening, Resolution, Start, Submission};
use super::fold_error::FoldError;
use super::notices::{Addressees, Couriers, Expiry};
use super::round::Round;
use super::ruling::Ruling;
use super::sleep::Sleepers;
use super::state::State;
use super::timeline::{PlayedRound, TimelineEntry};
use crate::dice::Digest;
use crate::engine::RulingAct;
use crate::error::{Error, Result};
use crate::model::Event;

impl State {
    /// Folds a log. An error comes with the number of the commit at fault, from 0.
    pub fn fold(commits: &[Commit]) -> Result<Self, (usize, Error)> {
        let mut state = Self::before(commits).map_err(|error| (0, error))?;
        for (number, commit) in commits.iter().enumerate() {
            state.apply(commit).map_err(|error| (number, error))?;
        }
        Ok(state)
    }

    /// The state that the first of these commits is applied to.
    pub fn before(commits: &[Commit]) -> Result<Self> {
        match commits.first().and_then(|commit| commit.entries.first()) {
            Some(Entry::Started(start)) if start.is_sound() => Ok(Self::new(start)),
            _ => Err(FoldError::NoStart.for_user()),
        }
    }

    /// The state as it would be after these entries.
    pub fn after(&self, entries: &[Entry], time: Timestamp) -> Result<Self> {
        let mut state = self.clone();
        state.apply(&Commit::unwritten(self.receipt, time, entries.to_vec()))?;
        Ok(state)
    }

    pub fn apply(&mut self, commit: &Commit) -> Result<()> {
        self.apply_watched(commit, |_, _| Ok(()))
    }

    /// Applies a commit, and shows `watch` each of its entries with the state just before it.
    pub fn apply_watched(
        &mut self,
        commit: &Commit,
        mut watch: impl FnMut(&Self, &Entry) -> Result<()>,
    ) -> Result<()> {
        if let Some(private) = &commit.private {
            apply_private(self, private);
        }
        for entry in &commit.entries {
            watch(self, entry)?;
            self.apply_entry(entry, commit)
                .map_err(FoldError::for_user)?;
            if entry.makes_edition() {
                self.add_edition();
            }
        }
        self.receipt = commit.hash;
        self.commits += 1;
        self.clock.latest_time = self.clock.latest_time.max(commit.time);
        Ok(())
    }

    fn apply_entry(&mut self, entry: &Entry, commit: &Commit) -> Result<(), FoldError> {
        match entry {
            Entry::Started(start) => self.apply_start(start),
            Entry::Opened(opening) => self.apply_opening(opening, commit.time),
            Entry::Submitted(submission) => self.apply_submission(submission, commit.time),
            Entry::Resolved(resolution) => self.apply_resolution(resolution),
            Entry::Closed { events } => self.apply_closing(events),
            Entry::Ruled(ruling) => self.apply_ruling(ruling),
            Entry::RolledBack { round, reason } => self.apply_rollback(*round, reason),
            Entry::Revealed(secrets) => self.apply_secrets(secrets),
            Entry::Announced(text) => {
                let expiry = announcements::expiry_of_announcement(commit, self.timeline.len());
                self.notices
                    .announce(text.clone(), Addressees::Everyone, expiry);
                Ok(())
            }
            Entry::Admin(event) => apply_admin(self, event, commit),
        }
    }

    fn apply_start(&mut self, start: &Arc<Start>) -> Result<(), FoldError> {
        // `before` has checked the start of the first battle.
        if !self.timeline.is_empty() {
            if self.battle().outcome.is_none() || self.table.is_over() {
                return Err(FoldError::UnexpectedBattle);
            }
            if !start.is_sound() {
                return Err(FoldError::UnsoundScenario);
            }
        }
        self.revision = start.revision;
        self.sleepers = Sleepers::default();
        self.extend_timeline(TimelineEntry::Started(start.clone()))?;
        self.add_report();
        Ok(())
    }

    fn apply_opening(&mut self, opening: &Opening, time: Timestamp) -> Result<(), FoldError> {
        if opening.round <= self.last_round {
            return Err(FoldError::RoundOutOfOrder);
        }
        if self.battle().outcome.is_some() {
            return Err(FoldError::BattleIsOver);
        }
        let mut round = Round::new(opening.clone(), time, self.seats.deputised());
        if let Some(number) = opening.continues {
            let earlier = self.take_round(number)?;
            if earlier.is_locked {
                return Err(FoldError::RoundIsLocked);
            }
            round.continue_from(earlier);
        }
        for (commander, _) in self.sleepers.asleep() {
            round.status_mut(commander).sleep_on();
        }
        self.round = Some(round);
        self.last_round = opening.round;
        self.mail.is_restored = false;
        Ok(())
    }

    fn apply_submission(
        &mut self,
        submission: &Arc<Submission>,
        time: Timestamp,
    ) -> Result<(), FoldError> {
        let round = match &mut self.round {
            Some(round) if round.opening.round == submission.round => round,
            _ => return Err(FoldError::RoundNotOpen),
        };
        round
            .status_mut(submission.commander)
            .apply(submission, time);
        let first_round = round.continued.first().copied().unwrap_or(submission.round);
        if !submission.by_deputy {
            self.seats.forget_missed_deadlines(submission.commander);
        }
        self.extend_timeline(TimelineEntry::Ordered(submission.clone()))?;
        self.sleepers
            .apply_submission(submission, first_round, &self.table);
        Ok(())
    }

    fn apply_resolution(&mut self, resolution: &Arc<Resolution>) -> Result<(), FoldError> {
        let round = self.take_round(resolution.round)?;
        self.announce_resolution(&round, resolution);
        self.revision = resolution.revision;
        let ran_at_deadline = !resolution.forced && !round.is_locked;
        if ran_at_deadline {
            for &commander in &resolution.missing {
                self.seats.count_missed_deadline(commander);
            }
        }
        if resolution.secret.is_none() {
            self.unrevealed
                .insert(resolution.round, round.opening.clone());
        }
        self.mail.hold_for_approval(self.commits);
        let played = PlayedRound {
            round,
            resolution: resolution.clone(),
        };
        let turn_before = self.battle().track.turn;
        self.extend_timeline(TimelineEntry::Played(Arc::new(played)))?;
        self.sleepers
            .apply_round(self.timeline.len() - 1, &self.table, turn_before);
        self.add_report();
        Ok(())
    }

    /// Tells of anything unusual in a round that is about to join the timeline.
    fn announce_resolution(&mut self, round: &Round, resolution: &Resolution) {
        let expiry = Expiry::TimelineShorterThan(self.timeline.len() + 1);
        for (text, addressees) in announcements::forced_or_late(&self.table, round, resolution) {
            self.notices.announce(text, addressees, expiry);
        }
        if resolution.revision != self.revision {
            let text = announcements::upgrade(resolution.revision);
            self.notices.announce(text, Addressees::Everyone, expiry);
        }
    }

    fn apply_closing(&mut self, events: &[Event]) -> Result<(), FoldError> {
        let round = self.round.take().ok_or(FoldError::RoundNotOpen)?;
        self.extend_timeline(TimelineEntry::Closed(events.to_vec()))?;
        self.end_unplayed(round);
        Ok(())
    }

    fn apply_ruling(&mut self, ruling: &Arc<Ruling>) -> Result<(), FoldError> {
        if ruling.act != RulingAct::Narrate {
            // `ready` was said of a table that has changed.
            let round = self.round.as_mut().ok_or(FoldError::RoundNotOpen)?;
            round.take_back_ready(&ruling.told);
        }
        self.extend_timeline(TimelineEntry::Ruled(ruling.clone()))?;
        let text = ruling.words(self.battle());
        let audience = announcements::audience_of_ruling(ruling, self.scenario());
        let expiry = Expiry::TimelineShorterThan(self.timeline.len());
        self.notices.announce(text, audience, expiry);
        if self.battle().outcome.is_some()
            && let Some(round) = self.round.take()
        {
            self.end_unplayed(round);
        }
        Ok(())
    }

    fn apply_rollback(&mut self, number: u32, reason: &str) -> Result<(), FoldError> {
        let (index, round) = self
            .rollback_target(Some(number))
            .ok_or(FoldError::RoundNotSettled)?;
        self.round = Some(Round {
            is_locked: true,
            ..round.clone()
        });
        self.table = self.table_until(index);
        self.timeline.truncate(index);
        self.unplayed_rounds
            .retain(|(ended_at, _)| *ended_at < index);
        if let Some(revision) = self.timeline.iter().rev().find_map(TimelineEntry::revision) {
            self.revision = revision;
        }
        self.notices.roll_back(index);
        self.sleepers.roll_back(index);
        let text = announcements::rollback(&self.table, reason);
        self.notices
            .announce(text, Addressees::Everyone, Expiry::NextRollback);
        Ok(())
    }

    fn apply_secrets(&mut self, secrets: &[(u32, Digest)]) -> Result<(), FoldError> {
        for &(round, secret) in secrets {
            self.revealed.insert(round, secret);
            if self.unrevealed.remove(&round).is_none() {
                return Err(FoldError::RoundNotSealed);
            }
        }
        Ok(())
    }

    /// Closes the open round, which must have that number.
    fn take_round(&mut self, number: u32) -> Result<Round, FoldError> {
        match self.round.take() {
            Some(round) if round.opening.round == number => Ok(round),
            _ => Err(FoldError::RoundNotOpen),
        }
    }

    fn extend_timeline(&mut self, entry: TimelineEntry) -> Result<(), FoldError> {
        self.table.try_advance(&entry)?;
        self.timeline.push(entry);
        Ok(())
    }

    /// The latest entry of the timeline has ended the battle while `round` was open.
    fn end_unplayed(&mut self, round: Round) {
        self.unplayed_rounds.push((self.timeline.len() - 1, round));
        self.add_report();
    }

    /// Gives the latest entry of the timeline a report of its own.
    fn add_report(&mut self) {
        let couriers = if self.battle().outcome.is_some() {
            Couriers::All
        } else {
            Couriers::DueByTurn(self.battle().track.turn)
        };
        self.notices.add_report(self.timeline.len() - 1, couriers);
    }

    /// Makes this commit the latest edition of the current report. After a rollback there are
    /// editions of later reports, which are void.
    fn add_edition(&mut self) {
        let stage = self.table.stage();
        self.editions.split_off(&stage);
        self.editions.insert(stage, self.commits);
    }
}

//! The state of a game, and the questions that can be asked of it. `fold.rs` builds it from a log.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;

use super::deadline::ClockState;
use super::entry::{Opening, Start};
use super::notices::Notices;
use super::outbox::{MailState, OutboxItem};
use super::round::Round;
use super::seats::{Player, Seats};
use super::sleep::Sleepers;
use super::table::{ReportStage, TableState};
use super::timeline::{PlayedRound, TimelineEntry};
use crate::dice::Digest;
use crate::engine::Battle;
use crate::error::{Error, Result};
use crate::id::{CommanderId, UnitId};
use crate::scenario::{Commander, Scenario};

#[derive(Debug, Clone, PartialEq)]
pub struct State {
    pub table: TableState,
    /// What brought the table about, leaving out whatever was rolled back.
    pub timeline: Vec<TimelineEntry>,
    /// The rounds that were open when a battle was ended, each with the index of that ending in the
    /// timeline. A rollback can open them again.
    pub(super) unplayed_rounds: Vec<(usize, Round)>,
    /// The open call for orders.
    pub round: Option<Round>,
    /// The highest round there has been.
    pub last_round: u32,
    /// The rounds, void or not, that were played under fog and whose secrets are still kept.
    pub unrevealed: BTreeMap<u32, Opening>,
    /// The secrets of rounds under fog that have since been shown.
    pub revealed: BTreeMap<u32, Digest>,
    /// For each report, the commit of its latest edition.
    pub editions: BTreeMap<ReportStage, usize>,
    pub(super) notices: Notices,
    /// The revision of the rules that settled the latest round.
    pub revision: u32,
    pub seats: Seats,
    pub sleepers: Sleepers,
    pub mail: MailState,
    pub clock: ClockState,
    /// How many commits have been applied.
    pub commits: usize,
    /// The hash of the last commit.
    pub receipt: Digest,
}

/// The table and the open round.
impl State {
    pub(super) fn new(start: &Arc<Start>) -> Self {
        Self {
            table: TableState::new(start),
            timeline: Vec::new(),
            unplayed_rounds: Vec::new(),
            round: None,
            last_round: 0,
            unrevealed: BTreeMap::new(),
            revealed: BTreeMap::new(),
            editions: BTreeMap::new(),
            notices: Notices::default(),
            revision: start.revision,
            seats: Seats::default(),
            sleepers: Sleepers::default(),
            mail: MailState::default(),
            clock: ClockState::default(),
            commits: 0,
            receipt: Digest::default(),
        }
    }

    /// The current battle.
    pub fn battle(&self) -> &Battle {
        self.table.battle()
    }

    /// The current battle's scenario.
    pub fn scenario(&self) -> &Scenario {
        self.table.scenario()
    }

    /// The commander that a user named.
    pub fn commander(&self, name: &str) -> Result<&Commander> {
        self.scenario().commander(name)
    }

    /// The unit that a user named, in this battle or an earlier one.
    pub fn unit_named(&self, name: &str) -> Result<UnitId> {
        match self.battle().named(name) {
            Ok(unit) => Ok(unit.id()),
            Err(error) => self.unit_in_any_battle(name).ok_or(error),
        }
    }

    fn unit_in_any_battle(&self, name: &str) -> Option<UnitId> {
        let starts = self.timeline.iter().filter_map(TimelineEntry::as_start);
        let units = starts.flat_map(|start| &start.scenario.units);
        units.map(|unit| unit.id).find(|id| id.as_str() == name)
    }

    /// The open round, or why there is none.
    pub fn open_round(&self) -> Result<&Round> {
        if let Some(round) = &self.round {
            return Ok(round);
        }
        let game = &self.table.start().game;
        if self.table.is_over() {
            let cause = format!("the game \"{game}\" is over");
            let remedy = format!("`galloper report {game}` shows how it ended.");
            Err(Error::new(cause, remedy).on_page("Its last report shows how it ended."))
        } else {
            let cause = "the campaign's next battle has not opened yet";
            let remedy = format!("`galloper resolve {game}` opens it.");
            Err(Error::new(cause, remedy).on_page("The umpire opens it from the game's page."))
        }
    }
}

/// The timeline and the reports.
impl State {
    /// The rounds that were played and stand, each with its index in the timeline.
    pub fn played(&self) -> impl DoubleEndedIterator<Item = (usize, &PlayedRound)> {
        let entries = self.timeline.iter().enumerate();
        entries.filter_map(|(index, entry)| Some((index, entry.as_played()?)))
    }

    /// The round that a rollback would open again, with its index in the timeline. It is the round of
    /// that number, or else the latest, if that was played or saw a battle end.
    pub fn rollback_target(&self, number: Option<u32>) -> Option<(usize, &Round)> {
        let played = self.played().map(|(index, played)| (index, &played.round));
        let unplayed = self
            .unplayed_rounds
            .iter()
            .map(|(index, round)| (*index, round));
        played
            .chain(unplayed)
            .filter(|(_, round)| number.is_none_or(|number| round.opening.round == number))
            .max_by_key(|(index, _)| *index)
    }

    /// How many of that commander's submissions stand.
    pub fn submissions_by(&self, commander: CommanderId) -> usize {
        let is_theirs = |entry: &&TimelineEntry| match entry {
            TimelineEntry::Ordered(submission) => submission.commander == commander,
            _ => false,
        };
        self.timeline.iter().filter(is_theirs).count()
    }

    /// The index in the timeline at which the latest battle began.
    pub fn index_of_latest_start(&self) -> usize {
        self.timeline
            .iter()
            .rposition(|entry| entry.as_start().is_some())
            .unwrap_or(0)
    }

    /// The table as it stood before the entry at that index in the timeline.
    pub fn table_until(&self, index: usize) -> TableState {
        let first_start = self.timeline.first().and_then(TimelineEntry::as_start);
        let mut table = TableState::new(first_start.unwrap_or(self.table.start()));
        for entry in &self.timeline[..index] {
            table.advance(entry);
        }
        table
    }

    /// The commit of the latest report, which changes with every round, ruling and rollback.
    pub fn edition(&self) -> usize {
        self.editions
            .last_key_value()
            .map_or(0, |(_, commit)| *commit)
    }

    /// The commit of the current battle's briefing.
    pub fn briefing(&self) -> usize {
        let battle = self.table.earlier_battles();
        let first_report = self
            .editions
            .iter()
            .find(|(stage, _)| stage.battle == battle);
        first_report.map_or(0, |(_, commit)| *commit)
    }

    /// The latest report's notices that every one of `readers` is told. With none, that is all.
    pub fn notices_read_by(&self, readers: &[CommanderId]) -> Vec<String> {
        self.notices.read_by(readers)
    }

    /// The same for one commander, with the notices of any reports that they slept through.
    pub fn notices_for(&self, commander: CommanderId) -> Vec<String> {
        let first_slept = self
            .sleepers
            .sleep_of(commander)
            .and_then(|sleep| sleep.rounds.first());
        self.notices
            .read_since(commander, first_slept.map(|(index, _)| *index))
    }

    /// Whether the open round can be played at once, since it has a sleeper and nobody awake.
    pub fn is_everyone_asleep(&self) -> bool {
        let Some(round) = &self.round else {
            return false;
        };
        let is_held_up =
            round.is_locked || self.mail.unapproved.is_some() || self.clock.pause.is_some();
        !is_held_up
            && round.waiting().is_empty()
            && self.sleepers.asleep().next().is_some()
            && round
                .human_commanders()
                .all(|commander| self.sleepers.is_asleep(commander))
    }

    /// The latest report's notices that are addressed to nobody in particular.
    pub fn public_notices(&self) -> Vec<String> {
        self.notices.public()
    }
}

/// What needs more than one of the table, the seats, the mail and the clock.
impl State {
    /// When the open round's orders are due. There is no deadline until its report has gone to
    /// somebody, or while the game is paused.
    pub fn deadline(&self) -> Option<Timestamp> {
        if self.clock.pause.is_some() {
            return None;
        }
        let round = self.round.as_ref()?;
        let deadline = self.deadline_given(round)?;
        Some(self.put_off(round, deadline))
    }

    /// The latest deadline that a report or the umpire has given, whoever is away.
    pub fn deadline_given(&self, round: &Round) -> Option<Timestamp> {
        let given = self
            .mail
            .reported_deadline(round, |_| true)
            .max(round.extended);
        given.or_else(|| self.deadline_without_reports(round))
    }

    /// While everyone who has an address is asleep, no report goes out to start the clock.
    fn deadline_without_reports(&self, round: &Round) -> Option<Timestamp> {
        self.sleepers.asleep().next()?;
        let schedule = self.clock.schedule.as_ref()?;
        let are_all_asleep = self
            .correspondents()
            .all(|commander| self.sleepers.is_asleep(commander));
        are_all_asleep.then(|| schedule.deadline(round.opened))
    }

    /// The deadline that a commander is told. Under fog they must not see it put off for an enemy
    /// who has woken.
    pub fn deadline_of(&self, commander: CommanderId) -> Option<Timestamp> {
        let deadline = self.deadline()?;
        let round = self.round.as_ref()?;
        let is_ally = |reader| self.scenario().are_allies(reader, commander);
        match self.mail.reported_deadline(round, is_ally) {
            Some(own) if self.table.is_fogged() => {
                Some(self.put_off(round, own.max(round.extended.unwrap_or(own))))
            }
            _ => Some(deadline),
        }
    }

    /// `deadline`, or else the day after the last of those who owe orders is back.
    pub fn put_off(&self, round: &Round, deadline: Timestamp) -> Timestamp {
        let owing = round.opening.owing.iter();
        let away_until = owing.filter_map(|&commander| self.seats.away_until(commander));
        self.clock.put_off(deadline, away_until)
    }

    /// When the countdown that players see runs out: so many minutes into the round, or else at
    /// the deadline.
    pub fn countdown(&self) -> Option<Timestamp> {
        let round = self.round.as_ref()?;
        if round.is_locked || self.mail.unapproved.is_some() {
            return None;
        }
        if self.clock.has_countdown() {
            self.clock.countdown_end(round.opened)
        } else {
            self.deadline()
        }
    }

    /// The time zone in which that commander, or else the umpire, is told the time.
    pub fn zone_of(&self, commander: Option<CommanderId>) -> &str {
        let own_zone = commander.and_then(|commander| self.seats.zone_of(commander));
        own_zone.unwrap_or(self.clock.default_zone())
    }

    /// The number that a letter shows. Under fog each reader's letters are counted apart, or the
    /// gaps would tell of others' mail.
    pub fn label_of(&self, number: u32) -> u32 {
        if self.battle().has_fog {
            self.mail.earlier_letters_to_reader(number)
        } else {
            number
        }
    }
}

/// Short ways to the methods of the same names on `Seats` and `MailState`.
impl State {
    pub fn player(&self, commander: CommanderId) -> Player {
        self.seats.player(commander)
    }

    pub fn deputised(&self) -> BTreeSet<CommanderId> {
        self.seats.deputised()
    }

    pub fn correspondents(&self) -> impl Iterator<Item = CommanderId> {
        self.seats.correspondents()
    }

    pub fn resigned(&self) -> Vec<CommanderId> {
        self.seats.resigned()
    }

    pub fn unsent(&self) -> impl Iterator<Item = (u32, &OutboxItem)> {
        self.mail.unsent()
    }

    pub fn letters_to(
        &self,
        commander: CommanderId,
    ) -> impl DoubleEndedIterator<Item = (u32, &OutboxItem)> + Clone {
        self.mail.letters_to(commander)
    }

    pub fn letters_of(&self, round: &Round) -> impl Iterator<Item = &OutboxItem> {
        self.mail.letters_of(round)
    }

    pub fn report_awaited(&self, round: &Round, commander: CommanderId) -> Option<u32> {
        self.mail.report_awaited(round, commander)
    }

    pub fn is_cut_off(&self, round: &Round, commander: CommanderId) -> bool {
        self.mail.is_cut_off(round, commander)
    }
}

//! A game's state: a fold of its log.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

use super::entry::{AdminEvent, Commit, Entry, Opening, Resolution, Ruling, Start, with_reason};
use super::letters::{ClockState, MailState, Seats};
use super::notices::{Lifetime, Notices};
use super::round::Round;
use super::table::{PlayedRound, ReportStage, TableState, TimelineEntry};
use crate::dice::Digest;
use crate::engine::{Act, Battle};
use crate::error::{Error, Result};
use crate::id::{CommanderId, UnitId};
use crate::scenario::{Commander, Scenario};
use crate::store::chain::damage;
use crate::text::listed;

#[derive(Debug, Clone, PartialEq)]
pub struct State {
    pub table: TableState,
    /// What brought the course about, leaving out whatever was rolled back.
    pub timeline: Vec<TimelineEntry>,
    /// The rounds in which a battle was ended without being played, each with the place of that in the timeline.
    endings: Vec<(usize, Round)>,
    /// The open call for orders.
    pub round: Option<Round>,
    /// The highest round there has been.
    pub last_round: u32,
    /// The rounds, void or not, that were played under fog and whose secrets are still kept.
    pub sealed: BTreeMap<u32, Opening>,
    pub revealed: BTreeMap<u32, Digest>,
    /// For each report, the commit of its latest edition.
    pub editions: BTreeMap<ReportStage, usize>,
    pub(super) notices: Notices,
    /// That of the rules which settled the latest round.
    pub revision: u32,
    pub seats: Seats,
    pub mail: MailState,
    pub clock: ClockState,
    /// How many commits have been applied.
    pub commits: usize,
    /// The hash of the last commit.
    pub receipt: Digest,
}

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
            _ => Err(damage("the log does not begin with the start of a game")),
        }
    }

    fn new(start: &Arc<Start>) -> Self {
        Self {
            table: TableState::new(start),
            timeline: Vec::new(),
            endings: Vec::new(),
            round: None,
            last_round: 0,
            sealed: BTreeMap::new(),
            revealed: BTreeMap::new(),
            editions: BTreeMap::new(),
            notices: Notices::default(),
            revision: start.revision,
            seats: Seats::default(),
            mail: MailState::default(),
            clock: ClockState::default(),
            commits: 0,
            receipt: Digest::default(),
        }
    }

    /// The notices of the latest report that every one of `readers` is told. With none, that is all.
    pub fn notices_read_by(&self, readers: &[CommanderId]) -> Vec<String> {
        self.notices.read_by(readers)
    }

    /// The notices of the latest report that are addressed to nobody in particular.
    pub fn public_notices(&self) -> Vec<String> {
        self.notices.public()
    }

    /// The current battle.
    pub fn battle(&self) -> &Battle {
        self.table.battle()
    }

    /// The current battle's scenario.
    pub fn scenario(&self) -> &Scenario {
        self.table.scenario()
    }

    pub fn apply(&mut self, commit: &Commit) -> Result<()> {
        self.apply_watched(commit, |_, _| Ok(()))
    }

    /// The same, showing `watch` each entry with the state that it meets.
    pub fn apply_watched(&mut self, commit: &Commit, mut watch: impl FnMut(&Self, &Entry) -> Result<()>) -> Result<()> {
        self.take_private(commit);
        for entry in &commit.entries {
            watch(self, entry)?;
            self.enter(entry, commit)
                .ok_or_else(|| damage("this line records something that cannot follow from those before"))?;
            if entry.makes_edition() {
                self.editions.split_off(&self.table.stage());
                self.editions.insert(self.table.stage(), self.commits);
            }
        }
        (self.receipt, self.commits) = (commit.hash, self.commits + 1);
        self.clock.latest_time = self.clock.latest_time.max(commit.time);
        Ok(())
    }

    /// The state as it would be after these entries.
    pub fn after(&self, entries: &[Entry], time: Timestamp) -> Result<Self> {
        let mut state = self.clone();
        state.apply(&Commit::unwritten(self.receipt, time, entries.to_vec()))?;
        Ok(state)
    }

    fn enter(&mut self, entry: &Entry, commit: &Commit) -> Option<()> {
        match entry {
            Entry::Started(start)
                if self.timeline.is_empty() || (self.battle().outcome.is_some() && !self.table.is_over()) =>
            {
                (self.timeline.is_empty() || start.is_sound()).then_some(())?;
                self.revision = start.revision;
                self.beat(TimelineEntry::Started(start.clone()))?;
                self.turn_page();
                Some(())
            }
            Entry::Opened(opening) if opening.round > self.last_round && self.battle().outcome.is_none() => {
                self.open(opening, commit.time)
            }
            Entry::Started(_) | Entry::Opened(_) => None,
            Entry::Submitted(submission) => {
                let round = self.round.as_mut().filter(|round| round.opening.round == submission.round)?;
                round.desks.entry(submission.commander).or_default().take(submission, commit.time);
                if let Some(player) =
                    self.seats.players.get_mut(&submission.commander).filter(|_| !submission.by_deputy)
                {
                    player.silences = 0;
                }
                self.beat(TimelineEntry::Ordered(submission.clone()))
            }
            Entry::Resolved(resolution) => self.resolve(resolution),
            Entry::Closed { events } => {
                self.endings.push((self.timeline.len(), self.round.take()?));
                self.beat(TimelineEntry::Closed(events.clone()))?;
                self.turn_page();
                Some(())
            }
            Entry::Ruled(ruling) => self.take_ruling(ruling),
            Entry::RolledBack { round, reason } => self.roll_back(*round, reason),
            Entry::Revealed(secrets) => secrets.iter().try_for_each(|&(round, secret)| {
                self.revealed.insert(round, secret);
                self.sealed.remove(&round).map(drop)
            }),
            Entry::Announced(text) => {
                self.notices.announce(text.clone(), None, self.lifetime_of_note(commit));
                Some(())
            }
            Entry::Admin(admin) => self.apply_admin(admin, commit),
        }
    }

    fn open(&mut self, opening: &Opening, time: Timestamp) -> Option<()> {
        let mut round = Round::new(opening.clone(), time, self.deputised());
        if let Some(number) = opening.continues {
            let earlier = self.round.take().filter(|earlier| earlier.opening.round == number && !earlier.is_locked)?;
            round.desks = earlier.desks;
            round.continued = [earlier.continued, vec![number]].concat();
        }
        self.last_round = opening.round;
        self.mail.is_restored = false;
        self.round = Some(round);
        Some(())
    }

    /// A note is about whatever else its commit records.
    fn lifetime_of_note(&self, commit: &Commit) -> Lifetime {
        let is_rollback = |entry: &Entry| matches!(entry, Entry::RolledBack { .. });
        let outlasts_rollback = |entry: &Entry| {
            matches!(
                entry,
                Entry::Admin(
                    AdminEvent::Seated { .. }
                        | AdminEvent::Deputised { .. }
                        | AdminEvent::Returned { .. }
                        | AdminEvent::Paced(_)
                        | AdminEvent::Vetting(_)
                )
            )
        };
        if commit.entries.iter().any(is_rollback) {
            Lifetime::UntilRollback
        } else if commit.entries.iter().any(|entry| matches!(entry, Entry::Admin(AdminEvent::Paused { .. }))) {
            Lifetime::UntilResumed
        } else if commit.entries.iter().any(outlasts_rollback) {
            Lifetime::Lasting
        } else {
            Lifetime::Needs(self.timeline.len())
        }
    }

    /// The latest beat has a report of its own. When a battle ends, every courier comes in.
    fn turn_page(&mut self) {
        let turn = if self.battle().outcome.is_some() { u32::MAX } else { self.battle().track.turn };
        self.notices.turn_page(self.timeline.len() - 1, turn);
    }

    fn beat(&mut self, beat: TimelineEntry) -> Option<()> {
        self.table.advance(&beat)?;
        self.timeline.push(beat);
        Some(())
    }

    fn resolve(&mut self, resolution: &Arc<Resolution>) -> Option<()> {
        let round = self.round.take().filter(|round| round.opening.round == resolution.round)?;
        let missing = listed(resolution.missing.iter().map(|&id| self.table.name_of(id)), "and");
        let lateness = match (resolution.forced, missing.is_empty()) {
            (true, true) => Some("The umpire forced this turn before the deadline.".to_owned()),
            (true, false) => {
                Some(format!("The umpire forced this turn. Not in, so keeping standing orders: {missing}."))
            }
            (false, false) if round.is_locked => Some(format!("Not in, so keeping standing orders: {missing}.")),
            (false, false) => Some(format!("Not in by the deadline, so keeping standing orders: {missing}.")),
            (false, true) => None,
        };
        let upgrade = (std::mem::replace(&mut self.revision, resolution.revision) != resolution.revision)
            .then(|| format!("Galloper was upgraded: from this turn the rules are at revision {}.", self.revision));
        for text in lateness.into_iter().chain(upgrade) {
            self.notices.announce(text, None, Lifetime::Needs(self.timeline.len() + 1));
        }
        for commander in resolution.missing.iter().filter(|_| !resolution.forced && !round.is_locked) {
            self.seats.players.entry(*commander).or_default().silences += 1;
        }
        if resolution.secret.is_none() {
            self.sealed.insert(resolution.round, round.opening.clone());
        }
        self.mail.unapproved = self.mail.unapproved.or(self.mail.needs_approval.then_some(self.commits));
        self.beat(TimelineEntry::Played(Arc::new(PlayedRound { round, resolution: resolution.clone() })))?;
        self.turn_page();
        Some(())
    }

    fn take_ruling(&mut self, ruling: &Arc<Ruling>) -> Option<()> {
        if ruling.act != Act::Narrate {
            // `ready` was said of a table that has changed.
            self.round.as_mut()?.unready(|commander| ruling.told.contains(&commander));
        }
        self.beat(TimelineEntry::Ruled(ruling.clone()))?;
        let lifetime = Lifetime::Needs(self.timeline.len());
        let is_for_everyone =
            ruling.act == Act::Narrate && self.scenario().commanders.iter().all(|seat| ruling.told.contains(&seat.id));
        let to = if is_for_everyone { None } else { Some(ruling.told.clone()) };
        self.notices.announce(ruling.words(&self.table.battle()), to, lifetime);
        if self.battle().outcome.is_some()
            && let Some(round) = self.round.take()
        {
            self.endings.push((self.timeline.len() - 1, round));
            self.turn_page();
        }
        Some(())
    }

    fn roll_back(&mut self, round: u32, reason: &str) -> Option<()> {
        let (place, open) = self.settled(Some(round))?;
        self.round = Some(Round { is_locked: true, ..open.clone() });
        self.endings.retain(|(ended, _)| *ended < place);
        self.table = self.table_until(place);
        self.timeline.truncate(place);
        self.revision = self.round_revision();
        self.notices.take_back(place);
        let text = format!("The umpire rolled the game back to before {} was played.", self.table.in_hand());
        self.notices.announce(with_reason(&text, Some(reason)), None, Lifetime::UntilRollback);
        Some(())
    }

    /// That of the latest round or start that stands.
    fn round_revision(&self) -> u32 {
        let revision = |beat: &TimelineEntry| match beat {
            TimelineEntry::Started(start) => Some(start.revision),
            TimelineEntry::Played(played) => Some(played.resolution.revision),
            _ => None,
        };
        self.timeline.iter().rev().find_map(revision).unwrap_or(self.revision)
    }

    /// The round of that number, or else the latest, that was played or ended a battle; and its place in the timeline.
    pub fn settled(&self, number: Option<u32>) -> Option<(usize, &Round)> {
        let played = self.played().map(|(place, played)| (place, &played.round));
        let all = played.chain(self.endings.iter().map(|(place, round)| (*place, round)));
        all.filter(|(_, round)| number.is_none_or(|number| round.opening.round == number))
            .max_by_key(|(place, _)| *place)
    }

    /// The rounds that stand, each with its place in the timeline.
    pub fn played(&self) -> impl DoubleEndedIterator<Item = (usize, &PlayedRound)> {
        let beats = self.timeline.iter().enumerate();
        beats.filter_map(
            |(place, beat)| if let TimelineEntry::Played(played) = beat { Some((place, &**played)) } else { None },
        )
    }

    /// How many of that commander's submissions stand.
    pub fn submissions_by(&self, commander: CommanderId) -> usize {
        self.timeline
            .iter()
            .filter(|beat| matches!(beat, TimelineEntry::Ordered(sent) if sent.commander == commander))
            .count()
    }

    /// The place in the timeline at which the latest battle began.
    pub fn place_of_latest_start(&self) -> usize {
        self.timeline.iter().rposition(|beat| matches!(beat, TimelineEntry::Started(_))).unwrap_or(0)
    }

    /// The course as it stood before the beat at `place`.
    pub fn table_until(&self, place: usize) -> TableState {
        let first =
            if let Some(TimelineEntry::Started(start)) = self.timeline.first() { start } else { &self.table.start() };
        let mut table = TableState::new(first);
        for beat in &self.timeline[..place] {
            table.advance(beat);
        }
        table
    }

    /// The commit of the latest report, which changes with every round, ruling and rollback.
    pub fn edition(&self) -> usize {
        self.editions.values().next_back().copied().unwrap_or(0)
    }

    /// The commit of the present battle's briefing.
    pub fn briefing(&self) -> usize {
        let of_this_battle = self.editions.iter().find(|(stage, _)| stage.battle == self.table.earlier_battles());
        of_this_battle.map_or(0, |(_, commit)| *commit)
    }

    /// The unit that a user named, in this battle or an earlier one.
    pub fn unit_named(&self, name: &str) -> Result<UnitId> {
        let starts = self
            .timeline
            .iter()
            .filter_map(|beat| if let TimelineEntry::Started(start) = beat { Some(start) } else { None });
        let earlier =
            || starts.flat_map(|start| &start.scenario.units).map(|unit| unit.id).find(|id| id.as_str() == name);
        self.battle().named(name).map(|unit| unit.id()).or_else(|error| earlier().ok_or(error))
    }

    /// The commander that a user named.
    pub fn commander(&self, name: &str) -> Result<&Commander> {
        self.scenario().commander(name)
    }

    /// The open round, or why there is none.
    pub fn open_round(&self) -> Result<&Round> {
        self.round.as_ref().ok_or_else(|| {
            let game = &self.table.start().game;
            if !self.table.is_over() {
                return Error::new(
                    "the campaign's next battle has not opened yet",
                    format!("`galloper resolve {game}` opens it."),
                )
                .on_page("The umpire opens it from the game's page.");
            }
            Error::new(format!("the game \"{game}\" is over"), format!("`galloper report {game}` shows how it ended."))
                .on_page("Its last report shows how it ended.")
        })
    }
}

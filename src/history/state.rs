//! A game's state: a fold of its log.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;

use super::entry::{Commit, Entry, Opening, Resolution, Start, Submission};
use super::letters::Correspondence;
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::id::Id;
use crate::orders::Signal;
use crate::rules::Battle;
use crate::scenario::{Commander, Scenario};
use crate::store::chain::damage;
use crate::words::listed;

#[derive(Debug, Clone, PartialEq)]
pub struct State {
    pub start: Arc<Start>,
    pub battle: Battle,
    /// The open call for orders.
    pub round: Option<Round>,
    /// The highest round there has been.
    pub last_round: u32,
    /// The rounds of the latest turn, each with its commitment.
    pub latest: Vec<(Digest, Arc<Resolution>)>,
    /// What the latest report must announce.
    pub notices: Vec<String>,
    /// What has been announced since, for the next report.
    pub(super) announced: Vec<String>,
    revision: u32,
    pub post: Correspondence,
    /// How many commits have been applied.
    pub commits: usize,
    /// The hash of the last commit.
    pub receipt: Digest,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Round {
    pub opening: Opening,
    pub desks: BTreeMap<Id, Desk>,
    pub opened: Timestamp,
    pub extended: Option<Timestamp>,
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

    fn take(&mut self, submission: &Submission, time: Timestamp) {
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

impl State {
    /// Folds a log. An error comes with the number of the commit at fault, from 0.
    pub fn fold(commits: &[Commit]) -> Result<Self, (usize, Error)> {
        Self::fold_until(commits, |_| false)
    }

    /// Folds a log up to the first commit after which `is_wanted`, or else to its end.
    pub fn fold_until(commits: &[Commit], mut is_wanted: impl FnMut(&Self) -> bool) -> Result<Self, (usize, Error)> {
        let Some(Entry::Started(start)) = commits.first().and_then(|commit| commit.entries.first()) else {
            return Err((0, damage("the log does not begin with the start of a game")));
        };
        let mut state = Self::new(start.clone());
        for (number, commit) in commits.iter().enumerate() {
            state.apply(commit).map_err(|error| (number, error))?;
            if is_wanted(&state) {
                break;
            }
        }
        Ok(state)
    }

    fn new(start: Arc<Start>) -> Self {
        Self {
            battle: Battle::new(&start.scenario),
            round: None,
            last_round: 0,
            latest: Vec::new(),
            notices: Vec::new(),
            announced: Vec::new(),
            revision: start.revision,
            post: Correspondence::default(),
            commits: 0,
            receipt: Digest::default(),
            start,
        }
    }

    pub fn apply(&mut self, commit: &Commit) -> Result<()> {
        self.take_private(commit);
        for entry in &commit.entries {
            self.enter(entry, commit.time)
                .ok_or_else(|| damage("this line records something that cannot follow from those before"))?;
        }
        (self.receipt, self.commits) = (commit.hash, self.commits + 1);
        Ok(())
    }

    fn enter(&mut self, entry: &Entry, time: Timestamp) -> Option<()> {
        match entry {
            Entry::Started(start) if self.last_round == 0 => {
                start.events.iter().try_for_each(|event| self.battle.apply(event))
            }
            Entry::Opened(opening) if opening.round > self.last_round => {
                self.last_round = opening.round;
                self.round =
                    Some(Round { opening: opening.clone(), desks: BTreeMap::new(), opened: time, extended: None });
                Some(())
            }
            Entry::Started(_) | Entry::Opened(_) => None,
            Entry::Submitted(submission) => {
                let round = self.round.as_mut().filter(|round| round.opening.round == submission.round)?;
                round.desks.entry(submission.commander).or_default().take(submission, time);
                submission.orders.iter().try_for_each(|(unit, orders)| self.battle.order(*unit, orders.clone()))
            }
            Entry::Resolved(resolution) => self.resolve(resolution),
            Entry::Closed { events } => {
                self.round.take()?;
                self.notices = std::mem::take(&mut self.announced);
                events.iter().try_for_each(|event| self.battle.apply(event))
            }
            Entry::Announced(text) => {
                self.announced.extend((!self.announced.contains(text)).then(|| text.clone()));
                Some(())
            }
            Entry::Post(postal) => self.enter_postal(postal, time),
        }
    }

    fn resolve(&mut self, resolution: &Arc<Resolution>) -> Option<()> {
        let round = self.round.take().filter(|round| round.opening.round == resolution.round)?;
        if !self.battle.midway {
            self.latest.clear();
        }
        self.latest.push((round.opening.commitment, resolution.clone()));
        self.notices = std::mem::take(&mut self.announced);
        let missing = listed(resolution.missing.iter().map(|&id| self.name_of(id)), "and");
        match (resolution.forced, missing.is_empty()) {
            (true, true) => self.notices.push("The umpire forced this turn before the deadline.".to_owned()),
            (true, false) => self
                .notices
                .push(format!("The umpire forced this turn. Not in, so keeping standing orders: {missing}.")),
            (false, false) => {
                self.notices.push(format!("Not in by the deadline, so keeping standing orders: {missing}."))
            }
            (false, true) => {}
        }
        if std::mem::replace(&mut self.revision, resolution.revision) != resolution.revision {
            self.notices
                .push(format!("Galloper was upgraded: from this turn the rules are at revision {}.", self.revision));
        }
        resolution.events.iter().try_for_each(|event| self.battle.apply(event))
    }

    pub fn scenario(&self) -> &Scenario {
        &self.start.scenario
    }

    pub fn name_of(&self, commander: Id) -> &str {
        self.scenario().commanders.iter().find(|known| known.id == commander).map_or("someone", |known| &known.name)
    }

    /// The commander that a user named.
    pub fn commander(&self, name: &str) -> Result<&Commander> {
        self.scenario().commander(name)
    }

    /// The open round, or why there is none.
    pub fn open_round(&self) -> Result<&Round> {
        self.round.as_ref().ok_or_else(|| {
            let game = &self.start.game;
            Error::new(format!("the game \"{game}\" is over"), format!("`galloper report {game}` shows how it ended."))
        })
    }
}

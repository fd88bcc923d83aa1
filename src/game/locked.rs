//! A game under its lock: how it is opened, and how entries are committed to its log. Every change
//! to a game ends here.

use jiff::Timestamp;

use super::record::Record;
use crate::error::Result;
use crate::history::{AdminEvent, Entry, Private, State};
use crate::store::{HighWater, Home, Lock, stamp};

/// A game that is locked for reading, deciding and appending.
pub struct Game {
    pub(super) record: Record,
    _lock: Lock,
}

impl Record {
    /// Takes the game's lock, and reads its log again only if someone has written to it.
    pub fn lock(self) -> Result<Game> {
        let _lock = self.dir.lock()?;
        let record = if self.is_current() {
            self
        } else {
            Self::at(self.dir)?
        };
        record.check_not_gone_back()?;
        Ok(Game { record, _lock })
    }
}

impl Game {
    pub fn open(home: &Home, name: &str) -> Result<Self> {
        let game = Self::open_to_recover(home, name)?;
        game.record.check_not_gone_back()?;
        Ok(game)
    }

    /// Opens it even if its last line is torn. That round may be played again, since with the same
    /// orders its dice give the same result.
    pub fn open_to_resolve(home: &Home, name: &str) -> Result<Self> {
        let game = Self::open_to_recover(home, name)?;
        if !game.record.lacks_only_a_torn_line() {
            game.record.check_not_gone_back()?;
        }
        Ok(game)
    }

    /// Opens it even if its log has gone back, for `resume` or `recover`.
    pub fn open_to_recover(home: &Home, name: &str) -> Result<Self> {
        let dir = home.game(name)?;
        let _lock = dir.lock()?;
        let record = Record::at(dir)?;
        Ok(Self { record, _lock })
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn state(&self) -> &State {
        &self.record.state
    }

    /// Gives up the lock.
    pub fn release(self) -> Record {
        self.record
    }

    /// Judges this log by the mark of the home that it is being restored into.
    pub(crate) fn adopt_high_water(&mut self, mark: Option<HighWater>) {
        self.record.high_water = mark;
    }

    pub fn record_admin(&mut self, events: Vec<AdminEvent>, now: Timestamp) -> Result<()> {
        self.commit(events.into_iter().map(Entry::Admin).collect(), now)
    }

    /// Commits entries that have no private part.
    pub(super) fn commit(&mut self, entries: Vec<Entry>, now: Timestamp) -> Result<()> {
        self.commit_with(entries, Private::default(), now)
    }

    /// The entries are tried on a copy of the state first, because one that did not follow from the
    /// rest would make the log unreadable for good.
    pub(super) fn commit_with(
        &mut self,
        entries: Vec<Entry>,
        private: Private,
        now: Timestamp,
    ) -> Result<()> {
        self.record.state.after(&entries, now)?;
        self.append(entries, private, now)
    }

    /// Commits entries that the caller has already tried.
    pub(super) fn append(
        &mut self,
        entries: Vec<Entry>,
        private: Private,
        now: Timestamp,
    ) -> Result<()> {
        let record = &mut self.record;
        let commit = record.chain.append(now, entries, unless_empty(private))?;
        record.state.apply(&commit)?;
        record.commits.push(commit);
        record.stamp = Some(stamp(&record.dir.log()));
        record.raise_high_water();
        Ok(())
    }
}

/// The log leaves out a private part that has nothing in it.
pub(super) fn unless_empty(private: Private) -> Option<Private> {
    if private == Private::default() {
        None
    } else {
        Some(private)
    }
}

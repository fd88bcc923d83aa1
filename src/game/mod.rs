//! The one place that changes a game.

mod archive;
mod backup;
mod clock;
mod issue;
mod messages;
mod postal;
mod reports;
mod request;
mod resolve;
mod rulings;
mod start;
mod submit;

use jiff::Timestamp;

pub use archive::replay;
pub use backup::{back_up, restore, zipped};
pub use messages::{Message, Posted, post_messages};
pub use postal::Delivery;
pub use reports::{Format, render};
pub use request::Request;
pub use start::{Setup, load_scenario, opening, scenario_source};
pub use submit::{Hand, MAX_MESSAGES, Reading, numbered, read_back};

use crate::error::{Error, Result};
use crate::history::{Commit, Entry, Private, Stage, State};
use crate::store::chain::{Chain, damaged};
use crate::store::{GameDir, Home, Lock};

/// A game as it stood when its log was read.
pub struct Record {
    pub dir: GameDir,
    pub commits: Vec<Commit>,
    pub state: State,
}

impl Record {
    /// A game, or an export that lies anywhere.
    pub fn at(dir: GameDir) -> Result<Self> {
        Ok(Self::load(dir)?.0)
    }

    /// Takes no lock: a commit that is being written meanwhile looks torn, and is passed over.
    pub fn read(home: &Home, name: &str) -> Result<Self> {
        Self::at(home.game(name)?)
    }

    fn load(dir: GameDir) -> Result<(Self, Chain)> {
        let (chain, commits) = Chain::read(&dir.log())?;
        let state = State::fold(&commits).map_err(|(number, error)| damaged(&dir.log(), number + 1, error))?;
        Ok((Self { dir, commits, state }, chain))
    }

    /// The state just after the commit of that number, from 0.
    pub fn state_at(&self, commit: usize) -> Result<State> {
        if commit + 1 >= self.commits.len() {
            return Ok(self.state.clone());
        }
        State::fold(&self.commits[..=commit]).map_err(|(number, error)| damaged(&self.dir.log(), number + 1, error))
    }

    /// The state as that turn's report shows it, with any corrections. `None` is the latest report.
    pub fn state_after(&self, turn: Option<u32>) -> Result<State> {
        let (now, battle) = (self.state.stage(), &self.state.battle);
        let wanted = match turn {
            Some(turn) if turn <= battle.turn => Stage { turn, midway: false },
            Some(turn) if turn > battle.turn + u32::from(battle.midway) => {
                return Err(Error::new(
                    format!("turn {turn} has not been played"),
                    format!("Give a turn from 0 to {}.", battle.turn),
                ));
            }
            _ => now,
        };
        self.state_at(self.state.editions.range(..=wanted).next_back().map_or(0, |(_, commit)| *commit))
    }
}

/// A game that is locked for reading, deciding and appending.
pub struct Game {
    record: Record,
    chain: Chain,
    _lock: Lock,
}

impl std::ops::Deref for Game {
    type Target = Record;
    fn deref(&self) -> &Record {
        &self.record
    }
}

impl Game {
    pub fn open(home: &Home, name: &str) -> Result<Self> {
        let dir = home.game(name)?;
        let lock = dir.lock()?;
        let (record, chain) = Record::load(dir)?;
        Ok(Self { record, chain, _lock: lock })
    }

    /// Gives up the lock.
    pub fn release(self) -> Record {
        self.record
    }

    fn commit(&mut self, now: Timestamp, entries: Vec<Entry>, private: Private) -> Result<()> {
        let commit = self.chain.append(now, entries, Some(private).filter(|private| *private != Private::default()))?;
        self.record.state.apply(&commit)?;
        self.record.commits.push(commit);
        Ok(())
    }
}

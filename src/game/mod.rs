//! The one place that changes a game.

mod clock;
mod postal;
mod reports;
mod resolve;
mod start;
mod submit;

use jiff::Timestamp;

pub use postal::Delivery;
pub use reports::{Format, render};
pub use start::{Setup, load_scenario, opening, scenario_source};
pub use submit::{numbered, read_back};

use crate::error::{Error, Result};
use crate::history::{Commit, Entry, Private, State};
use crate::store::chain::{Chain, damaged};
use crate::store::{GameDir, Home, Lock};

/// A game as it stood when its log was read.
pub struct Record {
    pub dir: GameDir,
    pub commits: Vec<Commit>,
    pub state: State,
}

impl Record {
    /// Takes no lock: a commit that is being written meanwhile looks torn, and is passed over.
    pub fn read(home: &Home, name: &str) -> Result<Self> {
        Ok(Self::load(home.game(name)?)?.0)
    }

    fn load(dir: GameDir) -> Result<(Self, Chain)> {
        let (chain, commits) = Chain::read(&dir.log())?;
        let state = State::fold(&commits).map_err(|(number, error)| damaged(&dir.log(), number + 1, error))?;
        Ok((Self { dir, commits, state }, chain))
    }

    /// The state just after the first commit of which `is_wanted`.
    pub fn state_when(&self, is_wanted: impl FnMut(&State) -> bool) -> Result<State> {
        State::fold_until(&self.commits, is_wanted)
            .map_err(|(number, error)| damaged(&self.dir.log(), number + 1, error))
    }

    /// The state as that turn's report shows it. `None` is the latest report.
    pub fn state_after(&self, turn: Option<u32>) -> Result<State> {
        let battle = &self.state.battle;
        let wanted = match turn {
            Some(turn) if turn <= battle.turn => (turn, false),
            Some(turn) if turn > battle.turn + u32::from(battle.midway) => {
                return Err(Error::new(
                    format!("turn {turn} has not been played"),
                    format!("Give a turn from 0 to {}.", battle.turn),
                ));
            }
            _ => (battle.turn, battle.midway),
        };
        self.state_when(|state| (state.battle.turn, state.battle.midway) == wanted)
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

//! The one place that changes a game.

mod admin;
mod archive;
mod backup;
mod clock;
mod deputies;
mod issue;
mod messages;
mod plan;
mod recovery;
mod replay;
mod reports;
mod request;
mod resolve;
mod restore;
mod rulings;
mod sitting;
mod start;
mod submit;

use jiff::Timestamp;

pub use admin::{Delivery, Presence, copies};
pub use backup::{back_up, zipped};
pub use clock::is_in_the_future;
pub use deputies::draft;
pub use messages::{Message, Posted, ToUmpire, post_messages, to_umpire};
pub use plan::{GameSource, load_campaign, load_scenario, scenario_source};
pub use replay::replay;
pub use reports::{Format, page, render, render_close_up};
pub use request::Request;
pub use restore::{Mended, RestoredSettings, games_in, is_vacant, restore, restore_game};
pub use sitting::Chapter;
pub use start::{COMPUTER, Setup, opening};
pub use submit::{Hand, MAX_MESSAGES, Reading, numbered, read_back};

use crate::error::{Error, Result};
use crate::history::{Commit, Entry, Private, State};
use crate::store::chain::{Chain, damaged};
use crate::store::{GameDir, HighWater, Home, Lock, stamp};

/// A game as it stood when its log was read.
pub struct Record {
    pub dir: GameDir,
    pub commits: Vec<Commit>,
    pub state: State,
    chain: Chain,
    /// That of the log, from no later than when it was read.
    stamp: String,
    /// How far the log had ever got by then.
    high_water: Option<HighWater>,
}

impl Record {
    /// A game, or an export that lies anywhere.
    pub fn at(dir: GameDir) -> Result<Self> {
        let (stamp, high_water) = (stamp(&dir.log()), dir.high_water());
        let (chain, commits) = Chain::read(&dir.log())?;
        let state = State::fold(&commits).map_err(|(number, error)| damaged(&dir.log(), number + 1, error))?;
        Ok(Self { dir, commits, state, chain, stamp, high_water })
    }

    /// Takes no lock: a commit that is being written meanwhile looks torn, and is passed over.
    pub fn read(home: &Home, name: &str) -> Result<Self> {
        Self::at(home.game(name)?)
    }

    /// If this changes, so has the log.
    pub fn stamp(&self) -> &str {
        &self.stamp
    }

    /// Takes the game's lock, and reads its log again only if someone has written to it.
    pub fn lock(self) -> Result<Game> {
        let _lock = self.dir.lock()?;
        let is_current = !self.chain.is_torn() && self.stamp == stamp(&self.dir.log());
        let record = if is_current { self } else { Self::at(self.dir)? };
        record.check_not_gone_back()?;
        Ok(Game { record, _lock })
    }

    /// The state just after the commit of that number, from 0.
    pub fn state_at(&self, commit: usize) -> Result<State> {
        if commit + 1 >= self.commits.len() {
            return Ok(self.state.clone());
        }
        State::fold(&self.commits[..=commit]).map_err(|(number, error)| damaged(&self.dir.log(), number + 1, error))
    }

    /// The state as a report shows it, with any corrections. `None` is the latest turn, or the latest battle of a campaign.
    pub fn state_after(&self, battle: Option<usize>, turn: Option<u32>) -> Result<State> {
        self.state_at(self.edition(battle, turn)?)
    }

    /// The number of the commit after which that report was last written.
    fn edition(&self, battle: Option<usize>, turn: Option<u32>) -> Result<usize> {
        let fought = self.state.table.stage().battle + 1;
        let number = battle.unwrap_or(fought);
        let editions = self.state.editions.iter().filter(|(stage, _)| stage.battle + 1 == number);
        let Some((last, _)) = editions.clone().next_back() else {
            return Err(Error::new(
                format!("there has been no battle {number}"),
                format!("Give a number from 1 to {fought}."),
            ));
        };

        let mut editions = editions.filter(|(stage, _)| turn.is_none_or(|turn| stage.track.turn_shown() == turn));
        let unplayed = || {
            Error::new(
                format!("turn {} has not been played", turn.unwrap_or(0)),
                format!("Give a turn from 0 to {}.", last.track.turn),
            )
        };
        Ok(*editions.next_back().ok_or_else(unplayed)?.1)
    }
}

/// A game that is locked for reading, deciding and appending.
pub struct Game {
    record: Record,
    _lock: Lock,
}

impl Game {
    pub fn open(home: &Home, name: &str) -> Result<Self> {
        let game = Self::open_to_recover(home, name)?;
        game.record().check_not_gone_back()?;
        Ok(game)
    }

    /// A round whose line was torn may be played again, since with the same orders its dice give the same result.
    pub fn open_to_resolve(home: &Home, name: &str) -> Result<Self> {
        let game = Self::open_to_recover(home, name)?;
        if !game.record().lacks_only_a_torn_line() {
            game.record().check_not_gone_back()?;
        }
        Ok(game)
    }

    /// Opens it even if its log has gone back, for `resume` or `recover`.
    pub fn open_to_recover(home: &Home, name: &str) -> Result<Self> {
        let dir = home.game(name)?;
        Ok(Self { _lock: dir.lock()?, record: Record::at(dir)? })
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

    /// Entries are tried first, because one that did not follow from the rest would shut the game for good.
    fn commit(&mut self, now: Timestamp, entries: Vec<Entry>, private: Private) -> Result<()> {
        self.state().after(&entries, now)?;
        self.append(now, entries, private)
    }

    fn append(&mut self, now: Timestamp, entries: Vec<Entry>, private: Private) -> Result<()> {
        let commit =
            self.record.chain.append(now, entries, Some(private).filter(|private| *private != Private::default()))?;
        self.record.state.apply(&commit)?;
        self.record.commits.push(commit);
        self.record.stamp = stamp(&self.record().dir.log());
        self.record.raise_high_water();
        Ok(())
    }
}

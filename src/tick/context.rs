//! What every step of a tick works with: the settings, the clock, the stored mail and the games.
//!
//! The steps are free functions that take a `TickContext`. It calls none of them.

use jiff::Timestamp;

use super::hints::{Hint, Hints};
use super::mail_store::MailStore;
use super::tally::TickSummary;
use crate::email::Config;
use crate::error::{Error, Result};
use crate::game::{Game, Record};
use crate::store::{Home, Index, stamp};

/// Tells the time. Tests and the demonstration have clocks of their own.
pub type Clock<'a> = &'a dyn Fn() -> Timestamp;

pub struct TickContext<'a> {
    pub home: &'a Home,
    pub config: Config,
    clock: Clock<'a>,
    /// What earlier ticks found out, kept to make this one quick.
    pub index: Index,
    pub mail_store: MailStore,
    pub hints: Hints,
    pub tally: TickSummary,
}

impl<'a> TickContext<'a> {
    /// It knows of no games until `load_hints` is called.
    pub fn new(home: &'a Home, clock: Clock<'a>) -> Result<Self> {
        Ok(Self {
            home,
            config: Config::read(home)?,
            clock,
            index: Index::default(),
            mail_store: MailStore::new(home),
            hints: Hints::new(),
            tally: TickSummary::default(),
        })
    }

    pub fn now(&self) -> Timestamp {
        (self.clock)()
    }

    /// Loads the index, and reads each log that has changed since. The home must be locked.
    pub fn load_hints(&mut self) -> Result<()> {
        self.index = Index::load(self.home);
        for name in self.home.games()? {
            if let Some(hint) = self.index.get::<Hint>(&hint_key(&name))
                && hint.stamp == stamp(&self.home.log_of(&name))
            {
                self.hints.insert(name, hint);
            } else if let Err(error) = self.refresh_hint(&name) {
                self.report_game_trouble(&name, error);
            }
        }
        Ok(())
    }

    /// Reads a game's log for a new hint.
    pub fn refresh_hint(&mut self, name: &str) -> Result<()> {
        let record = Record::read(self.home, name)?;
        record.check_not_gone_back()?;
        self.update_hint(&record);
        Ok(())
    }

    pub fn update_hint(&mut self, record: &Record) {
        let hint = Hint::of(record);
        self.index.set(&hint_key(&record.dir.name), &hint);
        self.hints.insert(record.dir.name.clone(), hint);
    }

    /// The names of the games whose hints pass the test.
    pub fn games_where(&self, test: impl Fn(&Hint) -> bool) -> Vec<String> {
        let games = self.hints.iter().filter(|(_, hint)| test(hint));
        games.map(|(name, _)| name.clone()).collect()
    }

    /// Works on a game under its lock, and updates its hint even if the work fails.
    pub fn change_game<T>(
        &mut self,
        name: &str,
        work: impl FnOnce(&mut Self, &mut Game) -> Result<T>,
    ) -> Result<T> {
        let mut game = Game::open(self.home, name)?;
        let result = game
            .correct_for_wrong_clock(self.now())
            .and_then(|()| work(self, &mut game));
        self.update_hint(game.record());
        result
    }

    /// Puts an error in the tally and the umpire's digest. It never fails, because trouble with
    /// one game must not hold up another.
    pub fn report_game_trouble(&mut self, game: &str, error: Error) {
        let key = format!("trouble/{}", error.cause);
        let now = self.now();
        let noted = self
            .mail_store
            .note_for_umpire(key, Some(game), error.to_string(), now);

        let mut errors = vec![error];
        errors.extend(noted.err());
        errors.retain(|error| !self.tally.troubles.contains(error));
        self.tally.troubles.extend(errors);
    }

    /// Reports a trouble only the first time that any tick meets it, and returns when that was.
    pub fn report_trouble_once(
        &mut self,
        key: String,
        game: Option<&str>,
        error: Error,
    ) -> Result<Timestamp> {
        if let Some(time) = self.mail_store.noted_at(&key)? {
            return Ok(time);
        }
        let now = self.now();
        self.mail_store
            .note_for_umpire(key, game, error.in_words(), now)?;
        self.tally.troubles.push(error);
        Ok(now)
    }
}

/// Where the index keeps a game's hint.
fn hint_key(game: &str) -> String {
    format!("game/{game}")
}

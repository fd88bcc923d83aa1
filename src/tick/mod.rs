//! A pass of the post: fetch, acknowledge, remind, resolve what is due, and send.

mod attachments;
mod authenticate;
mod compose;
mod demo;
mod digest;
mod fetch;
mod grant_commands;
mod handle_mail;
mod held;
mod hints;
mod mail_commands;
mod mail_store;
mod progress;
mod roles;
mod schedule;
mod send;
mod setup;
mod signature;
mod split_reply;
mod surrender;
mod thread;
mod unwrapping;

use std::path::{Path, PathBuf};

use jiff::Timestamp;

pub use demo::demo;
pub use digest::pass_to_umpire;
pub use held::{Glance, glance_at};
pub use mail_commands::Request;
pub use mail_store::{Held, held_mail};
pub use progress::{outlook, progress, standing};
pub use schedule::runs_at;
pub use setup::{Answers, PRESETS, Preset, Question, set_up, try_account};

use crate::email::{Arrival, Config, Incoming, read_mail};
use crate::error::{Error, Result};
use crate::game::{Game, Mended, Record, is_in_the_future, restore_game};
use crate::store::{Home, Index, Lock, stamp};
use hints::{Hint, Hints};
use mail_store::MailStore;

/// Tells the time. Tests and the demonstration have clocks of their own.
pub type Clock<'a> = &'a dyn Fn() -> Timestamp;

/// What a pass did.
#[derive(Debug, Default)]
pub struct Tally {
    pub read: usize,
    pub held: usize,
    pub sent: usize,
    /// Each game, with its headline.
    pub resolved: Vec<(String, String)>,
    /// What went wrong. None of it lost anything, and the next pass tries again.
    pub troubles: Vec<Error>,
    /// Those of the troubles that kept some mail from being stored.
    pub unstored: Vec<Error>,
}

pub struct Office<'a> {
    home: &'a Home,
    config: Config,
    clock: Clock<'a>,
    index: Index,
    mail_store: MailStore,
    games: Hints,
    tally: Tally,
    _lock: Option<Lock>,
}

impl<'a> Office<'a> {
    /// Holds the home's lock, so any number of passes can be started at once.
    pub fn open(home: &'a Home, clock: Clock<'a>) -> Result<Self> {
        let (office, lock) = (Self::for_held_mail(home, clock)?, home.lock()?);
        let mut office = Self { index: Index::load(home), _lock: Some(lock), ..office };
        for name in home.games()? {
            let hint = office.index.get::<Hint>(&format!("game/{name}"));
            match hint.filter(|hint| hint.stamp == stamp(&home.log_of(&name))) {
                Some(hint) => drop(office.games.insert(name, hint)),
                None => office.attempt(&name, |office| office.look_again(&name)),
            }
        }
        Ok(office)
    }

    /// Only for `accept` and `dismiss`. It does not wait for a pass, which a mail server may be holding up.
    pub fn for_held_mail(home: &'a Home, clock: Clock<'a>) -> Result<Self> {
        Ok(Self {
            home,
            config: Config::read(home)?,
            clock,
            index: Index::default(),
            mail_store: MailStore::new(home),
            games: Hints::new(),
            tally: Tally::default(),
            _lock: None,
        })
    }

    pub fn tick(mut self) -> Result<Tally> {
        // A round is resolved only after a fetch that began once it was due, and worked.
        let began = (self.clock)();
        let fetched = self.fetch();
        self.tally.troubles.extend(fetched.as_ref().err().cloned());
        for name in self.games_where(|hint| is_in_the_future(hint.latest, began)) {
            self.attempt(&name, |office| office.change(&name, |_, _| Ok(())));
        }
        let unapplied = self.take_waiting()?;
        for name in self.games_where(|hint| hint.due.is_some_and(|due| due <= began)) {
            match &fetched {
                _ if unapplied.contains(&name) => {}
                Ok(awaited) => self.attempt(&name, |office| {
                    office.change(&name, |office, game| office.do_what_is_due(game, began, awaited))
                }),
                Err(error) => {
                    let text = format!("The game is waiting, because its mail cannot be fetched: {error}");
                    self.mail_store.tell(
                        format!("unfetched/{name}/{}", began.strftime("%F")),
                        Some(&name),
                        text,
                        began,
                    )?;
                }
            }
        }
        self.dispatch()?;
        Ok(self.close())
    }

    /// Takes in the mail at these paths and acts on it. The answers go with the next tick.
    pub fn receive(mut self, paths: &[PathBuf]) -> Result<Tally> {
        for path in paths {
            let mut keep = |arrival: Arrival| {
                fetch::admit(&mut self.mail_store, &arrival, Incoming::parse(&arrival.raw).as_ref(), (self.clock)())
            };
            if let Err(error) = read_mail(path, &mut keep) {
                self.tally.unstored.push(error.clone());
                self.tally.troubles.push(error);
            }
        }
        self.take_waiting()?;
        Ok(self.close())
    }

    /// Mends one game from a backup. Orders that came by mail for its open round, and were lost with its log, are taken again.
    pub fn restore_game(mut self, backup: &Path, name: &str) -> Result<Mended> {
        let mended = restore_game(self.home, backup, name, (self.clock)())?;
        self.look_again(name)?;
        if mended == Mended::FromBackup {
            self.recall_lost_mail(name)?;
            self.forget_what_was_seen();
        }
        self.take_waiting()?;
        self.close();
        Ok(mended)
    }

    fn games_where(&self, test: impl Fn(&Hint) -> bool) -> Vec<String> {
        self.games.iter().filter(|(_, hint)| test(hint)).map(|(name, _)| name.clone()).collect()
    }

    /// Reports a trouble the first time that it is met, and returns when that was.
    fn trouble_once(&mut self, key: String, game: Option<&str>, error: Error) -> Result<Timestamp> {
        if let Some(time) = self.mail_store.told_at(&key)? {
            return Ok(time);
        }
        let now = (self.clock)();
        self.mail_store.tell(key, game, error.in_words(), now)?;
        self.tally.troubles.push(error);
        Ok(now)
    }

    fn close(self) -> Tally {
        self.index.save();
        self.tally
    }

    /// Trouble with one game never holds up another.
    fn attempt(&mut self, game: &str, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = work(self) {
            let told =
                self.mail_store.tell(format!("trouble/{}", error.cause), Some(game), error.to_string(), (self.clock)());
            self.tally.troubles.extend(
                [Some(error), told.err()]
                    .into_iter()
                    .flatten()
                    .filter(|new| !self.tally.troubles.contains(new))
                    .collect::<Vec<_>>(),
            );
        }
    }

    fn look_again(&mut self, name: &str) -> Result<()> {
        let record = Record::read(self.home, name)?;
        record.check_not_gone_back()?;
        self.remember(&record);
        Ok(())
    }

    /// Works on a game under its lock.
    fn change<T>(&mut self, name: &str, work: impl FnOnce(&mut Self, &mut Game) -> Result<T>) -> Result<T> {
        let mut game = Game::open(self.home, name)?;
        let done = game.mend_clock((self.clock)()).and_then(|()| work(self, &mut game));
        self.remember(game.record());
        done
    }

    fn remember(&mut self, record: &Record) {
        let hint = Hint::of(record);
        self.index.set(&format!("game/{}", record.dir.name), &hint);
        self.games.insert(record.dir.name.clone(), hint);
    }
}

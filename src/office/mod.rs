//! A pass of the post: fetch, acknowledge, remind, resolve what is due, and send.

mod answer;
mod demo;
mod digest;
mod dispatch;
mod fetch;
mod intake;
mod letters;
mod mailroom;
mod progress;
mod reply;
mod requests;
mod schedule;
mod setup;

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use demo::demo;
pub use mailroom::{Held, held_mail, held_text};
pub use progress::{outlook, progress, standing};
pub use schedule::runs_at;
pub use setup::{Answers, PRESETS, Preset, Question, set_up, try_account};

use crate::error::{Error, Result};
use crate::game::{Game, Record};
use crate::post::{Config, read_mail};
use crate::store::{Home, Index, Lock, stamp};
use mailroom::Mailroom;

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

/// What the index remembers of a game, for as long as its log has the same stamp.
#[derive(Clone, Serialize, Deserialize)]
struct Hint {
    stamp: String,
    /// When it next needs attention, if no mail comes.
    due: Option<Timestamp>,
    owes_mail: bool,
    /// While it is being played by mail: when it began, and the players' addresses.
    in_play: Option<(Timestamp, Vec<String>)>,
}

/// Holds the home's lock, so any number of passes can be started at once.
pub struct Office<'a> {
    home: &'a Home,
    config: Config,
    clock: Clock<'a>,
    index: Index,
    mailroom: Mailroom,
    games: BTreeMap<String, Hint>,
    tally: Tally,
    _lock: Lock,
}

impl<'a> Office<'a> {
    pub fn open(home: &'a Home, clock: Clock<'a>) -> Result<Self> {
        let (config, lock) = (Config::read(home)?, Lock::take(&home.path("lock"))?);
        let (index, mailroom) = (Index::load(home), Mailroom::new(home));
        let mut office =
            Self { home, config, clock, index, mailroom, games: BTreeMap::new(), tally: Tally::default(), _lock: lock };
        for name in home.games()? {
            let hint = office.index.get::<Hint>(&format!("game/{name}"));
            match hint.filter(|hint| hint.stamp == stamp(&home.log_of(&name))) {
                Some(hint) => drop(office.games.insert(name, hint)),
                None => office.attempt(&name, |office| office.look_again(&name)),
            }
        }
        Ok(office)
    }

    pub fn tick(mut self) -> Result<Tally> {
        // A round is resolved only after a fetch that began once it was due, and worked.
        let began = (self.clock)();
        let failure = self.fetch().err();
        self.tally.troubles.extend(failure.clone());
        let unapplied = self.take_waiting()?;
        let due: Vec<String> = self
            .games
            .iter()
            .filter(|(_, hint)| hint.due.is_some_and(|due| due <= began))
            .map(|(name, _)| name.clone())
            .collect();
        for name in due.iter().filter(|name| !unapplied.contains(*name)) {
            match &failure {
                None => {
                    self.attempt(name, |office| office.change(name, |office, game| office.do_what_is_due(game, began)))
                }
                Some(error) => {
                    let text = format!("The game is waiting, because its mail cannot be fetched: {error}");
                    self.mailroom.tell(
                        format!("unfetched/{name}/{}", began.strftime("%F")),
                        Some(name),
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
            if let Err(error) = read_mail(path, &mut |_| true, &mut |arrival| self.admit(arrival, true)) {
                self.tally.unstored.push(error.clone());
                self.tally.troubles.push(error);
            }
        }
        self.take_waiting()?;
        Ok(self.close())
    }

    fn close(self) -> Tally {
        self.index.save();
        self.tally
    }

    /// Trouble with one game never holds up another.
    fn attempt(&mut self, game: &str, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = work(self) {
            let told =
                self.mailroom.tell(format!("trouble/{}", error.cause), Some(game), error.to_string(), (self.clock)());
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
        self.remember(&Record::read(self.home, name)?);
        Ok(())
    }

    /// Works on a game under its lock.
    fn change<T>(&mut self, name: &str, work: impl FnOnce(&mut Self, &mut Game) -> Result<T>) -> Result<T> {
        let mut game = Game::open(self.home, name)?;
        let done = work(self, &mut game);
        self.remember(&game);
        done
    }

    fn remember(&mut self, record: &Record) {
        let state = &record.state;
        let addresses: Vec<String> =
            state.post.players.values().filter_map(|player| Some(player.address.as_ref()?.to_lowercase())).collect();
        let hint = Hint {
            stamp: record.stamp().to_owned(),
            due: schedule::next_due(state),
            owes_mail: state.unsent().next().is_some(),
            in_play: (state.round.is_some() && !addresses.is_empty()).then(|| (record.commits[0].time, addresses)),
        };
        self.index.set(&format!("game/{}", record.dir.name), &hint);
        self.games.insert(record.dir.name.clone(), hint);
    }
}

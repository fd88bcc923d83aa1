//! Games and pages that are kept in memory for as long as their log does not change.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use axum::response::Response;

use super::responses::{Page, download};
use crate::error::Result;
use crate::game::{self, Record};
use crate::id::CommanderId;
use crate::store::{Home, Secrets, stamp};

const MAX_GAMES: usize = 64;

/// Nothing that is guarded here is ever left half changed, so a panic elsewhere does not spoil it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Worked out by whoever asks first, while the others wait.
type Once<T> = Arc<OnceLock<Result<T>>>;

pub struct Open {
    pub whole: Record,
    /// Without a turn that waits for the umpire's approval, if one does.
    earlier: Option<Record>,
    pub secrets: Secrets,
    pages: Mutex<HashMap<String, Once<Page>>>,
}

impl Open {
    /// What players and the room may be shown.
    pub fn public(&self) -> &Record {
        self.earlier.as_ref().unwrap_or(&self.whole)
    }

    pub fn is_held(&self) -> bool {
        self.earlier.is_some()
    }

    /// The page of that name, which depends on nothing but the log.
    pub fn page(&self, name: String, make: impl FnOnce() -> Result<Page>) -> Result<Page> {
        let page = locked(&self.pages).entry(name).or_default().clone();
        page.get_or_init(make).clone()
    }

    /// `record` is the whole game, or its public part.
    pub fn replay(&self, record: &Record) -> Result<Response> {
        let page = self.page(format!("replay {}", record.commits.len()), || crate::export::replay(&record.state).map(Page::new));
        Ok(page?.into_replay())
    }
}

pub fn export(record: &Record) -> Result<Response> {
    Ok(download(&format!("{}.jsonl", record.dir.name), record.export(record.commits.len())?))
}

/// What the desk's list says of a game.
#[derive(Clone)]
pub struct Spine {
    pub title: String,
    pub progress: String,
    pub is_over: bool,
    /// Whether it has one player, against the computer, and no mail.
    pub is_solo: bool,
    /// The time of each message to the umpire.
    pub messages: Vec<jiff::Timestamp>,
    /// Each commander who is a person, with their name.
    pub persons: Vec<(CommanderId, String)>,
}

impl Spine {
    fn of(record: &Record) -> Self {
        let state = &record.state;
        let persons = state.scenario().commanders.iter().filter(|seat| !state.player(seat.id).is_computer);
        let persons: Vec<(CommanderId, String)> = persons.map(|seat| (seat.id, seat.name.clone())).collect();
        Self {
            title: state.table.title(),
            progress: crate::tick::progress(state)
                + if state.round.is_some() && state.clock.pause.is_some() { " Paused." } else { "" },
            is_over: state.table.is_over(),
            is_solo: persons.len() == 1 && state.clock.schedule.is_none(),
            messages: record.messages_to_umpire().iter().map(|message| message.time).collect(),
            persons,
        }
    }
}

/// The stamp of a log, and what was read from it.
type Stamped = (String, Once<Arc<Open>>);

#[derive(Default)]
pub struct Shelf {
    games: Mutex<HashMap<String, Stamped>>,
    /// For every game, however many there are, with the stamp of its log.
    spines: Mutex<HashMap<String, (String, Result<Spine>)>>,
}

impl Shelf {
    pub fn spine(&self, home: &Home, name: &str) -> Result<Spine> {
        let stamp = stamp(&home.log_of(name));
        if let Some((_, spine)) = locked(&self.spines).get(name).filter(|(known, _)| *known == stamp) {
            return spine.clone();
        }
        let spine = Record::read(home, name).map(|record| Spine::of(&record));
        locked(&self.spines).insert(name.to_owned(), (stamp, spine.clone()));
        spine
    }

    pub fn open(&self, home: &Home, name: &str) -> Result<Arc<Open>> {
        // Stamped before it is read, so that a commit made in between makes it stale, not wrong.
        let dir = home.game(name)?;
        let (stamp, mut games) = (stamp(&dir.log()), locked(&self.games));
        if games.get(name).is_none_or(|(known, game)| *known != stamp || game.get().is_some_and(Result::is_err)) {
            let surplus = games.keys().next().filter(|_| games.len() >= MAX_GAMES).cloned();
            surplus.map(|name| games.remove(&name));
            games.insert(name.to_owned(), (stamp, Once::default()));
        }
        let game = games[name].1.clone();
        drop(games);
        let read = || {
            let (secrets, whole) = (dir.secrets()?, Record::at(dir)?);
            Ok(Arc::new(Open { earlier: whole.approved()?, whole, secrets, pages: Mutex::default() }))
        };
        game.get_or_init(read).clone()
    }
}

//! Games and pages that are kept in memory for as long as their log does not change.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::http::Answer;
use crate::error::Result;
use crate::game::Record;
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
    pages: Mutex<HashMap<String, Once<Answer>>>,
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
    pub fn page(&self, name: String, make: impl FnOnce() -> Result<Answer>) -> Result<Answer> {
        let page = locked(&self.pages).entry(name).or_default().clone();
        page.get_or_init(make).clone()
    }
}

/// The stamp of a log, and what was read from it.
type Stamped = (String, Once<Arc<Open>>);

#[derive(Default)]
pub struct Shelf {
    games: Mutex<HashMap<String, Stamped>>,
    /// For every game, however many there are: the stamp of its log, its title and how it stands.
    spines: Mutex<HashMap<String, [String; 3]>>,
}

impl Shelf {
    /// A game's title, and how it stands or why it cannot be read.
    pub fn spine(&self, home: &Home, name: &str) -> (String, String) {
        let stamp = stamp(&home.log_of(name));
        let known = locked(&self.spines).get(name).filter(|[known, ..]| *known == stamp).cloned();
        let [stamp, title, words] = known.unwrap_or_else(|| match Record::read(home, name) {
            Ok(record) => [stamp, record.state.title(), crate::office::progress(&record.state)],
            Err(error) => [stamp, String::new(), error.to_string()],
        });
        locked(&self.spines).insert(name.to_owned(), [stamp, title.clone(), words.clone()]);
        (title, words)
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

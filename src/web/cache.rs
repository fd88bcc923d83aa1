//! Keeps games and their summaries in memory for as long as their logs do not change.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::cached_game::{CachedGame, SharedOnce};
use super::game_summary::GameSummary;
use super::mutex::locked;
use crate::error::Result;
use crate::game::Record;
use crate::store::{Home, stamp};

const MAX_GAMES: usize = 64;

struct CacheEntry<T> {
    /// The log's size and time. It is taken before the log is read, so that a commit made in
    /// between makes the entry stale, not wrong.
    log_stamp: String,
    value: T,
}

type GameSlot = SharedOnce<Arc<CachedGame>>;

#[derive(Default)]
pub struct GameCache {
    games: Mutex<HashMap<String, CacheEntry<GameSlot>>>,
    /// For every game, however many there are.
    summaries: Mutex<HashMap<String, CacheEntry<Result<GameSummary>>>>,
}

impl GameCache {
    pub fn summary(&self, home: &Home, name: &str) -> Result<GameSummary> {
        let log_stamp = stamp(&home.log_of(name));
        if let Some(entry) = locked(&self.summaries).get(name)
            && entry.log_stamp == log_stamp
        {
            return entry.value.clone();
        }
        let summary = Record::read(home, name).map(|record| GameSummary::of(&record));
        let entry = CacheEntry {
            log_stamp,
            value: summary.clone(),
        };
        locked(&self.summaries).insert(name.to_owned(), entry);
        summary
    }

    pub fn game(&self, home: &Home, name: &str) -> Result<Arc<CachedGame>> {
        let dir = home.game(name)?;
        let slot = self.slot(name, stamp(&dir.log()));
        slot.get_or_init(|| CachedGame::read(dir).map(Arc::new))
            .clone()
    }

    /// The game's slot, or an empty one if its log has changed or could not be read last time.
    fn slot(&self, name: &str, log_stamp: String) -> GameSlot {
        let mut games = locked(&self.games);
        if let Some(entry) = games.get(name)
            && entry.log_stamp == log_stamp
            && !matches!(entry.value.get(), Some(Err(_)))
        {
            return entry.value.clone();
        }
        if games.len() >= MAX_GAMES
            && let Some(evicted) = games.keys().next().cloned()
        {
            games.remove(&evicted);
        }
        let slot = GameSlot::default();
        let entry = CacheEntry {
            log_stamp,
            value: slot.clone(),
        };
        games.insert(name.to_owned(), entry);
        slot
    }
}

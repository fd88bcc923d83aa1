//! What the desk remembers of a game. None of it is part of the game, so the file can be deleted at any time.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::store::{GameDir, Lock, write_synced};

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notebook {
    /// For each table that is kept, the commit that each of its move sheets was made at.
    pub sheets: BTreeMap<String, Vec<Digest>>,
    /// The time of the latest message to the umpire that has been marked as read.
    pub read_until: Option<Timestamp>,
    pub is_put_away: bool,
}

impl Notebook {
    pub fn of(game: &GameDir) -> Self {
        let bytes = std::fs::read(game.notebook()).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn has_read(&self, time: Timestamp) -> bool {
        Some(time) <= self.read_until
    }

    pub fn change<T>(game: &GameDir, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let _lock = Lock::take(&game.notebook().with_extension("lock"))?;
        let before = Self::of(game);
        let mut notebook = before.clone();
        let done = work(&mut notebook)?;
        if notebook != before {
            write_synced(&game.notebook(), serde_json::to_vec(&notebook).map_err(Error::internal)?)?;
        }
        Ok(done)
    }
}

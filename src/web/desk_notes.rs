//! What the desk remembers of a game. None of it is part of the game, so its file can be deleted at
//! any time.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::store::{GameDir, Lock, write_synced};

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DeskNotes {
    /// For each real table, the commit that each of its move sheets was made at.
    pub sheets: BTreeMap<String, Vec<Digest>>,
    /// The time of the latest message to the umpire that has been marked as read.
    pub read_until: Option<Timestamp>,
    pub is_put_away: bool,
}

impl DeskNotes {
    pub fn read(game: &GameDir) -> Self {
        let bytes = std::fs::read(game.notebook()).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Whether the message of this time has been marked as read.
    pub fn has_read(&self, time: Timestamp) -> bool {
        self.read_until.is_some_and(|until| time <= until)
    }

    /// Works on the notes under their lock, and saves them if they changed.
    pub fn change<T>(game: &GameDir, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let path = game.notebook();
        let _lock = Lock::take(&path.with_extension("lock"))?;
        let before = Self::read(game);
        let mut notes = before.clone();
        let result = work(&mut notes)?;
        if notes != before {
            write_synced(&path, serde_json::to_vec(&notes).map_err(Error::internal)?)?;
        }
        Ok(result)
    }
}

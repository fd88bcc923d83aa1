//! Tells every player of something that the umpire has done.

use jiff::Timestamp;

use crate::error::Result;
use crate::game::letters::queue_for_all;
use crate::game::locked::Game;
use crate::game::reason::explained;
use crate::history::{Entry, Letter};

impl Game {
    /// Commits `entries`, and tells every player `text`, both by mail and in the next report.
    pub(super) fn announce(
        &mut self,
        mut entries: Vec<Entry>,
        text: String,
        now: Timestamp,
    ) -> Result<()> {
        entries.extend(queue_for_all(
            &self.record.state,
            &Letter::Notice(text.clone()),
        ));
        entries.push(Entry::Announced(text));
        self.commit(entries, now)
    }

    /// Puts a note in the next report.
    pub fn note(&mut self, text: &str, reason: Option<&str>, now: Timestamp) -> Result<()> {
        self.commit(vec![Entry::Announced(explained(text, reason)?)], now)
    }
}

//! What a tick remembers of each game, so that the next need not read a log that has not changed.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::due_times::next_due;
use crate::email::is_same_person;
use crate::game::Record;

/// Mail may be dated this long before a game began, by a wrong clock or zone, and still be about
/// it.
const DATE_SLACK: SignedDuration = SignedDuration::from_hours(24);

/// A summary of one game. It is stored in the index as JSON, under these field names.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hint {
    /// The hint holds for as long as the log has this stamp.
    pub stamp: String,
    /// When the game next needs attention, if no mail comes.
    pub due: Option<Timestamp>,
    pub owes_mail: bool,
    pub is_in_play: bool,
    /// The earliest time in its log.
    pub began: Timestamp,
    /// The latest time in its log.
    pub latest: Timestamp,
    /// The addresses of its players.
    pub addresses: Vec<String>,
}

/// The hint of each game, by its name.
pub type Hints = BTreeMap<String, Hint>;

impl Hint {
    pub fn of(record: &Record) -> Self {
        let state = &record.state;
        let times = record.commits.iter().map(|commit| commit.time);
        let players = state.seats.players.values();
        Self {
            stamp: record.stamp().to_owned(),
            due: next_due(state),
            owes_mail: state.unsent().next().is_some(),
            is_in_play: state.round.is_some(),
            began: times.min().unwrap_or_default(),
            latest: state.clock.latest_time,
            addresses: players
                .filter_map(|player| player.address.clone())
                .collect(),
        }
    }

    pub fn is_due(&self, now: Timestamp) -> bool {
        self.due.is_some_and(|due| due <= now)
    }

    /// Whether the game had begun when a mail was written.
    pub fn had_begun(&self, written: Timestamp) -> bool {
        self.began.duration_since(written) <= DATE_SLACK
    }

    pub fn has_player(&self, address: &str) -> bool {
        self.addresses
            .iter()
            .any(|registered| is_same_person(address, registered))
    }
}

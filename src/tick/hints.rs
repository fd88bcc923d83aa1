//! What a pass remembers of each game, so that it need not read a log that has not changed.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{schedule, split_reply};
use crate::email::{Incoming, Nature, is_same_person};
use crate::game::Record;
use crate::id::CommanderId;
use crate::store::Home;

/// Mail may be dated this long before a game began, by a wrong clock or zone, and still be about it.
const DATE_SLACK: SignedDuration = SignedDuration::from_hours(24);

/// It holds for as long as the log has the same stamp.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hint {
    pub stamp: String,
    /// When it next needs attention, if no mail comes.
    pub due: Option<Timestamp>,
    pub owes_mail: bool,
    pub is_in_play: bool,
    /// The earliest and the latest time in its log.
    pub began: Timestamp,
    pub latest: Timestamp,
    /// Those of its players.
    pub addresses: Vec<String>,
}

pub type Hints = BTreeMap<String, Hint>;

impl Hint {
    pub fn of(record: &Record) -> Self {
        let state = &record.state;
        Self {
            stamp: record.stamp().to_owned(),
            due: schedule::next_due(state),
            owes_mail: state.unsent().next().is_some(),
            is_in_play: state.round.is_some(),
            began: record.commits.iter().map(|commit| commit.time).min().unwrap_or_default(),
            latest: state.clock.latest_time,
            addresses: state.seats.players.values().filter_map(|player| player.address.clone()).collect(),
        }
    }

    /// Whether the game had begun when a mail was written.
    pub fn had_begun(&self, written: Timestamp) -> bool {
        self.began.duration_since(written) <= DATE_SLACK
    }

    pub fn has_player(&self, address: &str) -> bool {
        self.addresses.iter().any(|registered| is_same_person(address, registered))
    }
}

/// The seat of whoever writes from that address.
pub fn seat_of(record: &Record, from: &str) -> Option<CommanderId> {
    let state = &record.state;
    let seat_where = |test: &dyn Fn(&str) -> bool| {
        state.correspondents().find(|&seat| state.player(seat).address.is_some_and(|address| test(&address)))
    };
    seat_where(&|address| address.eq_ignore_ascii_case(from))
        .or_else(|| seat_where(&|address| is_same_person(from, address)))
}

/// The game that a mail with no key is meant for. Either its sender plays in it, and it has an order or a request for
/// it; or it is a bounce of mail to one of its players.
pub fn keyless_game(home: &Home, games: &Hints, mail: &Incoming, written: Timestamp) -> Option<String> {
    let mut games: Vec<(&String, &Hint)> = games.iter().filter(|(_, hint)| hint.had_begun(written)).collect();
    if mail.nature == Nature::Bounce {
        let is_for =
            |hint: &Hint| hint.is_in_play && hint.addresses.iter().any(|address| mail.is_bare_bounce_for(address));
        return games.into_iter().find(|(_, hint)| is_for(hint)).map(|(name, _)| name.clone());
    }
    let from = mail.from.as_ref().filter(|_| mail.nature == Nature::Person)?;
    games.retain(|(_, hint)| hint.has_player(from));
    games.sort_by_key(|(_, hint)| std::cmp::Reverse((hint.is_in_play, hint.latest)));
    let content = games.first().and_then(|_| mail.content())?;
    let is_for = |record: Record| {
        let seat = seat_of(&record, from).filter(|_| record.state.round.is_some());
        split_reply::is_meant_for_game(&content, seat.map(|seat| record.state.view(Some(seat)).roster()).as_ref())
    };
    games.into_iter().map(|(name, _)| name).find(|name| Record::read(home, name).is_ok_and(is_for)).cloned()
}

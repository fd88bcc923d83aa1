//! Takes back a turn or a result. The log keeps what was taken back, and marks it void.

use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::game::issue::Occasion;
use crate::game::locked::Game;
use crate::game::reason::checked_reason;
use crate::game::record::Record;
use crate::history::{AdminEvent, Entry, PlayedRound, Round, State, TimelineEntry};
use crate::id::CommanderId;
use crate::model::Event;

impl Game {
    /// Takes back `turn`, or else the latest round or result, and all that followed. Without
    /// `reopen` the round keeps its orders and dice.
    pub fn roll_back(
        &mut self,
        turn: Option<u32>,
        reopen: bool,
        reason: &str,
        now: Timestamp,
    ) -> Result<()> {
        let state = &self.record.state;
        let (place, round) = match turn {
            Some(turn) => first_round_of(state, turn).ok_or_else(|| not_played(state, turn))?,
            None => state
                .rollback_target(None)
                .ok_or_else(nothing_to_roll_back)?,
        };
        let mut entries = vec![Entry::RolledBack {
            round: round.opening.round,
            reason: checked_reason(reason)?,
        }];

        // A round that ended the battle unplayed has no dice to keep.
        let was_played = matches!(state.timeline[place], TimelineEntry::Played(_));
        if reopen || !was_played {
            entries.push(self.record.next_round(state.table_until(place).battle())?);
            let text = "Orders are open again, with new dice. \
                        Those that you gave for this turn stand unless you change them.";
            entries.push(Entry::Announced(text.to_owned()));
        }
        if let Some(commander) = who_conceded(&self.record) {
            entries.push(Entry::Admin(AdminEvent::Returned { commander }));
        }
        if state.mail.unapproved.is_some() {
            entries.push(Entry::Admin(AdminEvent::Approved));
        }
        self.issue(entries, Occasion::Rollback, now)
    }
}

/// The round that began that turn of the current battle, and its place in the timeline.
fn first_round_of(state: &State, turn: u32) -> Option<(usize, &Round)> {
    let battle_start = state.index_of_latest_start();
    let (place, played) = state
        .played()
        .rfind(|&(place, played)| place > battle_start && begins_turn(played, turn))?;
    Some((place, &played.round))
}

fn begins_turn(played: &PlayedRound, wanted: u32) -> bool {
    let mut events = played.resolution.events.iter();
    events.any(|event| matches!(event, Event::Began { turn, .. } if *turn == wanted))
}

fn not_played(state: &State, turn: u32) -> Error {
    let last_turn = state.battle().track.turn_shown();
    if last_turn > 0 {
        Error::new(
            format!("turn {turn} has not been played"),
            format!("Give a turn from 1 to {last_turn}."),
        )
    } else if state.index_of_latest_start() > 0 {
        Error::new(
            "no turn of this battle has been played",
            "Give no turn, to take back how the last one ended.",
        )
    } else {
        nothing_to_roll_back()
    }
}

fn nothing_to_roll_back() -> Error {
    Error::new("no turn has been played", "There is nothing to roll back.")
}

/// The commander whose resignation ended the game, if one did. A rollback gives back their seat.
fn who_conceded(record: &Record) -> Option<CommanderId> {
    let outcome = record.state.battle().outcome.as_ref()?;
    if !outcome.conceded {
        return None;
    }
    let mut entries = record
        .commits
        .iter()
        .rev()
        .flat_map(|commit| &commit.entries);
    entries.find_map(|entry| match entry {
        Entry::Admin(AdminEvent::Resigned { commander }) => Some(*commander),
        _ => None,
    })
}

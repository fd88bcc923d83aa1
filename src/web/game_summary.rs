//! What the desk's list says of a game. It is small, so it can be cached for every game.

use jiff::Timestamp;

use crate::game::Record;
use crate::history::State;
use crate::id::CommanderId;
use crate::scenario::Commander;
use crate::tick;

#[derive(Clone)]
pub struct GameSummary {
    pub title: String,
    pub progress: String,
    pub is_over: bool,
    /// Whether it has one player, against the computer, and no mail.
    pub is_solo: bool,
    /// The time of each message to the umpire.
    pub message_times: Vec<Timestamp>,
    /// Each commander who is played by a person, with their name.
    pub humans: Vec<(CommanderId, String)>,
}

impl GameSummary {
    pub fn of(record: &Record) -> Self {
        let state = &record.state;
        let humans: Vec<_> = human_commanders(state)
            .map(|commander| (commander.id, commander.name.clone()))
            .collect();
        let mut progress = tick::progress(state);
        if state.round.is_some() && state.clock.pause.is_some() {
            progress.push_str(" Paused.");
        }
        let messages = record.messages_to_umpire();
        Self {
            title: state.table.title(),
            progress,
            is_over: state.table.is_over(),
            is_solo: humans.len() == 1 && state.clock.schedule.is_none(),
            message_times: messages.iter().map(|message| message.time).collect(),
            humans,
        }
    }
}

/// The commanders whom the computer does not play.
pub fn human_commanders(state: &State) -> impl Iterator<Item = &Commander> {
    let commanders = state.scenario().commanders.iter();
    commanders.filter(|commander| !state.player(commander.id).is_computer)
}

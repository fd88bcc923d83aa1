//! How a game's round is getting on, in the words of `galloper status` and the umpire's pages.

use jiff::Timestamp;

use super::due_times::runs_at;
use crate::email::format_time;
use crate::history::{Round, State};
use crate::id::CommanderId;
use crate::orders::Signal;

/// Where one commander stands in the round.
pub fn standing(state: &State, round: &Round, commander: CommanderId) -> &'static str {
    let player = state.player(commander);
    let status = round.status_of(commander);
    if player.is_computer {
        "played by the computer"
    } else if player.has_resigned {
        "resigned"
    } else if round.is_locked {
        "keeps the orders that they had"
    } else if state.mail.unapproved.is_some() {
        "has not seen the last turn"
    } else if round.deputised.contains(&commander) && !status.is_in() {
        "played by the deputy, until they write"
    } else if !round.opening.owing.contains(&commander) {
        "has nothing to order"
    } else if status.asked.is_some() {
        "has been asked to confirm something"
    } else if state.sleepers.is_asleep(commander) {
        "asleep, and so ready"
    } else if status.is_in() {
        match status.signal {
            Some(Signal::Ready) => "in, and ready",
            Some(Signal::Wait) => "in, but asks to wait",
            None | Some(Signal::Withdraw) => "in",
        }
    } else if state.is_cut_off(round, commander) {
        "not in: their report could not be delivered"
    } else if status.unread.is_some() {
        "not in: has an unread line"
    } else {
        "owes orders"
    }
}

/// What is open and until when, or how it ended.
pub fn progress(state: &State) -> String {
    let battle = state.battle();
    if battle.outcome.is_some() {
        return ending(state);
    }
    if state.round.as_ref().is_some_and(|round| round.is_locked) {
        return format!("Rolled back to before {}.", state.table.in_hand());
    }
    if state.mail.unapproved.is_some() {
        return "A round has been played, and waits for your approval.".to_owned();
    }
    let due = match state.deadline() {
        Some(deadline) => format!(", due by {}", format_time(deadline, state.zone_of(None))),
        None => String::new(),
    };
    if battle.track.is_deploying() {
        return format!("The armies are deploying{due}.");
    }
    let turn = battle.track.turn_in_hand();
    let last_turn = battle.settings.turns;
    let wanted = if battle.track.is_midway() {
        "counter-moves"
    } else {
        "orders"
    };
    format!("Turn {turn} of {last_turn} is open for {wanted}{due}.")
}

fn ending(state: &State) -> String {
    let result = match state.table.winner() {
        Some(side) => format!("{side} won"),
        None => "a draw".to_owned(),
    };
    let Some(standings) = state.table.standings(None) else {
        return format!("Over after turn {}: {result}.", state.battle().track.turn);
    };
    let sides = state.battle().settings.sides.iter();
    let scores: Vec<String> = sides
        .map(|side| format!("{} {}", side.id, standings.points(side.id)))
        .collect();
    let points = scores.join(", ");
    if state.table.is_over() {
        format!("The campaign is over: {result}. Points: {points}.")
    } else {
        let number = standings.fought.len();
        format!("Battle {number} is over, and the next has still to open. Points: {points}.")
    }
}

/// Why the clock is stopped, or when a tick will run the round.
pub fn outlook(state: &State, now: Timestamp) -> Option<String> {
    if state.round.is_some()
        && let Some(reason) = &state.clock.pause
    {
        return Some(format!("Paused: {reason}"));
    }
    let time = runs_at(state)?;
    if time <= now {
        return Some("It runs at the next tick.".to_owned());
    }
    let time = format_time(time, state.zone_of(None));
    Some(format!("It runs at the first tick after {time}."))
}

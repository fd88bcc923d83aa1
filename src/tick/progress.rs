//! How a game's round is getting on, as the umpire is told it.

use jiff::Timestamp;

use super::runs_at;
use crate::email::moment;
use crate::history::{Round, State};
use crate::id::CommanderId;
use crate::orders::Signal;

pub fn standing(state: &State, round: &Round, commander: CommanderId) -> &'static str {
    let desk = round.desk(commander);
    match desk.signal {
        _ if state.player(commander).is_computer => "played by the computer",
        _ if state.player(commander).has_resigned => "resigned",
        _ if round.is_locked => "keeps the orders that they had",
        _ if state.mail.unapproved.is_some() => "has not seen the last turn",
        _ if round.deputised.contains(&commander) && !desk.is_in() => "played by the deputy, until they write",
        _ if !round.opening.owing.contains(&commander) => "has nothing to order",
        _ if desk.asked.is_some() => "has been asked to confirm something",
        _ if !desk.is_in() && state.is_cut_off(round, commander) => "not in: their report could not be delivered",
        _ if desk.unread.is_some() => "not in: has an unread line",
        _ if !desk.is_in() => "owes orders",
        Some(Signal::Ready) => "in, and ready",
        Some(Signal::Wait) => "in, but asks to wait",
        None | Some(Signal::Withdraw) => "in",
    }
}

fn ending(state: &State) -> String {
    let result = state.table.winner().map_or("a draw".to_owned(), |side| format!("{side} won"));
    let Some(standings) = state.table.standings(None) else {
        return format!("Over after turn {}: {result}.", state.battle().track.turn);
    };
    let [first, second] =
        state.battle().settings.sides.each_ref().map(|side| format!("{} {}", side.id, standings.points(side.id)));
    if state.table.is_over() {
        format!("The campaign is over: {result}. Points: {first}, {second}.")
    } else {
        format!("Battle {} is over, and the next has still to open. Points: {first}, {second}.", standings.fought.len())
    }
}

/// What is open and until when, or how it ended.
pub fn progress(state: &State) -> String {
    let battle = &state.battle();
    let what = if battle.track.is_midway() { "counter-moves" } else { "orders" };
    let due =
        state.deadline().map(|time| format!(", due by {}", moment(time, state.zone_of(None)))).unwrap_or_default();
    match &battle.outcome {
        Some(_) => ending(state),
        None if state.round.as_ref().is_some_and(|round| round.is_locked) => {
            format!("Rolled back to before {}.", state.table.in_hand())
        }
        None if state.mail.unapproved.is_some() => "A round has been played, and waits for your approval.".to_owned(),
        None if battle.track.is_deploying() => format!("The armies are deploying{due}."),
        None => format!("Turn {} of {} is open for {what}{due}.", battle.track.turn_in_hand(), battle.settings.turns),
    }
}

/// Why the clock is stopped, or when the post will run the round.
pub fn outlook(state: &State, now: Timestamp) -> Option<String> {
    let runs = runs_at(state).map(|time| match time <= now {
        true => "It runs at the next tick.".to_owned(),
        false => format!("It runs at the first tick after {}.", moment(time, state.zone_of(None))),
    });
    state.round.as_ref().and(state.clock.pause.as_ref()).map(|reason| format!("Paused: {reason}")).or(runs)
}

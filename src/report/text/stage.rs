//! Says how far the game has got: the turn, the step within it, and which orders are due.

use crate::model::{Event, Phase};
use crate::text::{capitalised, count};
use crate::view::View;

/// "Turn 3 of 18".
pub fn stage(view: &View) -> String {
    let turn = view.track.turn_shown();
    let turns = view.settings.turns;
    if turn == 0 {
        stage_before_first_turn(view)
    } else if view.track.is_midway() {
        format!("Turn {turn} of {turns}: first moves")
    } else if view.outcome.is_some() {
        format!("Turn {turn}: the end")
    } else if let Some(first) = view.turns_slept.first() {
        format!("Turns {} to {turn} of {turns}", first.track.turn_shown())
    } else {
        format!("Turn {turn} of {turns}")
    }
}

fn stage_before_first_turn(view: &View) -> String {
    let turns = count(view.settings.turns, "turn");
    if view.outcome.is_some() {
        "The end".to_owned()
    } else if view.track.is_deploying() {
        format!("Briefing: deployment, then {turns}")
    } else if view.events.contains(&Event::Deployed) {
        "The armies deployed".to_owned()
    } else {
        format!("Briefing: {turns}")
    }
}

/// What orders are now for: "turn 4", or "deployment".
pub fn in_hand(view: &View) -> String {
    if view.track.is_deploying() {
        "deployment".to_owned()
    } else {
        format!("turn {}", view.track.turn + 1)
    }
}

/// "orders for turn 4", or "counter-moves for turn 4".
fn orders_wanted(view: &View) -> String {
    let kind = if view.track.is_midway() {
        "counter-moves"
    } else {
        "orders"
    };
    format!("{kind} for {}", in_hand(view))
}

/// "Prussians: orders for turn 4", which heads a read-back or an order slip.
pub fn read_back_heading(view: &View) -> String {
    let name = view.seat.as_ref().map_or("", |seat| &seat.name);
    format!("{name}: {}", orders_wanted(view))
}

/// A sentence on which orders are due and when. `None` if no round is open.
pub fn orders_due(view: &View) -> Option<String> {
    let call = view.call.as_ref()?;
    if call.is_locked {
        let turn = view.track.turn + 1;
        return Some(format!(
            "The umpire is playing turn {turn} again, with the same orders."
        ));
    }
    if view.seat.is_some() && !call.is_owed {
        return Some("You have no unit that can be ordered now.".to_owned());
    }
    let orders = capitalised(&orders_wanted(view));
    Some(match &call.deadline {
        Some(deadline) => format!("{orders} are due by {deadline}."),
        None => format!("{orders} are open."),
    })
}

/// The name of the first step among the view's events.
pub fn step_name(view: &View) -> String {
    for event in &view.events {
        if let Event::Phase(phase) = event {
            return phase_heading(view, *phase);
        }
    }
    opening_heading(view).to_owned()
}

/// The heading for what comes before a round's first step.
pub fn opening_heading(view: &View) -> &'static str {
    if view.track.turn_shown() == 0 {
        "Deployment"
    } else {
        "Arrivals"
    }
}

pub fn phase_heading(view: &View, phase: Phase) -> String {
    match phase {
        Phase::FirstMoves => "First moves".to_owned(),
        Phase::CounterMoves => "Counter-moves".to_owned(),
        Phase::Named(name) => capitalised(name.as_str()),
        Phase::OfSide(side, name) => format!("{}: {name}", view.settings.side(side).name),
        Phase::Reckoning => "Objectives".to_owned(),
        Phase::Rulings => "The umpire's rulings".to_owned(),
    }
}

//! What happened to one unit, and the orders, dice and clauses behind it.

use crate::error::{Error, Result};
use crate::game::numbered;
use crate::history::{PlayedRound, State, Submission, TableState, TimelineEntry};
use crate::id::UnitId;
use crate::model::{Event, StandingOrders, Status};
use crate::orders::Fire;
use crate::report::{order_words, story_text, wrapped};
use crate::rules;
use crate::visibility::Viewer;

/// The lines of a submission that speak to this unit.
fn lines_for(table: &TableState, submission: &Submission, unit: UnitId) -> Result<Vec<String>> {
    let view = table.table_for(submission.commander);
    let (lines, mut named, mut swept) = (numbered(&submission.text), Vec::new(), Vec::new());
    for (line, sheet) in lines.iter().zip(rules::read_each(&view, &view.roster(), lines.iter().map(|&line| [line]))?) {
        if sheet.orders.contains_key(&unit) {
            if sheet.orders.len() == 1 { &mut named } else { &mut swept }.push(line.1.to_owned());
        }
    }
    // Read alone, "everyone else" would take in every unit.
    Ok(if named.is_empty() { swept } else { named })
}

/// The order that the unit had in a round, and what came of it. `table` is as the round left it.
fn round_for(table: &TableState, played: &PlayedRound, unit: UnitId, command: &StandingOrders) -> Result<String> {
    let mut view = table.view_from(Viewer::Umpire);
    // What others failed to do to it is their story.
    let is_its_story = |event: &&Event| match event {
        Event::Phase(_) => true,
        Event::Balked { unit: firer, .. } => *firer == unit,
        _ => event.concerns(unit),
    };
    view.events = played.resolution.events.iter().filter(is_its_story).cloned().collect();
    let mut left = (*command.orders).clone();
    left.plain.steps = command.plain_steps().to_vec();
    let order = wrapped("", format!("Its order: {}", order_words(&view, &left)));
    let story = story_text(&view)?;
    if !story.trim().is_empty() {
        return Ok(order + story.trim_end());
    }
    let quiet = match table.battle().unit(unit) {
        Some(unit) if unit.piece.status == Status::Waiting => {
            format!("It is not due until turn {}.", unit.piece.spec.arrives)
        }
        Some(unit) if table.battle().track.is_midway() && unit.now.moves_second => {
            "It moves second, so its move is to come.".to_owned()
        }
        Some(unit) if !left.plain.steps.is_empty() && unit.now.distance > 0 => {
            "It had made its move, and nothing more befell it.".to_owned()
        }
        Some(_) if table.battle().track.is_midway() || table.battle().track.turn == 0 => {
            "It stayed where it was.".to_owned()
        }
        _ if command.fire() == Some(Fire::Hold) => "It held its ground and its fire, and nothing befell it.".to_owned(),
        _ => "It had no move to make and no enemy within its reach, and nothing befell it.".to_owned(),
    };
    Ok(format!("{order}\n\n{}", wrapped("", quiet)))
}

/// For one turn, or for all that stand.
pub fn why(state: &State, name: &str, turn: Option<u32>) -> Result<String> {
    let (unit, last) =
        (state.unit_named(name)?, state.editions.keys().map(|stage| stage.track.turn_shown()).max().unwrap_or(0));
    if let Some(turn) = turn.filter(|turn| !(1..=last).contains(turn)) {
        let remedy =
            if last == 0 { "No turn has been yet.".to_owned() } else { format!("Give a turn from 1 to {last}.") };
        return Err(Error::new(format!("turn {turn} has not been played"), remedy));
    }
    let (mut table, mut text, mut written) = (state.table_until(0), String::new(), String::new());
    for beat in &state.timeline {
        let now = table.battle().track.turn_of_record();
        let was_midway = table.battle().track.is_midway();
        let is_wanted = turn.is_none_or(|turn| turn == now);
        let before =
            table.battle().unit(unit).filter(|unit| !unit.piece.status.is_gone()).map(|unit| unit.command.clone());
        if let TimelineEntry::Ordered(submission) = beat
            && submission.orders.contains_key(&unit)
        {
            let (by, lines) = (
                if submission.by_deputy { "the deputy" } else { table.name_of(submission.commander) },
                lines_for(&table, submission, unit)?.join(" / "),
            );
            written = if lines.is_empty() {
                lines
            } else {
                wrapped("", format!("For turn {now}, {by} wrote: {lines}")) + "\n"
            };
        }
        table.advance(beat);
        match (beat, before) {
            (TimelineEntry::Started(_), _) if table.campaign.is_some() && table.battle().unit(unit).is_some() => {
                written.clear();
                text += &format!("{}\n\n", table.battle().settings.title.to_uppercase());
            }
            (TimelineEntry::Ruled(ruling), _) if is_wanted && ruling.act.units().contains(&unit) => {
                let when = if table.battle().track.is_midway() { "During" } else { "Before" };
                text += &format!("== {when} turn {now} ==\n{}\n\n", wrapped("", ruling.words(&table.battle())));
            }
            (TimelineEntry::Played(played), Some(command)) if is_wanted => {
                let half = match (was_midway, table.battle().track.is_midway()) {
                    (false, false) => "",
                    (false, true) => ", first half",
                    (true, _) => ", second half",
                };
                let heading = if now == 0 { "Deployment".to_owned() } else { format!("Turn {now}{half}") };
                text += &format!("== {heading} ==\n{written}{}\n\n", round_for(&table, played, unit, &command)?);
            }
            _ => {}
        }
    }
    Ok(if text.is_empty() { format!("{unit} took no part.\n") } else { text.trim_end().to_owned() + "\n" })
}

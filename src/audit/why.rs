//! What happened to one unit, and the orders, dice and clauses behind it.

use crate::error::{Error, Result};
use crate::game::numbered;
use crate::history::{Beat, Course, Eye, State, Submission};
use crate::id::Id;
use crate::report::{order_words, story_text, wrapped};
use crate::rules;
use crate::view::Event;

/// The lines of a submission that speak to this unit.
fn lines_for(course: &Course, submission: &Submission, unit: Id) -> Result<Vec<String>> {
    let view = course.table_for(submission.commander);
    let (lines, mut named, mut swept) = (numbered(&submission.text), Vec::new(), Vec::new());
    for (line, sheet) in lines.iter().zip(rules::read_each(&view, &view.roster(), lines.iter().map(|&line| [line]))?) {
        if sheet.orders.contains_key(&unit) {
            if sheet.orders.len() == 1 { &mut named } else { &mut swept }.push(line.1.to_owned());
        }
    }
    // Read alone, "everyone else" would take in every unit.
    Ok(if named.is_empty() { swept } else { named })
}

/// For one turn, or for all that stand.
pub fn why(state: &State, name: &str, turn: Option<u32>) -> Result<String> {
    let (unit, last) =
        (state.unit_named(name)?, state.editions.keys().map(|stage| stage.turn_shown()).max().unwrap_or(0));
    if let Some(turn) = turn.filter(|turn| !(1..=last).contains(turn)) {
        let remedy =
            if last == 0 { "No turn has been yet.".to_owned() } else { format!("Give a turn from 1 to {last}.") };
        return Err(Error::new(format!("turn {turn} has not been played"), remedy));
    }
    let (mut course, mut text, mut written) = (state.course_until(0), String::new(), String::new());
    for beat in &state.timeline {
        let now = course.battle.turn_of_record();
        let is_wanted = turn.is_none_or(|turn| turn == now);
        let before = course.battle.unit(unit).filter(|unit| !unit.status.is_gone()).map(|unit| unit.command.clone());
        if let Beat::Ordered(submission) = beat
            && submission.orders.contains_key(&unit)
        {
            let (by, lines) = (
                if submission.by_deputy { "the deputy" } else { course.name_of(submission.commander) },
                lines_for(&course, submission, unit)?.join(" / "),
            );
            written = if lines.is_empty() {
                lines
            } else {
                wrapped("", format!("For turn {now}, {by} wrote: {lines}")) + "\n"
            };
        }
        course.advance(beat);
        match (beat, before) {
            (Beat::Started(_), _) if course.campaign.is_some() && course.battle.unit(unit).is_some() => {
                written.clear();
                text += &format!("{}\n\n", course.battle.terms.title.to_uppercase());
            }
            (Beat::Ruled(ruling), _) if is_wanted && ruling.act.unit() == Some(unit) => {
                text += &format!("== Before turn {now} ==\n{}\n\n", wrapped("", ruling.words(&course.battle)));
            }
            (Beat::Played(played), Some(command)) if is_wanted => {
                let mut view = course.view_from(Eye::Umpire);
                let events = played
                    .resolution
                    .events
                    .iter()
                    .filter(|event| matches!(event, Event::Phase(_)) || event.concerns(unit));
                view.events = events.cloned().collect();
                let mut left = (*command.orders).clone();
                left.plain.steps = command.plain_steps().to_vec();
                let (order, story) =
                    (wrapped("", format!("Its order: {}", order_words(&view, &left))), story_text(&view)?);
                let story = if story.trim().is_empty() {
                    "\n\nIt did nothing, and nothing befell it."
                } else {
                    story.trim_end()
                };
                text += &format!("== Turn {now} ==\n{written}{order}{story}\n\n");
            }
            _ => {}
        }
    }
    Ok(if text.is_empty() { format!("{unit} took no part.\n") } else { text.trim_end().to_owned() + "\n" })
}

//! Fits a clause that says what is not to be done. It comes to a limit, or to standing still.

use super::clause::{Part, Time};
use super::deed::{Deed, Effect};
use super::frame::{Frame, Prepositions};
use super::reader::{Spot, Thing};
use super::sense::Preposition::{Across, Beyond, From, Of};
use super::sense::{Action, Sense};
use super::spots::water;
use crate::orders::grammar::cursor::HUNDREDTHS;
use crate::scenario::Terrain;

/// Whether the denial only holds until some time, as in "do not move before turn 4". The clause is
/// then the same as one that says when to do it.
pub fn turn_into_start(frame: &mut Frame) -> bool {
    let is_fire = frame.clause.action() == Some(Action::Fire) && !frame.clause.has_thing();
    let has_goal = frame.clause.has_thing() || !frame.has_sequel;
    for time in &mut frame.clause.times {
        match &time.value {
            Time::Before(condition) if is_fire || !has_goal => {
                time.value = Time::Until(condition.clone())
            }
            Time::Until(_) if is_fire || !has_goal => {}
            Time::Until(condition) | Time::Before(condition) => {
                time.value = Time::When(condition.clone());
                return true;
            }
            Time::Unless(condition) => {
                time.value = Time::If(condition.clone());
                return true;
            }
            _ => {}
        }
    }
    false
}

/// What keeps the troops from doing it at any other time than the one that is allowed.
pub fn until_allowed(frame: &Frame, action: Action) -> Option<Deed> {
    let is_if = frame
        .clause
        .times
        .iter()
        .any(|time| matches!(time.value, Time::If(_)));
    match action {
        _ if !is_if => None,
        Action::Charge | Action::Attack => Some(Deed::new(Effect::Limit, "do not charge")),
        Action::Fire | Action::Strike => Some(Deed::new(Effect::Fire, "hold fire")),
        _ if frame.earlier.is_empty() => Some(Deed::hold()),
        _ => None,
    }
}

pub fn denial(frame: &mut Frame, action: Action) -> Vec<Deed> {
    let roster = frame.reader.roster;
    frame.clause.take_word(Sense::Onward);
    frame.clause.take_word(Sense::InPlace);
    let is_line = |spot: &Spot| spot.is_line(roster);
    let line = match action {
        Action::Cross => frame
            .one_place(&[None, Some(Across), Some(Of)])
            .or_else(|| last_line(frame)),
        _ if action.is_move() || action == Action::Pursue => {
            frame.place_that(&[Some(Across), Some(Beyond)], is_line)
        }
        _ => None,
    };
    if let Some(line) = line {
        return limit(format!("do not cross {}", line.words));
    }
    if action == Action::Leave || action.is_move() && action != Action::Retire {
        let prepositions: Prepositions = if action == Action::Leave {
            &[None, Some(From)]
        } else {
            &[Some(From)]
        };
        match frame.one_place(prepositions) {
            Some(area) if action == Action::Leave && area.is_area(roster) => {
                return limit(format!("do not leave {}", area.words));
            }
            Some(place) if !frame.is_at(&place) && !frame.has_moved() => {
                return vec![Deed::new(Effect::Move, format!("occupy {}", place.words))];
            }
            _ => {}
        }
    }
    match action {
        Action::Charge | Action::Attack if !frame.clause.has_thing() => limit("do not charge"),
        Action::Fire | Action::Strike if !frame.clause.has_thing() => {
            vec![Deed::new(Effect::Fire, "hold fire")]
        }
        Action::Charge | Action::Attack => {
            frame.doubt(
                "a unit cannot be kept from charging just one enemy",
                "Write \"do not charge\".",
            );
            frame.clause.parts.clear();
            limit("do not charge")
        }
        Action::Fire | Action::Strike => {
            frame.doubt(
                "a unit cannot be kept from firing at just one target",
                "Give it a target, or write \"hold fire\".",
            );
            frame.clause.parts.clear();
            vec![Deed::new(Effect::Fire, "hold fire")]
        }
        _ => something_unordered(frame, action),
    }
}

fn limit(words: impl Into<String>) -> Vec<Deed> {
    vec![Deed::new(Effect::Limit, words)]
}

/// For "move up to the wall, but do not cross".
fn last_line(frame: &Frame) -> Option<Spot> {
    let roster = frame.reader.roster;
    let named = frame
        .clause
        .things_before
        .iter()
        .rev()
        .find_map(|thing| match thing {
            Thing::Place(spot)
                if spot.is_line(roster) && spot.kind(roster) != Some(Terrain::Road) =>
            {
                Some(spot.clone())
            }
            _ => None,
        });
    named.or_else(|| water(frame.reader))
}

/// Troops do not do such things unless they are told to, so beside another order it is only a note.
fn something_unordered(frame: &mut Frame, action: Action) -> Vec<Deed> {
    let is_about_moving = action.is_move() || matches!(action, Action::Leave | Action::CarryOn);
    let has_goal = frame.clause.has(|part| !matches!(part, Part::Word(_)));
    let is_never_unasked = matches!(
        action,
        Action::Retire
            | Action::Pursue
            | Action::Limber
            | Action::Hold
            | Action::Wait
            | Action::Follow
            | Action::Lacking
    );
    // "Not one yard."
    let has_goal = has_goal
        && !frame.clause.parts.iter().all(|part| {
            matches!(part.value, Part::Amount(amount) if amount.hundredths == HUNDREDTHS)
                || matches!(part.value, Part::Word(_) | Part::Thing(Some(Of), _))
        });
    // Beside another order, only a plain "do not move" is sure to mean "hold".
    let is_plain = frame.clause.parts.is_empty()
        && (frame.earlier.is_empty()
            || action == Action::Move
            || frame.earlier.iter().any(|deed| deed.effect == Effect::Hold))
        && !frame.clause.does(Action::Send)
        && action != Action::CarryOn;
    if is_about_moving
        && action != Action::Retire
        && !frame.is_alone()
        && (!is_plain || frame.has_moved())
        && !has_goal
    {
        frame.doubt(
            "it is not clear what this denies",
            "Give it a sentence of its own.",
        );
    }
    if is_about_moving
        && !has_goal
        && action != Action::Retire
        && (!frame.has_moved() || frame.last_goal().is_some())
    {
        frame.clause.parts.clear();
        return vec![Deed::hold()];
    }
    let has_other_order = !frame.is_alone();
    if action == Action::Pursue && (has_other_order || !frame.clause.times.is_empty()) {
        if frame.has_sequel && !frame.clause.times.is_empty() {
            frame.doubt(
                "it is not clear what this \"if\" governs",
                "Give it a sentence of its own.",
            );
        }
        frame.clause.times.clear();
        return frame.note();
    }
    if has_other_order && (is_never_unasked && !(has_goal && action == Action::Follow)) {
        return frame.note();
    }
    if action == Action::Retire && !has_goal {
        frame.clause.parts.clear();
        return vec![Deed::hold()];
    }
    let cause = format!(
        "no order says \"{:.60}\"",
        frame.reader.typed(&frame.clause.span)
    );
    frame.doubt(
        cause,
        "Say what the troops are to do. They can be told not to cross, leave, charge or fire.",
    );
    frame.clause.parts.clear();
    if has_other_order {
        Vec::new()
    } else {
        vec![Deed::hold()]
    }
}

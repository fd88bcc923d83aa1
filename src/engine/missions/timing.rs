//! Moves an order on when what it waits for has come, or the troops that its mission is about are
//! gone.

use std::collections::{BTreeMap, BTreeSet};

use super::attack::quarry;
use super::cohort::{bodies, body_of};
use super::colonel::Colonel;
use super::survey::Survey;
use crate::engine::unit::Unit;
use crate::id::UnitId;
use crate::model::{Cue, Event, Piece};
use crate::orders::{Attack, Ending, OrderProgress, Target, Task, Until, current_until};

/// The events that take `movers` past whatever has ended. Where one unit of a body goes on, all do.
pub fn cues(survey: &Survey, movers: &BTreeSet<usize>) -> Vec<Event> {
    let battle = survey.battle;
    let bodies = bodies(battle);
    let mut events = BTreeMap::new();
    for &number in movers {
        if events.contains_key(&number) {
            continue;
        }
        let unit = &battle.units[number];
        if let Some((_, until)) = current_until(unit.command.steps_in_force())
            && has_come(survey, number, &until.ending)
        {
            let body = body_of(unit).and_then(|body| bodies.get(&body));
            for &member in body.map_or(&[number][..], Vec::as_slice) {
                if let Some(event) = past_ending(&battle.units[member], &until.ending) {
                    events.insert(member, event);
                }
            }
        } else if let Some(event) = own_cue(survey, number) {
            events.insert(number, event);
        }
    }
    events.into_values().collect()
}

fn has_come(survey: &Survey, number: usize, ending: &Ending) -> bool {
    let (_, progress) = survey.battle.units[number].command.in_force();
    match ending {
        Ending::When(condition) => survey.evaluator(number).is_true(condition),
        Ending::Turns(turns) => progress.since.is_some_and(|since| {
            survey.battle.track.turn_in_hand().saturating_sub(since) >= *turns
        }),
    }
}

/// `None` unless that is the ending of the stage that the unit is in.
fn past_ending(unit: &Unit, ending: &Ending) -> Option<Event> {
    let steps = unit.command.steps_in_force();
    let (position, until) = current_until(steps)?;
    if until.ending != *ending {
        return None;
    }
    // Drill that it has not done yet is not given up, so the ending waits for that.
    if position > until.covers {
        return None;
    }
    let (_, progress) = unit.command.in_force();
    let progress = OrderProgress {
        done: progress.done + position + 1,
        resume: progress.resume,
        ..OrderProgress::default()
    };
    Some(Event::Staged {
        unit: unit.id(),
        progress,
        cue: Some(Cue::Ending(ending.clone())),
    })
}

/// Whatever else moves one unit's order on.
fn own_cue(survey: &Survey, number: usize) -> Option<Event> {
    let unit = &survey.battle.units[number];
    let (_, progress) = unit.command.in_force();
    let steps = unit.command.steps_in_force();
    let staged = |progress, cue| {
        Some(Event::Staged {
            unit: unit.id(),
            progress,
            cue,
        })
    };
    if let Some(condition) = unit.command.fire_awaits()
        && survey.evaluator(number).is_true(condition)
    {
        return staged(progress, Some(Cue::OpenFire(condition.clone())));
    }
    if let Some((
        _,
        Until {
            ending: Ending::Turns(_),
            ..
        },
    )) = current_until(steps)
        && progress.since.is_none()
    {
        return staged(
            OrderProgress {
                since: Some(survey.battle.track.turn_in_hand()),
                ..progress
            },
            None,
        );
    }
    let cue = end_of_mission(survey, number, steps.first()?.task()?)?;
    staged(after_mission(progress), Some(cue))
}

/// Why a mission can go no farther, if it cannot.
fn end_of_mission(survey: &Survey, number: usize, task: &Task) -> Option<Cue> {
    let battle = survey.battle;
    let known = |id: &UnitId| {
        battle
            .find(*id)
            .filter(|&other| survey.index.knows(number, other))
    };
    let have_all = |units: &[UnitId], test: fn(&Piece) -> bool| {
        !units.is_empty()
            && units
                .iter()
                .all(|id| known(id).is_some_and(|other| test(survey.piece(other))))
    };
    let is_gone = |piece: &Piece| piece.status.is_gone();
    let is_beaten = match task {
        Task::Attack(Attack { target, .. }) | Task::Bombard(target) => {
            have_all(target.units(), Piece::is_broken)
        }
        Task::Fire(fire) => {
            matches!(fire.target(), Some(Target::Unit(id)) if have_all(&[id], Piece::is_broken))
        }
        Task::Pursue(target) => quarry(&Colonel::new(survey, number, None), *target).is_none(),
        _ => false,
    };
    if is_beaten {
        return Some(Cue::Accomplished);
    }
    let are_friends_gone = match task {
        Task::HandOver(relief) => have_all(&[*relief], Piece::is_broken),
        _ => have_all(task.friends(), is_gone),
    };
    are_friends_gone.then_some(Cue::TroopsGone)
}

/// The progress of a unit that has finished the mission that it was at.
pub fn after_mission(progress: OrderProgress) -> OrderProgress {
    OrderProgress {
        post: None,
        is_there: false,
        ..progress.next()
    }
}

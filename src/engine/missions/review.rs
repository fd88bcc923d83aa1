//! After a turn's moves: notes who has got to their post, and ends the missions that are done. A
//! body ends its mission all together.

use super::cohort::{cohorts, drill_at_post, steps_after_mission};
use super::colonel::is_bound_for_post;
use super::survey::is_near;
use super::timing::after_mission;
use crate::engine::battle::Battle;
use crate::engine::play::Play;
use crate::engine::unit::Unit;
use crate::geometry::{INCH, Length};
use crate::model::{Cue, Event, Reason};
use crate::orders::{OrderProgress, Step, Task, current_until};

/// How near to its post a unit must be, to stop trying for it.
const ALL_BUT_THERE: Length = 4 * INCH;

pub fn review(play: &mut Play) {
    let battle = &play.battle;
    let mut events = Vec::new();
    for cohort in cohorts(battle) {
        let members = cohort.members.iter().map(|&member| &battle.units[member]);
        // A unit in a melee does not keep the rest waiting.
        let free: Vec<&Unit> = members.filter(|unit| !unit.is_pinned()).collect();
        let task = &cohort.mission.task;
        let is_settled = |unit: &Unit| is_settled(battle, unit, task);
        let are_all_there = free.iter().all(|unit| {
            is_settled(unit) || (task.is_endless() && unit.command.in_force().1.is_there)
        });
        for unit in free {
            let (_, progress) = unit.command.in_force();
            if are_all_there && ends_on_arrival(unit, task) {
                let cue = if matches!(task, Task::March(_)) {
                    None
                } else {
                    Some(Cue::Accomplished)
                };
                events.push(Event::Staged {
                    unit: unit.id(),
                    progress: after_mission(progress),
                    cue,
                });
            } else if task.is_endless() && !progress.is_there && is_settled(unit) {
                let progress = OrderProgress {
                    is_there: true,
                    ..progress
                };
                events.push(Event::Staged {
                    unit: unit.id(),
                    progress,
                    cue: None,
                });
            }
        }
    }
    play.emit_all(events);
}

/// Whether the unit is where its mission wants it, or as near as it can get.
fn is_settled(battle: &Battle, unit: &Unit, task: &Task) -> bool {
    let Some((choice, progress)) = &unit.command.today else {
        return false;
    };
    let is_at_mission = unit
        .command
        .steps_in_force()
        .first()
        .and_then(Step::task)
        .is_some();
    if !is_at_mission {
        return false;
    }
    if is_bound_for_post(choice.reason) && is_dithering(unit, task) {
        return true;
    }
    if progress.done < choice.order.steps.len() {
        return false;
    }
    match (task, choice.reason) {
        (Task::Bombard(_), reason) => reason == Reason::NobodyThere,
        (Task::Fire(_), _) => false,
        (Task::FallBack(_), Reason::GivingGround(_)) | (Task::TakeCover, Reason::NoCover) => true,
        (Task::March(_) | Task::Attack(_) | Task::Relieve(_), Reason::TroopsGone)
        | (Task::Attack(_), Reason::Searching) => true,
        (Task::Attack(attack), _) if attack.target.is_troops() => false,
        (_, reason) => {
            let (_, own) = unit.command.in_force();
            let is_at_post = own
                .post
                .is_none_or(|post| is_near(&battle.field.grid, unit.piece.pose.at, post.at));
            is_bound_for_post(reason) && (is_at_post || can_get_no_nearer(battle, unit))
        }
    }
}

/// Whether it has all but finished a march, and has gone to and fro for two turns for want of room.
/// The rest of its body do not wait for ever on that.
fn is_dithering(unit: &Unit, task: &Task) -> bool {
    let (_, progress) = unit.command.in_force();
    let at = unit.piece.pose.at;
    matches!(task, Task::March(_))
        && progress
            .post
            .is_some_and(|post| at.distance(post.at) <= ALL_BUT_THERE)
        && at == unit.last.start.at
        && unit.now.distance > 0
}

/// Whether it stood still this turn, and so did any friend who was in its way.
fn can_get_no_nearer(battle: &Battle, unit: &Unit) -> bool {
    let blocker = unit.now.held_up_by.and_then(|friend| battle.unit(friend));
    !unit.now.has_moved_at_all && blocker.is_none_or(|friend| !friend.now.has_moved_at_all)
}

/// A mission with no end of its own gives way on arrival to any steps that follow it, unless it is
/// to last until something.
fn ends_on_arrival(unit: &Unit, task: &Task) -> bool {
    if !task.is_endless() || matches!(task, Task::Attack(attack) if attack.target.is_troops()) {
        return true;
    }
    let has_more_to_do = steps_after_mission(unit).len() > drill_at_post(unit).len();
    has_more_to_do && current_until(unit.command.steps_in_force()).is_none()
}

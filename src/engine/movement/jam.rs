//! Friends who each wait for the other would wait for ever, so one stands aside (R3).

use std::collections::BTreeSet;

use super::context::{MoveContext, nobody_moving};
use super::execute::execute;
use super::plan::MoveRequest;
use super::rehearsal::rehearse;
use super::rules::MovementRules;
use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::model::Hindrance;

/// The most units, each waiting for the next, that are looked through to find a ring.
const LONGEST_RING: usize = 4;

/// Where some of the `stuck` wait for each other in a ring, the most junior that can stands aside,
/// and the one that waited for it moves.
pub fn break_jams(
    play: &mut Play,
    rules: &dyn MovementRules,
    index: &mut SpatialIndex,
    mut stuck: BTreeSet<usize>,
) {
    let is_moving = nobody_moving(&play.battle);
    let juniors_first: Vec<usize> = stuck.iter().rev().copied().collect();
    for unit in juniors_first {
        if !stuck.contains(&unit) {
            continue;
        }
        let context = MoveContext {
            battle: &play.battle,
            index,
            rules,
            is_moving: &is_moving,
        };
        let Some(friend) = waiting_in_ring_for(context, unit) else {
            continue;
        };
        let before = index.blocks[unit];
        let stand_aside = MoveRequest {
            makes_way_for: Some(friend),
            ..MoveRequest::second_try(unit)
        };
        execute(play, rules, index, &[stand_aside], &is_moving);
        if index.blocks[unit] == before {
            continue;
        }
        stuck.remove(&unit);
        if stuck.remove(&friend) {
            execute(
                play,
                rules,
                index,
                &[MoveRequest::second_try(friend)],
                &is_moving,
            );
        }
    }
}

/// If `unit` is in a ring of friends who each wait for the next: the one who waits for it.
fn waiting_in_ring_for(context: MoveContext, unit: usize) -> Option<usize> {
    let mut waiting = unit;
    for _ in 0..LONGEST_RING {
        let blocker = blocker_of(context, waiting)?;
        if blocker == unit {
            return Some(waiting);
        }
        waiting = blocker;
    }
    None
}

/// The friend who would keep `unit` from doing anything at all, if it moved now.
fn blocker_of(context: MoveContext, unit: usize) -> Option<usize> {
    let battle = context.battle;
    if battle.units[unit].is_pinned() || !battle.units[unit].command.has_move_to_make() {
        return None;
    }
    let rehearsal = rehearse(context, &[MoveRequest::second_try(unit)], None);
    let (plan, end) = rehearsal.moves().next()?;
    if end.frame.has_acted_since(plan.start()) {
        return None;
    }
    if end.blocker.is_some() {
        return end.blocker;
    }
    // It ran into nobody because it planned to wait.
    plan.hindrances
        .iter()
        .find_map(|(_, hindrance)| match hindrance {
            Hindrance::Friend(friend) => battle.find(*friend),
            _ => None,
        })
}

//! Moves a body of units (R3): first all at once, then one at a time those whom friends held up,
//! and last any who are still jammed.

use std::collections::BTreeSet;

use super::context::nobody_moving;
use super::execute::execute;
use super::jam::break_jams;
use super::plan::MoveRequest;
use super::rules::MovementRules;
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::Unit;
use crate::engine::spatial_index::SpatialIndex;
use crate::model::{Event, Hindrance};

/// Moves `movers`, all at once.
pub fn advance(play: &mut Play, rules: &dyn MovementRules, movers: &[usize]) {
    let mut index = SpatialIndex::of(&play.battle);
    let first_event = play.events.len();
    let blocks_before = index.blocks.clone();
    let held_up = move_together(play, rules, &mut index, movers);
    move_by_seniority(play, rules, &mut index, &held_up);
    if !play.battle.field.grid.is_board() {
        let mut stuck = hindered_by_friends(&play.battle, &play.events[first_event..]);
        stuck.retain(|&unit| index.blocks[unit] == blocks_before[unit]);
        break_jams(play, rules, &mut index, stuck);
    }
}

/// Returns the second tries of those whom friends held up.
fn move_together(
    play: &mut Play,
    rules: &dyn MovementRules,
    index: &mut SpatialIndex,
    movers: &[usize],
) -> Vec<MoveRequest> {
    let mut requests = Vec::new();
    let mut is_moving = nobody_moving(&play.battle);
    for &number in movers {
        let unit = &play.battle.units[number];
        if !unit.is_pinned() {
            is_moving[number] = is_likely_to_move(&play.battle, unit);
            requests.push(MoveRequest::first_try(number));
        } else if !unit.command.steps().is_empty() {
            play.emit(Event::Hindered {
                unit: unit.id(),
                by: Hindrance::Pinned,
            });
        }
    }
    execute(play, rules, index, &requests, &is_moving)
}

/// On a table, one that could not stir last turn is likelier to be in the way than not.
fn is_likely_to_move(battle: &Battle, unit: &Unit) -> bool {
    let was_stuck = unit.last.held_up_by.is_some() && !unit.last.has_moved_at_all;
    unit.command.has_move_to_make() && (battle.field.grid.is_board() || !was_stuck)
}

/// Friends who blocked each other go one at a time, each round all the rest. Units of equal
/// seniority go together.
fn move_by_seniority(
    play: &mut Play,
    rules: &dyn MovementRules,
    index: &mut SpatialIndex,
    second_tries: &[MoveRequest],
) {
    let is_moving = nobody_moving(&play.battle);
    let seniority = |request: &MoveRequest| play.battle.seniority(request.unit);
    let groups: Vec<&[MoveRequest]> = second_tries
        .chunk_by(|one, other| seniority(one) == seniority(other))
        .collect();
    for equals in groups {
        let mut requests = equals.to_vec();
        requests.retain(|request| !play.battle.units[request.unit].is_pinned());
        execute(play, rules, index, &requests, &is_moving);
    }
}

fn hindered_by_friends(battle: &Battle, events: &[Event]) -> BTreeSet<usize> {
    let mut units = BTreeSet::new();
    for event in events {
        if let Event::Hindered {
            unit,
            by: Hindrance::Friend(_),
        } = event
            && let Some(number) = battle.find(*unit)
        {
            units.insert(number);
        }
    }
    units
}

//! The sequence of a turn's movement: first moves, and then counter-moves (R3).

use std::collections::BTreeSet;

use super::battle::Battle;
use super::condition::choose_orders;
use super::contract::{Half, Rules};
use super::play::Play;
use super::unit::Unit;
use super::{arrivals, fog, missions, movement};
use crate::id::UnitId;
use crate::model::{Event, Hindrance, Phase, Piece};

/// Each side moves first on its own right, and on the centre line.
pub fn is_on_own_left(battle: &Battle, piece: &Piece) -> bool {
    let station = battle
        .settings
        .station(&battle.field.grid, piece.side(), piece.pose.at);
    station.is_on_own_left()
}

/// Brings on reinforcements, and settles who moves second.
pub fn begin_turn(play: &mut Play, rules: &dyn Rules) {
    arrivals::bring_on(play, rules);
    let battle = &play.battle;
    let second = battle
        .units
        .iter()
        .filter(|unit| unit.piece.is_on_table() && rules.moves_second(battle, &unit.piece))
        .map(Unit::id)
        .collect();
    let turn = battle.track.turn_in_hand();
    play.emit(Event::Began { turn, second });
}

/// Settles which order each mover of this half follows, and returns those movers.
pub fn call_movers(play: &mut Play, rules: &dyn Rules, half: Half) -> Vec<usize> {
    let cannot_obey = |unit: &Unit| {
        unit.piece.is_scattered()
            && half_of(unit) == half
            && !unit.command.steps_in_force().is_empty()
    };
    for number in play.battle.numbers_where(cannot_obey) {
        let unit = play.battle.units[number].id();
        play.emit(Event::Hindered {
            unit,
            by: Hindrance::Scattered,
        });
    }
    let movers = play
        .battle
        .numbers_where(|unit| unit.stands() && half_of(unit) == half);
    choose_orders(play, rules, &movers, half);
    missions::prepare_moves(play, rules, &movers, half);
    movers
}

/// The half of this turn in which the unit moves.
fn half_of(unit: &Unit) -> Half {
    if unit.now.moves_second {
        Half::Second
    } else {
        Half::First
    }
}

/// One half of the simultaneous move. `advance` moves the units that it is given.
pub fn move_half(
    play: &mut Play,
    rules: &dyn Rules,
    half: Half,
    advance: impl FnOnce(&mut Play, &[usize]),
) {
    match half {
        Half::First => {
            begin_turn(play, rules);
            play.emit(Event::Phase(Phase::FirstMoves));
        }
        Half::Second => play.emit(Event::Phase(Phase::CounterMoves)),
    }
    let mut movers = call_movers(play, rules, half);
    if half == Half::Second {
        movers.extend(held_up_first_movers(&play.battle, &movers));
        movers.sort_unstable();
    }
    let first_move_event = play.events.len();
    advance(play, &movers);
    movement::square_up(play, rules, first_move_event);
    fog::look(play);
}

/// R20: on a board, a first mover that was blocked by a friend who moves second goes when that
/// friend does.
fn held_up_first_movers(battle: &Battle, second_movers: &[usize]) -> Vec<usize> {
    if !battle.field.grid.is_board() {
        return Vec::new();
    }
    let mut waiting = battle.numbers_where(is_held_up_first_mover);
    let mut leaving: BTreeSet<UnitId> = second_movers
        .iter()
        .map(|&number| &battle.units[number])
        .filter(|unit| unit.command.has_move_to_make() && !unit.is_pinned())
        .map(Unit::id)
        .collect();
    let mut freed = Vec::new();
    // One who goes frees in turn whoever was waiting for it.
    loop {
        let is_freed = |number: &mut usize| {
            let blocker = battle.units[*number].now.held_up_by;
            blocker.is_some_and(|friend| leaving.contains(&friend))
        };
        let newly_freed: Vec<usize> = waiting.extract_if(.., is_freed).collect();
        if newly_freed.is_empty() {
            return freed;
        }
        leaving.extend(newly_freed.iter().map(|&number| battle.units[number].id()));
        freed.extend(newly_freed);
    }
}

fn is_held_up_first_mover(unit: &Unit) -> bool {
    let can_still_move = !unit.now.has_moved_at_all && unit.stands() && !unit.is_pinned();
    half_of(unit) == Half::First && can_still_move && unit.now.held_up_by.is_some()
}

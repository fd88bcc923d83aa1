//! The move and counter-move (R3).

use std::collections::BTreeSet;

use super::battle::{Battle, Unit};
use super::condition::choose_orders;
use super::play::Play;
use super::{Half, Rules, movement};
use crate::id::UnitId;

use crate::model::{Event, Hindrance, Phase, Piece};

/// Each side moves first on its own right, and on the centre line.
pub fn is_on_own_left(battle: &Battle, piece: &Piece) -> bool {
    battle.settings.station(&battle.field.grid, piece.side(), piece.pose.at).is_on_own_left()
}

pub fn begin_turn(play: &mut Play, rules: &dyn Rules) {
    super::arrivals::bring_on(play, rules);
    let battle = &play.battle;
    let second = battle.units.iter().filter(|unit| unit.piece.is_on_table() && rules.moves_second(battle, &unit.piece));
    play.emit(Event::Began { turn: battle.track.turn_in_hand(), second: second.map(|unit| unit.id()).collect() });
}

/// Settles which order each mover of this half follows, and returns those movers.
pub fn call_movers(play: &mut Play, rules: &dyn Rules, half: Half) -> Vec<usize> {
    let is_its_half = |unit: &Unit| unit.now.moves_second == (half == Half::Second);
    let has_orders = |unit: &Unit| unit.piece.is_scattered() && is_its_half(unit) && !unit.command.steps().is_empty();
    for number in play.battle.those(has_orders) {
        play.emit(Event::Hindered { unit: play.battle.units[number].id(), by: Hindrance::Scattered });
    }
    let movers = play.battle.those(|unit| unit.stands() && is_its_half(unit));
    choose_orders(play, rules, &movers, half);
    movers
}

/// One half of the simultaneous move. `advance` moves the units that it is given.
pub fn move_half(play: &mut Play, rules: &dyn Rules, half: Half, advance: impl FnOnce(&mut Play, &[usize])) {
    if half == Half::First {
        begin_turn(play, rules);
    }
    play.emit(Event::Phase(if half == Half::First { Phase::FirstMoves } else { Phase::CounterMoves }));
    let mut movers = call_movers(play, rules, half);
    if half == Half::Second {
        movers.extend(held_up_first_movers(&play.battle, &movers));
        movers.sort_unstable();
    }
    let since = play.events.len();
    advance(play, &movers);
    movement::square_up(play, rules, since);
    super::fog::look(play);
}

/// R20: a first mover that could not stir for a friend who moves second goes when that friend does.
fn held_up_first_movers(battle: &Battle, second_movers: &[usize]) -> Vec<usize> {
    let grid = &battle.field.grid;
    if !grid.is_board() {
        return Vec::new();
    }
    let mut waiting = battle.those(|unit| {
        let has_its_move = !unit.now.moves_second && !unit.now.stirred && unit.stands() && !unit.is_pinned();
        has_its_move && unit.now.held_up_by.is_some()
    });
    let is_off = |unit: &Unit| unit.command.has_move_to_make() && !unit.is_pinned();
    let mut going: BTreeSet<UnitId> = second_movers
        .iter()
        .map(|&unit| &battle.units[unit])
        .filter(|unit| is_off(unit))
        .map(|unit| unit.id())
        .collect();
    let mut freed = Vec::new();
    // One who goes frees in turn whoever was waiting for it.
    loop {
        let is_freed = |unit: &mut usize| battle.units[*unit].now.held_up_by.is_some_and(|by| going.contains(&by));
        let next: Vec<usize> = waiting.extract_if(.., is_freed).collect();
        if next.is_empty() {
            return freed;
        }
        going.extend(next.iter().map(|&unit| battle.units[unit].id()));
        freed.extend(next);
    }
}

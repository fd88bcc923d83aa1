//! The move and counter-move (R3).

use super::battle::{Battle, Play};
use super::condition::choose_orders;
use super::{Half, Rules};

use crate::view::{Event, Phase, Piece};

/// Each side moves first on its own right, and on the centre line.
pub fn is_on_own_left(battle: &Battle, piece: &Piece) -> bool {
    battle.terms.station(&battle.field.grid, piece.side, piece.pose.at).is_on_own_left()
}

pub fn begin_turn(play: &mut Play, rules: &dyn Rules) {
    super::arrivals::bring_on(play);
    let battle = &play.battle;
    let second = battle.units.iter().filter(|unit| unit.is_on_table() && rules.moves_second(battle, unit));
    play.emit(Event::Began { turn: battle.turn_in_hand(), second: second.map(|unit| unit.id).collect() });
}

/// Settles which order each mover of this half follows, and returns those movers.
pub fn call_movers(play: &mut Play, rules: &dyn Rules, half: Half) -> Vec<usize> {
    let movers = play.battle.those(|unit| unit.stands() && unit.now.moves_second == (half == Half::Second));
    choose_orders(play, rules, &movers, half);
    movers
}

/// One half of the simultaneous move. `advance` moves the units that it is given.
pub fn move_half(play: &mut Play, rules: &dyn Rules, half: Half, advance: impl FnOnce(&mut Play, &[usize])) {
    if half == Half::First {
        begin_turn(play, rules);
    }
    play.emit(Event::Phase(if half == Half::First { Phase::FirstMoves } else { Phase::CounterMoves }));
    let movers = call_movers(play, rules, half);
    advance(play, &movers);
    super::fog::look(play);
}

//! Rallying: a unit gives up its move and its shot, and climbs the rallying ladder (L7).

use super::actions::{Climb, RESTING};
use super::climb::{self, adjacent_friends};
use super::house::House;
use super::modifiers::{self, RallyFacts};
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::board;
use crate::geometry::{Grid, Length};
use crate::model::{Action, Event, Marker};
use crate::orders::Step;

/// Marks the movers who are told to rally, and returns the others.
pub fn rest_instead_of_moving(play: &mut Play, movers: &[usize]) -> Vec<usize> {
    let is_told_to_rally =
        |number: usize| play.battle.units[number].command.steps().first() == Some(&Step::Rally);
    let (resting, moving): (Vec<usize>, Vec<usize>) =
        movers.iter().partition(|&&number| is_told_to_rally(number));
    for number in resting {
        let unit = &play.battle.units[number];
        let marked = Event::Marked {
            unit: unit.id(),
            marker: Marker::new(RESTING),
        };
        play.emit_all([marked, unit.step_done()]);
    }
    moving
}

pub fn resolve(house: &House, play: &mut Play) {
    let battle = &play.battle;
    let index = SpatialIndex::of(battle);
    let attempts = (0..battle.units.len())
        .filter_map(|number| attempt(house, battle, &index, number))
        .collect();
    climb::resolve_all(house, play, Climb::Rallying, attempts);
}

/// The unit's rally before its dice are rolled, if it is resting.
pub fn attempt(
    house: &House,
    battle: &Battle,
    index: &SpatialIndex,
    number: usize,
) -> Option<Action> {
    let unit = &battle.units[number];
    if !unit.now.has_marker(RESTING) || !unit.stands() {
        return None;
    }
    let friends = adjacent_friends(battle, index, number);
    let nearest_enemy = index.nearest_enemy_to(number, &index.blocks[number], |_| true);
    let too_near = Length::from(house.rally_enemy_within.0) * Grid::CELL;
    let facts = RallyFacts {
        has_steady_friend: friends
            .iter()
            .any(|&friend| battle.units[friend].piece.lost == 0),
        is_covered: board::is_cover(&battle.field, unit.piece.pose.at),
        is_enemy_near: nearest_enemy.is_some_and(|(gap, _)| gap <= too_near),
    };
    let modifiers = modifiers::for_rallying(house, &unit.piece, &facts);
    Some(Climb::Rallying.attempt(unit.id(), None, &modifiers))
}

//! R5: after the moves, a line that has quick marched may drop back 1" so that it can still fire.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::aim;
use super::house::Rifle;
use super::weapons::FIRING_MOVE;
use crate::engine::Play;
use crate::engine::Unit;
use crate::engine::movement::MovementRules;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::Sight;
use crate::geometry::{INCH, Length, Obstacles, Point, Segment};
use crate::model::Event;
use crate::orders::Fire;
use crate::scenario::Kind;
use crate::view::FireForecast;

/// A move of 4", less what cutting it into legs can lose.
const QUICK_MOVE: RangeInclusive<Length> = 4 * INCH - 5..=4 * INCH;

pub fn resolve(rules: &Rifle, play: &mut Play) {
    let lines = play.battle.numbers_where(may_drop_back);
    if lines.is_empty() || rules.grid.is_board() {
        return;
    }
    // All choose from where the others stood after moving, and then take the room that there is.
    let mut index = SpatialIndex::of(&play.battle);
    let sight = rules.lines_of_sight(&play.battle, &index);
    let mut places = BTreeMap::new();
    for number in lines {
        if let Some(place) = place_to_fire_from(rules, &sight, number) {
            places.insert(number, place);
        }
    }
    for number in play.in_priority_order(places.keys().copied().collect()) {
        let to = places[&number];
        let unit = &play.battle.units[number];
        let block = index.blocks[number].moved_to(to);
        let footing = rules.footing(&play.battle.field, &unit.piece, block.bounds);
        if footing.allows(&block) && index.has_room(&play.battle, number, &block) {
            play.emit(Event::DroppedBack {
                unit: unit.id(),
                to,
                distance: FIRING_MOVE,
            });
            index.refresh(&play.battle, number);
        }
    }
}

fn may_drop_back(unit: &Unit) -> bool {
    unit.kind() == Kind::Infantry
        && unit.piece.formation.is_line()
        && unit.stands()
        && !unit.is_pinned()
        && QUICK_MOVE.contains(&unit.now.distance)
        && !unit.now.charging
        && unit.command.fire().is_some_and(|fire| fire != Fire::Hold)
}

/// The place 1" back, if the way is open and the unit would have a target from there.
fn place_to_fire_from(rules: &Rifle, sight: &Sight, number: usize) -> Option<Point> {
    let unit = &sight.battle.units[number];
    let from = unit.piece.pose.at;
    let to = from.toward(unit.now.start.at, INCH);
    let ground = rules.going.ground(&sight.battle.field, unit.kind(), from);
    if ground.blocking(Segment::new(from, to)).is_some() {
        return None;
    }
    let mut dropped_back = unit.clone();
    dropped_back.piece.pose.at = to;
    dropped_back.now.distance = FIRING_MOVE;
    match aim::choose_target(rules, sight, number, &dropped_back) {
        FireForecast::Fires { .. } => Some(to),
        _ => None,
    }
}

//! Dropping back to fire, and the fire itself (R2, R5, R8, R11).

use std::collections::BTreeMap;

use super::Rifle;
use super::weapons::{BAND, FIRING_MOVE};
use crate::engine::movement::MovementRules;
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::{Rules, targeting, volley};
use crate::geometry::{INCH, Length, Obstacles, Point, Segment};
use crate::id::UnitId;
use crate::model::{Cause, Event};
use crate::orders::Fire;
use crate::scenario::Kind;
use crate::view::FireForecast;

/// R5: a move of 4", less what cutting it into legs can lose.
const QUICK_MOVE: std::ops::RangeInclusive<Length> = 4 * INCH - 5..=4 * INCH;

impl Rifle {
    // R5
    pub(super) fn drop_back(&self, play: &mut Play) {
        let lines = play.battle.those(|unit| {
            (unit.kind() == Kind::Infantry && unit.piece.formation.is_line() && unit.stands() && !unit.is_pinned())
                && (QUICK_MOVE.contains(&unit.now.distance) && !unit.now.charging)
                && unit.command.fire().is_some_and(|fire| fire != Fire::Hold)
        });
        if lines.is_empty() || self.grid.is_board() {
            return;
        }
        // All choose from where the others stood after moving, and then take the room that there is.
        let (battle, mut index) = (&play.battle, SpatialIndex::of(&play.battle));
        let sight = self.sight(battle, &index);
        let willing = lines.into_iter().filter_map(|number| {
            let mut unit = battle.units[number].clone();
            let way = Segment::new(unit.piece.pose.at, unit.piece.pose.at.toward(unit.now.start.at, INCH));
            (unit.piece.pose.at, unit.now.distance) = (way.to, FIRING_MOVE);
            let is_open = self.going.ground(&battle.field, unit.kind(), way.from).barring(way).is_none();
            (is_open && matches!(self.choose_target(&sight, number, &unit), FireForecast::Fires { .. }))
                .then_some((number, way.to))
        });
        let willing: BTreeMap<usize, Point> = willing.collect();
        for number in play.in_turn(willing.keys().copied().collect()) {
            let to = willing[&number];
            let block = index.blocks[number].moved_to(to);
            let footing = self.footing(&play.battle.field, &play.battle.units[number].piece, block.bounds);
            if footing.bears(&block) && index.has_room(&play.battle, number, &block) {
                play.emit(Event::DroppedBack { unit: play.battle.units[number].id(), to, distance: FIRING_MOVE });
                index.refresh(&play.battle, number);
            }
        }
    }

    /// Returns each unit that advanced under long-range rifle fire, with the nearest enemy that gave it (R12).
    pub(super) fn fire(&self, play: &mut Play) -> BTreeMap<usize, (Length, UnitId)> {
        play.emit(Event::phase("fire"));
        // R2: everyone aims before anyone falls.
        let index = SpatialIndex::of(&play.battle);
        let sight = self.sight(&play.battle, &index);
        let prospects: Vec<_> = play
            .battle
            .units
            .iter()
            .enumerate()
            .map(|(number, unit)| self.choose_target(&sight, number, unit))
            .collect();
        let (mut hits, mut harassed) = (BTreeMap::new(), BTreeMap::new());
        for (number, prospect) in prospects.into_iter().enumerate() {
            play.emit_all(targeting::excuse(&play.battle.units[number], &prospect));
            let FireForecast::Fires { target, shots, .. } = prospect else { continue };
            let Some(victim) = play.battle.find(target) else { continue };
            let (unit, enemy) = (&play.battle.units[number], &play.battle.units[victim]);
            let range = shots.iter().map(|shot| shot.range).min().unwrap_or(0);
            let is_advancing = enemy.now.distance > 0
                && enemy.piece.pose.at.distance(unit.piece.pose.at) < enemy.now.start.at.distance(unit.piece.pose.at);
            if (unit.kind(), enemy.kind()) == (Kind::Infantry, Kind::Infantry) && range > 2 * BAND && is_advancing {
                let nearest = harassed.entry(victim).or_insert((range, unit.id()));
                if range < nearest.0 {
                    *nearest = (range, unit.id());
                }
            }
            let (unit, rule) = (unit.id(), if unit.kind() == Kind::Artillery { "R17" } else { "R9" });
            *hits.entry(victim).or_insert(0) += volley::roll(play, unit, target, shots, rule);
        }
        for (victim, hits) in hits {
            Self::strike(play, victim, hits, Cause::Fire);
        }
        harassed
    }
}

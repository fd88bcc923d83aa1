//! The fire step: every unit aims, then rolls, and only then does anyone fall (R2, R8, R9, R17).

use std::collections::BTreeMap;

use super::house::Rifle;
use super::weapons::MEDIUM_RANGE;
use super::{aim, casualties};
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::Unit;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::{targeting, volley};
use crate::geometry::Length;
use crate::id::UnitId;
use crate::model::{Cause, Shot};
use crate::scenario::Kind;
use crate::view::FireForecast;

/// R12: rifle fire from beyond medium range, on infantry who moved nearer to it.
#[derive(Clone, Copy)]
pub struct LongRangeFire {
    pub firer: UnitId,
    range: Length,
}

/// Returns the nearest long-range fire that each unit advanced under, for the morale step.
pub fn resolve(rules: &Rifle, play: &mut Play) -> BTreeMap<usize, LongRangeFire> {
    let mut hits_taken = BTreeMap::new();
    let mut under_long_range_fire = BTreeMap::new();
    for (number, forecast) in aim_all(rules, &play.battle).into_iter().enumerate() {
        play.emit_all(targeting::excuse(&play.battle.units[number], &forecast));
        let FireForecast::Fires { target, shots, .. } = forecast else {
            continue;
        };
        let Some(victim) = play.battle.find(target) else {
            continue;
        };
        let firer = &play.battle.units[number];
        if let Some(fire) = long_range_fire(firer, &play.battle.units[victim], &shots) {
            let nearest = under_long_range_fire.entry(victim).or_insert(fire);
            if fire.range < nearest.range {
                *nearest = fire;
            }
        }
        let rule = if firer.kind() == Kind::Artillery {
            "R17"
        } else {
            "R9"
        };
        let firer = firer.id();
        *hits_taken.entry(victim).or_insert(0) += volley::roll(play, firer, target, shots, rule);
    }
    for (victim, hits) in hits_taken {
        casualties::inflict(play, victim, hits, Cause::Fire);
    }
    under_long_range_fire
}

fn aim_all(rules: &Rifle, battle: &Battle) -> Vec<FireForecast> {
    let index = SpatialIndex::of(battle);
    let sight = rules.lines_of_sight(battle, &index);
    let units = battle.units.iter().enumerate();
    units
        .map(|(number, unit)| aim::choose_target(rules, &sight, number, unit))
        .collect()
}

fn long_range_fire(firer: &Unit, target: &Unit, shots: &[Shot]) -> Option<LongRangeFire> {
    let range = shots.iter().map(|shot| shot.range).min()?;
    let are_both_infantry = firer.kind() == Kind::Infantry && target.kind() == Kind::Infantry;
    if are_both_infantry && range > MEDIUM_RANGE && has_advanced_on(target, firer) {
        return Some(LongRangeFire {
            firer: firer.id(),
            range,
        });
    }
    None
}

fn has_advanced_on(unit: &Unit, enemy: &Unit) -> bool {
    let enemy_at = enemy.piece.pose.at;
    unit.now.distance > 0
        && unit.piece.pose.at.distance(enemy_at) < unit.now.start.at.distance(enemy_at)
}

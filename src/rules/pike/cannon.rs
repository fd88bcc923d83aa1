//! The cannon step: each of the active side's guns turns to its target and fires (P2 to P5).

use super::aim::{self, GunLoad, GunPlan, GunShot};
use super::house::Pike;
use super::{canister, roundshot};
use crate::engine::Play;
use crate::engine::movement::MovementRules;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::targeting;
use crate::geometry::{Facing, Pose};
use crate::model::{Cause, Event};
use crate::view::FireForecast;

/// P2: casualties are immediate, so each gun finds the table as the one before left it.
pub fn resolve(rules: &Pike, play: &mut Play, guns: &[usize]) {
    let mut index = SpatialIndex::of(&play.battle);
    for &number in guns {
        let plan = aim_and_turn(rules, play, &mut index, number);
        let gun = &play.battle.units[number];
        play.emit_all(targeting::excuse(gun, &plan.forecast(gun.id())));
        if let GunPlan::Fires { shot, .. } = plan {
            fire(rules, play, &mut index, number, &shot);
        }
    }
}

/// For a forecast: the guns are laid, and their targets are under fire, though nobody is hit.
pub fn foresee(rules: &Pike, play: &mut Play, guns: &[usize]) -> Vec<(usize, FireForecast)> {
    let mut index = SpatialIndex::of(&play.battle);
    let mut forecasts = Vec::new();
    for &number in guns {
        let plan = aim_and_turn(rules, play, &mut index, number);
        let forecast = plan.forecast(play.battle.units[number].id());
        if let Some(target) = forecast.target() {
            play.battle.foresee_fire_on(target);
        }
        forecasts.push((number, forecast));
    }
    forecasts
}

fn aim_and_turn(rules: &Pike, play: &mut Play, index: &mut SpatialIndex, number: usize) -> GunPlan {
    let sight = rules.lines_of_sight(&play.battle, index);
    let plan = aim::lay_gun(&rules.house, &sight, number);
    if let GunPlan::Fires { shot, .. } = &plan {
        turn_if_there_is_room(rules, play, index, number, shot.aim.bearing());
    }
    plan
}

fn turn_if_there_is_room(
    rules: &Pike,
    play: &mut Play,
    index: &mut SpatialIndex,
    number: usize,
    facing: Facing,
) {
    let gun = &play.battle.units[number].piece;
    let block = &index.blocks[number];
    let turned = block.placed(Pose { facing, ..gun.pose });
    if turned.pose == gun.pose {
        return;
    }
    let footing = rules
        .footing(&play.battle.field, gun, turned.bounds)
        .excusing(block);
    if footing.allows(&turned) && index.has_room(&play.battle, number, &turned) {
        play.emit(Event::Turned {
            unit: gun.id(),
            facing,
            is_free: true,
        });
        index.refresh(&play.battle, number);
    }
}

fn fire(rules: &Pike, play: &mut Play, index: &mut SpatialIndex, gun: usize, shot: &GunShot) {
    let mut action = shot.action(play.battle.units[gun].id());
    match shot.load {
        GunLoad::Roundshot => roundshot::fire(rules, play, index, &mut action, shot.aim),
        GunLoad::Canister => canister::fire(rules, play, index, &mut action, shot.aim),
    }
    let mut struck = Vec::new();
    for victim in &action.victims {
        if victim.hits > 0
            && let Some(number) = play.battle.find(victim.unit)
        {
            struck.push((number, victim.hits));
        }
    }
    play.emit(action.into());
    for (number, hits) in struck {
        play.inflict_losses(number, hits, Cause::Fire, "P1");
        index.refresh(&play.battle, number);
    }
}

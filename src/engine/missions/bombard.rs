//! One turn of the missions in which a unit only stands and fires.

use std::cmp::Reverse;

use super::colonel::{Colonel, Decision};
use super::survey::Survey;
use crate::engine::unit::Unit;
use crate::geometry::{INCH, Length};
use crate::model::Reason;
use crate::orders::{Fire, Place};

/// Troops this near to a place are there, for guns that are to fire on it.
const FALL_OF_SHOT: Length = 2 * INCH;

pub fn bombard(colonel: &Colonel, place: &Place) -> Decision {
    let survey = colonel.survey;
    let reach = if survey.grid.is_board() {
        0
    } else {
        FALL_OF_SHOT
    };
    let enemies = survey.enemies_at(colonel.number, place, reach);
    let harms = enemies
        .iter()
        .map(|&enemy| (colonel.harm_to(enemy), Reverse(enemy)));
    if let Some((harm, Reverse(enemy))) = harms.max()
        && harm > 0
    {
        return colonel.confront(enemy, Reason::Bombarding(colonel.id_of(enemy)));
    }
    // It keeps its fire for the place, but defends itself.
    if let Some(enemy) = colonel.nearest_enemy()
        && is_upon_it(colonel, enemy)
    {
        return colonel.confront(enemy, Reason::Facing(colonel.id_of(enemy)));
    }
    let Some(at) = survey.locate(colonel.number, place) else {
        return Decision::stand(Reason::TroopsGone);
    };
    let nearest = match place {
        Place::Feature(number) => survey.battle.field.terrain[*number].nearest(colonel.pose().at),
        _ => at,
    };
    let range = colonel.capabilities.longest_range().unwrap_or(0);
    let reason = if enemies.iter().any(|&enemy| colonel.is_in_range(enemy)) {
        Reason::NoView
    } else if !enemies.is_empty() || survey.grid.gap_to(colonel.block(), nearest) > range {
        Reason::OutOfRange
    } else {
        Reason::NobodyThere
    };
    Decision {
        fire: Some(Fire::Hold),
        ..Decision::new(colonel.ready_toward(at), reason)
    }
}

/// Whether the enemy is within a move of charging it.
fn is_upon_it(colonel: &Colonel, enemy: usize) -> bool {
    let capabilities = colonel
        .survey
        .rules
        .capabilities(colonel.survey.piece(enemy));
    let (_, stride) = capabilities.brisk;
    capabilities
        .charge
        .is_some_and(|reach| colonel.gap(enemy) <= reach + stride)
        && colonel.harm_to(enemy) > 0
}

pub fn stand_and_fire(colonel: &Colonel, fire: Fire) -> Decision {
    let Survey { battle, index, .. } = *colonel.survey;
    let target = fire
        .target()
        .and_then(|target| index.target(battle, colonel.number, target, Unit::stands));
    let decision = match target {
        Some(enemy) => colonel.confront(enemy, Reason::Standing),
        None => Decision::stand(Reason::Standing),
    };
    Decision {
        fire: Some(fire),
        ..decision
    }
}

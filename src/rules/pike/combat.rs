//! The melee and fire step: the active side's foot and horse strike at an enemy in contact, or else
//! give fire (P1, P6, P7).

use std::collections::BTreeMap;

use super::actions::{BLOW_HITS_ON, BLOWS, DICE};
use super::house::{House, Pike};
use super::small_arms;
use super::troops::{FRONT_BASES, HEAVY, is_foot_or_horse};
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::Sight;
use crate::engine::{targeting, volley};
use crate::id::{SideId, UnitId};
use crate::model::{Action, ActionKind, Cause, Factor, Piece, Victim};
use crate::scenario::Kind;
use crate::view::FireForecast;

/// Hits that have been rolled, and not yet taken.
struct HitsScored {
    target: UnitId,
    hits: u32,
    cause: Cause,
}

/// P2: only the active side rolls. All roll before any hits are taken.
pub fn resolve(rules: &Pike, play: &mut Play, side: SideId) {
    let mut totals: BTreeMap<usize, HitsScored> = BTreeMap::new();
    for (number, forecast) in forecast_side(rules, &play.battle, side) {
        play.emit_all(targeting::excuse(&play.battle.units[number], &forecast));
        let Some(scored) = roll(play, number, forecast) else {
            continue;
        };
        let Some(target) = play.battle.find(scored.target) else {
            continue;
        };
        totals
            .entry(target)
            .and_modify(|total| total.hits += scored.hits)
            .or_insert(scored);
    }
    for (target, total) in totals {
        play.inflict_losses(target, total.hits, total.cause, "P1");
    }
}

/// For a forecast: those whom `side` would shoot at are under fire, though nobody is hit.
pub fn foresee(rules: &Pike, play: &mut Play, side: SideId) -> Vec<(usize, FireForecast)> {
    let forecasts = forecast_side(rules, &play.battle, side);
    for (_, forecast) in &forecasts {
        if let FireForecast::Fires { target, .. } = forecast {
            play.battle.foresee_fire_on(*target);
        }
    }
    forecasts
}

fn forecast_side(rules: &Pike, battle: &Battle, side: SideId) -> Vec<(usize, FireForecast)> {
    let index = SpatialIndex::of(battle);
    let sight = rules.lines_of_sight(battle, &index);
    let troops = battle.numbers_where(|unit| unit.side() == side && unit.kind() != Kind::Artillery);
    troops
        .into_iter()
        .map(|number| (number, forecast(rules, &sight, number)))
        .collect()
}

/// What the unit would do in this step, as things stand.
pub fn forecast(rules: &Pike, sight: &Sight, number: usize) -> FireForecast {
    let unit = &sight.battle.units[number];
    if !unit.stands() || !is_foot_or_horse(unit.kind()) {
        return FireForecast::Silent;
    }
    // P7: a unit in a melee strikes at the enemy that it met first.
    if let Some(&opponent) = sight.battle.opponents_of(unit).first() {
        let action = blows(&rules.house, &unit.piece, sight.battle.units[opponent].id());
        return FireForecast::Acts {
            action,
            balked: None,
        };
    }
    small_arms::choose_target(rules, sight, number)
}

/// P7: a unit's blows, before their dice are rolled.
fn blows(house: &House, piece: &Piece, target: UnitId) -> Action {
    let mut dice = piece.bases().min(FRONT_BASES);
    if piece.spec.has_trait(HEAVY) {
        dice += house.heavy_dice.0;
    }
    Action {
        target: Some(target),
        factors: vec![Factor::new(DICE, dice as i32)],
        ..Action::new(BLOWS, ActionKind::Melee, piece.id(), "P7")
    }
}

fn roll(play: &mut Play, number: usize, forecast: FireForecast) -> Option<HitsScored> {
    let unit = play.battle.units[number].id();
    match forecast {
        FireForecast::Fires { target, shots, .. } => {
            let hits = volley::roll(play, unit, target, shots, "P6");
            Some(HitsScored {
                target,
                hits,
                cause: Cause::Fire,
            })
        }
        FireForecast::Acts { action: blows, .. } => roll_blows(play, blows),
        FireForecast::Silent | FireForecast::Balked(_) => None,
    }
}

fn roll_blows(play: &mut Play, blows: Action) -> Option<HitsScored> {
    let target = blows.target?;
    let roll = play.roll("melee", blows.unit, "blows", blows.factor(DICE) as u32, 6);
    let hits = roll.successes(BLOW_HITS_ON);
    let victim = Victim {
        unit: target,
        hits,
        rolls: Vec::new(),
    };
    let rolled = Action {
        factors: Vec::new(),
        rolls: vec![roll],
        victims: vec![victim],
        ..blows
    };
    play.emit(rolled.into());
    Some(HitsScored {
        target,
        hits,
        cause: Cause::Melee,
    })
}

//! The shooting step: whom each unit shoots at, and what helps or hinders it (L5, L8).

use super::actions::{Climb, RESTING, SILENCED};
use super::climb::{self, adjacent_friends};
use super::house::House;
use super::modifiers::{self, ShotFacts};
use super::weapons::{self, ShotRange};
use super::{melee, movement};
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::Unit;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::targeting;
use crate::engine::terrain::SightDepths;
use crate::engine::terrain::{Sight, aspect, board};
use crate::geometry::{Grid, Segment};
use crate::model::{Action, Aspect, CannotFire, Contact};
use crate::orders::{Fire, Pace, Target};
use crate::scenario::{Formation, Kind, Terrain};
use crate::view::{FireForecast, Stance};

pub fn resolve(house: &House, play: &mut Play) {
    let battle = &play.battle;
    let index = SpatialIndex::of(battle);
    let sight = lines_of_sight(battle, &index);
    let mut forecasts = Vec::new();
    for number in 0..battle.units.len() {
        if melee::charge_target(battle, &index, number).is_none() {
            forecasts.push((number, choose_target(house, &sight, number)));
        }
    }
    let mut attempts = Vec::new();
    for (number, forecast) in forecasts {
        play.emit_all(targeting::excuse(&play.battle.units[number], &forecast));
        if let FireForecast::Acts { action, .. } = forecast {
            attempts.push(action);
        }
    }
    climb::resolve_all(house, play, Climb::Shooting, attempts);
}

/// Who can see whom. Terrain blocks sight by whole hexes, so no depth of wood is seen through.
pub fn lines_of_sight<'a>(battle: &'a Battle, index: &'a SpatialIndex) -> Sight<'a> {
    Sight::new(
        battle,
        index,
        Some(SightDepths {
            wood: 0,
            village: 0,
        }),
    )
}

pub fn choose_target(house: &House, sight: &Sight, number: usize) -> FireForecast {
    let unit = &sight.battle.units[number];
    let fire = unit.command.fire();
    if !unit.stands() || unit.kind() == Kind::Cavalry || fire == Some(Fire::Hold) {
        return FireForecast::Silent;
    }
    let Some(hexes) = weapons::reach(house, &unit.piece) else {
        return FireForecast::Silent;
    };
    if let Some(reason) = why_not_ready(house, unit) {
        return FireForecast::Balked(reason);
    }
    let chosen = targeting::choose(
        sight,
        (number, unit),
        fire,
        hexes * Grid::CELL,
        targeting::FieldOfFire::AllRound,
        |target| attempt(house, sight, number, target),
    );
    match chosen {
        Ok((_, action, diverted)) => FireForecast::Acts {
            action,
            balked: diverted,
        },
        Err(reason) => FireForecast::Balked(reason),
    }
}

/// Why the unit cannot shoot at anything this turn.
fn why_not_ready(house: &House, unit: &Unit) -> Option<CannotFire> {
    if unit.now.has_marker(RESTING) {
        Some(CannotFire::Rallying)
    } else if unit.now.pace == Some(Pace::Charge) {
        Some(CannotFire::Charging)
    } else if unit.last.has_marker(SILENCED) {
        Some(CannotFire::special(SILENCED, None))
    } else if unit.piece.formation == Formation::Limbered {
        Some(CannotFire::Limbered)
    } else if unit.piece.formation == Formation::Unlimbered && unit.now.has_moved_at_all {
        Some(CannotFire::GunsMoved)
    } else if unit.now.distance > movement::cost_of(house.shooting_move.0) {
        Some(CannotFire::MovedTooFar)
    } else {
        None
    }
}

/// The shot, before its dice are rolled.
fn attempt(
    house: &House,
    sight: &Sight,
    number: usize,
    target: usize,
) -> Result<Action, CannotFire> {
    let range = range_if_clear(house, sight, number, target)?;
    let field = &sight.battle.field;
    let shooter = &sight.battle.units[number];
    let enemy = &sight.battle.units[target];
    if spares_melee(sight.battle, shooter, enemy) {
        return Err(CannotFire::InMelee(enemy.id()));
    }
    let aspect = aspect(
        &field.grid,
        &shooter.piece,
        shooter.piece.pose,
        &sight.index.blocks[target],
    );
    let hex = enemy.piece.pose.at;
    let facts = ShotFacts {
        target: Stance {
            formation: enemy.piece.formation,
            prone: enemy.piece.prone,
            is_covered: board::is_cover(field, hex),
        },
        supports: supports(house, sight, number, target),
        is_long_range: range == ShotRange::Long,
        is_enfilade: aspect == Aspect::Flank,
        is_target_in_works: field.in_cell(hex, |kind| kind == Terrain::Trench).is_some(),
    };
    let modifiers = modifiers::for_shooting(house, &shooter.piece, &facts);
    Ok(Climb::Shooting.attempt(shooter.id(), Some(enemy.id()), &modifiers))
}

/// The range of the shot, if the target is in reach and in sight.
fn range_if_clear(
    house: &House,
    sight: &Sight,
    number: usize,
    target: usize,
) -> Result<ShotRange, CannotFire> {
    let shooter = &sight.battle.units[number].piece;
    let enemy = &sight.battle.units[target].piece;
    let hexes = sight
        .battle
        .field
        .grid
        .steps(shooter.pose.at, enemy.pose.at);
    let Some(range) = weapons::band(house, shooter, hexes) else {
        return Err(CannotFire::OutOfRange(enemy.id(), hexes * Grid::CELL));
    };
    if !sight.is_clear(
        Segment::new(shooter.pose.at, enemy.pose.at),
        [number, target],
    ) {
        return Err(CannotFire::OutOfSight(enemy.id()));
    }
    Ok(range)
}

/// L5: guns do not shoot at an enemy who is at grips with their friends, unless told to by name.
fn spares_melee(battle: &Battle, shooter: &Unit, enemy: &Unit) -> bool {
    let is_named = shooter.command.fire().and_then(Fire::target) == Some(Target::Unit(enemy.id()));
    let is_its_charge =
        |contact: &Contact| contact.is_charge && contact.opponent_of(enemy.id()).is_some();
    shooter.kind() == Kind::Artillery
        && !is_named
        && enemy.is_pinned()
        && !enemy.opponents.contains(&shooter.id())
        && battle.contacts.iter().any(is_its_charge)
}

/// L5: the adjacent friends who could shoot at the same target.
fn supports(house: &House, sight: &Sight, number: usize, target: usize) -> i32 {
    let can_join = |&friend: &usize| {
        let unit = &sight.battle.units[friend];
        unit.command.fire() != Some(Fire::Hold)
            && why_not_ready(house, unit).is_none()
            && range_if_clear(house, sight, friend, target).is_ok()
    };
    let friends = adjacent_friends(sight.battle, sight.index, number);
    let joining = friends.into_iter().filter(can_join);
    joining.take(house.most_supports.0 as usize).count() as i32
}

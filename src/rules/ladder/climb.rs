//! Climbing a ladder, and what its rungs do to units (L2, L3). Shooting, melee and rallying all end
//! here.

use std::collections::BTreeMap;

use super::actions::{CORNERED, Climb, DIE_SIDES, SILENCED, height_reached};
use super::house::House;
use super::rungs::Effect;
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::fog;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::board::{CellStep, barred_by};
use crate::geometry::{Facing, Grid, Point, Pose, Segment};
use crate::model::{Action, ActionKind, Cause, Event, Marker};
use crate::scenario::Kind;

/// What one climb does to one unit.
struct ClimbResult {
    effect: Effect,
    /// What it would retire from.
    enemy_at: Point,
}

/// The friends in the hexes next to a unit, who may help it to climb.
pub fn adjacent_friends(battle: &Battle, index: &SpatialIndex, number: usize) -> Vec<usize> {
    let hex = battle.units[number].piece.pose.at;
    let mut friends = index.friends_near(number, index.blocks[number].bounds.grown(Grid::CELL));
    friends.retain(|&friend| {
        battle
            .field
            .grid
            .steps(hex, battle.units[friend].piece.pose.at)
            == 1
    });
    friends
}

/// Rolls for every attempt, and only then applies the results.
pub fn resolve_all(house: &House, play: &mut Play, climb: Climb, attempts: Vec<Action>) {
    if attempts.is_empty() {
        return;
    }
    let results = roll_all(house, play, climb, attempts);
    let cause = if climb == Climb::Melee {
        Cause::Melee
    } else {
        Cause::Fire
    };
    for (&number, results) in &results {
        let dps = results
            .iter()
            .map(|result| result.effect.dps_inflicted())
            .sum();
        play.inflict_losses(number, dps, cause, "L3");
    }
    let mut index = SpatialIndex::of(&play.battle);
    for number in play.in_priority_order(results.keys().copied().collect()) {
        let results = &results[&number];
        let dps_carried = play.battle.units[number].piece.lost;
        retire(play, &mut index, number, results, cause);
        if play.battle.units[number].stands() {
            go_prone_or_rise(play, number, results);
            recover(play, number, results, dps_carried);
        }
    }
    fog::look(play);
}

/// Returns the results for each unit that has any.
fn roll_all(
    house: &House,
    play: &mut Play,
    climb: Climb,
    attempts: Vec<Action>,
) -> BTreeMap<usize, Vec<ClimbResult>> {
    let ladder = match climb {
        Climb::Shooting => &house.shooting,
        Climb::Melee => &house.melee,
        Climb::Rallying => &house.rallying,
    };
    let mut results: BTreeMap<usize, Vec<ClimbResult>> = BTreeMap::new();
    for mut attempt in attempts {
        let own = play.roll(climb.name(), attempt.unit, "own", 1, DIE_SIDES);
        let opposing = play.roll(climb.name(), attempt.unit, "opposing", 1, DIE_SIDES);
        attempt.rolls = vec![own, opposing];
        let height = height_reached(&attempt).expect("both dice have been rolled");
        let rung = ladder.rung_at(height);

        let battle = &play.battle;
        let mut record = |unit: Option<usize>, effect: Effect, enemy: Option<usize>| {
            if let Some(number) = unit
                && effect != Effect::default()
            {
                let enemy_at = source_of_danger(battle, number, enemy);
                results
                    .entry(number)
                    .or_default()
                    .push(ClimbResult { effect, enemy_at });
            }
        };
        let climber = battle.find(attempt.unit);
        let target = attempt.target.and_then(|id| battle.find(id));
        record(climber, rung.active, target);
        record(target, rung.target, climber);
        play.emit(attempt.into());
    }
    results
}

/// Where the enemy stands. A rally has no enemy, so for that it is the hex straight ahead.
fn source_of_danger(battle: &Battle, number: usize, enemy: Option<usize>) -> Point {
    match enemy {
        Some(enemy) => battle.units[enemy].piece.pose.at,
        None => battle.units[number].piece.pose.offset(0, Grid::CELL),
    }
}

/// Retires the unit one hex, if any of its results says so.
fn retire(
    play: &mut Play,
    index: &mut SpatialIndex,
    number: usize,
    results: &[ClimbResult],
    cause: Cause,
) {
    let unit = &play.battle.units[number];
    if !unit.stands() {
        return;
    }
    let Some(result) = results
        .iter()
        .find(|result| result.effect.retires(unit.kind()))
    else {
        return;
    };
    let pose = unit.piece.pose;
    let unit = unit.id();
    if let Some(at) = hex_to_retire_to(&play.battle, index, number, result.enemy_at) {
        play.emit(Event::Retired {
            unit,
            from: pose.at,
            pose: Pose { at, ..pose },
        });
    } else if cause == Cause::Melee {
        play.emit(Action::new(CORNERED, ActionKind::Melee, unit, "L6").into());
        play.inflict_losses(number, 1, cause, "L3");
    }
    index.refresh(&play.battle, number);
}

/// An empty hex farther from the enemy: the most directly away, and then the most toward home.
fn hex_to_retire_to(
    battle: &Battle,
    index: &SpatialIndex,
    number: usize,
    enemy: Point,
) -> Option<Point> {
    let field = &battle.field;
    let unit = &battle.units[number];
    let from = unit.piece.pose.at;
    let home = battle.settings.side(unit.side()).edge.forward().reversed();
    let away = Facing::of(from - enemy);
    field
        .grid
        .neighbours(from)
        .filter(|&to| field.grid.steps(to, enemy) > field.grid.steps(from, enemy))
        .filter(|&to| index.occupant(to).is_none())
        .filter(|&to| barred_by(field.cell_terrain(to), unit.kind()).is_none())
        .filter(|&to| !CellStep::new(field, Segment::new(from, to)).swims())
        .min_by_key(|&to| {
            let way = Facing::of(to - from);
            (away.angle_to(way), home.angle_to(way), home.turn_to(way))
        })
}

/// L4, L5: guns lose their next shot where infantry would go prone.
fn go_prone_or_rise(play: &mut Play, number: usize, results: &[ClimbResult]) {
    let piece = &play.battle.units[number].piece;
    let unit = piece.id();
    if results.iter().any(|result| result.effect.prone) {
        match piece.kind() {
            Kind::Infantry if !piece.prone => play.emit(Event::Lay { unit, prone: true }),
            Kind::Artillery => play.emit(Event::Marked {
                unit,
                marker: Marker::new(SILENCED),
            }),
            _ => {}
        }
    } else if piece.prone && results.iter().any(|result| result.effect.rise) {
        play.emit(Event::Lay { unit, prone: false });
    }
}

/// L7: takes DPs off the unit, but no more than `dps_carried`.
fn recover(play: &mut Play, number: usize, results: &[ClimbResult], dps_carried: u32) {
    let shed: u32 = results
        .iter()
        .map(|result| u32::from(result.effect.recover))
        .sum();
    let figures = shed.min(dps_carried);
    if figures > 0 {
        play.emit(Event::Recovered {
            unit: play.battle.units[number].id(),
            figures,
        });
    }
}

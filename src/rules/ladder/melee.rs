//! Melee (L6).

use std::collections::{BTreeMap, BTreeSet};

use super::Ladders;
use super::climb::{attempt, beside, when};
use crate::engine::battle::{Battle, Play, Unit};
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::{aspect, board};
use crate::model::{Aspect, Attempt, Deed, Event, Factor, Phase};
use crate::orders::{Pace, Step};
use crate::scenario::{Formation, Kind, Terrain};

/// The adjacent enemy that a unit is charging. Being pinned does not stop a charge that has no distance to go.
fn quarry(battle: &Battle, index: &SpatialIndex, number: usize) -> Option<usize> {
    let unit = Some(&battle.units[number]).filter(|unit| unit.stands() && unit.is_pinned() && !unit.piece.prone)?;
    let is_adjacent = |&enemy: &usize| {
        battle.units[enemy].stands()
            && battle.field.grid.steps(unit.piece.pose.at, battle.units[enemy].piece.pose.at) == 1
    };
    let (order, progress) = unit.command.acting();
    let has_charged = unit.now.pace == Some(Pace::Charge);
    let Step::Charge(target) = order
        .steps
        .get(progress.done.checked_sub(usize::from(has_charged))?)
        .filter(|_| has_charged || !unit.now.stirred)?
    else {
        return None;
    };
    let met = battle
        .contacts
        .iter()
        .filter(|contact| has_charged && contact.attacker == unit.id())
        .filter_map(|contact| battle.find(contact.defender));
    index.target(battle, number, *target, |enemy| enemy.stands()).into_iter().chain(met).find(is_adjacent)
}

impl Ladders {
    pub(super) fn attack(&self, battle: &Battle, index: &SpatialIndex, unit: usize) -> Option<Attempt> {
        let (target, house, field) = (quarry(battle, index, unit)?, &self.house, &battle.field);
        let (ours, theirs) = (&battle.units[unit], &battle.units[target]);
        let supports = |unit: usize| beside(battle, index, unit).len().min(house.most_supports.0 as usize) as i32;
        // When two charge each other, neither has the ground or a flank.
        let is_mutual = quarry(battle, index, target) == Some(unit);
        let aspect = if is_mutual {
            Aspect::Front
        } else {
            aspect(&field.grid, &ours.piece, ours.piece.pose, &index.blocks[target])
        };
        let is_high = |unit: &Unit| field.in_cell(unit.piece.pose.at, |kind| kind == Terrain::Hill).is_some();
        let is_covered = |unit: &Unit| !is_mutual && board::is_cover(field, unit.piece.pose.at);
        let rides_over = |horse: &Unit, foot: &Unit| {
            horse.kind() == Kind::Cavalry
                && (foot.piece.prone || foot.piece.formation == Formation::Skirmish)
                && !is_covered(foot)
        };
        let factors = [
            (Factor::Supports, supports(unit)),
            (Factor::Disruption, -(ours.piece.lost as i32)),
            (Factor::EnemyGrade, -i32::from(theirs.piece.spec.grade)),
            (Factor::EnemySupports, -supports(target)),
            (Factor::EnemyDisruption, theirs.piece.lost as i32),
            when(aspect == Aspect::Flank, Factor::Flank, house.flank, 1),
            when(aspect == Aspect::Rear, Factor::Rear, house.rear, 1),
            when(rides_over(ours, theirs), Factor::HorseOnOpenFoot, house.horse_on_open_foot, 1),
            when(is_mutual && rides_over(theirs, ours), Factor::HorseOnOpenFoot, house.horse_on_open_foot, -1),
            when(is_covered(theirs), Factor::Cover, house.uphill_or_cover, -1),
            when(
                !is_mutual && !is_covered(theirs) && is_high(theirs) && !is_high(ours),
                Factor::Uphill,
                house.uphill_or_cover,
                -1,
            ),
        ];
        Some(attempt(battle, unit, Some(target), Deed::Melee, &factors))
    }

    pub(super) fn melee(&self, play: &mut Play) {
        play.emit(Event::Phase(Phase::Melee));
        let (battle, index) = (&play.battle, SpatialIndex::of(&play.battle));
        let quarries: BTreeMap<usize, usize> =
            (0..battle.units.len()).filter_map(|unit| Some((unit, quarry(battle, &index, unit)?))).collect();
        // Of two who charge each other, the first in turn is the one who climbs.
        let mut climbers = BTreeSet::new();
        for unit in play.in_turn(quarries.keys().copied().collect()) {
            let target = quarries[&unit];
            if quarries.get(&target) != Some(&unit) || !climbers.contains(&target) {
                climbers.insert(unit);
            }
        }
        let battle = &play.battle;
        let attempts = climbers.into_iter().filter_map(|unit| self.attack(battle, &index, unit)).collect();
        let from_a_standstill =
            quarries.keys().map(|&unit| &battle.units[unit]).filter(|unit| unit.now.pace != Some(Pace::Charge));
        let done: Vec<Event> = from_a_standstill.map(Unit::step_done).collect();
        play.emit_all(done);
        self.climb_all(play, attempts);
    }
}

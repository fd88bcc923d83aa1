//! Melee (L6).

use std::collections::{BTreeMap, BTreeSet};

use super::actions::Climb;
use super::climb::beside;
use super::modifiers::MeleeFacts;
use super::{Ladders, modifiers};
use crate::engine::battle::{Battle, Unit};
use crate::engine::play::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::{aspect, board};
use crate::model::{Action, Aspect, Event};
use crate::orders::{Pace, Step};
use crate::scenario::Terrain;
use crate::view::Stance;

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
    pub(super) fn attack(&self, battle: &Battle, index: &SpatialIndex, unit: usize) -> Option<Action> {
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
        let is_covered = !is_mutual && board::is_cover(field, theirs.piece.pose.at);
        let facts = MeleeFacts {
            defender: Stance { formation: theirs.piece.formation, prone: theirs.piece.prone, is_covered },
            aspect,
            supports: supports(unit),
            enemy_supports: supports(target),
            is_uphill: !is_mutual && is_high(theirs) && !is_high(ours),
            is_mutual,
        };
        let modifiers = modifiers::for_melee(house, &ours.piece, &theirs.piece, &facts);
        Some(Climb::Melee.attempt(ours.id(), Some(theirs.id()), &modifiers))
    }

    pub(super) fn melee(&self, play: &mut Play) {
        play.emit(Event::phase("melee"));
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
        self.climb_all(play, Climb::Melee, attempts);
    }
}

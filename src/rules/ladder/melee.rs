//! The melee step: each unit that is charging an adjacent enemy climbs the melee ladder (L6).

use std::collections::{BTreeMap, BTreeSet};

use super::actions::Climb;
use super::climb::{self, adjacent_friends};
use super::house::House;
use super::modifiers::{self, MeleeFacts};
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::Unit;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::{aspect, board};
use crate::model::{Action, Aspect};
use crate::orders::{Pace, Step, Target};
use crate::scenario::{Field, Terrain};
use crate::view::Stance;

pub fn resolve(house: &House, play: &mut Play) {
    let index = SpatialIndex::of(&play.battle);
    let mut targets = BTreeMap::new();
    for number in 0..play.battle.units.len() {
        if let Some(target) = charge_target(&play.battle, &index, number) {
            targets.insert(number, target);
        }
    }
    // Of two who charge each other, the first in turn is the one who climbs.
    let mut climbers = BTreeSet::new();
    for number in play.in_priority_order(targets.keys().copied().collect()) {
        let target = targets[&number];
        let is_mutual = targets.get(&target) == Some(&number);
        if !is_mutual || !climbers.contains(&target) {
            climbers.insert(number);
        }
    }
    let attempts = climbers
        .into_iter()
        .filter_map(|number| attempt(house, &play.battle, &index, number))
        .collect();
    // A charge from a standstill made no move, so its step is finished here.
    for &number in targets.keys() {
        let unit = &play.battle.units[number];
        if unit.now.pace != Some(Pace::Charge) {
            play.emit(unit.step_done());
        }
    }
    climb::resolve_all(house, play, Climb::Melee, attempts);
}

/// The adjacent enemy that a unit is charging. Being pinned does not stop a charge that has no
/// distance to go.
pub fn charge_target(battle: &Battle, index: &SpatialIndex, number: usize) -> Option<usize> {
    let unit = &battle.units[number];
    if !unit.stands() || !unit.is_pinned() || unit.piece.prone {
        return None;
    }
    let is_in_reach = |enemy: usize| {
        let enemy = &battle.units[enemy];
        enemy.stands()
            && battle
                .field
                .grid
                .steps(unit.piece.pose.at, enemy.piece.pose.at)
                == 1
    };
    let ordered = ordered_charge(unit)?;
    if let Some(enemy) = index.target(battle, number, ordered, |enemy| enemy.stands())
        && is_in_reach(enemy)
    {
        return Some(enemy);
    }
    if unit.now.pace != Some(Pace::Charge) {
        return None;
    }
    // The charge met some other enemy on its way.
    battle
        .contacts
        .iter()
        .filter(|contact| contact.attacker == unit.id())
        .filter_map(|contact| battle.find(contact.defender))
        .find(|&enemy| is_in_reach(enemy))
}

/// The target of the charge that the unit has just made or, if it has not stirred, is to make next.
fn ordered_charge(unit: &Unit) -> Option<Target> {
    let (order, progress) = unit.command.acting();
    let step = if unit.now.pace == Some(Pace::Charge) {
        progress.done.checked_sub(1)?
    } else if unit.now.has_moved_at_all {
        return None;
    } else {
        progress.done
    };
    match order.steps.get(step)? {
        Step::Charge(target) => Some(*target),
        _ => None,
    }
}

/// The unit's attack before its dice are rolled, if it is making one.
pub fn attempt(
    house: &House,
    battle: &Battle,
    index: &SpatialIndex,
    number: usize,
) -> Option<Action> {
    let target = charge_target(battle, index, number)?;
    let field = &battle.field;
    let attacker = &battle.units[number];
    let defender = &battle.units[target];
    let supports = |unit: usize| {
        let friends = adjacent_friends(battle, index, unit).len();
        friends.min(house.most_supports.0 as usize) as i32
    };
    let mut facts = MeleeFacts {
        defender: Stance {
            formation: defender.piece.formation,
            prone: defender.piece.prone,
            is_covered: false,
        },
        aspect: Aspect::Front,
        supports: supports(number),
        enemy_supports: supports(target),
        is_uphill: false,
        is_mutual: charge_target(battle, index, target) == Some(number),
    };
    // When two charge each other, neither has the ground or a flank.
    if !facts.is_mutual {
        facts.aspect = aspect(
            &field.grid,
            &attacker.piece,
            attacker.piece.pose,
            &index.blocks[target],
        );
        facts.defender.is_covered = board::is_cover(field, defender.piece.pose.at);
        facts.is_uphill = is_on_hill(field, defender) && !is_on_hill(field, attacker);
    }
    let modifiers = modifiers::for_melee(house, &attacker.piece, &defender.piece, &facts);
    Some(Climb::Melee.attempt(attacker.id(), Some(defender.id()), &modifiers))
}

fn is_on_hill(field: &Field, unit: &Unit) -> bool {
    field
        .in_cell(unit.piece.pose.at, |kind| kind == Terrain::Hill)
        .is_some()
}

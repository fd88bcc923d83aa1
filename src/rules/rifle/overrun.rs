//! Contacts that are settled without dice, before the melee: open order is swept away, unmanned
//! guns are taken, and men in flight are ridden down (R14, R16, R17).

use std::collections::BTreeMap;

use super::casualties;
use super::house::Rifle;
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::Unit;
use crate::engine::spatial_index::SpatialIndex;
use crate::id::UnitId;
use crate::model::{Cause, Event};
use crate::scenario::Kind;

/// R16: skirmishers and foragers who are hit by formed troops are beaten without a fight.
pub fn sweep_open_order(rules: &Rifle, play: &mut Play) {
    let battle = &play.battle;
    let mut first_attackers = BTreeMap::new();
    for contact in &battle.contacts {
        if let Some(attacker) = battle.unit(contact.attacker)
            && let Some(defender) = battle.find(contact.defender)
            && sweeps_away(attacker, &battle.units[defender])
        {
            first_attackers.entry(defender).or_insert(attacker.id());
        }
    }
    for (number, by) in first_attackers {
        let unit = &play.battle.units[number];
        let losses = (unit.piece.present / rules.house.overrun_loses_one_in.0).max(1);
        play.emit(Event::Overrun {
            unit: unit.id(),
            by,
            rule: "R16".into(),
        });
        casualties::credit_winner(play, by);
        casualties::defeat(play, number, losses);
    }
}

fn sweeps_away(attacker: &Unit, defender: &Unit) -> bool {
    let is_formed = !attacker.piece.formation.is_open() && attacker.kind() != Kind::Artillery;
    attacker.stands() && is_formed && defender.stands() && defender.piece.formation.is_open()
}

/// R17: foot or horse who reach guns that nobody is serving take them.
pub fn take_guns(play: &mut Play) {
    let batteries = play.battle.numbers_where(|unit| unit.piece.is_unmanned());
    if batteries.is_empty() {
        return;
    }
    let index = SpatialIndex::of(&play.battle);
    for number in batteries {
        let battle = &play.battle;
        let touching = index.enemies_touching(battle, number, &index.blocks[number]);
        let mut enemies = touching.into_iter().map(|enemy| &battle.units[enemy]);
        let Some(captor) = enemies.find(|enemy| enemy.kind() != Kind::Artillery) else {
            continue;
        };
        let by = captor.id();
        play.emit(Event::Overrun {
            unit: battle.units[number].id(),
            by,
            rule: "R17".into(),
        });
        casualties::credit_winner(play, by);
        casualties::defeat(play, number, 0);
    }
}

/// R14: cavalry with no other fight on their hands destroy a unit within reach whose every man is
/// in flight.
pub fn ride_down(play: &mut Play) {
    // Those who have just been overrun get their first flight, as the losers of a melee do.
    let fleeing = play.battle.numbers_where(|unit| {
        unit.piece.is_in_panic()
            && !unit.piece.is_unmanned()
            && !was_overrun(&play.events, unit.id())
    });
    if fleeing.is_empty() {
        return;
    }
    let index = SpatialIndex::of(&play.battle);
    let mut caught = Vec::new();
    for number in fleeing {
        if let Some(pursuer) = pursuer_of(&play.battle, &index, number) {
            caught.push((number, pursuer));
        }
    }
    for (number, by) in caught {
        let unit = &play.battle.units[number];
        let everyone = unit
            .piece
            .stragglers
            .iter()
            .map(|group| group.figures)
            .sum();
        play.emit(Event::Overrun {
            unit: unit.id(),
            by,
            rule: "R14".into(),
        });
        casualties::inflict(play, number, everyone, Cause::Melee);
    }
}

fn was_overrun(events: &[Event], id: UnitId) -> bool {
    events
        .iter()
        .any(|event| matches!(event, Event::Overrun { unit, .. } if *unit == id))
}

fn pursuer_of(battle: &Battle, index: &SpatialIndex, number: usize) -> Option<UnitId> {
    let opponents = battle.opponents_of(&battle.units[number]);
    let touching = index.enemies_touching(battle, number, &index.blocks[number]);
    for enemy in opponents.into_iter().chain(touching) {
        let enemy = &battle.units[enemy];
        if enemy.kind() == Kind::Cavalry && enemy.stands() && !has_a_fight(battle, enemy) {
            return Some(enemy.id());
        }
    }
    None
}

fn has_a_fight(battle: &Battle, unit: &Unit) -> bool {
    let mut opponents = unit.opponents.iter().filter_map(|&id| battle.unit(id));
    opponents.any(Unit::stands)
}

//! R15: before the melee, infantry in a thin line test whether they stand to meet a charge.

use std::collections::BTreeSet;

use super::actions::{CHARGE_TEST, FIGURES};
use super::casualties;
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::Unit;
use crate::id::UnitId;
use crate::model::{Action, ActionKind, Event, Factor, Mood};
use crate::scenario::{Formation, Kind};

/// A charge that its target must test against.
struct ChargeToFace {
    defender: usize,
    charger: UnitId,
    /// How many charged home.
    figures: u32,
}

pub fn face_charges(play: &mut Play) {
    for charge in charges_to_face(&play.battle) {
        face(play, &charge);
    }
}

fn charges_to_face(battle: &Battle) -> Vec<ChargeToFace> {
    let mut charges = BTreeSet::new();
    for contact in &battle.contacts {
        if contact.is_charge
            && contact.turn == battle.track.turn_in_hand()
            && let Some(attacker) = battle.find(contact.attacker)
            && let Some(defender) = battle.find(contact.defender)
        {
            charges.insert((attacker, defender));
        }
    }
    let mut to_face = Vec::new();
    for &(attacker, defender) in &charges {
        let is_mutual = charges.contains(&(defender, attacker));
        let charger = &battle.units[attacker];
        let figures = charger.piece.present;
        if !is_mutual && figures > 0 && is_thin_line(&battle.units[defender]) {
            to_face.push(ChargeToFace {
                defender,
                charger: charger.id(),
                figures,
            });
        }
    }
    to_face
}

fn is_thin_line(unit: &Unit) -> bool {
    unit.kind() == Kind::Infantry
        && matches!(unit.piece.formation, Formation::Line | Formation::Skirmish)
        && unit.stands()
}

fn face(play: &mut Play, charge: &ChargeToFace) {
    let unit = play.battle.units[charge.defender].id();
    let roll = play.roll("melee", unit, &format!("charge-{}", charge.charger), 1, 6);
    let runners_per_charger = match roll.total() {
        1 | 2 => 3,
        3 | 4 => 2,
        5 => 1,
        _ => 0,
    };
    play.emit(Event::from(Action {
        provoked_by: Some(charge.charger),
        factors: vec![Factor::new(FIGURES, charge.figures as i32)],
        rolls: vec![roll],
        passed: Some(runners_per_charger == 0),
        ..Action::new(CHARGE_TEST, ActionKind::Morale, unit, "R15")
    }));
    let runners = runners_per_charger * charge.figures;
    casualties::detach(play, charge.defender, runners, Mood::Fleeing, "R15");
}

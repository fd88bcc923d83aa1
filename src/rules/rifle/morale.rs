//! The morale step: the tests for advancing under long-range fire, and for being hit (R12, R13).

use std::collections::BTreeMap;

use super::actions::{CHECKED, FIGURES, HITS_TEST, LONG_RANGE_TEST, STEADY_ON};
use super::casualties;
use super::fire::LongRangeFire;
use crate::engine::Play;
use crate::engine::Unit;
use crate::id::UnitId;
use crate::model::{Action, ActionKind, Event, Factor, Marker, Mood};
use crate::scenario::Kind;

/// R13: on this score, men on foot go to ground rather than run.
const GO_TO_GROUND_ON: u32 = 3;

pub fn resolve(play: &mut Play, under_long_range_fire: &BTreeMap<usize, LongRangeFire>) {
    for number in play.battle.numbers_where(Unit::stands) {
        let unit = &play.battle.units[number];
        let id = unit.id();
        let fallen = unit.now.lost_to_fire;
        if let Some(fire) = under_long_range_fire.get(&number) {
            test_advance(play, id, fire.firer);
        }
        if fallen > 0 {
            test_hits(play, number, fallen);
        }
    }
    play.end_contacts(|unit| !unit.stands());
}

// R12
fn test_advance(play: &mut Play, unit: UnitId, firer: UnitId) {
    let roll = play.roll("morale", unit, "advance", 1, 6);
    let passed = roll.total() >= STEADY_ON.into();
    play.emit(Event::from(Action {
        provoked_by: Some(firer),
        rolls: vec![roll],
        passed: Some(passed),
        ..Action::new(LONG_RANGE_TEST, ActionKind::Morale, unit, "R12")
    }));
    if !passed {
        let marker = Marker {
            provoked_by: Some(firer),
            ..Marker::new(CHECKED)
        };
        play.emit(Event::Marked { unit, marker });
    }
}

// R13
fn test_hits(play: &mut Play, number: usize, fallen: u32) {
    let unit = play.battle.units[number].id();
    let roll = play.roll("morale", unit, "hits", 1, 6);
    let score = roll.total();
    let passed = score >= STEADY_ON.into();
    play.emit(Event::from(Action {
        factors: vec![Factor::new(FIGURES, fallen as i32)],
        rolls: vec![roll],
        passed: Some(passed),
        ..Action::new(HITS_TEST, ActionKind::Morale, unit, "R13")
    }));
    if passed {
        return;
    }
    let is_on_foot = play.battle.units[number].kind() != Kind::Cavalry;
    let mood = if score == GO_TO_GROUND_ON && is_on_foot {
        Mood::GoneToGround
    } else {
        Mood::Fleeing
    };
    casualties::detach(play, number, 2 * fallen, mood, "R13");
}

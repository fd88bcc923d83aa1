//! P8: the morale step. Each unit that has been hit since its last test stands firm or flees.

use super::actions::{BASES, EXPERIENCE, LEADER, LONG_MELEE, NERVE, highest_passing_roll};
use super::house::House;
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::Unit;
use crate::geometry::Block;
use crate::id::SideId;
use crate::model::{Action, ActionKind, Event, Factor, Status};
use crate::scenario::Kind;

/// The grade of troops whose experience neither helps nor hinders.
const ORDINARY_GRADE: i32 = 2;

/// Every test is worked out before any is rolled.
pub fn resolve(house: &House, play: &mut Play, side: SideId) {
    for test in tests_due(house, &play.battle, side) {
        let unit = test.unit;
        let roll = play.roll("morale", unit, "nerve", 1, 6);
        let passed = i64::from(roll.total()) <= highest_passing_roll(&test);
        play.emit(Event::from(Action {
            rolls: vec![roll],
            passed: Some(passed),
            ..test
        }));
        if !passed {
            play.emit(Event::Removed {
                unit,
                status: Status::Fled,
                rule: Some("P8".into()),
            });
        }
    }
}

fn tests_due(house: &House, battle: &Battle, side: SideId) -> Vec<Action> {
    let standing = || {
        battle
            .units
            .iter()
            .filter(|unit| unit.side() == side && unit.stands())
    };
    let leaders: Vec<Block> = standing()
        .filter(|unit| unit.kind() == Kind::Leader)
        .map(|leader| leader.piece.block())
        .collect();
    standing()
        .filter(|unit| unit.has_untested_losses)
        .map(|unit| test_for(house, battle, unit, &leaders))
        .collect()
}

/// The unit's test, before its die is rolled. Factors that are worth nothing are left out.
fn test_for(house: &House, battle: &Battle, unit: &Unit, leaders: &[Block]) -> Action {
    let block = unit.piece.block();
    let is_led = leaders
        .iter()
        .any(|leader| leader.is_within(house.leader_within.0, &block));
    let weariness = earlier_turns_in_melee(battle, unit) * house.melee_weariness.0;
    let grades_above_ordinary = i32::from(unit.piece.spec.grade) - ORDINARY_GRADE;

    let mut factors = vec![Factor::new(BASES, unit.piece.bases() as i32)];
    if is_led {
        factors.push(Factor::new(LEADER, 1));
    }
    factors.push(Factor::new(LONG_MELEE, -(weariness as i32)));
    factors.push(Factor::new(
        EXPERIENCE,
        grades_above_ordinary * house.experience.0 as i32,
    ));
    factors.retain(|factor| factor.value != 0);
    Action {
        factors,
        ..Action::new(NERVE, ActionKind::Morale, unit.id(), "P8")
    }
}

fn earlier_turns_in_melee(battle: &Battle, unit: &Unit) -> u32 {
    let contacts = battle
        .contacts
        .iter()
        .filter(|contact| contact.opponent_of(unit.id()).is_some());
    match contacts.map(|contact| contact.turn).min() {
        Some(began) => battle.track.turn_in_hand() - began,
        None => 0,
    }
}

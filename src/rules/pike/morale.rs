//! Morale (P8).

use super::Pike;
use super::actions::{BASES, EXPERIENCE, LEADER, LONG_MELEE, NERVE, morale};
use crate::engine::play::Play;
use crate::geometry::Block;
use crate::id::SideId;
use crate::model::{Action, ActionKind, Event, Factor, Status};
use crate::scenario::Kind;

impl Pike {
    pub(super) fn test_morale(&self, play: &mut Play, side: SideId) {
        play.emit(Event::phase_of(side, "morale"));
        let battle = &play.battle;
        let leaders: Vec<Block> = battle
            .units
            .iter()
            .filter(|unit| unit.side() == side && unit.kind() == Kind::Leader && unit.stands())
            .map(|unit| unit.piece.block())
            .collect();
        let tests =
            battle.units.iter().filter(|unit| unit.side() == side && unit.stands() && unit.has_untested_losses).map(
                |unit| {
                    let began = battle
                        .contacts
                        .iter()
                        .filter(|contact| contact.opponent_of(unit.id()).is_some())
                        .map(|contact| contact.turn)
                        .min();
                    let is_led =
                        leaders.iter().any(|leader| leader.is_within(self.house.leader_within.0, &unit.piece.block()));
                    let weariness =
                        began.map_or(0, |began| (battle.track.turn_in_hand() - began) * self.house.melee_weariness.0);
                    let experience = (i32::from(unit.piece.spec.grade) - 2) * self.house.experience.0 as i32;
                    let mut factors = vec![
                        Factor::new(BASES, unit.piece.bases() as i32),
                        Factor::new(LEADER, is_led.into()),
                        Factor::new(LONG_MELEE, -(weariness as i32)),
                        Factor::new(EXPERIENCE, experience),
                    ];
                    factors.retain(|factor| factor.value != 0);
                    Action { factors, ..Action::new(NERVE, ActionKind::Morale, unit.id(), "P8") }
                },
            );
        for test in tests.collect::<Vec<_>>() {
            let unit = test.unit;
            let roll = play.roll("morale", unit, "nerve", 1, 6);
            let passed = i64::from(roll.total()) <= morale(&test);
            play.emit(Action { rolls: vec![roll], passed: Some(passed), ..test }.into());
            play.emit_all((!passed).then_some(Event::Removed { unit, status: Status::Fled, rule: Some("P8".into()) }));
        }
    }
}

//! Morale (P8).

use super::Pike;
use crate::engine::battle::Play;
use crate::geometry::Block;
use crate::id::SideId;
use crate::model::{Event, Phase, Status, Trial};
use crate::scenario::Kind;

impl Pike {
    pub(super) fn test_morale(&self, play: &mut Play, side: SideId) {
        play.emit(Event::Phase(Phase::Nerve(side)));
        let battle = &play.battle;
        let leaders: Vec<Block> = battle
            .units
            .iter()
            .filter(|unit| unit.side() == side && unit.kind() == Kind::Leader && unit.stands())
            .map(|unit| unit.piece.block())
            .collect();
        let tests =
            battle.units.iter().filter(|unit| unit.side() == side && unit.stands() && unit.is_untested).map(|unit| {
                let began = battle
                    .contacts
                    .iter()
                    .filter(|contact| contact.opponent_of(unit.id()).is_some())
                    .map(|contact| contact.turn)
                    .min();
                let trial = Trial::Nerve {
                    bases: unit.piece.bases(),
                    is_led: leaders
                        .iter()
                        .any(|leader| leader.is_within(self.house.leader_within.0, &unit.piece.block())),
                    weariness: began
                        .map_or(0, |began| (battle.track.turn_in_hand() - began) * self.house.melee_weariness.0),
                    experience: (i32::from(unit.piece.spec.grade) - 2) * self.house.experience.0 as i32,
                };
                (unit.id(), trial)
            });
        for (unit, trial) in tests.collect::<Vec<_>>() {
            let roll = play.roll("morale", unit, "nerve", 1, 6);
            let passed = trial.morale().is_some_and(|morale| roll.total() as i32 <= morale);
            play.emit(Event::Tested { unit, trial, roll, passed });
            play.emit_all((!passed).then_some(Event::Removed { unit, status: Status::Fled, rule: "P8".into() }));
        }
    }
}

//! Puts enemies in contact who are set down within reach of each other, by deployment or by a
//! ruling (R3).

use crate::engine::Play;
use crate::engine::spatial_index::SpatialIndex;
use crate::id::UnitId;
use crate::model::{Aspect, Contact, Event};
use crate::scenario::Kind;

/// Notes a contact for each pair of enemies who touch, if either passes `is_newly_placed`.
pub fn note_contacts(play: &mut Play, is_newly_placed: impl Fn(UnitId) -> bool) {
    let index = SpatialIndex::of(&play.battle);
    let turn = play.battle.track.turn_in_hand();
    for unit in play
        .battle
        .numbers_where(|unit| unit.stands() && unit.kind() != Kind::Leader)
    {
        for enemy in index.enemies_touching(&play.battle, unit, &index.blocks[unit]) {
            let attacker = play.battle.units[unit].id();
            let defender = play.battle.units[enemy].id();
            if is_newly_placed(attacker) || is_newly_placed(defender) {
                play.emit(Event::Contact(Contact {
                    attacker,
                    defender,
                    turn,
                    is_charge: false,
                    aspect: Aspect::Front,
                }));
            }
        }
    }
}

//! P5: after a side's move, any gun that the enemy has reached is lost.

use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::Unit;
use crate::id::UnitId;
use crate::model::{Event, Status};
use crate::scenario::Kind;

pub fn take_guns(play: &mut Play) {
    let mut events = Vec::new();
    for gun in &play.battle.units {
        if gun.kind() == Kind::Artillery
            && let Some(by) = captor_of(&play.battle, gun)
        {
            let unit = gun.id();
            events.push(Event::Overrun {
                unit,
                by,
                rule: "P5".into(),
            });
            events.push(Event::Removed {
                unit,
                status: Status::Destroyed,
                rule: Some("P5".into()),
            });
        }
    }
    play.emit_all(events);
    // Two guns that have been dragged up to each other do not fight.
    play.end_contacts(|unit| unit.kind() == Kind::Artillery);
}

fn captor_of(battle: &Battle, gun: &Unit) -> Option<UnitId> {
    let opponents = battle.opponents_of(gun);
    let mut enemies = opponents.into_iter().map(|number| &battle.units[number]);
    enemies
        .find(|enemy| enemy.kind() != Kind::Artillery)
        .map(Unit::id)
}

//! Fire from a unit that its enemy cannot see.

use super::battle::{Battle, Unit};
use crate::geometry::Facing;
use crate::model::Event;

/// F4: what those who are shot at by an unseen unit can tell of it.
pub fn heard(battle: &Battle, event: &Event) -> Vec<Event> {
    let firer = event.shot().and_then(|(unit, _)| battle.unit(unit)).filter(|unit| !unit.is_seen);
    let Some(firer) = firer else { return Vec::new() };
    let victims =
        event.others().into_iter().filter_map(|unit| battle.unit(unit)).filter(|unit| unit.side() != firer.side());
    let hears = |victim: &Unit| {
        let bearing = Facing::of(firer.piece.pose.at - victim.piece.pose.at).degrees();
        Event::FiredOn { unit: victim.id(), from: Facing::from((bearing + 22) / 45 * 45) }
    };
    victims.map(hears).collect()
}

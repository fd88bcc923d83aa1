//! Tells a unit that is fired on by an unseen enemy roughly where the fire came from (F4).

use super::battle::Battle;
use crate::geometry::Facing;
use crate::model::Event;

/// The degrees between two of the eight points of the compass.
const COMPASS_STEP: i64 = 45;

/// If `event` is fire from an unseen unit, an `Event::FiredOn` for each enemy that it falls on.
pub fn warnings(battle: &Battle, event: &Event) -> Vec<Event> {
    let Some(firer) = event.shot().and_then(|(firer, _)| battle.unit(firer)) else {
        return Vec::new();
    };
    if firer.is_seen {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for id in event.others() {
        if let Some(victim) = battle.unit(id)
            && victim.side() != firer.side()
        {
            let bearing = Facing::of(firer.piece.pose.at - victim.piece.pose.at);
            warnings.push(Event::FiredOn {
                unit: id,
                from: nearest_compass_point(bearing),
            });
        }
    }
    warnings
}

fn nearest_compass_point(bearing: Facing) -> Facing {
    let steps = (bearing.degrees() + COMPASS_STEP / 2) / COMPASS_STEP;
    Facing::from(steps * COMPASS_STEP)
}

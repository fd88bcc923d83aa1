//! Sorts a battle's events into the kinds by which the listing of a log can be filtered.

use crate::model::{Deed, Event};

pub(super) fn kind_of(event: &Event) -> &'static str {
    match event {
        Event::Sighted { .. } | Event::Vanished { .. } => "sighting",
        Event::FiredOn { .. } | Event::Balked { .. } => "fire",
        _ if event.shot().is_some() => "fire",
        Event::Climbed(climb) if climb.attempt.deed == Deed::Melee => "melee",
        Event::Contact(_)
        | Event::SquaredUp { .. }
        | Event::Struck { .. }
        | Event::Fought { .. }
        | Event::Overrun { .. }
        | Event::Cornered { .. } => "melee",
        Event::Lost { .. } | Event::Removed { .. } => "loss",
        Event::Climbed(_) | Event::Tested { .. } | Event::Silenced { .. } | Event::Recovered { .. } => "morale",
        Event::Detached { .. } | Event::Regrouped { .. } | Event::Rejoined { .. } => "morale",
        Event::Reformed { .. } => "morale",
        Event::Held { .. } => "objective",
        _ => "move",
    }
}

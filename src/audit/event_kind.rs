//! Sorts a battle's events into the kinds by which the listing of a log can be filtered.

use crate::model::{ActionKind, Event};

pub(super) fn kind_of(event: &Event) -> &'static str {
    match event {
        Event::Sighted { .. } | Event::Vanished { .. } => "sighting",
        Event::FiredOn { .. } | Event::Balked { .. } => "fire",
        _ if event.shot().is_some() => "fire",
        Event::Acted(action) if action.kind == ActionKind::Melee => "melee",
        Event::Contact(_)
        | Event::SquaredUp { .. }
        | Event::Fought { .. }
        | Event::Overrun { .. } => "melee",
        Event::Lost { .. } | Event::Removed { .. } => "loss",
        Event::Acted(_) | Event::Marked { .. } | Event::Recovered { .. } => "morale",
        Event::Detached { .. } | Event::Regrouped { .. } | Event::Rejoined { .. } => "morale",
        Event::Reformed { .. } => "morale",
        Event::Held { .. } => "objective",
        _ => "move",
    }
}

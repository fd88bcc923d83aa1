//! Who may be told of each kind of event.
//!
//! This fails closed: no match here has a wildcard, so a new event does not compile until it has
//! been given an audience.

#![deny(clippy::wildcard_enum_match_arm)]

use crate::model::{Cause, Event};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// It gives nothing away.
    Everyone,
    /// It would tell of the unit's orders, with fog or without.
    OwnCommander,
    /// Under fog, only the unit's own side.
    OwnSide,
    /// Under fog, only the unit's enemy. Nobody knows when they are being watched.
    Watchers,
    /// Under fog, whoever can see every unit that takes part.
    Witnesses,
    /// Under fog, nobody until the battle is over.
    UmpireOnly,
}

pub fn audience(event: &Event) -> Audience {
    match event {
        Event::Began { .. } | Event::Phase(_) | Event::Deployed | Event::Over(_) => {
            Audience::Everyone
        }
        Event::Countered { .. }
        | Event::Progressed { .. }
        | Event::Decided { .. }
        | Event::Staged { .. }
        | Event::Carried { .. }
        | Event::Hindered { .. }
        | Event::Balked { .. } => Audience::OwnCommander,
        Event::FiredOn { .. } => Audience::OwnSide,
        Event::Sighted { .. } | Event::Vanished { .. } => Audience::Watchers,
        // Even a toss tells that there was a tie, and so where someone stands.
        Event::Tossed { .. }
        | Event::Held { .. }
        | Event::Learned { .. }
        | Event::Looked
        | Event::Ended { .. }
        | Event::Scored(_) => Audience::UmpireOnly,
        Event::Formed { .. }
        | Event::Lay { .. }
        | Event::Turned { .. }
        | Event::Moved(_)
        | Event::DroppedBack { .. }
        | Event::Placed { .. }
        | Event::SquaredUp { .. }
        | Event::Reformed { .. }
        | Event::Arrived { .. }
        | Event::Acted(_)
        | Event::Marked { .. }
        | Event::Retired { .. }
        | Event::Recovered { .. }
        | Event::Contact(_)
        | Event::Fired { .. }
        | Event::Lost { .. }
        | Event::Detached { .. }
        | Event::Regrouped { .. }
        | Event::Rejoined { .. }
        | Event::Fought { .. }
        | Event::Overrun { .. }
        | Event::Parted { .. }
        | Event::Removed { .. }
        | Event::Joined(_) => Audience::Witnesses,
    }
}

/// Whether a screen that both sides see may show it under fog, if it names only units in a melee.
pub fn suits_shared_screen(event: &Event) -> bool {
    event.is_melee()
        || matches!(
            event,
            Event::Phase(_)
                | Event::Deployed
                | Event::Contact(_)
                | Event::Lost {
                    cause: Cause::Melee,
                    ..
                }
        )
}

//! Picks out the events that a viewer is told of. Fog hides some (`fog_filter`), and those that
//! tell of orders are secret even without it.

use std::collections::BTreeSet;

use super::audience::{Audience, audience};
use super::fog_filter::Onlooker;
use super::viewer::Viewer;
use crate::engine::Battle;
use crate::id::{SideId, UnitId};
use crate::model::Event;

/// Events that happened one after another, such as those of a round.
pub struct EventRun<'a> {
    pub events: &'a [Event],
    /// The units that their enemy saw before the first of them.
    pub in_sight: &'a BTreeSet<UnitId>,
}

/// `fogged_side` is the viewer's side, if fog limits what it sees.
pub fn visible_events(
    battle: &Battle,
    viewer: Viewer,
    fogged_side: Option<SideId>,
    runs: &[EventRun],
) -> Vec<Event> {
    let mut events = Vec::new();
    for run in runs {
        match fogged_side {
            Some(side) => {
                let is_ours = |id| battle.unit(id).is_some_and(|unit| unit.side() == side);
                let onlooker = Onlooker {
                    side,
                    in_sight: run.in_sight.clone(),
                    is_ours: &is_ours,
                };
                events.extend(onlooker.watch(run.events));
            }
            None => events.extend_from_slice(run.events),
        }
    }
    events.retain(|event| !gives_away_orders(battle, viewer, event));
    events
}

fn gives_away_orders(battle: &Battle, viewer: Viewer, event: &Event) -> bool {
    if audience(event) != Audience::OwnCommander {
        return false;
    }
    let unit = event.unit().and_then(|id| battle.unit(id));
    !unit.is_some_and(|unit| viewer.may_see_orders_of(unit))
}

//! Picks out the events that one side is told of under fog.

use std::collections::{BTreeSet, HashMap};

use super::audience::{Audience, audience};
use crate::id::{SideId, UnitId};
use crate::model::Event;

/// One side, following the events of a round in order.
pub struct Onlooker<'a> {
    pub side: SideId,
    /// The units that their enemy sees at this moment.
    pub in_sight: BTreeSet<UnitId>,
    /// Whether a unit belongs to this side.
    pub is_ours: &'a dyn Fn(UnitId) -> bool,
}

impl Onlooker<'_> {
    /// What the side is told of these events.
    pub fn watch(mut self, events: &[Event]) -> impl Iterator<Item = Event> + use<> {
        let mut told: Vec<Option<Event>> = Vec::new();
        // F3: a move is seen only if the unit is in sight both before and after it. These are the
        // positions in `told` of each unit's moves since the last look.
        let mut unconfirmed_moves: HashMap<UnitId, Vec<usize>> = HashMap::new();
        for event in events {
            match event {
                Event::Contact(contact) => {
                    self.in_sight.extend([contact.attacker, contact.defender])
                }
                Event::Sighted { unit, .. } => {
                    self.in_sight.insert(*unit);
                }
                Event::Vanished { unit, .. } if !(self.is_ours)(*unit) => {
                    self.in_sight.remove(unit);
                    for position in unconfirmed_moves.remove(unit).unwrap_or_default() {
                        told[position] = None;
                    }
                }
                // Whoever is still in sight at this look has been seen to make their moves.
                Event::Looked => unconfirmed_moves.clear(),
                _ => {}
            }
            let Some(event) = self.as_told(event) else {
                continue;
            };
            if event.is_movement()
                && let Some(unit) = event.unit()
            {
                unconfirmed_moves.entry(unit).or_default().push(told.len());
            }
            told.push(Some(event));
        }
        told.into_iter().flatten()
    }

    fn knows(&self, unit: UnitId) -> bool {
        (self.is_ours)(unit) || self.in_sight.contains(&unit)
    }

    /// The event as the side is told it, if it is told at all.
    fn as_told(&self, event: &Event) -> Option<Event> {
        // F5: what a side finds out stands for the truth about an objective.
        if let Event::Learned {
            side,
            objective,
            holder,
        } = event
            && *side == self.side
        {
            return Some(Event::Held {
                objective: *objective,
                side: *holder,
            });
        }
        let event = without_unknown_units(event, |unit| self.knows(unit));
        let parties = event.parties();
        let is_ours = parties.unit.is_some_and(self.is_ours);
        let is_for_this_side = match audience(&event) {
            Audience::Everyone | Audience::Witnesses => true,
            Audience::OwnCommander | Audience::OwnSide => is_ours,
            // Nobody is told that their own unit has been seen, or lost from sight.
            Audience::Watchers if is_ours => return None,
            // A unit that has just vanished is named although it is no longer known.
            Audience::Watchers => return Some(event),
            Audience::UmpireOnly => false,
        };
        // Whatever still names a unit that cannot be seen is withheld whole.
        let names_only_known = parties.named().all(|unit| self.knows(unit));
        (is_for_this_side && names_only_known).then_some(event)
    }
}

/// Takes out the units that an event can be told without, unless they pass `knows`.
fn without_unknown_units(event: &Event, knows: impl Fn(UnitId) -> bool) -> Event {
    let mut event = event.clone();
    match &mut event {
        // Even of a unit in sight, nobody is told in which half it will move.
        Event::Began { second, .. } => second.clear(),
        Event::Acted(action) => {
            action.provoked_by.take_if(|enemy| !knows(*enemy));
            action.victims.retain(|victim| knows(victim.unit));
        }
        Event::Marked { marker, .. } => {
            marker.provoked_by.take_if(|enemy| !knows(*enemy));
        }
        _ => {}
    }
    event
}

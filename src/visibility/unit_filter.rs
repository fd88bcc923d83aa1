//! Decides which units a viewer sees, and how much they know of each.

use std::collections::HashMap;

use super::viewer::Viewer;
use crate::engine::{Battle, Unit};
use crate::geometry::Pose;
use crate::id::{SideId, UnitId};
use crate::model::Marker;
use crate::model::{Activity, Event};
use crate::view::VisibleUnit;

pub struct UnitFilter<'a> {
    battle: &'a Battle,
    viewer: Viewer,
    /// The viewer's side, if fog limits what it sees.
    fogged_side: Option<SideId>,
    /// Under fog, as much of each unit's movement as the viewer was told of.
    observed_moves: HashMap<UnitId, Activity>,
}

impl<'a> UnitFilter<'a> {
    /// `visible_events` must have been filtered for this viewer already.
    pub fn new(
        battle: &'a Battle,
        viewer: Viewer,
        fogged_side: Option<SideId>,
        visible_events: &[Event],
    ) -> Self {
        let observed_moves = match fogged_side {
            Some(_) => observed_moves(visible_events),
            None => HashMap::new(),
        };
        Self {
            battle,
            viewer,
            fogged_side,
            observed_moves,
        }
    }

    pub fn is_visible(&self, unit: &Unit) -> bool {
        !self.is_enemy_under_fog(unit) || unit.is_seen
    }

    /// What the viewer knows of a unit that is visible.
    pub fn describe(&self, unit: &Unit) -> VisibleUnit {
        let may_see_orders = self.viewer.may_see_orders_of(unit);
        VisibleUnit {
            piece: unit.piece.clone(),
            command: may_see_orders.then(|| unit.command.clone()),
            so_far: self.known_activity(unit, &unit.now, self.observed_moves.get(&unit.id())),
            last_turn: self.known_activity(unit, &unit.last, None),
        }
    }

    fn is_enemy_under_fog(&self, unit: &Unit) -> bool {
        self.fogged_side.is_some_and(|side| unit.side() != side)
    }

    fn known_activity(
        &self,
        unit: &Unit,
        actual: &Activity,
        observed: Option<&Activity>,
    ) -> Activity {
        // An enemy's is built up from what was seen, so that nothing else of it can get through.
        if self.is_enemy_under_fog(unit) {
            let mut known = match observed {
                Some(observed) => observed.clone(),
                None => Activity::starting_at(unit.piece.pose),
            };
            known.is_seen_charging = actual.is_seen_charging;
            return known;
        }
        // Every field is listed, so that a new one does not compile until it has been thought about.
        let held_up_by = if self.viewer.may_see_orders_of(unit) {
            actual.held_up_by
        } else {
            None
        };
        let as_known = |marker: &Marker| Marker {
            name: marker.name,
            provoked_by: marker
                .provoked_by
                .filter(|enemy| self.may_name_enemy(*enemy)),
        };
        Activity {
            start: actual.start,
            moves_second: actual.moves_second,
            distance: actual.distance,
            has_moved_at_all: actual.has_moved_at_all,
            pace: actual.pace,
            charging: actual.charging,
            is_seen_charging: actual.is_seen_charging,
            fired_on: actual.fired_on,
            has_fired: actual.has_fired,
            lost_to_fire: actual.lost_to_fire,
            held_up_by,
            markers: actual.markers.iter().map(as_known).collect(),
        }
    }

    fn may_name_enemy(&self, id: UnitId) -> bool {
        self.battle
            .unit(id)
            .is_some_and(|enemy| enemy.is_seen || self.fogged_side.is_none())
    }
}

/// Adds up each unit's moves among `events`.
fn observed_moves(events: &[Event]) -> HashMap<UnitId, Activity> {
    let mut moves = HashMap::new();
    for event in events {
        let Event::Moved(movement) = event else {
            continue;
        };
        let start = Pose {
            at: movement.path[0],
            facing: movement.facing,
        };
        let activity = moves
            .entry(movement.unit)
            .or_insert_with(|| Activity::starting_at(start));
        activity.has_moved_at_all = true;
        activity.distance += movement.distance;
        activity.pace = movement.pace;
        activity.charging = movement.charging;
    }
    moves
}

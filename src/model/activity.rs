//! What a unit has done and suffered so far in a turn.

use super::action::Marker;
use crate::geometry::{Length, Pose};
use crate::id::UnitId;
use crate::orders::Pace;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Activity {
    /// Where it stood when the turn began.
    pub start: Pose,
    pub moves_second: bool,
    /// How far it has moved.
    pub distance: Length,
    /// Whether it moved at all, counting turning, rising and changing formation.
    pub has_moved_at_all: bool,
    pub pace: Option<Pace>,
    pub charging: bool,
    /// F3: whether the enemy watched it charge.
    pub is_seen_charging: bool,
    /// Whether an enemy has fired at it.
    pub fired_on: bool,
    pub has_fired: bool,
    /// The figures that it has lost to fire.
    pub lost_to_fire: u32,
    /// The last friend that it had to wait for.
    pub held_up_by: Option<UnitId>,
    pub markers: Vec<Marker>,
}

impl Activity {
    /// For a unit that stands there and has done nothing yet.
    pub fn starting_at(start: Pose) -> Self {
        Self {
            start,
            ..Self::default()
        }
    }

    pub fn marker(&self, name: &str) -> Option<Marker> {
        self.markers
            .iter()
            .copied()
            .find(|marker| marker.name == name)
    }

    pub fn has_marker(&self, name: &str) -> bool {
        self.marker(name).is_some()
    }
}

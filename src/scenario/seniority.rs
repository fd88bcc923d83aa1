//! How ties between units are settled, so that none depends on a name, on the order of a list or on
//! the compass. The types here are compared field by field, from the top.

use std::cmp::Reverse;

use super::settings::Settings;
use super::troops::UnitSpec;
use crate::geometry::{Grid, Length, Point, Pose};
use crate::id::{SideId, Word};

/// A place as one side sees it from its own edge. The least is farthest to the right, and then
/// farthest forward.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Station {
    to_the_left: Length,
    to_the_rear: Length,
}

impl Station {
    pub fn is_on_own_left(self) -> bool {
        self.to_the_left > 0
    }
}

/// R2: the least is the senior. Two enemies are equal only where each is the other's mirror image.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seniority {
    start: Station,
    arrival_turn: Option<u32>,
    kind: u8,
    figures: Reverse<u32>,
    // For reinforcements who are alike so far: whatever else could tell them apart on the table.
    grade: Reverse<Option<u8>>,
    traits: Reverse<Vec<Word>>,
    weapon: Reverse<Option<Word>>,
    formation: u8,
    prone: bool,
    /// How far it starts turned from the way that its side looks.
    turn_from_forward: i64,
}

impl Settings {
    pub fn station(&self, grid: &Grid, side: SideId, at: Point) -> Station {
        // Both points are doubled, so that a table of any size has an exact centre.
        let centre = Pose {
            at: Point::new(grid.width, grid.depth),
            facing: self.side(side).edge.forward(),
        };
        let (right, ahead) = centre.relative(at + at);
        Station {
            to_the_left: -right,
            to_the_rear: -ahead,
        }
    }

    pub fn seniority(&self, grid: &Grid, unit: &UnitSpec) -> Seniority {
        let forward = self.side(unit.side).edge.forward();
        Seniority {
            start: self.station(grid, unit.side, unit.start.at),
            arrival_turn: unit.arrival_turn(),
            kind: unit.kind as u8,
            figures: Reverse(unit.figures),
            grade: Reverse(unit.given_grade()),
            traits: Reverse(unit.traits.clone()),
            weapon: Reverse(unit.weapon),
            formation: unit.formation as u8,
            prone: unit.prone,
            turn_from_forward: forward.turn_to(unit.start.facing),
        }
    }
}

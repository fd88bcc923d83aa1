//! How ties are settled, so that none depends on a name, on the order of a list or on the compass.

use std::cmp::Reverse;

use super::{Settings, UnitSpec};
use crate::geometry::{Grid, Length, Point, Pose};
use crate::id::{SideId, Word};

/// A place as one side sees it from its own edge. The least is farthest to the right, and then farthest forward.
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
    arrives: u32,
    kind: u8,
    figures: Reverse<u32>,
    /// For reinforcements who are alike so far: whatever else could tell them apart on the table.
    quality: Reverse<(u8, Vec<Word>, Option<Word>)>,
    stance: (u8, bool, i64),
}

impl Settings {
    pub fn station(&self, grid: &Grid, side: SideId, at: Point) -> Station {
        // Both points are doubled, so that a table of any size has an exact centre.
        let centre = Pose { at: Point::new(grid.width, grid.depth), facing: self.side(side).edge.forward() };
        let (right, ahead) = centre.relative(at + at);
        Station { to_the_left: -right, to_the_rear: -ahead }
    }

    pub fn seniority(&self, grid: &Grid, unit: &UnitSpec) -> Seniority {
        Seniority {
            start: self.station(grid, unit.side, unit.start.at),
            arrives: unit.arrives,
            kind: unit.kind as u8,
            figures: Reverse(unit.figures),
            quality: Reverse((unit.grade, unit.traits.clone(), unit.weapon)),
            stance: (unit.formation as u8, unit.prone, self.side(unit.side).edge.forward().turn_to(unit.start.facing)),
        }
    }
}

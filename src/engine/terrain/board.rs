//! Terrain on a board, where a cell has whatever lies over its centre (R20).

use super::going::Going;
use crate::geometry::{Length, Point, Segment};
use crate::scenario::{CellTerrain, Field, Kind, Terrain};

/// Whether the cell has a ford or a bridge.
pub fn is_crossing(cell: CellTerrain) -> bool {
    cell.has(|kind| matches!(kind, Terrain::Ford | Terrain::Bridge))
        .is_some()
}

fn contains(cell: CellTerrain, terrain: Terrain) -> bool {
    cell.has(|kind| kind == terrain).is_some()
}

pub fn is_cover(field: &Field, centre: Point) -> bool {
    field.cover_in_cell(centre).is_some()
}

/// What keeps that kind of unit out of a cell.
pub fn barred_by(cell: CellTerrain, kind: Kind) -> Option<Terrain> {
    if contains(cell, Terrain::River) && !is_crossing(cell) {
        return Some(Terrain::River);
    }
    if kind == Kind::Infantry || contains(cell, Terrain::Road) {
        return None;
    }
    cell.has(Terrain::is_close)
}

/// A step from one cell to another.
#[derive(Clone, Copy)]
pub struct CellStep<'a> {
    pub field: &'a Field,
    pub line: Segment,
    pub from: CellTerrain,
    pub to: CellTerrain,
}

/// What it takes to enter a cell.
pub struct EntryCost {
    /// How much of the unit's allowance.
    pub length: Length,
    /// The terrain that makes it more than a clear cell takes.
    pub slowed_by: Option<Terrain>,
}

impl<'a> CellStep<'a> {
    pub fn new(field: &'a Field, line: Segment) -> Self {
        Self {
            field,
            line,
            from: field.cell_terrain(line.from),
            to: field.cell_terrain(line.to),
        }
    }

    /// Whether it slips between two of a river's cells, away from any ford or bridge.
    pub fn swims(&self) -> bool {
        !is_crossing(self.from)
            && !is_crossing(self.to)
            && self.field.crosses(self.line, self.from, Terrain::River)
    }

    pub fn is_on_road(&self) -> bool {
        contains(self.from, Terrain::Road) && contains(self.to, Terrain::Road)
    }

    /// What the step takes out of `allowance`, where a clear cell takes `clear_cell`.
    pub fn cost(&self, going: &Going, clear_cell: Length, allowance: Length) -> EntryCost {
        let mut length = clear_cell;
        let close_ground = self.entered_off_road(Terrain::is_close);
        if close_ground.is_some() {
            length = clear_cell * 100 / Length::from(going.close_ground_percent.0);
        }
        let mut barrier = None;
        if going.barrier_cost.0 > 0 {
            barrier = self.entered_off_road(Terrain::is_barrier);
        }
        if barrier.is_some() {
            length += going.barrier_cost.0;
        }
        let mut stream = None;
        if self.wades_stream() {
            stream = Some(Terrain::Stream);
            length += allowance * Length::from(going.stream_cost_percent.0) / 100;
        }
        EntryCost {
            length,
            slowed_by: close_ground.or(stream).or(barrier),
        }
    }

    /// The terrain in the new cell that passes `test`, unless the step is along a road.
    fn entered_off_road(&self, test: impl Fn(Terrain) -> bool) -> Option<Terrain> {
        let terrain = self.to.has(test)?;
        if self.is_on_road() {
            None
        } else {
            Some(terrain)
        }
    }

    /// Whether it enters a stream's cell, or slips between two, where there is no ford or bridge.
    fn wades_stream(&self) -> bool {
        let meets_stream = contains(self.to, Terrain::Stream)
            || (!contains(self.from, Terrain::Stream)
                && self.field.crosses(self.line, self.from, Terrain::Stream));
        meets_stream && !is_crossing(self.to)
    }
}

//! The ground on a board, where a cell has whatever terrain lies over its centre.

use super::Going;
use crate::geometry::{Length, Point, Segment};
use crate::scenario::{CellTerrain, Field, Kind, Terrain};

pub fn is_crossing(lie: CellTerrain) -> bool {
    lie.has(|kind| matches!(kind, Terrain::Ford | Terrain::Bridge)).is_some()
}

fn is_road(lie: CellTerrain) -> bool {
    lie.has(|kind| kind == Terrain::Road).is_some()
}

/// What keeps that kind of unit out of a cell.
pub fn bars(lie: CellTerrain, kind: Kind) -> Option<Terrain> {
    let river = lie.has(|terrain| terrain == Terrain::River).filter(|_| !is_crossing(lie));
    river.or_else(|| lie.has(|terrain| terrain.is_close() && kind != Kind::Infantry).filter(|_| !is_road(lie)))
}

/// A step from one cell to another.
#[derive(Clone, Copy)]
pub struct Hop<'a> {
    pub field: &'a Field,
    pub line: Segment,
    pub from: CellTerrain,
    pub to: CellTerrain,
}

impl<'a> Hop<'a> {
    pub fn new(field: &'a Field, line: Segment) -> Self {
        Self { field, line, from: field.lie(line.from), to: field.lie(line.to) }
    }

    /// Whether it slips over a river between two of its cells.
    pub fn swims(&self) -> bool {
        !is_crossing(self.from) && !is_crossing(self.to) && self.field.crosses(self.line, self.from, Terrain::River)
    }

    pub fn is_on_road(&self) -> bool {
        is_road(self.from) && is_road(self.to)
    }

    /// What it takes out of `allowance`, where a clear one takes `cell`; and what makes it more.
    pub fn cost(&self, going: &Going, cell: Length, allowance: Length) -> (Length, Option<Terrain>) {
        let close = self.to.has(Terrain::is_close).filter(|_| !self.is_on_road());
        let barrier = self.to.has(Terrain::is_barrier).filter(|_| !self.is_on_road() && going.barrier_cost.0 > 0);
        let is_wet = |lie: CellTerrain| lie.has(|kind| kind == Terrain::Stream).is_some();
        let slips_over = || !is_wet(self.from) && self.field.crosses(self.line, self.from, Terrain::Stream);
        let stream = ((is_wet(self.to) || slips_over()) && !is_crossing(self.to)).then_some(Terrain::Stream);
        let cost = close.map_or(cell, |_| cell * 100 / Length::from(going.close_ground_percent.0))
            + barrier.map_or(0, |_| going.barrier_cost.0)
            + stream.map_or(0, |_| allowance * Length::from(going.stream_cost_percent.0) / 100);
        (cost, close.or(stream).or(barrier))
    }
}

pub fn is_cover(field: &Field, centre: Point) -> bool {
    field.cover_in_cell(centre).is_some()
}

//! The ground on a board, where a cell has whatever terrain lies over its centre.

use super::Going;
use crate::geometry::{Length, Point, Segment};
use crate::scenario::{Field, Kind, Terrain};

fn is_crossing(field: &Field, centre: Point) -> bool {
    field.in_cell(centre, |kind| matches!(kind, Terrain::Ford | Terrain::Bridge)).is_some()
}

impl Going {
    /// What keeps that kind of unit out of a cell.
    pub fn bars(&self, field: &Field, kind: Kind, centre: Point) -> Option<Terrain> {
        let river = field.in_cell(centre, |terrain| terrain == Terrain::River).filter(|_| !is_crossing(field, centre));
        river.or_else(|| {
            field
                .in_cell(centre, |terrain| terrain.is_close() && kind != Kind::Infantry)
                .filter(|_| !self.is_on_road(field, centre))
        })
    }

    /// Whether a hop slips over a river between two of its cells.
    pub fn swims(&self, field: &Field, hop: Segment) -> bool {
        let crosses = field.crosses(hop, Terrain::River);
        crosses && !is_crossing(field, hop.from) && !is_crossing(field, hop.to)
    }

    /// What a hop takes out of `allowance`, where a clear one takes `cell`; and what makes it more.
    pub fn hop_cost(&self, field: &Field, hop: Segment, cell: Length, allowance: Length) -> (Length, Option<Terrain>) {
        let is_on_road = self.keeps_to_road(field, hop);
        let close = field.in_cell(hop.to, Terrain::is_close).filter(|_| !is_on_road);
        let barrier = field.in_cell(hop.to, Terrain::is_barrier).filter(|_| !is_on_road && self.barrier_cost.0 > 0);
        let is_wet = |at: Point| field.in_cell(at, |kind| kind == Terrain::Stream).is_some();
        let slips_over = || !is_wet(hop.from) && field.crosses(hop, Terrain::Stream);
        let stream = ((is_wet(hop.to) || slips_over()) && !is_crossing(field, hop.to)).then_some(Terrain::Stream);
        let cost = close.map_or(cell, |_| cell * 100 / Length::from(self.close_ground_percent.0))
            + barrier.map_or(0, |_| self.barrier_cost.0)
            + stream.map_or(0, |_| allowance * Length::from(self.stream_cost_percent.0) / 100);
        (cost, close.or(stream).or(barrier))
    }
}

pub fn is_cover(field: &Field, centre: Point) -> bool {
    field.in_cell(centre, |kind| kind.is_close() || kind.is_barrier()).is_some()
}

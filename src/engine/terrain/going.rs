//! A rule set's figures for terrain (R18), and the tests for roads and crossings that the rest of
//! this module shares.

use serde::Deserialize;

use crate::engine::house::{Margin, Measure, Number, Percent};
use crate::geometry::{INCH, Length, Point, Segment};
use crate::scenario::{Field, Terrain};

/// How near to a ford or bridge the water must be crossed.
pub const CROSSING_REACH: Length = 3 * INCH / 2;
/// Allows for rounding in the point at which a line meets the water.
const CROSSING_TOLERANCE: Length = INCH / 10;

/// How much terrain slows troops, how wide roads are, and how near a wall troops must be to line
/// it.
#[derive(Deserialize)]
pub struct Going {
    pub close_ground_percent: Number<1, 100>,
    #[serde(default)]
    pub barrier_cost: Measure<0, 200>,
    pub stream_cost_percent: Percent,
    #[serde(default)]
    pub road_width: Measure<50, 1200>,
    #[serde(default)]
    pub lining_within: Margin,
}

impl Going {
    pub fn is_on_road(&self, field: &Field, point: Point) -> bool {
        if field.grid.is_board() {
            return field.in_cell(point, |kind| kind == Terrain::Road).is_some();
        }
        let mut roads = field.lines(|kind| kind == Terrain::Road);
        roads.any(|(_, road)| road.is_within(self.road_width.0 / 2, point))
    }

    /// Whether the whole of `line` is on a road.
    pub fn keeps_to_road(&self, field: &Field, line: Segment) -> bool {
        if !self.is_on_road(field, line.from) || !self.is_on_road(field, line.to) {
            return false;
        }
        field.grid.is_board()
            || line
                .samples(INCH / 2)
                .all(|point| self.is_on_road(field, point))
    }
}

/// Whether water that is crossed at `point` is crossed by a ford or bridge.
pub fn is_at_crossing(field: &Field, point: Point) -> bool {
    let reach = CROSSING_REACH + CROSSING_TOLERANCE;
    field
        .crossings()
        .any(|crossing| crossing.distance(point) <= reach)
}

//! Searches a board for a way from one cell to another, by A* (R20).

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

use crate::engine::terrain::board::{CellStep, barred_by};
use crate::engine::terrain::{Going, RoadUse};
use crate::geometry::{Length, Point, Segment};
use crate::scenario::{Field, Kind};

/// What a cell of clear ground costs.
const CLEAR_CELL: i64 = 1000;
/// The allowance by which a stream is priced.
const TYPICAL_ALLOWANCE: i64 = 2 * CLEAR_CELL;
/// What each cell that is still to go is expected to cost. Guessing high finds a good way without
/// proving it the best, which on a large board is slow.
const EXPECTED_PER_CELL: i64 = CLEAR_CELL + CLEAR_CELL / 2;
/// The most that a mere preference, for roads or for a straight way, adds to a cell.
const PREFERENCE: i64 = CLEAR_CELL / 50;
/// A cell costs one more for each time that it is this far off the straight line.
const STRAYING_STEP: Length = 40;

pub struct BoardSearch<'a> {
    pub field: &'a Field,
    pub going: &'a Going,
    pub kind: Kind,
    /// From the centre of the unit's cell to that of its goal.
    pub straight: Segment,
    /// How many cells short of the goal the way may end.
    pub short_by: i64,
    pub road_use: RoadUse,
}

/// A step that the search may take next. The least is taken first, so the order of the fields
/// settles ties.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OpenStep {
    expected_total: i64,
    cost_so_far: i64,
    to_rank: CellRank,
    from_rank: CellRank,
    to: Point,
    from: Point,
}

/// Where a cell lies off the straight line. Of ways that are as good, the one to the right is
/// taken.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct CellRank {
    to_the_left: i64,
    ahead: i64,
}

impl OpenStep {
    fn start(at: Point) -> Self {
        let rank = CellRank::default();
        Self {
            expected_total: 0,
            cost_so_far: 0,
            to_rank: rank,
            from_rank: rank,
            to: at,
            from: at,
        }
    }
}

impl BoardSearch<'_> {
    /// The cells of a way through those that pass `is_free`, without the one that it starts in.
    /// `None` if none is found among the first `most_cells` that are reached.
    pub fn run(&self, most_cells: usize, is_free: impl Fn(Point) -> bool) -> Option<Vec<Point>> {
        let field = self.field;
        let grid = &field.grid;
        let goal = grid.cell(self.straight.to);
        let cells_to_go = |at: Point| grid.cells_apart(grid.cell(at), goal) - self.short_by;
        let mut came_from = BTreeMap::new();
        let mut open = BinaryHeap::from([Reverse(OpenStep::start(self.straight.from))]);
        while came_from.len() < most_cells {
            let Reverse(step) = open.pop()?;
            let at = step.to;
            let Entry::Vacant(entry) = came_from.entry(at) else {
                continue;
            };
            entry.insert(step.from);
            if cells_to_go(at) <= 0 {
                return Some(self.trace_back(&came_from, at));
            }
            let terrain = field.cell_terrain(at);
            for to in grid.neighbours(at) {
                if came_from.contains_key(&to) || !is_free(to) {
                    continue;
                }
                let hop = CellStep {
                    field,
                    line: Segment::new(at, to),
                    from: terrain,
                    to: field.cell_terrain(to),
                };
                if barred_by(hop.to, self.kind).is_some() || hop.swims() {
                    continue;
                }
                let cost_so_far = step.cost_so_far + self.cost_of(&hop);
                open.push(Reverse(OpenStep {
                    expected_total: cost_so_far + cells_to_go(to) * EXPECTED_PER_CELL,
                    cost_so_far,
                    to_rank: self.rank(to),
                    from_rank: self.rank(at),
                    to,
                    from: at,
                }));
            }
        }
        None
    }

    fn cost_of(&self, hop: &CellStep) -> i64 {
        let mut cost = hop.cost(self.going, CLEAR_CELL, TYPICAL_ALLOWANCE).length;
        if !hop.is_on_road() {
            cost += match self.road_use {
                RoadUse::Ordered => CLEAR_CELL,
                RoadUse::IfConvenient => PREFERENCE,
            };
        }
        cost + self.cost_of_straying(hop.line.to)
    }

    /// Of ways that cost the same, the straightest is taken.
    fn cost_of_straying(&self, at: Point) -> i64 {
        let way = self.straight.way();
        let rough_length = (way.x.abs() + way.y.abs()).max(1);
        let off_line = self.straight.side(at).abs() / rough_length;
        (off_line / STRAYING_STEP).min(PREFERENCE)
    }

    fn rank(&self, at: Point) -> CellRank {
        CellRank {
            to_the_left: -self.straight.side(at),
            ahead: self.straight.way().dot(at - self.straight.from),
        }
    }

    fn trace_back(&self, came_from: &BTreeMap<Point, Point>, end: Point) -> Vec<Point> {
        let mut way = Vec::new();
        let mut cell = end;
        while cell != self.straight.from {
            way.push(cell);
            cell = came_from[&cell];
        }
        way.reverse();
        way
    }
}

//! Distances as the rules measure them: in inches on a measured table, in cells on a board.

use std::cmp::Reverse;

use super::block::Block;
use super::grid::Grid;
use super::length::{INCH, Length};
use super::point::Point;
use super::segment::Segment;

impl Grid {
    /// How many cells apart two points are. Squares that touch at a corner are adjacent.
    pub fn steps(&self, from: Point, to: Point) -> i64 {
        self.cells_apart(self.nearest_cell(from), self.nearest_cell(to))
    }

    /// The cells between two centres, a step at a time. Each step gives the cells just right and
    /// just left of the line, which differ where it runs along an edge.
    pub fn between(&self, line: Segment) -> impl Iterator<Item = [Point; 2]> {
        const ASIDE: Length = 8;
        let steps = self.steps(line.from, line.to);
        let to_right = line.bearing().turned(90).step(ASIDE);
        (1..steps).map(move |step| {
            let point = line.from + line.way().scaled(step, steps);
            [self.snap(point + to_right), self.snap(point - to_right)]
        })
    }

    /// How far apart two units are: edge to edge, or on a board in whole cells.
    pub fn gap(&self, a: &Block, b: &Block) -> Length {
        if self.is_board() {
            self.steps(a.centre(), b.centre()) * Self::CELL
        } else {
            a.gap(b)
        }
    }

    pub fn is_within(&self, reach: Length, a: &Block, b: &Block) -> bool {
        a.bounds.grown(reach).meets(&b.bounds) && self.gap(a, b) <= reach
    }

    /// How far a point is from a unit.
    pub fn gap_to(&self, block: &Block, point: Point) -> Length {
        if self.is_board() {
            self.steps(block.centre(), point) * Self::CELL
        } else {
            block.nearest(point).distance(point)
        }
    }

    /// `measured`, or on a board one cell.
    pub fn length_or_one_cell(&self, measured: Length) -> Length {
        if self.is_board() {
            Self::CELL
        } else {
            measured
        }
    }

    /// The point `length` along `line`, which on a board is counted in cells.
    pub fn along(&self, line: Segment, length: Length) -> Point {
        if !self.is_board() {
            return line.from.toward(line.to, length);
        }
        let search_length = (length * 2).min(self.width + self.depth);
        let searched = Segment::new(line.from, line.from.toward(line.to, search_length));
        let in_reach = searched.samples(INCH / 2).take_while(|&point| {
            self.bounds().contains(point) && self.steps(line.from, point) * Self::CELL <= length
        });
        // Of the farthest cells, the one whose centre the line passes nearest.
        let best = in_reach.min_by_key(|&point| {
            let off_centre = self.snap(point).distance_squared(point);
            (Reverse(self.steps(line.from, point)), off_centre)
        });
        self.snap(best.unwrap_or(line.from))
    }
}

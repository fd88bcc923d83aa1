//! Where a body halts that is to cross a stream or river, or is forbidden to.

use super::banks::extremes;
use super::layout::Slot;
use super::survey::Survey;
use crate::engine::movement::straight_over;
use crate::geometry::{Facing, Grid, INCH, Length, Path, Point, Pose, Segment};
use crate::scenario::{Shape, Terrain};

/// The room that a body leaves between itself and a stream.
const STREAM_GAP: Length = INCH / 2;
/// Behind it and a river, its last units must come off the bridge and march along the bank.
const RIVER_GAP: Length = 6 * INCH;

/// A stream or river, as it is seen from `home`.
pub struct Water<'a> {
    survey: &'a Survey<'a>,
    line: &'a Path,
    is_river: bool,
    home: Point,
}

impl<'a> Water<'a> {
    /// The water that is the feature with this number, or that runs under that ford or bridge.
    pub fn of(survey: &'a Survey, number: usize, home: Point) -> Option<Self> {
        let field = &survey.battle.field;
        let (number, line) = match field.terrain.get(number)?.shape {
            Shape::At(at) => field.nearest_water(at)?,
            _ => field
                .lines(Terrain::is_water)
                .find(|&(other, _)| other == number)?,
        };
        let is_river = field.terrain[number].kind == Terrain::River;
        Some(Self {
            survey,
            line,
            is_river: is_river && survey.rules.going().is_some(),
            home,
        })
    }

    /// The point of the water that is nearest to `at`, facing straight over it.
    pub fn edge_near(&self, at: Point) -> Pose {
        let at = self.line.nearest(at);
        Pose {
            at,
            facing: straight_over(self.line, at, self.home),
        }
    }

    /// The front of a body that has gone on from `edge` until all of it is over, or as much as the
    /// table has room for.
    pub fn far_bank(&self, slots: &[Slot], edge: Pose, facing: Facing) -> Pose {
        let survey = self.survey;
        let table = survey.grid.bounds();
        let gap = match (survey.grid.is_board(), self.is_river) {
            (true, _) => Grid::CELL / 4,
            (false, true) => RIVER_GAP,
            (false, false) => STREAM_GAP,
        };
        let is_over =
            |at: Point| self.line.separates(self.home, at) && !self.line.is_within(gap, at);
        let longest = survey.grid.width + survey.grid.depth;
        let onward = Segment::new(edge.at, edge.offset(0, longest)).samples(INCH / 2);
        let mut front = Pose { facing, ..edge };
        for at in onward.take_while(|&at| table.contains(at)) {
            front.at = survey.grid.snap(at);
            let mut points = extremes(survey, slots, front).into_iter();
            // A flank that is off the table is brought in later.
            if points.all(|at| !table.contains(at) || is_over(at)) && is_over(front.at) {
                break;
            }
        }
        front
    }

    /// The place just short of the water, on the way to `goal`. `None` if it is not in the way.
    pub fn near_bank(&self, goal: Point) -> Option<Point> {
        let grid = self.survey.grid;
        let way = Segment::new(self.home, goal);
        let crossings = self.line.crossings(way).into_iter();
        let edge = crossings.min_by_key(|at| at.distance(self.home))?;
        let back = Segment::new(edge, self.home);
        Some(grid.along(back, grid.length_or_one_cell(INCH)))
    }
}

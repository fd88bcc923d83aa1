//! Which terrain is in each cell of a board. Features are stored as shapes, and moves ask about
//! cells very often, so the answers are worked out once and kept.

use std::sync::OnceLock;

use super::terrain::{Feature, Shape, Terrain};
use crate::geometry::{Cell, Grid, Length, Point};

/// How near to a cell's centre a road, stream or wall must pass to be in it.
const PASSES_THROUGH: Length = 250;
/// How near to a cell's centre water must be for one step from there to cross it.
const ONE_STEP_FROM_WATER: Length = Grid::CELL * 3 / 2;
/// How far beyond its own bounds a feature can affect cells.
const FEATURE_MARGIN: Length = 2 * Grid::CELL;

/// What is in one cell of a board: a bit for each kind of terrain, and one for being near water.
#[derive(Debug, Clone, Copy)]
pub struct CellTerrain(u16);

impl CellTerrain {
    const OPEN: Self = Self(0);
    const NEAR_WATER_BIT: u16 = 1 << 15;

    fn bit(kind: Terrain) -> u16 {
        1 << kind as u16
    }

    /// The terrain that passes `test`, if there is any.
    pub fn has(self, test: impl Fn(Terrain) -> bool) -> Option<Terrain> {
        Terrain::ALL
            .into_iter()
            .find(|&kind| test(kind) && self.0 & Self::bit(kind) != 0)
    }

    /// Whether one step from this cell might cross water.
    pub(super) fn is_near_water(self) -> bool {
        self.0 & Self::NEAR_WATER_BIT != 0
    }

    /// Records what `feature` does to `cell`.
    fn add(&mut self, feature: &Feature, cell: Cell, grid: &Grid) {
        let centre = grid.centre(cell);
        let is_in_cell = match &feature.shape {
            Shape::Outline(area) => area.contains(centre),
            Shape::Path(path) => path.is_within(PASSES_THROUGH, centre),
            Shape::At(at) => grid.cell(*at) == cell,
        };
        if is_in_cell {
            self.0 |= Self::bit(feature.kind);
        }
        if let Shape::Path(path) = &feature.shape
            && feature.kind.is_water()
            && path.is_within(ONE_STEP_FROM_WATER, centre)
        {
            self.0 |= Self::NEAR_WATER_BIT;
        }
    }
}

/// The terrain of every cell, by the cell's number. It is worked out when first asked for.
#[derive(Debug, Clone, Default)]
pub(super) struct CellCache(OnceLock<Vec<CellTerrain>>);

impl CellCache {
    /// `grid` and `features` must be the same in every call.
    pub(super) fn at(&self, point: Point, grid: &Grid, features: &[Feature]) -> CellTerrain {
        let cells = self.0.get_or_init(|| terrain_of_every_cell(grid, features));
        cells[grid.number(grid.nearest_cell(point))]
    }
}

/// It follows from the rest of the field, so it never makes two differ.
impl PartialEq for CellCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for CellCache {}

fn terrain_of_every_cell(grid: &Grid, features: &[Feature]) -> Vec<CellTerrain> {
    let mut cells = vec![CellTerrain::OPEN; grid.number(grid.last()) + 1];
    for feature in features {
        let affected = feature.shape.bounds().grown(FEATURE_MARGIN);
        let first = grid.cell(affected.min);
        let last = grid.cell(affected.max);
        for column in first.column..=last.column {
            for row in first.row..=last.row {
                let cell = Cell { column, row };
                cells[grid.number(cell)].add(feature, cell, grid);
            }
        }
    }
    cells
}

//! The table: its size, its terrain and its objectives.

use serde::{Deserialize, Serialize};

use super::cell_terrain::{CellCache, CellTerrain};
use super::terrain::{Feature, Shape, Terrain};
use crate::geometry::{Grid, Outline, Path, Point, Segment};
use crate::id::SideId;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub grid: Grid,
    pub terrain: Vec<Feature>,
    pub objectives: Vec<Objective>,
    #[serde(skip)]
    cell_cache: CellCache,
}

impl Field {
    pub(super) fn new(grid: Grid, terrain: Vec<Feature>, objectives: Vec<Objective>) -> Self {
        Self {
            grid,
            terrain,
            objectives,
            cell_cache: CellCache::default(),
        }
    }

    /// On a board: all the terrain in this point's cell.
    pub fn cell_terrain(&self, point: Point) -> CellTerrain {
        self.cell_cache.at(point, &self.grid, &self.terrain)
    }

    /// On a board: the terrain in this point's cell that passes `test`, if there is any.
    pub fn in_cell(&self, point: Point, test: impl Fn(Terrain) -> bool) -> Option<Terrain> {
        self.cell_terrain(point).has(test)
    }

    /// On a board: whether a step to the next cell crosses water of that kind. `from` is the
    /// terrain of the cell that it starts in.
    pub fn crosses(&self, step: Segment, from: CellTerrain, water: Terrain) -> bool {
        if !from.is_near_water() {
            return false;
        }
        let mut waters = self.lines(|kind| kind == water);
        waters.any(|(_, path)| !path.crossings(step).is_empty())
    }

    /// The areas whose kind passes `test`, each with its number.
    pub fn areas(&self, test: impl Fn(Terrain) -> bool) -> impl Iterator<Item = (usize, &Outline)> {
        self.terrain
            .iter()
            .enumerate()
            .filter_map(move |(number, feature)| match &feature.shape {
                Shape::Outline(outline) if test(feature.kind) => Some((number, outline)),
                _ => None,
            })
    }

    /// The lines whose kind passes `test`, each with its number.
    pub fn lines(&self, test: impl Fn(Terrain) -> bool) -> impl Iterator<Item = (usize, &Path)> {
        self.terrain
            .iter()
            .enumerate()
            .filter_map(move |(number, feature)| match &feature.shape {
                Shape::Path(path) if test(feature.kind) => Some((number, path)),
                _ => None,
            })
    }

    /// The stream or river that is nearest to `at`, and its number.
    pub fn nearest_water(&self, at: Point) -> Option<(usize, &Path)> {
        let waters = self.lines(Terrain::is_water);
        waters.min_by_key(|(_, water)| water.nearest(at).distance(at))
    }

    /// What the objectives that `side` holds are worth.
    pub fn points_held(&self, holders: &[Option<SideId>], side: SideId) -> u32 {
        let held = self
            .objectives
            .iter()
            .zip(holders)
            .filter(|(_, holder)| **holder == Some(side));
        held.map(|(objective, _)| objective.points).sum()
    }

    /// Every ford and bridge.
    pub fn crossings(&self) -> impl Iterator<Item = Point> {
        self.terrain
            .iter()
            .filter_map(|feature| match feature.shape {
                Shape::At(at) => Some(at),
                _ => None,
            })
    }
}

/// A place that is worth points to the side that holds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Objective {
    pub name: String,
    pub at: Point,
    pub points: u32,
}

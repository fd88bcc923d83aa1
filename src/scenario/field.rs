//! The table: its size, its terrain and its objectives.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::geometry::{Bounds, Cell, Grid, Length, Outline, Path, Point, Segment};
use crate::id::SideId;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub grid: Grid,
    pub terrain: Vec<Feature>,
    pub objectives: Vec<Objective>,
    #[serde(skip)]
    pub(super) cell_cache: CellCache,
}

/// For each cell of a board, a bit for each kind of terrain in it. It is worked out when first asked for.
#[derive(Debug, Clone, Default)]
pub(super) struct CellCache(OnceLock<Vec<u16>>);

/// It follows from the rest of the field, so it never makes two differ.
impl PartialEq for CellCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for CellCache {}

/// How near to a cell's centre a road, stream or wall must pass to be in it.
const THROUGH: Length = 250;
/// The bit for a cell from which one step might cross water.
const BY_WATER: u16 = 1 << 15;

/// What is in one cell of a board.
#[derive(Debug, Clone, Copy)]
pub struct CellTerrain(u16);

impl CellTerrain {
    /// The terrain that passes `test`, if there is any.
    pub fn has(self, test: impl Fn(Terrain) -> bool) -> Option<Terrain> {
        use Terrain::*;
        let kinds = [Hill, Wood, Village, Stream, River, Road, Wall, Hedge, Trench, Ford, Bridge];
        kinds.into_iter().find(|&kind| test(kind) && self.0 >> kind as u16 & 1 == 1)
    }
}

impl Field {
    pub fn lie(&self, point: Point) -> CellTerrain {
        let cells = self.cell_cache.0.get_or_init(|| {
            let (grid, mut cells) = (&self.grid, vec![0; self.grid.number(self.grid.last()) + 1]);
            for feature in &self.terrain {
                let bounds = match &feature.shape {
                    Shape::Outline(area) => area.edge().bounds(),
                    Shape::Path(path) => path.bounds(),
                    Shape::At(at) => Bounds::around([*at]),
                };
                let (first, last) =
                    (grid.cell(bounds.grown(2 * Grid::CELL).min), grid.cell(bounds.grown(2 * Grid::CELL).max));
                for cell in (first.column..=last.column)
                    .flat_map(|column| (first.row..=last.row).map(move |row| Cell { column, row }))
                {
                    let centre = grid.centre(cell);
                    let (is_in, is_by_water) = match &feature.shape {
                        Shape::Outline(area) => (area.contains(centre), false),
                        Shape::Path(path) => (
                            path.is_within(THROUGH, centre),
                            feature.kind.is_water() && path.is_within(Grid::CELL * 3 / 2, centre),
                        ),
                        Shape::At(at) => (grid.cell(*at) == cell, false),
                    };
                    cells[grid.number(cell)] |=
                        (u16::from(is_in) << feature.kind as u16) | (u16::from(is_by_water) * BY_WATER);
                }
            }
            cells
        });
        CellTerrain(cells[self.grid.number(self.grid.nearest_cell(point))])
    }

    /// On a board: the terrain in this point's cell that passes `test`, if there is any.
    pub fn in_cell(&self, point: Point, test: impl Fn(Terrain) -> bool) -> Option<Terrain> {
        self.lie(point).has(test)
    }

    /// On a board: whether a step to the next cell, from one that lies so, crosses water of that kind.
    pub fn crosses(&self, step: Segment, from: CellTerrain, water: Terrain) -> bool {
        from.0 & BY_WATER != 0 && self.lines(|kind| kind == water).any(|(_, path)| !path.crossings(step).is_empty())
    }

    /// The areas whose kind passes `test`, each with its number.
    pub fn areas(&self, test: impl Fn(Terrain) -> bool) -> impl Iterator<Item = (usize, &Outline)> {
        self.terrain.iter().enumerate().filter_map(move |(number, feature)| match &feature.shape {
            Shape::Outline(outline) if test(feature.kind) => Some((number, outline)),
            _ => None,
        })
    }

    /// The lines whose kind passes `test`, each with its number.
    pub fn lines(&self, test: impl Fn(Terrain) -> bool) -> impl Iterator<Item = (usize, &Path)> {
        self.terrain.iter().enumerate().filter_map(move |(number, feature)| match &feature.shape {
            Shape::Path(path) if test(feature.kind) => Some((number, path)),
            _ => None,
        })
    }

    /// What the objectives that `side` holds are worth.
    pub fn points_held(&self, holders: &[Option<SideId>], side: SideId) -> u32 {
        let held = self.objectives.iter().zip(holders).filter(|(_, holder)| **holder == Some(side));
        held.map(|(objective, _)| objective.points).sum()
    }

    /// Every ford and bridge.
    pub fn crossings(&self) -> impl Iterator<Item = Point> {
        self.terrain.iter().filter_map(|feature| match feature.shape {
            Shape::At(at) => Some(at),
            _ => None,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Terrain {
    Hill,
    Wood,
    Village,
    Stream,
    River,
    Road,
    Wall,
    Hedge,
    Trench,
    Ford,
    Bridge,
}

impl Terrain {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hill => "hill",
            Self::Wood => "wood",
            Self::Village => "village",
            Self::Stream => "stream",
            Self::River => "river",
            Self::Road => "road",
            Self::Wall => "wall",
            Self::Hedge => "hedge",
            Self::Trench => "trench",
            Self::Ford => "ford",
            Self::Bridge => "bridge",
        }
    }

    /// Woods and villages: slow going, and cover.
    pub fn is_close(self) -> bool {
        matches!(self, Self::Wood | Self::Village)
    }

    /// What troops can line.
    pub fn is_barrier(self) -> bool {
        matches!(self, Self::Wall | Self::Hedge | Self::Trench)
    }

    pub fn is_water(self) -> bool {
        matches!(self, Self::Stream | Self::River)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Feature {
    pub kind: Terrain,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub shape: Shape,
}

impl Feature {
    /// Its name, or else "the wood".
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("the {}", self.kind.name()))
    }

    /// The part nearest to `point`.
    pub fn nearest(&self, point: Point) -> Point {
        match &self.shape {
            Shape::Outline(outline) if outline.contains(point) => point,
            Shape::Outline(outline) => outline.edge().nearest(point),
            Shape::Path(path) => path.nearest(point),
            Shape::At(at) => *at,
        }
    }

    pub fn centre(&self) -> Point {
        match &self.shape {
            Shape::Outline(outline) => outline.centre(),
            Shape::Path(path) => path.middle(),
            Shape::At(at) => *at,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Outline(Outline),
    Path(Path),
    At(Point),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Objective {
    pub name: String,
    pub at: Point,
    pub points: u32,
}

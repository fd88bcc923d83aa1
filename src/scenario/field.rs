//! The table: its size, its terrain and its objectives.

use serde::{Deserialize, Serialize};

use crate::geometry::{Grid, Outline, Path, Point};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub grid: Grid,
    pub terrain: Vec<Feature>,
    pub objectives: Vec<Objective>,
}

impl Field {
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
            Shape::Path(path) => path.nearest(path.bounds().min.midway(path.bounds().max)),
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

//! The kinds of terrain, and the features that a table has of them.

use serde::{Deserialize, Serialize};

use crate::geometry::{Bounds, Outline, Path, Point};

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
    pub(super) const ALL: [Self; 11] = [
        Self::Hill,
        Self::Wood,
        Self::Village,
        Self::Stream,
        Self::River,
        Self::Road,
        Self::Wall,
        Self::Hedge,
        Self::Trench,
        Self::Ford,
        Self::Bridge,
    ];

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

    /// The one kind of shape that a feature of this terrain may have.
    pub(super) fn shape_kind(self) -> ShapeKind {
        match self {
            Self::Hill | Self::Wood | Self::Village => ShapeKind::Outline,
            Self::Stream | Self::River | Self::Road | Self::Wall | Self::Hedge | Self::Trench => {
                ShapeKind::Path
            }
            Self::Ford | Self::Bridge => ShapeKind::At,
        }
    }
}

/// One piece of terrain on the table.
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
        self.name
            .clone()
            .unwrap_or_else(|| format!("the {}", self.kind.name()))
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
    /// An area, such as a wood.
    Outline(Outline),
    /// A line, such as a road.
    Path(Path),
    /// A point, such as a bridge.
    At(Point),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ShapeKind {
    Outline,
    Path,
    At,
}

impl Shape {
    pub(super) fn kind(&self) -> ShapeKind {
        match self {
            Self::Outline(_) => ShapeKind::Outline,
            Self::Path(_) => ShapeKind::Path,
            Self::At(_) => ShapeKind::At,
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Outline(area) => area.edge().bounds(),
            Self::Path(path) => path.bounds(),
            Self::At(at) => Bounds::around([*at]),
        }
    }
}

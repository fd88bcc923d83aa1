//! Checks one `[[terrain]]` section, and builds its shape.

use std::ops::Range;

use toml::Spanned;

use super::places::point;
use super::values::{self, at_most};
use crate::error::Mistake;
use crate::geometry::{Cell, Grid, Outline, Path, Point};
use crate::scenario::file::{self, Spot};
use crate::scenario::terrain::{Feature, Shape, ShapeKind, Terrain};

const MAX_POINTS_IN_FEATURE: usize = 200;

type Spots = Spanned<Vec<Spanned<Spot>>>;

pub fn feature(written: &file::TerrainSection, grid: &Grid) -> Result<Feature, Mistake> {
    let shape = match &written.cells {
        Some(cells) => Shape::Outline(outline_of_cells(cells, written, grid)?),
        None => shape(written, grid)?,
    };
    let name = written.name.as_ref().map(values::name).transpose()?;
    Ok(Feature {
        kind: *written.kind.get_ref(),
        name,
        shape,
    })
}

/// The shape from whichever of `outline`, `path` and `at` suits the terrain.
fn shape(written: &file::TerrainSection, grid: &Grid) -> Result<Shape, Mistake> {
    let terrain = *written.kind.get_ref();
    let needed = terrain.shape_kind();
    match (needed, &written.outline, &written.path, &written.at) {
        (ShapeKind::Outline, Some(spots), None, None) => Ok(Shape::Outline(outline(spots, grid)?)),
        (ShapeKind::Path, None, Some(spots), None) => Ok(Shape::Path(path(spots, terrain, grid)?)),
        (ShapeKind::At, None, None, Some(spot)) => Ok(Shape::At(point(spot, grid)?)),
        _ => {
            let cause = format!(
                "a {} takes its shape from \"{}\", and from nothing else",
                terrain.name(),
                key_for(needed)
            );
            Err(bad_shape(written.kind.span(), &cause, needed))
        }
    }
}

fn outline(spots: &Spots, grid: &Grid) -> Result<Outline, Mistake> {
    let cause = match Outline::try_from(points(spots, grid)?) {
        Ok(outline) if !outline.crosses_itself() => return Ok(outline),
        Ok(_) => "this outline crosses itself: give its corners in order",
        Err(cause) => cause,
    };
    Err(bad_shape(spots.span(), cause, ShapeKind::Outline))
}

fn outline_of_cells(
    spots: &Spots,
    written: &file::TerrainSection,
    grid: &Grid,
) -> Result<Outline, Mistake> {
    let cells: Vec<Cell> = points(spots, grid)?
        .into_iter()
        .map(|point| grid.cell(point))
        .collect();
    let is_area = written.kind.get_ref().shape_kind() == ShapeKind::Outline;
    let has_other_shape =
        written.outline.is_some() || written.path.is_some() || written.at.is_some();
    if is_area
        && !has_other_shape
        && let Some(corners) = grid.outline(&cells)
        && let Ok(outline) = Outline::try_from(corners)
    {
        return Ok(outline);
    }
    let cause = "these cells do not make one area without holes";
    let remedy = "Only a hill, wood or village has cells. \
        Write each patch of them that join side to side as its own feature.";
    Err(Mistake::new(spots.span(), cause, remedy))
}

fn path(spots: &Spots, terrain: Terrain, grid: &Grid) -> Result<Path, Mistake> {
    let mut points = points(spots, grid)?;
    if grid.is_board() && !terrain.is_barrier() {
        extend_to_edges(&mut points, grid);
    }
    Path::try_from(points).map_err(|cause| bad_shape(spots.span(), cause, ShapeKind::Path))
}

/// On a board, a road or water that ends in a cell on the rim runs on to the edge.
fn extend_to_edges(points: &mut Vec<Point>, grid: &Grid) {
    let before = points.first().and_then(|&first| edge_beside(first, grid));
    let after = points.last().and_then(|&last| edge_beside(last, grid));
    if let Some(edge) = before {
        points.insert(0, edge);
    }
    if let Some(edge) = after {
        points.push(edge);
    }
}

/// For a point in a cell on the rim: the point level with it on the board's edge.
fn edge_beside(point: Point, grid: &Grid) -> Option<Point> {
    let cell = grid.cell(point);
    let last = grid.last();
    if cell.column == 0 {
        Some(Point::new(0, point.y))
    } else if cell.column == last.column {
        Some(Point::new(grid.width, point.y))
    } else if cell.row == 0 {
        Some(Point::new(point.x, 0))
    } else if cell.row == last.row {
        Some(Point::new(point.x, grid.depth))
    } else {
        None
    }
}

fn points(spots: &Spots, grid: &Grid) -> Result<Vec<Point>, Mistake> {
    let spots = spots.get_ref();
    at_most(spots, MAX_POINTS_IN_FEATURE, "points in one feature")?;
    spots.iter().map(|spot| point(spot, grid)).collect()
}

fn key_for(shape: ShapeKind) -> &'static str {
    match shape {
        ShapeKind::Outline => "outline",
        ShapeKind::Path => "path",
        ShapeKind::At => "at",
    }
}

/// A mistake whose remedy is an example of the shape that is needed.
fn bad_shape(span: Range<usize>, cause: &str, needed: ShapeKind) -> Mistake {
    let example = match needed {
        ShapeKind::Outline => "[[6, 10], [18, 8], [14, 20]]",
        ShapeKind::Path => "[[0, 22], [20, 25]]",
        ShapeKind::At => "[36, 24]",
    };
    let remedy = format!("For example: {} = {example}", key_for(needed));
    Mistake::new(span, cause, remedy)
}

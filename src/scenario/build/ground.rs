//! Checks the table, terrain and objectives.

use toml::Spanned;

use super::{Rulebook, at_most, name, within};
use crate::error::Mistake;
use crate::geometry::{Grid, GridKind, INCH, Inches, Outline, Path, Point};
use crate::scenario::file::{self, File, Spot};
use crate::scenario::{Feature, Field, Objective, Shape, Terrain};
use crate::text::listed;

fn grid(table: &file::Table, rulebook: &dyn Rulebook) -> Result<Grid, Mistake> {
    let lattices = rulebook.lattices();
    let lattice = match &table.grid {
        Some(given) if !lattices.contains(given.get_ref()) => {
            let remedy = format!(
                "Use {}.",
                listed(lattices.iter().map(|lattice| format!("\"{lattice:?}\"").to_lowercase()), "or")
            );
            return Err(Mistake::new(
                given.span(),
                format!("the {} rules are not played on that", rulebook.name()),
                remedy,
            ));
        }
        given => given.as_ref().map_or(lattices[0], |given| *given.get_ref()),
    };
    let (sizes, unit) = if lattice == GridKind::Measured { (12..=2000, "inches") } else { (2..=300, "cells") };
    let size = |given: &Spanned<Inches>, name: &str| {
        let size = within(
            given,
            Inches(sizes.start() * INCH)..=Inches(sizes.end() * INCH),
            &format!("the table's {name} in {unit}"),
        )?
        .0;
        let is_sound = lattice == GridKind::Measured || size % INCH == 0;
        is_sound
            .then_some(size)
            .ok_or_else(|| Mistake::new(given.span(), "a board has whole cells", "Give a whole number."))
    };
    let (width, depth) = (size(&table.width, "width")?, size(&table.depth, "depth")?);
    Ok(if lattice == GridKind::Measured {
        Grid { width, depth, lattice }
    } else {
        Grid::board(lattice, width / INCH, depth / INCH)
    })
}

pub fn field(file: &File, rulebook: &dyn Rulebook) -> Result<Field, Mistake> {
    let grid = grid(&file.table, rulebook)?;
    at_most(&file.terrain, 1000, "terrain features")?;
    at_most(&file.objective, 100, "objectives")?;
    let terrain = file.terrain.iter().map(|written| feature(written.get_ref(), &grid)).collect::<Result<_, _>>()?;
    let objectives = file.objective.iter().map(Spanned::get_ref).map(|written| {
        let points = within(&written.points, 0..=1000, "an objective's points")?;
        Ok(Objective { name: name(&written.name)?, at: grid.set_down(point(&written.at, &grid)?), points })
    });
    let field =
        Field { grid, terrain, objectives: objectives.collect::<Result<_, _>>()?, cell_cache: Default::default() };
    for (feature, written) in field.terrain.iter().zip(&file.terrain) {
        if let (Shape::At(at), Some(spot)) = (&feature.shape, &written.get_ref().at) {
            let banks = field.lines(Terrain::is_water).map(|(_, water)| water.nearest(*at));
            let remedy = match banks.min_by_key(|bank| bank.distance_squared(*at)) {
                Some(bank) if bank.distance(*at) <= grid.or_cell(3 * INCH) / 2 => continue,
                Some(bank) => format!("The nearest water is at [{}, {}].", Inches(bank.x), Inches(bank.y)),
                None => "Add a stream or a river for it to cross.".to_owned(),
            };
            return Err(Mistake::new(
                spot.span(),
                format!("{} is not on a stream or a river", feature.title()),
                remedy,
            ));
        }
    }
    Ok(field)
}

pub fn point(spot: &Spanned<Spot>, grid: &Grid) -> Result<Point, Mistake> {
    match *spot.get_ref() {
        Spot::Point(point) if grid.bounds().contains(point) => Ok(point),
        Spot::Cell(cell) if grid.has(cell) => Ok(grid.centre(cell)),
        _ => {
            let (width, depth, last) = (Inches(grid.width), Inches(grid.depth), grid.last());
            let remedy = format!("The table runs from [0, 0] to [{width}, {depth}], or A1 to {last}.");
            Err(Mistake::new(spot.span(), "this place is off the table", remedy))
        }
    }
}

/// On a board, a road or water that ends in a cell on the rim runs on to the edge.
fn run_out(points: Vec<Point>, kind: Terrain, grid: &Grid) -> Vec<Point> {
    let edge = |&Point { x, y }: &Point| {
        let (cell, last) = (grid.cell(Point::new(x, y)), grid.last());
        let edges = [
            (cell.column == 0, 0, y),
            (cell.column == last.column, grid.width, y),
            (cell.row == 0, x, 0),
            (cell.row == last.row, x, grid.depth),
        ];
        edges
            .into_iter()
            .find(|(is_on, ..)| *is_on && grid.is_board() && !kind.is_barrier())
            .map(|(_, x, y)| Point::new(x, y))
    };
    let (start, end) = (points.first().and_then(edge), points.last().and_then(edge));
    start.into_iter().chain(points).chain(end).collect()
}

fn feature(written: &file::Feature, grid: &Grid) -> Result<Feature, Mistake> {
    let kind = *written.kind.get_ref();
    let points = |spots: &Spanned<Vec<Spanned<Spot>>>| {
        at_most(spots.get_ref(), 200, "points in one feature")?;
        spots.get_ref().iter().map(|spot| point(spot, grid)).collect::<Result<Vec<_>, _>>()
    };
    let example = match kind {
        Terrain::Hill | Terrain::Wood | Terrain::Village => "outline = [[6, 10], [18, 8], [14, 20]]",
        Terrain::Ford | Terrain::Bridge => "at = [36, 24]",
        _ => "path = [[0, 22], [20, 25]]",
    };
    let misshapen = |span, cause: &str| Mistake::new(span, cause, format!("For example: {example}"));
    let key = example.split(' ').next().unwrap_or_default();
    if let Some(spots) = &written.cells {
        let cells: Vec<_> = points(spots)?.into_iter().map(|point| grid.cell(point)).collect();
        let is_alone = key == "outline" && written.outline.is_none() && written.path.is_none() && written.at.is_none();
        let outline = grid.outline(&cells).and_then(|corners| Outline::try_from(corners).ok()).filter(|_| is_alone);
        let remedy = "Only a hill, wood or village has cells. Write each patch of them that join side to side as its own feature.";
        let shape = Shape::Outline(
            outline
                .ok_or_else(|| Mistake::new(spots.span(), "these cells do not make one area without holes", remedy))?,
        );
        return Ok(Feature { kind, name: written.name.as_ref().map(name).transpose()?, shape });
    }
    let shape = match (key, &written.outline, &written.path, &written.at) {
        ("outline", Some(spots), None, None) => match Outline::try_from(points(spots)?) {
            Ok(outline) if !outline.crosses_itself() => Shape::Outline(outline),
            Ok(_) => return Err(misshapen(spots.span(), "this outline crosses itself: give its corners in order")),
            Err(cause) => return Err(misshapen(spots.span(), cause)),
        },
        ("path", None, Some(spots), None) => Shape::Path(
            Path::try_from(run_out(points(spots)?, kind, grid)).map_err(|cause| misshapen(spots.span(), cause))?,
        ),
        ("at", None, None, Some(spot)) => Shape::At(point(spot, grid)?),
        _ => {
            let cause = format!("a {} takes its shape from \"{key}\", and from nothing else", kind.name());
            return Err(misshapen(written.kind.span(), &cause));
        }
    };
    Ok(Feature { kind, name: written.name.as_ref().map(name).transpose()?, shape })
}

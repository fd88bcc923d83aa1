//! Checks the table, terrain and objectives.

use toml::Spanned;

use super::{at_most, name, within};
use crate::error::Slip;
use crate::geometry::{Grid, INCH, Inches, Outline, Path, Point};
use crate::scenario::file::{self, File, Spot};
use crate::scenario::{Feature, Field, Objective, Shape, Terrain};

pub fn field(file: &File) -> Result<Field, Slip> {
    let sizes = Inches(12 * INCH)..=Inches(2000 * INCH);
    let grid = Grid {
        width: within(&file.table.width, sizes.clone(), "the table's width")?.0,
        depth: within(&file.table.depth, sizes, "the table's depth")?.0,
    };
    at_most(&file.terrain, 1000, "terrain features")?;
    at_most(&file.objective, 100, "objectives")?;
    let terrain = file.terrain.iter().map(|written| feature(written.get_ref(), &grid)).collect::<Result<_, _>>()?;
    let objectives = file.objective.iter().map(Spanned::get_ref).map(|written| {
        let points = within(&written.points, 0..=1000, "an objective's points")?;
        Ok(Objective { name: name(&written.name)?, at: point(&written.at, &grid)?, points })
    });
    let field = Field { grid, terrain, objectives: objectives.collect::<Result<_, _>>()? };
    for (feature, written) in field.terrain.iter().zip(&file.terrain) {
        if let (Shape::At(at), Some(spot)) = (&feature.shape, &written.get_ref().at) {
            let banks = field.lines(Terrain::is_water).map(|(_, water)| water.nearest(*at));
            let remedy = match banks.min_by_key(|bank| bank.distance_squared(*at)) {
                Some(bank) if bank.distance(*at) <= 3 * INCH / 2 => continue,
                Some(bank) => format!("The nearest water is at [{}, {}].", Inches(bank.x), Inches(bank.y)),
                None => "Add a stream or a river for it to cross.".to_owned(),
            };
            return Err(Slip::new(spot.span(), format!("{} is not on a stream or a river", feature.title()), remedy));
        }
    }
    Ok(field)
}

pub fn point(spot: &Spanned<Spot>, grid: &Grid) -> Result<Point, Slip> {
    match *spot.get_ref() {
        Spot::Point(point) if grid.bounds().contains(point) => Ok(point),
        Spot::Cell(cell) if grid.has(cell) => Ok(grid.centre(cell)),
        _ => {
            let (width, depth, last) = (Inches(grid.width), Inches(grid.depth), grid.last());
            let remedy = format!("The table runs from [0, 0] to [{width}, {depth}], or A1 to {last}.");
            Err(Slip::new(spot.span(), "this place is off the table", remedy))
        }
    }
}

fn feature(written: &file::Feature, grid: &Grid) -> Result<Feature, Slip> {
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
    let misshapen = |span, cause: &str| Slip::new(span, cause, format!("For example: {example}"));
    let key = example.split(' ').next().unwrap_or_default();
    let shape = match (key, &written.outline, &written.path, &written.at) {
        ("outline", Some(spots), None, None) => match Outline::try_from(points(spots)?) {
            Ok(outline) if !outline.crosses_itself() => Shape::Outline(outline),
            Ok(_) => return Err(misshapen(spots.span(), "this outline crosses itself: give its corners in order")),
            Err(cause) => return Err(misshapen(spots.span(), cause)),
        },
        ("path", None, Some(spots), None) => {
            Shape::Path(Path::try_from(points(spots)?).map_err(|cause| misshapen(spots.span(), cause))?)
        }
        ("at", None, None, Some(spot)) => Shape::At(point(spot, grid)?),
        _ => {
            let cause = format!("a {} takes its shape from \"{key}\", and from nothing else", kind.name());
            return Err(misshapen(written.kind.span(), &cause));
        }
    };
    Ok(Feature { kind, name: written.name.as_ref().map(name).transpose()?, shape })
}

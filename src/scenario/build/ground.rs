//! Checks the table and its objectives, and that each ford and bridge is on water.

use toml::Spanned;

use super::features::feature;
use super::places::point;
use super::values::{self, at_most, within};
use crate::error::Mistake;
use crate::geometry::{Grid, GridKind, INCH, Inches, Length};
use crate::scenario::field::{Field, Objective};
use crate::scenario::file::{self, ScenarioFile};
use crate::scenario::limits::{MAX_FEATURES, MAX_OBJECTIVES, MAX_TABLE_SIZE};
use crate::scenario::rulebook::Rulebook;
use crate::scenario::terrain::{Feature, Shape, Terrain};
use crate::text::listed;

const MIN_TABLE_SIZE: Length = 12 * INCH;
const MIN_BOARD_CELLS: i64 = 2;
const MAX_BOARD_CELLS: i64 = 300;
const MAX_OBJECTIVE_POINTS: u32 = 1000;
/// On a measured table, a ford or bridge must be within half of this from water.
const CROSSING_WIDTH: Length = 3 * INCH;

pub fn field(file: &ScenarioFile, rulebook: &dyn Rulebook) -> Result<Field, Mistake> {
    let grid = grid(&file.table, rulebook)?;
    at_most(&file.terrain, MAX_FEATURES, "terrain features")?;
    at_most(&file.objective, MAX_OBJECTIVES, "objectives")?;

    let mut terrain = Vec::new();
    for written in &file.terrain {
        terrain.push(feature(written.get_ref(), &grid)?);
    }
    let mut objectives = Vec::new();
    for written in &file.objective {
        objectives.push(objective(written.get_ref(), &grid)?);
    }

    let field = Field::new(grid, terrain, objectives);
    for (feature, written) in field.terrain.iter().zip(&file.terrain) {
        check_crossing(feature, written.get_ref(), &field)?;
    }
    Ok(field)
}

fn grid(table: &file::TableSection, rulebook: &dyn Rulebook) -> Result<Grid, Mistake> {
    let kind = grid_kind(table, rulebook)?;
    if kind == GridKind::Measured {
        let width = table_size(&table.width, "width")?;
        let depth = table_size(&table.depth, "depth")?;
        return Ok(Grid {
            width,
            depth,
            lattice: kind,
        });
    }
    let columns = board_size(&table.width, "width")?;
    let rows = board_size(&table.depth, "depth")?;
    Ok(Grid::board(kind, columns, rows))
}

fn grid_kind(table: &file::TableSection, rulebook: &dyn Rulebook) -> Result<GridKind, Mistake> {
    let allowed = rulebook.grids();
    let Some(written) = &table.grid else {
        return Ok(allowed[0]);
    };
    if allowed.contains(written.get_ref()) {
        return Ok(*written.get_ref());
    }
    let names = allowed
        .iter()
        .map(|kind| format!("\"{kind:?}\"").to_lowercase());
    let cause = format!("the {} rules are not played on that", rulebook.name());
    let remedy = format!("Use {}.", listed(names, "or"));
    Err(Mistake::new(written.span(), cause, remedy))
}

fn table_size(written: &Spanned<Inches>, dimension: &str) -> Result<Length, Mistake> {
    let allowed = Inches(MIN_TABLE_SIZE)..=Inches(MAX_TABLE_SIZE);
    let Inches(size) = within(
        written,
        allowed,
        &format!("the table's {dimension} in inches"),
    )?;
    Ok(size)
}

/// A number of cells. It shares its key with a table's size, so it was parsed as inches.
fn board_size(written: &Spanned<Inches>, dimension: &str) -> Result<i64, Mistake> {
    let allowed = Inches(MIN_BOARD_CELLS * INCH)..=Inches(MAX_BOARD_CELLS * INCH);
    let Inches(size) = within(
        written,
        allowed,
        &format!("the table's {dimension} in cells"),
    )?;
    if size % INCH != 0 {
        return Err(Mistake::new(
            written.span(),
            "a board has whole cells",
            "Give a whole number.",
        ));
    }
    Ok(size / INCH)
}

fn objective(written: &file::ObjectiveSection, grid: &Grid) -> Result<Objective, Mistake> {
    let points = within(
        &written.points,
        0..=MAX_OBJECTIVE_POINTS,
        "an objective's points",
    )?;
    let name = values::name(&written.name)?;
    let at = grid.set_down(point(&written.at, grid)?);
    Ok(Objective { name, at, points })
}

/// A ford or bridge must be on water. Any other feature passes.
fn check_crossing(
    feature: &Feature,
    written: &file::TerrainSection,
    field: &Field,
) -> Result<(), Mistake> {
    let (&Shape::At(at), Some(spot)) = (&feature.shape, &written.at) else {
        return Ok(());
    };
    let nearest_water = field
        .lines(Terrain::is_water)
        .map(|(_, water)| water.nearest(at))
        .min_by_key(|water| water.distance_squared(at));
    let reach = field.grid.length_or_one_cell(CROSSING_WIDTH) / 2;
    let remedy = match nearest_water {
        Some(water) if water.distance(at) <= reach => return Ok(()),
        Some(water) => format!(
            "The nearest water is at [{}, {}].",
            Inches(water.x),
            Inches(water.y)
        ),
        None => "Add a stream or a river for it to cross.".to_owned(),
    };
    let cause = format!("{} is not on a stream or a river", feature.title());
    Err(Mistake::new(spot.span(), cause, remedy))
}

//! Turns a place in a scenario file into a point on the table.

use toml::Spanned;

use crate::error::Mistake;
use crate::geometry::{Grid, Inches, Point};
use crate::scenario::file::Spot;

/// A cell stands for its centre.
pub fn point(written: &Spanned<Spot>, grid: &Grid) -> Result<Point, Mistake> {
    match *written.get_ref() {
        Spot::Point(point) if grid.bounds().contains(point) => Ok(point),
        Spot::Cell(cell) if grid.has(cell) => Ok(grid.centre(cell)),
        _ => {
            let remedy = format!(
                "The table runs from [0, 0] to [{}, {}], or A1 to {}.",
                Inches(grid.width),
                Inches(grid.depth),
                grid.last()
            );
            Err(Mistake::new(
                written.span(),
                "this place is off the table",
                remedy,
            ))
        }
    }
}

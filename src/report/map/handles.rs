//! An invisible handle on each unit, for a map that can be touched.
//!
//! Handles are drawn in inches, so a script can turn a touch into a place knowing nothing of the
//! page.

use std::fmt::Write;

use askama::Template;

use super::viewport::Viewport;
use crate::error::Result;
use crate::geometry::{Grid, Inches, Point};
use crate::model::Piece;
use crate::orders::Allegiance;
use crate::report::rendered;
use crate::view::{Advice, View};

#[derive(Template)]
#[template(path = "web/handles.svg", escape = "html")]
struct Handles<'a> {
    window: String,
    /// Each unit, with its outline and its class. Only one that the reader can order now is `mine`.
    units: Vec<(&'a Piece, String, &'static str)>,
}

pub fn svg(view: &View, advice: &Advice) -> Result<String> {
    let mut units = Vec::new();
    for (piece, advice) in view.pieces().zip(&advice.units) {
        if !piece.is_on_table() {
            continue;
        }
        let class = match view.allegiance_of(piece) {
            Allegiance::Mine if advice.takes_orders => "mine",
            Allegiance::Mine | Allegiance::Allied => "friend",
            Allegiance::Enemy => "enemy",
        };
        units.push((piece, points_in_inches(piece.block().corners), class));
    }
    rendered(&Handles {
        window: view_box_in_inches(&view.field.grid),
        units,
    })
}

/// The whole page, measured from the table's corner.
pub fn view_box_in_inches(grid: &Grid) -> String {
    let viewport = Viewport::plain(grid);
    let inches = |pixels: f64| pixels / viewport.pixels_per_inch;
    format!(
        "{:.3} {:.3} {:.3} {:.3}",
        inches(-viewport.top_left.x),
        inches(-viewport.top_left.y),
        inches(viewport.width),
        inches(viewport.height)
    )
}

pub fn points_in_inches(points: impl IntoIterator<Item = Point>) -> String {
    let mut text = String::new();
    for point in points {
        // Writing to a `String` cannot fail.
        let _ = write!(text, "{},{} ", Inches(point.x), Inches(point.y));
    }
    text
}

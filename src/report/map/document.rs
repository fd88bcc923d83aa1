//! Everything on one map, ready for `templates/map.svg` to write out.

use std::borrow::Borrow;

use askama::Template;

use super::colours::PAPER;
use super::label::Label;
use super::layer::Layer;
use super::viewport::Viewport;

/// The lists are drawn in the order in which they stand here.
#[derive(Template)]
#[template(path = "map.svg", escape = "html")]
pub struct MapDocument<'a> {
    pub title: &'a str,
    pub viewport: Viewport,
    /// The terrain and the grid. A map with neither has no paper, and is transparent.
    pub ground: Vec<Layer>,
    /// They hide whatever ground runs past the table's edge.
    pub margins: Vec<Layer>,
    pub cell_names: Vec<Label>,
    /// The troops, and the arrows and symbols that go with them.
    pub troops: Vec<Layer>,
    pub labels: Vec<Label>,
}

/// For the template. Whole numbers print many times faster than floats.
fn whole(pixels: impl Borrow<f64>) -> i64 {
    pixels.borrow().round_ties_even() as i64
}

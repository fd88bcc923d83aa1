//! The map, after the manner of a nineteenth-century staff map. SVG is the source, and the PNG is drawn from it.

mod action;
mod close_up;
mod ground;
mod handles;
mod labels;
mod legend;
mod raster;
mod svg;
mod troops;

use std::collections::BTreeMap;

use askama::Template;

pub use handles::{place_labelled, reach};
pub use raster::{Rasteriser, png};

use crate::error::Result;
use crate::geometry::{Grid, Point};
use crate::view::{Advice, Forecast, View};
use labels::{Label, Labels};
use svg::{Frame, Layer};

/// Each side's colour. The first side's bases are also solid, and the second's pale with a dark edge.
pub const INKS: [&str; 2] = ["#1f3f7a", "#a82820"];
const PAPER: &str = "#f4ecd6";
const SEPIA: &str = "#4a3a26";

#[derive(Template)]
#[template(path = "map.svg", escape = "html")]
struct Sheet<'a> {
    title: &'a str,
    frame: Frame,
    /// Drawn in order, and cut off at the table's edge.
    table: Vec<Layer>,
    margins: Vec<Layer>,
    /// Under the troops.
    faint: Vec<Label>,
    troops: Vec<Layer>,
    labels: Vec<Label>,
}

/// Whole numbers print many times faster than floats.
fn whole(pixels: impl std::borrow::Borrow<f64>) -> i64 {
    pixels.borrow().round_ties_even() as i64
}

/// The table, with what happened in the latest turn.
pub fn svg(view: &View) -> Result<String> {
    super::rendered(&draw(view, Frame::new(&view.field.grid, true), None).on_ground(view))
}

/// The same for the thick of the fighting, if there was any.
pub fn close_up_svg(view: &View) -> Result<Option<String>> {
    let Some(window) = close_up::window(view) else { return Ok(None) };
    let mut sheet = draw(view, Frame::close_up(window), None).on_ground(view);
    // Troops and arrows run out of the window too, so the margins go over them.
    sheet.troops.append(&mut sheet.margins);
    super::rendered(&sheet).map(Some)
}

/// The table, with the moves that are planned.
pub fn plan_svg(view: &View, forecasts: &[Forecast]) -> Result<String> {
    super::rendered(&draw(view, Frame::new(&view.field.grid, false), Some(forecasts)).on_ground(view))
}

/// The table, with a blot on each cell whose area goes with the losses there.
pub fn heat_svg(view: &View, fallen: &BTreeMap<Point, u32>) -> Result<String> {
    let mut sheet = draw(view, Frame::new(&view.field.grid, false), None).on_ground(view);
    let (mut blots, most) =
        (Layer::filled("#c0300070").edged("#802000", 1.0), fallen.values().copied().max().unwrap_or(1));
    for (at, losses) in fallen {
        blots.disc(
            sheet.frame.at(*at),
            sheet.frame.span(Grid::CELL) * 0.62 * (f64::from(*losses) / f64::from(most)).sqrt(),
        );
    }
    sheet.troops.insert(0, blots);
    super::rendered(&sheet)
}

/// The bare table, for any number of `overlay`s to lie on.
pub fn ground(view: &View) -> Result<String> {
    let mut sheet = draw(view, Frame::new(&view.field.grid, false), None).on_ground(view);
    (sheet.troops, sheet.labels) = (Vec::new(), Vec::new());
    super::rendered(&sheet)
}

/// The troops and the lettering, on a clear sheet: with what happened, or with what is planned.
pub fn overlay(view: &View, plans: Option<&[Forecast]>) -> Result<String> {
    let sheet = draw(view, Frame::new(&view.field.grid, false), plans);
    super::rendered(&Sheet { table: Vec::new(), margins: Vec::new(), ..sheet })
}

/// The three sheets of a map that can be touched.
pub struct Layers {
    pub ground: String,
    pub troops: String,
    pub handles: String,
}

impl Layers {
    pub fn of(view: &View, advice: &Advice) -> Result<Self> {
        Ok(Self { ground: ground(view)?, troops: overlay(view, None)?, handles: handles::handles(view, advice)? })
    }
}

impl Sheet<'_> {
    fn on_ground(mut self, view: &View) -> Self {
        self.table.splice(0..0, ground::layers(&self.frame, &view.field));
        self
    }
}

fn draw<'a>(view: &'a View, frame: Frame, plans: Option<&[Forecast]>) -> Sheet<'a> {
    let mut labels = Labels::new(&frame);
    let (grid, margins, faint) = legend::draw(&frame, view, &mut labels);
    let mut troops = plans.map_or_else(|| action::of_turn(&frame, view), |plans| action::planned(&frame, view, plans));
    troops.splice(0..0, troops::zones(&frame, view));
    troops.extend(troops::layers(&frame, view, &mut labels));
    troops.extend(ground::flags(&frame, view, &mut labels));
    troops.extend(action::templates(&frame, view).into_iter().filter(|_| plans.is_none()));
    troops.extend(action::melees(&frame, view, &mut labels, plans.is_none()));
    ground::name_objectives(&frame, &view.field, &mut labels);
    troops::name(&frame, view, &mut labels, plans.is_none());
    ground::name(&frame, &view.field, &mut labels);
    let faint = faint.into_iter().filter(|label| labels.is_clear(label)).collect();
    let (leaders, labels) = labels.finish();
    troops.push(leaders);
    Sheet { title: &view.settings.title, frame, table: vec![grid], margins, faint, troops, labels }
}

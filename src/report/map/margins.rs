//! What surrounds the table, besides the key: the border, the title, the scale and the north point.

use super::colours::{NEAR_BLACK, PAPER, SEPIA};
use super::label::Label;
use super::label_placer::LabelPlacer;
use super::layer::Layer;
use super::page_point::{PagePoint, xy};
use super::typeface::Typeface;
use super::viewport::{MARGIN, Viewport};
use crate::geometry::{Grid, INCH};
use crate::report::text::stage::stage;
use crate::text::count;
use crate::view::View;

/// Paper over whatever has been drawn past the table's edge, and a double line around the table.
pub fn border(viewport: &Viewport) -> Vec<Layer> {
    const OUTER_LINE_GAP: PagePoint = xy(5.0, 5.0);
    let Viewport {
        top_left,
        bottom_right,
        width,
        height,
        ..
    } = *viewport;
    let mut paper = Layer::filled(PAPER);
    paper.rectangle(xy(0.0, 0.0), xy(width, top_left.y));
    paper.rectangle(xy(0.0, bottom_right.y), xy(width, height));
    paper.rectangle(xy(0.0, 0.0), xy(top_left.x, height));
    paper.rectangle(xy(bottom_right.x, 0.0), xy(width, height));
    let mut inner = Layer::stroked(SEPIA, 1.0);
    inner.rectangle(top_left, bottom_right);
    let mut outer = Layer::stroked(SEPIA, 2.5);
    outer.rectangle(top_left - OUTER_LINE_GAP, bottom_right + OUTER_LINE_GAP);
    vec![paper, inner, outer]
}

/// The battle's name on the left, shrunk if need be, and the stage it has reached on the right.
pub fn title(viewport: &Viewport, view: &View, placer: &mut LabelPlacer) {
    const FULL_SIZE: f64 = 32.0;
    const GAP: f64 = 30.0;
    let title = &view.settings.title;
    let stage = Label::new(stage(view), Typeface::Italic, 22.0, SEPIA);
    let room = viewport.width - 2.0 * MARGIN - stage.width - GAP;
    let full_width = Typeface::Roman.text_width(title, FULL_SIZE);
    let size = (FULL_SIZE * room / full_width)
        .clamp(1.0, FULL_SIZE)
        .floor();
    placer.put(Label::new(title, Typeface::Roman, size, NEAR_BLACK).starting_at(xy(MARGIN, 32.0)));
    let stage_start = xy(viewport.width - MARGIN - stage.width, 35.0);
    placer.put(stage.starting_at(stage_start));
}

/// The scale bar and the north point, below the table on the right.
pub fn scale_and_north(viewport: &Viewport, grid: &Grid, placer: &mut LabelPlacer) -> [Layer; 2] {
    const ROOM_FOR_NORTH: f64 = 50.0;
    const HALF_THICKNESS: f64 = 4.0;
    let mut solid = Layer::filled(SEPIA);
    let mut outline = Layer::stroked(SEPIA, 1.2);
    let right = viewport.width - MARGIN;
    let y = viewport.bottom_right.y + MARGIN + 26.0;

    let inches = scale_inches(viewport);
    let length = viewport.pixels(inches * INCH);
    let start = xy(right - ROOM_FOR_NORTH - length, y);
    let to_middle = xy(length / 2.0, 0.0);
    outline.bar(start + to_middle, to_middle, HALF_THICKNESS);
    // The first and third quarters are solid.
    for eighths in [1.0, 5.0] {
        let centre = start + xy(length * eighths / 8.0, 0.0);
        solid.bar(centre, xy(length / 8.0, 0.0), HALF_THICKNESS);
    }
    let caption = if grid.is_board() {
        count(inches * INCH / Grid::CELL, grid.noun())
    } else {
        format!("{inches} inches")
    };
    let caption = Label::new(caption, Typeface::Italic, 18.0, SEPIA);
    placer.put(caption.centred_at(start + xy(length / 2.0, 22.0)));

    let tip = xy(right - 10.0, y + 8.0);
    let notch = tip + xy(0.0, 29.0);
    solid.polygon([tip, tip + xy(9.0, 38.0), notch]);
    outline.polygon([tip, tip + xy(-9.0, 38.0), notch]);
    placer.put(Label::new("N", Typeface::Roman, 18.0, SEPIA).centred_at(tip - xy(0.0, 12.0)));
    [solid, outline]
}

/// The longest round length that there is room for.
fn scale_inches(viewport: &Viewport) -> i64 {
    const CHOICES: [i64; 7] = [6, 12, 24, 60, 120, 240, 600];
    const MAX_PIXELS: f64 = 220.0;
    let fits = |&inches: &i64| viewport.pixels(inches * INCH) <= MAX_PIXELS;
    CHOICES.into_iter().rfind(fits).unwrap_or(CHOICES[0])
}

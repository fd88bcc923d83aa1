//! The grid of squares or hexes, with its letters and numbers in the margins and its cells' names.

use super::colours::SEPIA;
use super::label::Label;
use super::label_placer::LabelPlacer;
use super::layer::Layer;
use super::page_point::xy;
use super::typeface::Typeface;
use super::viewport::{MARGIN, Viewport};
use crate::geometry::{Cell, Grid, GridKind, INCH, Point};
use crate::scenario::{Field, Terrain};

/// The fewest pixels between two marked columns or rows.
const MIN_MARK_SPACING: f64 = 34.0;
/// How far outside the table the letters and numbers stand.
const MARK_OFFSET: f64 = MARGIN / 2.0 + 3.0;
/// The fewest pixels to a cell at which hexes are drawn, and at which cells are named.
const MIN_HEX_SIZE: f64 = 8.0;
const MIN_NAMED_CELL_SIZE: f64 = 60.0;

/// Returns the lines, and writes the letters and numbers.
pub fn draw(viewport: &Viewport, grid: &Grid, placer: &mut LabelPlacer) -> Layer {
    mark_margins(viewport, grid, placer);
    let mut lines = Layer::stroked("#7a684455", 1.0);
    if grid.lattice != GridKind::Hexes {
        draw_squares(&mut lines, viewport, grid);
    } else if viewport.pixels(Grid::CELL) >= MIN_HEX_SIZE {
        draw_hexes(&mut lines, viewport, grid);
    }
    lines
}

/// Where cells are small, only one column or row in so many is marked.
fn cells_per_mark(viewport: &Viewport) -> usize {
    (MIN_MARK_SPACING / viewport.pixels(Grid::CELL)).ceil() as usize
}

fn marked_columns(viewport: &Viewport, grid: &Grid) -> impl Iterator<Item = i64> {
    let first = grid.cell(viewport.window.min).column;
    let last = grid.cell(viewport.window.max).column;
    (first..=last).step_by(cells_per_mark(viewport))
}

fn marked_rows(viewport: &Viewport, grid: &Grid) -> impl Iterator<Item = i64> {
    let first = grid.cell(viewport.window.min).row;
    let last = grid.cell(viewport.window.max).row;
    (first..=last).step_by(cells_per_mark(viewport))
}

fn draw_squares(lines: &mut Layer, viewport: &Viewport, grid: &Grid) {
    let Viewport {
        top_left,
        bottom_right,
        ..
    } = *viewport;
    // A thin line is sharp only along the middle of a row of pixels.
    let sharpened = |position: f64| position.round() + 0.5;
    for column in marked_columns(viewport, grid) {
        let x = sharpened(viewport.at(Point::new(column * Grid::CELL, 0)).x);
        lines.line([xy(x, top_left.y), xy(x, bottom_right.y)]);
    }
    for row in marked_rows(viewport, grid) {
        let y = sharpened(viewport.at(Point::new(0, row * Grid::CELL)).y);
        lines.line([xy(top_left.x, y), xy(bottom_right.x, y)]);
    }
}

/// Each hex draws its upper three sides, and only those on the rim draw the rest.
fn draw_hexes(lines: &mut Layer, viewport: &Viewport, grid: &Grid) {
    const UPPER_SIDES: &[usize] = &[5, 0, 1, 2];
    const ALL_SIDES: &[usize] = &[5, 0, 1, 2, 3, 4, 5];
    let first_shown = grid.cell(viewport.window.min);
    let last_shown = grid.cell(viewport.window.max);
    let last = grid.last();
    for column in first_shown.column..=(last_shown.column + 1).min(last.column) {
        for row in (first_shown.row - 1).max(0)..=(last_shown.row + 1).min(last.row) {
            let corners = grid.corners(Cell { column, row });
            let is_rim = column == 0 || column == last.column || row == last.row;
            let drawn = if is_rim { ALL_SIDES } else { UPPER_SIDES };
            lines.line(drawn.iter().map(|&corner| viewport.at(corners[corner])));
        }
    }
}

fn mark_margins(viewport: &Viewport, grid: &Grid, placer: &mut LabelPlacer) {
    let Viewport {
        top_left,
        bottom_right,
        ..
    } = *viewport;
    let spacing = viewport.pixels(Grid::CELL) * cells_per_mark(viewport) as f64;
    let full_size: f64 = if viewport.has_large_lettering() {
        22.0
    } else {
        18.0
    };
    let size = full_size.min((spacing / 2.0).round());
    let mark = |text: String| Label::new(text, Typeface::Roman, size, SEPIA);
    for column in marked_columns(viewport, grid) {
        let x = viewport.at(grid.centre(Cell { column, row: 0 })).x;
        if (top_left.x..bottom_right.x).contains(&x) {
            for y in [top_left.y - MARK_OFFSET, bottom_right.y + MARK_OFFSET] {
                placer.put(mark(Cell::letters(column)).centred_at(xy(x, y)));
            }
        }
    }
    for row in marked_rows(viewport, grid) {
        let y = viewport.at(grid.centre(Cell { column: 0, row })).y;
        if (top_left.y..bottom_right.y).contains(&y) {
            for x in [top_left.x - MARK_OFFSET, bottom_right.x + MARK_OFFSET] {
                placer.put(mark((row + 1).to_string()).centred_at(xy(x, y)));
            }
        }
    }
}

/// A faint name in the corner of each cell, wherever nothing else is in the way.
pub fn cell_names(viewport: &Viewport, field: &Field, placer: &LabelPlacer) -> Vec<Label> {
    if !viewport.has_large_lettering() || viewport.pixels(Grid::CELL) < MIN_NAMED_CELL_SIZE {
        return Vec::new();
    }
    let grid = &field.grid;
    let mut names = Vec::new();
    for row in marked_rows(viewport, grid) {
        for column in marked_columns(viewport, grid) {
            let cell = Cell { column, row };
            let corner = top_left_corner(grid, cell);
            let under_name = corner + Point::new(INCH, INCH);
            if field
                .areas(Terrain::is_close)
                .any(|(_, area)| area.contains(under_name))
            {
                continue;
            }
            let name = Label::new(cell.to_string(), Typeface::Roman, 15.0, "#9d8a62")
                .starting_at(viewport.at(corner) + xy(4.0, 12.0));
            if is_within_table(viewport, &name) && placer.has_room_for(&name) {
                names.push(name);
            }
        }
    }
    names
}

fn top_left_corner(grid: &Grid, cell: Cell) -> Point {
    if grid.lattice == GridKind::Hexes {
        grid.corners(cell)[0]
    } else {
        Point::new(cell.column * Grid::CELL, cell.row * Grid::CELL)
    }
}

fn is_within_table(viewport: &Viewport, label: &Label) -> bool {
    label.left() > viewport.top_left.x
        && label.top() > viewport.top_left.y
        && label.left() + label.width < viewport.bottom_right.x
        && label.baseline() < viewport.bottom_right.y
}

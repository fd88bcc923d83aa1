//! Shows how far a chosen unit can move and fire, on a map that can be touched. Like the handles,
//! it is drawn in inches.

use askama::Template;

use super::colours::NEAR_BLACK;
use super::handles::{points_in_inches, view_box_in_inches};
use crate::error::Result;
use crate::geometry::{Block, Cell, Grid, INCH, Length, Point};
use crate::model::Piece;
use crate::report::rendered;
use crate::text::capitalised;
use crate::view::{Capabilities, View};

/// From the nearest outward.
const RANGE_COLOURS: [&str; 5] = ["#b3261e", "#d9700f", "#c9a100", "#8f9a2a", "#6b8f71"];
const MOVE_COLOURS: [&str; 4] = ["#1d6b3c", "#0d6e8c", "#5b3fa0", NEAR_BLACK];
/// The degrees between the points of a curve.
const CURVE_STEP: i64 = 5;

/// An outline, a colour and a caption, in the order in which the template unpacks them.
type ReachArea = (String, &'static str, String);

#[derive(Template)]
#[template(path = "web/reach.html")]
struct ReachOverlay {
    window: String,
    bands: Vec<ReachArea>,
    moves: Vec<ReachArea>,
    arc: Option<i64>,
}

/// How far the unit moves in a turn and how far it fires, over open ground: the picture, then its
/// key.
pub fn reach(view: &View, piece: &Piece, capabilities: &Capabilities) -> Result<String> {
    let grid = &view.field.grid;
    let moves = if view.track.is_deploying() {
        Vec::new()
    } else {
        moves(grid, piece, capabilities)
    };
    rendered(&ReachOverlay {
        window: view_box_in_inches(grid),
        bands: range_bands(grid, piece, capabilities),
        moves,
        arc: capabilities.arc,
    })
}

fn range_bands(grid: &Grid, piece: &Piece, capabilities: &Capabilities) -> Vec<ReachArea> {
    let colours = RANGE_COLOURS.into_iter().cycle();
    let mut areas = Vec::new();
    for ((name, range), colour) in capabilities.bands.iter().zip(colours) {
        let outline = outline(grid, piece, *range, capabilities.arc);
        areas.push((outline, colour, caption(grid, name.as_str(), *range)));
    }
    areas
}

fn moves(grid: &Grid, piece: &Piece, capabilities: &Capabilities) -> Vec<ReachArea> {
    let charge = capabilities
        .charge
        .map(|length| ("charge", length - grid.length_or_one_cell(INCH)));
    let speeds = [
        capabilities.steady,
        Some(capabilities.brisk),
        capabilities.in_column,
        charge,
    ];
    let mut speeds: Vec<_> = speeds.into_iter().flatten().collect();
    speeds.dedup_by_key(|(_, length)| *length);
    let mut areas = Vec::new();
    for ((verb, length), colour) in speeds.into_iter().zip(MOVE_COLOURS) {
        let mut caption = caption(grid, verb, length);
        if capabilities.steady == Some((verb, length)) && !capabilities.bands.is_empty() {
            caption += ", and fire";
        }
        areas.push((outline(grid, piece, length, None), colour, caption));
    }
    areas
}

fn caption(grid: &Grid, name: &str, length: Length) -> String {
    format!("{} {}", capitalised(name), grid.span(length))
}

/// The ground within `length` of the unit, to `arc` degrees each side of its facing or else all
/// round.
fn outline(grid: &Grid, piece: &Piece, length: Length, arc: Option<i64>) -> String {
    if !grid.is_board() {
        return outline_on_table(piece, length, arc);
    }
    let cells = cells_within(grid, piece, length / Grid::CELL, arc);
    match grid.outline(&cells) {
        Some(corners) => closed_path(corners),
        None => cells
            .iter()
            .map(|&cell| closed_path(grid.corners(cell)))
            .collect(),
    }
}

fn cells_within(grid: &Grid, piece: &Piece, distance: i64, arc: Option<i64>) -> Vec<Cell> {
    let own = grid.cell(piece.pose.at);
    let is_in_arc = |cell: Cell| {
        let middle = Block::middle_of_cell(grid.centre(cell));
        arc.is_none_or(|arc| middle.nearest_in_arc(piece.pose, arc).is_some())
    };
    let mut cells = Vec::new();
    for column in own.column - distance..=own.column + distance {
        for row in own.row - distance..=own.row + distance {
            let cell = Cell { column, row };
            if grid.has(cell) && grid.cells_apart(own, cell) <= distance && is_in_arc(cell) {
                cells.push(cell);
            }
        }
    }
    cells
}

fn outline_on_table(piece: &Piece, length: Length, arc: Option<i64>) -> String {
    let pose = piece.pose;
    let curve = |centre: Point, start: i64, end: i64| {
        let angles = (start..=end).step_by(CURVE_STEP as usize);
        angles.map(move |degrees| centre + pose.facing.turned(degrees).step(length))
    };
    let Some(arc) = arc else {
        return closed_path(curve(pose.at, 0, 360 - CURVE_STEP));
    };
    // Each base has its own arc, so the outer ones mark the unit's.
    let to_outer_base = (piece.block().width - piece.spec.base.width).max(0) / 2;
    let left = pose.offset(-to_outer_base, 0);
    let right = pose.offset(to_outer_base, 0);
    let far_edge = curve(left, -arc, 0).chain(curve(right, 0, arc));
    closed_path([right, left].into_iter().chain(far_edge))
}

fn closed_path(corners: impl IntoIterator<Item = Point>) -> String {
    format!("M{}Z", points_in_inches(corners))
}

//! What lies on a map that can be touched: a handle on each unit, and the reach of the one that is chosen.
//!
//! Both are drawn in inches, so a script can turn a touch into a place knowing nothing of the page.

use std::fmt::Write;

use askama::Template;

use super::ground::objective_label;
use super::svg::Frame;
use crate::error::Result;
use crate::geometry::{Block, Cell, Grid, INCH, Inches, Length, Point, Pose};
use crate::model::Piece;
use crate::orders::Allegiance;
use crate::report::rendered;
use crate::scenario::{Field, Shape};
use crate::text::capitalised;
use crate::view::{Advice, Capabilities, View};

#[derive(Template)]
#[template(path = "web/handles.svg", escape = "html")]
struct Handles<'a> {
    window: String,
    /// Each unit, with its outline and its class. Only one that the reader can order now is `mine`.
    units: Vec<(&'a Piece, String, &'static str)>,
}

#[derive(Template)]
#[template(path = "web/reach.html")]
struct Reach {
    window: String,
    /// Each an outline, a colour and a caption.
    bands: Vec<(String, &'static str, String)>,
    moves: Vec<(String, &'static str, String)>,
    arc: Option<i64>,
}

/// The whole page, in inches from the table's corner.
fn window(grid: &Grid) -> String {
    let Frame { near, width, height, inch, .. } = Frame::new(grid, false);
    format!("{:.3} {:.3} {:.3} {:.3}", -near.x / inch, -near.y / inch, width / inch, height / inch)
}

fn outline(points: impl IntoIterator<Item = Point>) -> String {
    points.into_iter().fold(String::new(), |mut text, point| {
        let _ = write!(text, "{},{} ", Inches(point.x), Inches(point.y));
        text
    })
}

pub fn handles(view: &View, advice: &Advice) -> Result<String> {
    let mut units = Vec::new();
    for (piece, outlook) in view.pieces().zip(&advice.units).filter(|(piece, _)| piece.is_on_table()) {
        let class = match view.allegiance_of(piece) {
            Allegiance::Mine if outlook.takes_orders => "mine",
            Allegiance::Mine | Allegiance::Allied => "friend",
            Allegiance::Enemy => "enemy",
        };
        units.push((piece, outline(piece.block().corners), class));
    }
    rendered(&Handles { window: window(&view.field.grid), units })
}

/// The objective, ford or bridge whose label this is. Such a label stands beside its place, and not on it.
pub fn place_labelled(field: &Field, label: &str) -> Option<Point> {
    if let Some(objective) = field.objectives.iter().find(|objective| objective_label(objective) == label) {
        return Some(objective.at);
    }
    let feature = field.terrain.iter().find(|feature| feature.name.as_deref() == Some(label))?;
    if let Shape::At(point) = feature.shape { Some(point) } else { None }
}

/// The ground within `length` of the unit, to `arc` degrees each side of its facing or else all round.
fn sweep(grid: &Grid, piece: &Piece, length: Length, arc: Option<i64>) -> String {
    let Pose { at, facing } = piece.pose;
    if grid.is_board() {
        let (own, most) = (grid.cell(at), length / Grid::CELL);
        let around = (-most..=most).flat_map(|across| {
            (-most..=most).map(move |down| Cell { column: own.column + across, row: own.row + down })
        });
        let is_in_arc = |cell: Cell| {
            let middle = Block::middle_of_cell(grid.centre(cell));
            arc.is_none_or(|arc| middle.nearest_in_arc(piece.pose, arc).is_some())
        };
        let cells = around.filter(|&cell| grid.has(cell) && grid.cells_apart(own, cell) <= most && is_in_arc(cell));
        let cells: Vec<Cell> = cells.collect();
        return match grid.outline(&cells) {
            Some(corners) => format!("M{}Z", outline(corners)),
            None => cells.iter().map(|&cell| format!("M{}Z", outline(grid.corners(cell)))).collect(),
        };
    }
    let curve = |from: Point, start: i64, end: i64| {
        (start..=end).step_by(5).map(move |degrees| from + facing.turned(degrees).step(length))
    };
    let Some(arc) = arc else { return format!("M{}Z", outline(curve(at, 0, 355))) };
    // R7: each base has its own arc, so the outer ones mark the unit's.
    let half = (piece.block().width - piece.spec.base.width).max(0) / 2;
    let [left, right] = [-half, half].map(|across| piece.pose.offset(across, 0));
    format!("M{}Z", outline([right, left].into_iter().chain(curve(left, -arc, 0)).chain(curve(right, 0, arc))))
}

/// How far the unit moves in a turn and how far it fires, over open ground: the picture, then its key.
pub fn reach(view: &View, piece: &Piece, arms: &Capabilities) -> Result<String> {
    let grid = &view.field.grid;
    let caption = |name: &str, length: Length| format!("{} {}", capitalised(name), grid.span(length));
    let inks = ["#b3261e", "#d9700f", "#c9a100", "#8f9a2a", "#6b8f71"].into_iter().cycle();
    let bands = arms
        .bands
        .iter()
        .zip(inks)
        .map(|((name, length), ink)| (sweep(grid, piece, *length, arms.arc), ink, caption(name.as_str(), *length)));
    let charge = arms.charge.map(|length| ("charge", length - grid.length_or_one_cell(INCH)));
    let mut gaits: Vec<_> = [arms.steady, Some(arms.brisk), arms.in_column, charge].into_iter().flatten().collect();
    gaits.dedup_by_key(|(_, length)| *length);
    gaits.retain(|_| !view.track.is_deploying());
    let moves = gaits.into_iter().zip(["#1d6b3c", "#0d6e8c", "#5b3fa0", "#2b2118"]);
    let moves = moves.map(|((verb, length), ink)| {
        let fires = if arms.steady == Some((verb, length)) && !arms.bands.is_empty() { ", and fire" } else { "" };
        (sweep(grid, piece, length, None), ink, caption(verb, length) + fires)
    });
    rendered(&Reach { window: window(grid), bands: bands.collect(), moves: moves.collect(), arc: arms.arc })
}

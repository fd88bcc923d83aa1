//! A list of what to change on a real table, so that the figures match the game.

use std::collections::BTreeMap;

use crate::geometry::{Grid, Inches, Length, Point};
use crate::id::{SideId, UnitId};
use crate::model::Piece;
use crate::report::text::names::Narrator;
use crate::report::text::stage::stage;
use crate::report::text::units::describe_strength;
use crate::scenario::LossUnit;
use crate::text::{capitalised, count, plural};
use crate::view::View;

pub struct MoveSheet {
    pub title: String,
    pub stage: String,
    /// How large the table is.
    pub size: String,
    pub is_board: bool,
    /// Each side's name, with those of its units that have changed.
    pub sides: Vec<(String, Vec<MoveSheetRow>)>,
}

/// One unit's row, a field to a column. A column with nothing to do is blank.
pub struct MoveSheetRow {
    pub id: UnitId,
    pub name: String,
    /// What kind of troops they are.
    pub troops: String,
    /// What to put on or take off.
    pub change: String,
    /// Where it stands, and how. Both are blank if they are as they were.
    pub place: String,
    pub stance: String,
    pub strength: String,
}

/// Where and how a unit stands, as exactly as the sheet gives it.
#[derive(Default, PartialEq)]
struct TablePosition {
    place: String,
    stance: String,
}

impl MoveSheet {
    /// How to get from the table of `before`, or an empty one, to that of `view`.
    pub fn new(before: Option<&View>, view: &View) -> Self {
        let narrator = Narrator::new(view);
        let earlier = before.map(pieces_on_table).unwrap_or_default();
        let mut sides = Vec::new();
        for side in &view.settings.sides {
            sides.push((
                side.name.clone(),
                rows_of_side(&narrator, &earlier, side.id),
            ));
        }
        Self {
            title: view.settings.title.clone(),
            stage: stage(view),
            size: table_size(&view.field.grid),
            is_board: view.field.grid.is_board(),
            sides,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sides.iter().all(|(_, rows)| rows.is_empty())
    }
}

fn pieces_on_table(view: &View) -> BTreeMap<UnitId, &Piece> {
    view.pieces()
        .filter(|piece| piece.is_on_table())
        .map(|piece| (piece.id(), piece))
        .collect()
}

/// The units that have changed, and then those that are gone.
fn rows_of_side(
    narrator: &Narrator,
    earlier: &BTreeMap<UnitId, &Piece>,
    side: SideId,
) -> Vec<MoveSheetRow> {
    let mut rows = Vec::new();
    for piece in narrator.view.pieces() {
        if piece.side() != side || !piece.is_on_table() {
            continue;
        }
        match earlier.get(&piece.id()) {
            Some(before) => rows.extend(change_row(narrator, before, piece)),
            None => rows.push(put_on_row(narrator, piece)),
        }
    }
    for before in earlier.values() {
        let visible = narrator.visible_unit(before.id());
        let is_still_on = visible.is_some_and(|unit| unit.piece.is_on_table());
        if before.side() == side && !is_still_on {
            rows.push(take_off_row(narrator, before));
        }
    }
    rows
}

impl MoveSheetRow {
    fn new(
        view: &View,
        piece: &Piece,
        change: String,
        position: TablePosition,
        strength: String,
    ) -> Self {
        Self {
            id: piece.id(),
            name: piece.spec.name.clone(),
            troops: view.wording.troops(piece),
            change,
            place: position.place,
            stance: position.stance,
            strength,
        }
    }
}

fn put_on_row(narrator: &Narrator, piece: &Piece) -> MoveSheetRow {
    let view = narrator.view;
    let position = TablePosition::of(&view.field.grid, piece);
    let strength = strength_with_stragglers(narrator, piece);
    MoveSheetRow::new(view, piece, "Put on".to_owned(), position, strength)
}

/// `None` if nothing that the sheet shows has changed.
fn change_row(narrator: &Narrator, before: &Piece, piece: &Piece) -> Option<MoveSheetRow> {
    let view = narrator.view;
    let position = TablePosition::of(&view.field.grid, piece);
    let has_moved = position != TablePosition::of(&view.field.grid, before);
    let change = change_of_figures(narrator, before, piece);
    let strength = strength_with_stragglers(narrator, piece);
    if !has_moved && change.is_none() && strength == strength_with_stragglers(narrator, before) {
        return None;
    }
    let shown = if has_moved {
        position
    } else {
        TablePosition::default()
    };
    Some(MoveSheetRow::new(
        view,
        piece,
        change.unwrap_or_default(),
        shown,
        strength,
    ))
}

fn take_off_row(narrator: &Narrator, before: &Piece) -> MoveSheetRow {
    let why = match narrator.visible_unit(before.id()) {
        Some(unit) => unit.piece.status_name(),
        None => "hidden by the fog",
    };
    let change = "Take the unit off".to_owned();
    MoveSheetRow::new(
        narrator.view,
        before,
        change,
        TablePosition::default(),
        why.to_owned(),
    )
}

/// What to take off or put back for a unit's losses. `None` if they are as they were.
fn change_of_figures(narrator: &Narrator, before: &Piece, piece: &Piece) -> Option<String> {
    if piece.lost == before.lost {
        return None;
    }
    let is_loss = piece.lost > before.lost;
    let amount = narrator.figure_count(piece.id(), piece.lost.abs_diff(before.lost));
    if piece.spec.base.loss_unit == LossUnit::Figure {
        let verb = if is_loss { "Take off" } else { "Give back" };
        return Some(format!("{verb} {amount}"));
    }
    let comparison = if is_loss { "more" } else { "fewer" };
    let mut change = format!("{amount} {comparison}");
    let bases = piece.bases().abs_diff(before.bases());
    if bases > 0 {
        let verb = if is_loss { "take off" } else { "put back" };
        change += &format!(", so {verb} {}", count(bases, "base"));
    }
    Some(change)
}

fn strength_with_stragglers(narrator: &Narrator, piece: &Piece) -> String {
    let mut words = describe_strength(narrator, piece);
    for stragglers in &piece.stragglers {
        let mood = if stragglers.mood.is_down() {
            "lying"
        } else {
            "apart"
        };
        let place = measured_place(&narrator.view.field.grid, stragglers.at);
        words += &format!("; {} {mood} at {place}", stragglers.figures);
    }
    words
}

impl TablePosition {
    fn of(grid: &Grid, piece: &Piece) -> Self {
        let formation = capitalised(piece.formation.name());
        let prone = if piece.prone { ", prone" } else { "" };
        Self {
            place: measured_place(grid, piece.pose.at),
            stance: format!("{formation}, facing {}{prone}", piece.pose.facing),
        }
    }
}

/// A cell, or the distances from the two nearest edges, to a tenth of an inch.
fn measured_place(grid: &Grid, at: Point) -> String {
    if grid.is_board() {
        return grid.cell(at).to_string();
    }
    let across = if at.x * 2 <= grid.width {
        from_edge(at.x, "west")
    } else {
        from_edge(grid.width - at.x, "east")
    };
    let down = if at.y * 2 <= grid.depth {
        from_edge(at.y, "north")
    } else {
        from_edge(grid.depth - at.y, "south")
    };
    format!("{across}, {down}")
}

fn from_edge(distance: Length, edge: &str) -> String {
    format!("{}\" from {edge}", Inches(Inches::nearest_tenth(distance)))
}

fn table_size(grid: &Grid) -> String {
    if grid.is_board() {
        let last = grid.last();
        format!(
            "{} by {} {}",
            last.column + 1,
            last.row + 1,
            plural(grid.noun())
        )
    } else {
        let width = Inches(grid.width);
        let depth = Inches(grid.depth);
        format!("{width}\" from west to east, and {depth}\" from north to south")
    }
}

//! For a game with real figures: what to change on the table.

use std::collections::BTreeMap;

use super::narrator::Narrator;
use super::stage;
use crate::geometry::{Inches, Length, Point};
use crate::id::UnitId;
use crate::model::Piece;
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
    pub sides: Vec<(String, Vec<Placing>)>,
}

pub struct Placing {
    pub id: UnitId,
    pub name: String,
    /// What kind of troops they are.
    pub troops: String,
    /// What to put on or take off.
    pub change: String,
    /// Where it now stands, and how. Both are blank if they are as they were.
    pub place: String,
    pub stance: String,
    pub strength: String,
}

/// A cell, or the distances from the two nearest edges, to a tenth of an inch.
fn measured(view: &View, at: Point) -> String {
    let grid = &view.field.grid;
    let from = |along: Length, whole: Length, [near, far]: [&str; 2]| {
        let (length, edge) = if along * 2 <= whole { (along, near) } else { (whole - along, far) };
        format!("{}\" from {edge}", Inches(Inches::nearest_tenth(length)))
    };
    match grid.is_board() {
        true => grid.cell(at).to_string(),
        false => {
            format!("{}, {}", from(at.x, grid.width, ["west", "east"]), from(at.y, grid.depth, ["north", "south"]))
        }
    }
}

fn size(view: &View) -> String {
    let grid = &view.field.grid;
    if grid.is_board() {
        let last = grid.last();
        format!("{} by {} {}", last.column + 1, last.row + 1, plural(grid.noun()))
    } else {
        format!("{}\" from west to east, and {}\" from north to south", Inches(grid.width), Inches(grid.depth))
    }
}

fn on_table(view: Option<&View>) -> BTreeMap<UnitId, &Piece> {
    let pieces = view.into_iter().flat_map(View::pieces);
    pieces.filter(|piece| piece.is_on_table()).map(|piece| (piece.id(), piece)).collect()
}

impl Narrator<'_> {
    /// What to do about a unit's losses.
    fn toll(&self, earlier: &Piece, piece: &Piece) -> String {
        let amount = self.men(piece.id(), piece.lost.abs_diff(earlier.lost));
        let bases = piece.bases().abs_diff(earlier.bases());
        let and_bases =
            |verb: &str| if bases > 0 { format!(", so {verb} {}", count(bases, "base")) } else { String::new() };
        let is_loss = piece.lost > earlier.lost;
        match piece.spec.base.wound {
            _ if piece.lost == earlier.lost => String::new(),
            LossUnit::Figure if is_loss => format!("Take off {amount}"),
            LossUnit::Figure => format!("Give back {amount}"),
            _ if is_loss => format!("{amount} more{}", and_bases("take off")),
            _ => format!("{amount} fewer{}", and_bases("put back")),
        }
    }

    fn placing(&self, earlier: Option<&Piece>, piece: &Piece) -> Option<Placing> {
        let stand = |piece: &Piece| {
            let prone = if piece.prone { ", prone" } else { "" };
            let stance = format!("{}, facing {}{prone}", capitalised(piece.formation.name()), piece.pose.facing);
            (measured(self.view, piece.pose.at), stance)
        };
        let strength = |piece: &Piece| {
            let mut words = self.strength(piece);
            for group in &piece.stragglers {
                let mood = if group.mood.is_down() { "lying" } else { "apart" };
                words += &format!("; {} {mood} at {}", group.figures, measured(self.view, group.at));
            }
            words
        };
        let change = earlier.map_or("Put on".to_owned(), |earlier| self.toll(earlier, piece));
        let has_moved = earlier.is_none_or(|earlier| stand(earlier) != stand(piece));
        if !has_moved && change.is_empty() && earlier.map(strength) == Some(strength(piece)) {
            return None;
        }
        let (place, stance) = if has_moved { stand(piece) } else { Default::default() };
        let (id, name) = (piece.id(), piece.spec.name.clone());
        Some(Placing {
            id,
            name,
            troops: self.view.wording.troops(piece),
            change,
            place,
            stance,
            strength: strength(piece),
        })
    }

    fn lifting(&self, piece: &Piece) -> Placing {
        let why = self.known(piece.id()).map_or("hidden by the fog", |known| known.piece.status_name());
        Placing {
            id: piece.id(),
            name: piece.spec.name.clone(),
            troops: self.view.wording.troops(piece),
            change: "Take the unit off".to_owned(),
            place: String::new(),
            stance: String::new(),
            strength: why.to_owned(),
        }
    }
}

impl MoveSheet {
    /// How to get from the table of `before`, or an empty one, to that of `view`.
    pub fn new(before: Option<&View>, view: &View) -> Self {
        let (narrator, was, is) = (Narrator::new(view), on_table(before), on_table(Some(view)));
        let sides = view.settings.sides.iter().map(|side| {
            let present = view.pieces().filter(|piece| piece.side() == side.id && piece.is_on_table());
            let changed = present.filter_map(|piece| narrator.placing(was.get(&piece.id()).copied(), piece));
            let gone = was.values().filter(|piece| piece.side() == side.id && !is.contains_key(&piece.id()));
            (side.name.clone(), changed.chain(gone.map(|piece| narrator.lifting(piece))).collect())
        });
        Self {
            title: view.settings.title.clone(),
            stage: stage(view),
            size: size(view),
            is_board: view.field.grid.is_board(),
            sides: sides.collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sides.iter().all(|(_, units)| units.is_empty())
    }
}

//! Papers for a game with real figures: where to put them, and slips to write orders on.

use std::collections::BTreeMap;

use super::stage;
use super::telling::Teller;
use crate::geometry::{Inches, Length};
use crate::id::Id;
use crate::orders::Standing;
use crate::view::{Piece, View};
use crate::words::{capitalised, count};

pub struct MoveSheet {
    pub title: String,
    pub stage: String,
    pub is_board: bool,
    pub is_veiled: bool,
    /// Each side's name, with its units.
    pub sides: Vec<(String, Vec<Placing>)>,
}

pub struct Placing {
    pub id: Id,
    pub name: String,
    pub has_moved: bool,
    pub place: String,
    pub stance: String,
    pub strength: String,
    /// What to take off or put on.
    pub change: String,
}

/// A cell, or the distances from the two nearest edges, to a tenth of an inch.
fn measured(view: &View, at: crate::geometry::Point) -> String {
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

impl MoveSheet {
    /// How to get from the table of `before`, or an empty one, to that of `view`.
    pub fn new(before: Option<&View>, view: &View) -> Self {
        fn standing(view: Option<&View>) -> BTreeMap<Id, &Piece> {
            let pieces = view.into_iter().flat_map(View::pieces);
            pieces.filter(|piece| piece.is_on_table()).map(|piece| (piece.id, piece)).collect()
        }
        let (teller, was, is) = (Teller::new(view), standing(before), standing(Some(view)));
        let placing = |piece: &Piece| {
            let earlier = was.get(&piece.id);
            let groups = piece.groups.iter().map(|group| {
                format!(
                    "; {} {} at {}",
                    group.figures,
                    if group.mood.is_down() { "lying" } else { "apart" },
                    measured(view, group.at)
                )
            });
            let change = match earlier.map(|earlier| (earlier.lost, earlier.bases())) {
                None => "Put on".to_owned(),
                Some((lost, _)) if lost == piece.lost => String::new(),
                Some((lost, _)) if lost > piece.lost => {
                    format!("Give back {}", teller.men(piece.id, lost - piece.lost))
                }
                Some((lost, _)) if piece.base.wound == crate::scenario::Wound::Figure => {
                    format!("Take off {}", teller.men(piece.id, piece.lost - lost))
                }
                Some((lost, bases)) => {
                    let gone = bases.saturating_sub(piece.bases());
                    let gone = if gone > 0 { format!(", and take off {}", count(gone, "base")) } else { String::new() };
                    format!("Mark {}{gone}", teller.men(piece.id, piece.lost - lost))
                }
            };
            let prone = if piece.prone { ", prone" } else { "" };
            Placing {
                id: piece.id,
                name: piece.name.clone(),
                has_moved: earlier.is_none_or(|earlier| {
                    (earlier.pose, earlier.formation, earlier.prone, &earlier.groups)
                        != (piece.pose, piece.formation, piece.prone, &piece.groups)
                }),
                place: measured(view, piece.pose.at),
                stance: format!("{}, facing {}{prone}", capitalised(piece.formation.name()), piece.pose.facing),
                strength: teller.strength(piece) + &groups.collect::<String>(),
                change,
            }
        };
        let lifted = |piece: &Piece| Placing {
            id: piece.id,
            name: piece.name.clone(),
            has_moved: true,
            place: String::new(),
            stance: String::new(),
            strength: teller.known(piece.id).map_or("out of sight", |known| known.piece.status_name()).to_owned(),
            change: "Take the unit off".to_owned(),
        };
        let sides = view.terms.sides.iter().map(|side| {
            let present = view.pieces().filter(|piece| piece.side == side.id && piece.is_on_table()).map(placing);
            let gone = was.values().filter(|piece| piece.side == side.id && !is.contains_key(&piece.id));
            (side.name.clone(), present.chain(gone.map(|piece| lifted(piece))).collect())
        });
        Self {
            title: view.terms.title.clone(),
            stage: stage(view),
            is_board: view.field.grid.is_board(),
            is_veiled: view.is_veiled,
            sides: sides.collect(),
        }
    }
}

/// One commander's order slip.
pub struct Slip {
    pub heading: String,
    pub examples: Vec<String>,
    /// Each unit, with its strength and place, and its standing order.
    pub units: Vec<(Id, String, String)>,
}

impl Slip {
    pub fn new(view: &View, examples: Vec<String>) -> Self {
        let teller = Teller::new(view);
        let mine = view.units.iter().filter(|known| view.standing_of(&known.piece) == Standing::Mine);
        let units = mine.filter(|known| !known.piece.status.is_gone()).map(|known| {
            let (piece, cell) = (&known.piece, view.field.grid.cell(known.piece.pose.at));
            let facts = format!("{}: {}, at {cell}", piece.name, teller.strength(piece));
            (piece.id, facts, teller.standing(known).unwrap_or_default())
        });
        let name = view.seat.as_ref().map_or("", |seat| &seat.name);
        Self { heading: format!("{name}: orders for {}", super::in_hand(view)), examples, units: units.collect() }
    }
}

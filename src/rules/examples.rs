//! Example orders for a report, made from the commander's own units and position.

use super::battle::Battle;
use crate::geometry::{Grid, INCH};
use crate::orders::Standing;
use crate::scenario::{Formation, Kind};
use crate::view::{Outlook, View};

pub fn for_position(view: &View, outlooks: &[Outlook], battle: &Battle) -> Vec<String> {
    let can_be_ordered = |id| {
        battle
            .unit(id)
            .is_some_and(|unit| if view.midway { unit.can_counter_move() } else { unit.stands() && !unit.is_pinned() })
    };
    let mine = view
        .pieces()
        .zip(outlooks)
        .filter(|(piece, _)| view.standing_of(piece) == Standing::Mine && can_be_ordered(piece.id));
    let of_kind = |kind: Kind| mine.clone().filter(move |(piece, _)| piece.kind == kind);
    let grid = &view.field.grid;
    if let Some(zone) = view.side().and_then(|side| view.terms.side(side).zone).filter(|_| view.is_deploying) {
        let deploy = |(piece, _): (&crate::view::Piece, _)| {
            format!("{}: deploy at {} facing {}", piece.id, grid.cell(piece.pose.at), piece.pose.facing.compass())
        };
        return of_kind(Kind::Infantry)
            .filter(|(piece, _)| zone.contains(grid.centre(grid.cell(piece.pose.at))))
            .take(2)
            .map(deploy)
            .collect();
    }
    let mut examples = Vec::new();
    for (nth, (piece, outlook)) in of_kind(Kind::Infantry).take(2).enumerate() {
        let objectives =
            view.field.objectives.iter().zip(&view.holders).filter(|(_, holder)| **holder != Some(piece.side));
        let objective = objectives.map(|(objective, _)| objective.at).min_by_key(|at| at.distance(piece.pose.at));
        examples.push(match (nth, outlook.nearest, objective) {
            (0, _, Some(at)) => format!("{}: move to {}", piece.id, grid.cell(at)),
            (_, Some((enemy, _, Some(_))), _) => format!("{}: face {enemy}; fire at {enemy}", piece.id),
            _ => format!(
                "{}: advance {}; face {}",
                piece.id,
                if grid.is_board() { 1 } else { 3 },
                piece.pose.facing.compass()
            ),
        });
    }
    if let Some((piece, outlook)) = of_kind(Kind::Artillery).next() {
        let lead = if piece.formation == Formation::Limbered { "unlimber; " } else { "" };
        let target = outlook.nearest.map_or("will".to_owned(), |(enemy, ..)| enemy.to_string());
        examples.push(format!("{}: {lead}fire at {target}", piece.id));
    }
    if let Some((piece, _)) = of_kind(Kind::Cavalry).next() {
        examples.push(format!("{}: move to {}", piece.id, grid.cell(piece.pose.offset(0, Grid::CELL + 2 * INCH))));
        examples.push(format!("{} if enemy within {}: charge nearest", piece.id, if grid.is_board() { 3 } else { 12 }));
    }
    examples
}

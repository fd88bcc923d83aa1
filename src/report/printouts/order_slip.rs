//! A slip for one commander to write a round's orders on.

use crate::id::UnitId;
use crate::model::{Piece, Status};
use crate::orders::Allegiance;
use crate::report::text::names::Narrator;
use crate::report::text::stage::read_back_heading;
use crate::report::text::units::{describe_standing_order, describe_strength};
use crate::text::listed;
use crate::view::{Advice, View, VisibleUnit};

pub struct OrderSlip {
    pub heading: String,
    /// What to write in this round.
    pub instructions: String,
    pub examples: Vec<String>,
    /// Each unit that can be ordered, with its strength and place, and what happens if it is not.
    pub units: Vec<(UnitId, String, String)>,
}

impl OrderSlip {
    pub fn new(view: &View, advice: &Advice) -> Self {
        let narrator = Narrator::new(view);
        let mut units = Vec::new();
        let mut left_out = Vec::new();
        for (unit, unit_advice) in view.units.iter().zip(&advice.units) {
            let piece = &unit.piece;
            if view.allegiance_of(piece) != Allegiance::Mine || piece.status.is_gone() {
                continue;
            }
            if unit_advice.takes_orders {
                units.push((
                    piece.id(),
                    describe_unit(&narrator, piece),
                    if_left_blank(&narrator, unit),
                ));
            } else if piece.is_on_table() {
                left_out.push(piece.id());
            }
        }
        let heading = read_back_heading(view);
        if units.is_empty() {
            let instructions = "You have no unit that can be ordered in this round.".to_owned();
            return Self {
                heading,
                instructions,
                examples: Vec::new(),
                units,
            };
        }
        Self {
            heading,
            instructions: instructions(view, &left_out),
            examples: advice.examples.clone(),
            units,
        }
    }
}

/// `left_out` are the commander's units on the table that cannot be ordered in this round.
fn instructions(view: &View, left_out: &[UnitId]) -> String {
    if let Some(zone) = view.zone_to_deploy_in() {
        let extent = view.field.grid.extent(zone);
        format!("Write where each unit is to stand, anywhere from {extent}, and how it faces.")
    } else if view.track.is_midway() && !left_out.is_empty() {
        let others = listed(left_out, "or");
        format!(
            "Only these units may counter-move, and not {others}. A blank keeps the standing order."
        )
    } else {
        "A blank keeps the standing order.".to_owned()
    }
}

fn describe_unit(narrator: &Narrator, piece: &Piece) -> String {
    let name = &piece.spec.name;
    let cell = narrator.view.field.grid.cell(piece.pose.at);
    if piece.status == Status::Waiting {
        let turn = piece.spec.arrives;
        return format!("{name}: not on the table yet. Due on turn {turn} at {cell}.");
    }
    let strength = describe_strength(narrator, piece);
    if narrator.view.track.is_deploying() {
        format!("{name}: {strength}")
    } else {
        format!("{name}: {strength}, at {cell}")
    }
}

fn if_left_blank(narrator: &Narrator, unit: &VisibleUnit) -> String {
    let piece = &unit.piece;
    if narrator.view.track.is_deploying() && piece.is_on_table() {
        let place = narrator.exact_place(piece.pose.at);
        format!(
            "If this is blank it stands at {place}, facing {}.",
            piece.pose.facing
        )
    } else {
        describe_standing_order(narrator, unit).unwrap_or_default()
    }
}

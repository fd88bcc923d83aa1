//! For a game with real figures: a slip to write orders on.

use super::narrator::Narrator;
use super::read_back_heading;
use crate::id::UnitId;
use crate::model::Status;
use crate::orders::Allegiance;
use crate::text::listed;
use crate::view::{Advice, View, VisibleUnit};

/// One commander's order slip.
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
        let (mut units, mut others) = (Vec::new(), Vec::new());
        for (known, outlook) in view.units.iter().zip(&advice.units) {
            let piece = &known.piece;
            if view.allegiance_of(piece) != Allegiance::Mine || piece.status.is_gone() {
                continue;
            }
            if outlook.takes_orders {
                units.push((piece.id(), narrator.slip_facts(known), narrator.if_left_blank(known)));
            } else if piece.is_on_table() {
                others.push(piece.id());
            }
        }
        let instructions = match view.zone_to_deploy_in() {
            _ if units.is_empty() => "You have no unit that can be ordered in this round.".to_owned(),
            Some(zone) => format!(
                "Write where each unit is to stand, anywhere from {}, and how it faces.",
                view.field.grid.extent(zone)
            ),
            None if view.track.is_midway() && !others.is_empty() => {
                format!(
                    "Only these units may counter-move, and not {}. A blank keeps the standing order.",
                    listed(others, "or")
                )
            }
            None => "A blank keeps the standing order.".to_owned(),
        };
        let examples = if units.is_empty() { Vec::new() } else { advice.examples.clone() };
        Self { heading: read_back_heading(view), instructions, examples, units }
    }
}

impl Narrator<'_> {
    fn slip_facts(&self, VisibleUnit { piece, .. }: &VisibleUnit) -> String {
        let (name, strength, cell) = (&piece.spec.name, self.strength(piece), self.view.field.grid.cell(piece.pose.at));
        match piece.status {
            Status::Waiting => format!("{name}: not on the table yet. Due on turn {} at {cell}.", piece.spec.arrives),
            _ if self.view.track.is_deploying() => format!("{name}: {strength}"),
            _ => format!("{name}: {strength}, at {cell}"),
        }
    }

    fn if_left_blank(&self, known: &VisibleUnit) -> String {
        let piece = &known.piece;
        if self.view.track.is_deploying() && piece.is_on_table() {
            format!("If this is blank it stands at {}, facing {}.", self.spot(piece.pose.at), piece.pose.facing)
        } else {
            self.standing(known).unwrap_or_default()
        }
    }
}

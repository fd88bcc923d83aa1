//! Phrases on the state of one unit, which the lists of units and the printouts share.

use super::names::Narrator;
use super::orders::with_counters;
use crate::model::Piece;
use crate::view::VisibleUnit;

/// "15 of 18 men", or however the rule set puts it.
pub fn describe_strength(narrator: &Narrator, piece: &Piece) -> String {
    narrator.view.wording.strength(piece, narrator)
}

/// `None` if the reader does not command the unit, or the battle is over.
pub fn describe_standing_order(narrator: &Narrator, unit: &VisibleUnit) -> Option<String> {
    if narrator.view.outcome.is_some() {
        return None;
    }
    let standing = unit.command.as_ref()?;
    let orders = with_counters(narrator, standing.plain_steps(), &standing.orders);
    Some(format!("Standing order: {orders}"))
}

//! The orders that these rules refuse, because that kind of unit can never carry them out.

use crate::engine::refusals;
use crate::model::Piece;
use crate::orders::{Move, Order, Pace, Refusal, Step};

/// The paces that an order may name. A quick march gives up shooting to go farther.
const PACES: [Pace; 4] = [Pace::March, Pace::Walk, Pace::QuickMarch, Pace::Charge];

pub fn check(piece: &Piece, order: &Order) -> Result<(), Refusal> {
    refusals::no_cavalry_fire(piece, order)?;
    for step in &order.steps {
        if let Step::Go(Move {
            pace: Some(pace), ..
        }) = step
            && !PACES.contains(pace)
        {
            let remedy = "Write \"move\": each kind of unit has one speed.";
            return Err(refusals::foreign(pace.name(), "ladder", remedy));
        }
        refusals::check_step_suits_kind(piece, step)?;
    }
    Ok(())
}

//! The orders that these rules refuse, because that kind of unit can never carry them out.

use crate::engine::refusals;
use crate::model::Piece;
use crate::orders::{Move, Order, Pace, Refusal, Step};
use crate::scenario::Kind;

// The paces that an order may name. "Walk" and "march" each serve for the other.
const INFANTRY_PACES: [Pace; 5] = [
    Pace::March,
    Pace::Walk,
    Pace::QuickMarch,
    Pace::ColumnMarch,
    Pace::Charge,
];
const CAVALRY_PACES: [Pace; 5] = [
    Pace::Walk,
    Pace::March,
    Pace::Trot,
    Pace::Gallop,
    Pace::Charge,
];

pub fn check(piece: &Piece, order: &Order) -> Result<(), Refusal> {
    refusals::no_cavalry_fire(piece, order)?;
    for step in &order.steps {
        check_step(piece, step)?;
    }
    Ok(())
}

fn check_step(piece: &Piece, step: &Step) -> Result<(), Refusal> {
    match step {
        Step::Go(Move {
            pace: Some(pace), ..
        }) => check_pace(piece, *pace)?,
        Step::Rally => {
            let remedy = "Stragglers rally by themselves once they are safe. Write \"hold\" \
                          to wait for them.";
            return Err(refusals::foreign("rally", "rifle", remedy));
        }
        _ => {}
    }
    refusals::check_step_suits_kind(piece, step)
}

fn check_pace(piece: &Piece, pace: Pace) -> Result<(), Refusal> {
    let remedy = match piece.kind() {
        Kind::Infantry if !INFANTRY_PACES.contains(&pace) => {
            "Write march, quick march or column march."
        }
        Kind::Cavalry if !CAVALRY_PACES.contains(&pace) => "Write walk, trot or gallop.",
        _ => return Ok(()),
    };
    Err(refusals::cannot(piece, pace.name(), remedy))
}

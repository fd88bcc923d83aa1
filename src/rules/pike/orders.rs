//! The orders that these rules refuse, because that kind of unit can never carry them out.

use crate::engine::refusals::{self, cannot, foreign};
use crate::model::Piece;
use crate::orders::{Fire, Move, Order, Pace, Refusal, Step};
use crate::scenario::{Formation, Kind};

/// The paces that an order may name. They are all one speed.
const PACES: [Pace; 3] = [Pace::March, Pace::Walk, Pace::Charge];

pub fn check(piece: &Piece, order: &Order) -> Result<(), Refusal> {
    if let Some(fire) = order.fire {
        check_fire(piece, fire)?;
    }
    for step in &order.steps {
        check_step(piece, step)?;
    }
    Ok(())
}

fn check_fire(piece: &Piece, fire: Fire) -> Result<(), Refusal> {
    match fire {
        Fire::AtWill | Fire::At(_) if piece.kind() == Kind::Leader => {
            let remedy = "A leader steadies the troops near him: write \"follow\" and a unit.";
            Err(cannot(piece, "fire", remedy))
        }
        Fire::With(shot, _) if piece.kind() != Kind::Artillery => {
            Err(cannot(piece, &format!("fire {shot}"), "Only guns can."))
        }
        _ => Ok(()),
    }
}

fn check_step(piece: &Piece, step: &Step) -> Result<(), Refusal> {
    match step {
        Step::Go(Move {
            pace: Some(pace), ..
        }) if !PACES.contains(pace) => {
            let remedy = "Write \"move\": each kind of unit has one speed.";
            Err(foreign(pace.name(), "pike", remedy))
        }
        Step::Form(Formation::Limbered) => {
            let remedy = "Just move the gun: it is dragged a little way instead of firing.";
            Err(foreign("limber", "pike", remedy))
        }
        Step::LieDown | Step::Rise => Err(foreign("lie down", "pike", "Troops fight standing.")),
        Step::Rally => {
            let remedy = "A unit that breaks is gone for good. Keep a leader near it instead.";
            Err(foreign("rally", "pike", remedy))
        }
        Step::Charge(_) if piece.kind() == Kind::Leader => {
            let remedy = "Write \"follow\" and the unit that he is to lead.";
            Err(cannot(piece, "charge", remedy))
        }
        _ => refusals::check_step_suits_kind(piece, step),
    }
}

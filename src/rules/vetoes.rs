//! The refusals of orders that several rule sets make.

use crate::orders::{Fire, Order, Step, Veto};
use crate::scenario::Kind;
use crate::view::Piece;

pub fn cannot(piece: &Piece, what: &str, remedy: &str) -> Veto {
    (format!("{} is {} and cannot {what}", piece.id, piece.kind), remedy.to_owned())
}

/// For an order that belongs to another rule set.
pub fn foreign(what: &str, rules: &str, remedy: &str) -> Veto {
    (format!("this game's rules, {rules}, have no \"{what}\""), remedy.to_owned())
}

/// Where cavalry have no firearms.
pub fn unless_armed(piece: &Piece, order: &Order) -> Result<(), Veto> {
    match piece.kind == Kind::Cavalry && order.fire.is_some_and(|fire| fire != Fire::Hold) {
        true => Err(cannot(piece, "fire", "Cavalry fight by charging: write \"charge\" and the enemy.")),
        false => Ok(()),
    }
}

pub fn no_choice_of_shot(order: &Order, rules: &str) -> Result<(), Veto> {
    match order.fire {
        Some(Fire::With(shot, _)) => Err(foreign(
            &format!("fire {}", shot.name()),
            rules,
            "Write \"fire at\": the gunners choose their own shot.",
        )),
        _ => Ok(()),
    }
}

pub fn by_kind(piece: &Piece, step: &Step) -> Result<(), Veto> {
    match (piece.kind, step) {
        (Kind::Artillery, Step::Charge(_)) => Err(cannot(piece, "charge", "Write \"fire at\" and the enemy.")),
        (Kind::Cavalry | Kind::Artillery, Step::LieDown | Step::Rise) => {
            Err(cannot(piece, "lie down or rise", "Only infantry can."))
        }
        _ => Ok(()),
    }
}

//! The refusals of orders that several rule sets make.

use crate::geometry::Facing;
use crate::model::Piece;
use crate::orders::{Direction, Fire, Goal, Move, Order, Refusal, Step};
use crate::scenario::Kind;

pub fn cannot(piece: &Piece, what: &str, remedy: &str) -> Refusal {
    (format!("{} is {} and cannot {what}", piece.id(), piece.kind()), remedy.to_owned())
}

/// For an order that belongs to another rule set.
pub fn foreign(what: &str, rules: &str, remedy: &str) -> Refusal {
    (format!("this game's rules, {rules}, have no \"{what}\""), remedy.to_owned())
}

/// Where cavalry have no firearms.
pub fn unless_armed(piece: &Piece, order: &Order) -> Result<(), Refusal> {
    match piece.kind() == Kind::Cavalry && order.fire.is_some_and(|fire| fire != Fire::Hold) {
        true => Err(cannot(piece, "fire", "Cavalry fight by charging: write \"charge\" and the enemy.")),
        false => Ok(()),
    }
}

pub fn by_kind(piece: &Piece, step: &Step) -> Result<(), Refusal> {
    match (piece.kind(), step) {
        (Kind::Artillery, Step::Charge(_)) => Err(cannot(piece, "charge", "Write \"fire at\" and the enemy.")),
        (Kind::Cavalry | Kind::Artillery, Step::LieDown | Step::Rise) => {
            Err(cannot(piece, "lie down or rise", "Only infantry can."))
        }
        _ => Ok(()),
    }
}

/// For a move that keeps its front, such as a retreat, in the very direction of that front. `forward` is the side's.
pub fn no_retiring_forward(piece: &Piece, order: &Order, forward: Facing) -> Result<(), Refusal> {
    for step in &order.steps {
        match step {
            Step::Go(Move { goal: Goal::By(Direction::Compass(way), _), keeps_facing: true, .. })
                if way.angle_to(piece.pose.facing) <= 45 && way.angle_to(forward) <= 90 =>
            {
                let (way, back) = (way.compass(), piece.pose.facing.reversed().compass());
                let cause = format!("{way} is forward for {}, so this would be an advance", piece.id());
                return Err((
                    cause,
                    format!("To go back, write {back} or give no direction. To go {way}, write \"advance\"."),
                ));
            }
            // After these, there is no telling from here which way it faces.
            Step::Face(_) | Step::Turn(_) | Step::Charge(_) | Step::Go(Move { keeps_facing: false, .. }) => break,
            _ => {}
        }
    }
    Ok(())
}

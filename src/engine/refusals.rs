//! The refusals of orders that several rule sets make. A `Refusal` is a cause and a remedy.

use crate::geometry::Facing;
use crate::model::Piece;
use crate::orders::{Direction, Fire, Goal, Move, Order, Refusal, Step};
use crate::scenario::Kind;

/// A direction within so many degrees of a unit's facing is ahead of it.
const AHEAD_OF_UNIT: i64 = 45;
/// A direction within so many degrees of a side's forward leads toward the enemy.
const TOWARD_ENEMY: i64 = 90;

/// For an order that this kind of unit cannot obey.
pub fn cannot(piece: &Piece, what: &str, remedy: &str) -> Refusal {
    let cause = format!("{} is {} and cannot {what}", piece.id(), piece.kind());
    Refusal::new(cause, remedy.to_owned())
}

/// For an order that belongs to another rule set.
pub fn foreign(what: &str, rules: &str, remedy: &str) -> Refusal {
    let cause = format!("this game's rules, {rules}, have no \"{what}\"");
    Refusal::new(cause, remedy.to_owned())
}

/// Refuses fire by cavalry, for a rule set in which they have no firearms.
pub fn no_cavalry_fire(piece: &Piece, order: &Order) -> Result<(), Refusal> {
    let is_told_to_fire = order.fire.is_some_and(|fire| fire != Fire::Hold);
    if piece.kind() == Kind::Cavalry && is_told_to_fire {
        let remedy = "Cavalry fight by charging: write \"charge\" and the enemy.";
        return Err(cannot(piece, "fire", remedy));
    }
    Ok(())
}

/// Refuses a charge by artillery, and lying down by cavalry or artillery.
pub fn check_step_suits_kind(piece: &Piece, step: &Step) -> Result<(), Refusal> {
    match (piece.kind(), step) {
        (Kind::Artillery, Step::Charge(_)) => {
            Err(cannot(piece, "charge", "Write \"fire at\" and the enemy."))
        }
        (Kind::Cavalry | Kind::Artillery, Step::LieDown | Step::Rise) => {
            Err(cannot(piece, "lie down or rise", "Only infantry can."))
        }
        _ => Ok(()),
    }
}

/// Refuses a move that keeps its front, such as a retreat, in the very direction of that front.
/// `forward` is the side's.
pub fn no_retiring_forward(piece: &Piece, order: &Order, forward: Facing) -> Result<(), Refusal> {
    // Once it has turned, there is no telling from here which way it faces.
    for step in order
        .steps
        .iter()
        .take_while(|step| !may_change_facing(step))
    {
        if let Step::Go(Move { goal, .. }) = step
            && let Goal::By(Direction::Compass(way), _) = goal
            && way.angle_to(piece.pose.facing) <= AHEAD_OF_UNIT
            && way.angle_to(forward) <= TOWARD_ENEMY
        {
            let way = way.compass();
            let back = piece.pose.facing.reversed().compass();
            let cause = format!(
                "{way} is forward for {}, so this would be an advance",
                piece.id()
            );
            let remedy = format!(
                "To go back, write {back} or give no direction. To go {way}, write \"advance\"."
            );
            return Err(Refusal::new(cause, remedy));
        }
    }
    Ok(())
}

fn may_change_facing(step: &Step) -> bool {
    match step {
        Step::Face(_) | Step::Turn(_) | Step::Charge(_) => true,
        Step::Go(Move { keeps_facing, .. }) => !keeps_facing,
        _ => false,
    }
}

//! Plans a charge (R4). The plan runs right up to the enemy; `playout` halts it at contact.

use super::context::MoveContext;
use super::manoeuvre::{get_ready, leave_column};
use super::planner::Planner;
use super::travel::travel;
use crate::engine::terrain::ARC;
use crate::geometry::{Block, INCH, Length, Point};
use crate::model::Hindrance;
use crate::orders::{Goal, Move, Pace, Place, Target};
use crate::scenario::Kind;
use crate::view::can_catch;

/// The farthest that an enemy could come to meet a charge, by charging too.
const LONGEST_COUNTER_CHARGE: Length = 16 * INCH;

/// Returns whether the step is finished, short of making contact.
pub fn charge(planner: &mut Planner, target: Target) -> bool {
    let MoveContext {
        battle,
        index,
        rules,
        ..
    } = planner.context;
    let kind = planner.unit.kind();
    let Some(enemy) = index.target(battle, planner.number(), target, |enemy| {
        can_catch(kind, &enemy.piece)
    }) else {
        planner.note(Hindrance::TargetGone);
        return true;
    };
    let block = &index.blocks[enemy];
    let may_reach = may_reach(planner, block);
    let pace = if may_reach {
        Some(Pace::Charge)
    } else {
        rules.best_pace(&planner.unit.piece, planner.now.formation)
    };
    if !get_ready(planner, pace) {
        return false;
    }
    if !may_reach {
        planner.note(Hindrance::ChargeShort);
        leave_column(planner, block.nearest(planner.position()));
    }

    let order = Move {
        pace,
        goal: Goal::To(Place::Troops(target)),
        by_road: false,
        keeps_facing: false,
    };
    planner.now.charge_target = Some(enemy);
    let has_arrived = travel(planner, point_of_attack(planner, block), &order);
    let is_over = has_arrived && (is_barred(planner) || !battle.units[enemy].stands());
    if is_over {
        planner.now.charge_target = None;
    }
    is_over
}

/// Whether it is worth trying the move at the charge.
fn may_reach(planner: &Planner, enemy: &Block) -> bool {
    if !planner.plan.request.may_charge {
        return false;
    }
    if planner.is_on_board() {
        return true;
    }
    let reach = planner.gait(Some(Pace::Charge), 0).allowance + planner.context.index.contact();
    planner.now.block.gap(enemy) <= reach + LONGEST_COUNTER_CHARGE
}

/// The nearest part of the enemy. Cavalry prefer a part that is in their arc.
fn point_of_attack(planner: &Planner, enemy: &Block) -> Point {
    if planner.is_on_board() {
        return enemy.pose.at;
    }
    if planner.unit.kind() == Kind::Cavalry
        && let Some(in_arc) = enemy.nearest_in_arc(planner.pose(), ARC)
    {
        return in_arc;
    }
    enemy.nearest(planner.position())
}

/// Whether terrain has stopped the unit in this move.
fn is_barred(planner: &Planner) -> bool {
    let mut hindrances = planner.plan.hindrances.iter();
    hindrances.any(|(_, hindrance)| matches!(hindrance, Hindrance::Barred(_)))
}

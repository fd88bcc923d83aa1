//! Plans one unit's move, by taking the steps of its order in turn until one cannot be finished.

use super::aside::stand_aside;
use super::charge::charge;
use super::context::MoveContext;
use super::go::go;
use super::goal::bearing;
use super::limits::within_limits;
use super::manoeuvre::{form, rise, turn_to};
use super::plan::{Keyframe, MovePlan, MoveRequest};
use super::planner::Planner;
use crate::engine::terrain::ARC;
use crate::geometry::{Facing, Segment};
use crate::model::Hindrance;
use crate::orders::{Direction, Fire, Step};
use crate::scenario::{Formation, Kind};

/// Whether the unit needs a plan: it has steps to take, a formation to take up or guns to lay.
pub fn has_something_to_do(context: MoveContext, unit: usize) -> bool {
    let unit = &context.battle.units[unit];
    !unit.command.steps().is_empty()
        || context.rules.forced_formation(unit).is_some()
        || (unit.kind() == Kind::Artillery && unit.command.fire().is_some())
}

pub fn plan_move(context: MoveContext, request: MoveRequest) -> MovePlan {
    let plan = plan_with_road_bonus(context, request)
        .unwrap_or_else(|| complete(Planner::new(context, request)));
    within_limits(context, plan)
}

/// R4: the road bonus needs the whole move on the road, in column. `None` if it is not earned.
fn plan_with_road_bonus(context: MoveContext, request: MoveRequest) -> Option<MovePlan> {
    let field = &context.battle.field;
    let going = context.rules.going()?;
    let piece = &context.battle.units[request.unit].piece;
    let costs = context.rules.costs(piece);
    let suits_road =
        |formation: Formation| formation == Formation::Column || !costs.road_needs_column;
    let may_earn_bonus = costs.road_bonus > 0
        && request.time == 0
        && suits_road(piece.formation)
        && going.is_on_road(field, piece.pose.at);
    if !may_earn_bonus {
        return None;
    }
    let mut planner = Planner::new(context, request);
    planner.road_bonus = costs.road_bonus;
    let plan = complete(planner);
    let keeps_to_road = |[before, after]: &[Keyframe; 2]| {
        let leg = Segment::new(before.position(), after.position());
        leg.from == leg.to || (suits_road(before.formation) && going.keeps_to_road(field, leg))
    };
    if plan.frames.array_windows().all(keeps_to_road) {
        Some(plan)
    } else {
        None
    }
}

fn complete(mut planner: Planner) -> MovePlan {
    match planner.plan.request.makes_way_for {
        Some(friend) => make_way_for(&mut planner, friend),
        None => follow_orders(&mut planner),
    }
    planner.plan
}

/// Stands clear of the move that `friend` would make if all who have somewhere to go were out of
/// its way.
fn make_way_for(planner: &mut Planner, friend: usize) {
    let units = &planner.context.battle.units;
    let is_moving: Vec<bool> = units
        .iter()
        .map(|unit| unit.command.has_move_to_make())
        .collect();
    let context = MoveContext {
        is_moving: &is_moving,
        ..planner.context
    };
    let wanted = plan_move(context, MoveRequest::second_try(friend));
    if wanted.last().has_acted_since(wanted.start()) {
        stand_aside(planner, &wanted);
    }
}

fn follow_orders(planner: &mut Planner) {
    let forced = planner.context.rules.forced_formation(planner.unit);
    if let Some(formation) = forced {
        planner.note(Hindrance::ForcedFormation);
        form(planner, formation);
    }
    let steps = planner.unit.command.steps();
    if steps.is_empty() {
        lay_guns(planner);
    }
    for (number, step) in steps.iter().enumerate() {
        if !take_step(planner, step, &steps[number + 1..], forced) {
            planner.record();
            return;
        }
        planner.now.progress = planner.now.progress.next();
        planner.record();
    }
}

/// Returns whether the step is finished. `forced` is a formation that the unit must keep.
fn take_step(
    planner: &mut Planner,
    step: &Step,
    later: &[Step],
    forced: Option<Formation>,
) -> bool {
    match step {
        Step::Form(formation) => {
            let is_allowed = forced.is_none_or(|forced| forced == *formation);
            is_allowed && form_as_ordered(planner, *formation)
        }
        Step::Deploy => form_as_ordered(planner, planner.unit.piece.spec.deployed()),
        Step::Face(direction) => face(planner, direction),
        Step::Turn(degrees) => face(planner, &Direction::Relative(*degrees)),
        Step::LieDown => {
            planner.now.prone = true;
            true
        }
        Step::Rise => rise(planner, None),
        // It takes a whole turn, so the rules see to it when that turn begins.
        Step::Rally => false,
        Step::Go(order) => go(planner, order, later),
        Step::Charge(target) => charge(planner, *target),
        // These are never among the steps that the rules are given.
        Step::Mission(_) | Step::Until(_) => false,
    }
}

/// A formation that is ordered replaces any that the unit was to go back to.
fn form_as_ordered(planner: &mut Planner, formation: Formation) -> bool {
    planner.now.progress.resume = None;
    form(planner, formation)
}

fn face(planner: &mut Planner, direction: &Direction) -> bool {
    let Some(facing) = bearing(planner, direction) else {
        planner.note(Hindrance::TargetGone);
        return true;
    };
    if facing != planner.facing() && !planner.may_turn_to(facing) {
        planner.note(Hindrance::Wheeling);
        return false;
    }
    turn_to(planner, facing)
}

/// R17: guns that are told what to fire at pivot to bring it into their arc.
fn lay_guns(planner: &mut Planner) {
    if planner.now.formation != Formation::Unlimbered {
        return;
    }
    let MoveContext { battle, index, .. } = planner.context;
    let Some(target) = planner.unit.command.fire().and_then(Fire::target) else {
        return;
    };
    let Some(enemy) = index.target(battle, planner.number(), target, |_| true) else {
        return;
    };
    let block = &index.blocks[enemy];
    let mut guns = planner.unit.piece.fronts();
    if guns.all(|gun| block.nearest_in_arc(gun, ARC).is_some()) {
        return;
    }
    let wanted = planner
        .facing()
        .turn_to(Facing::of(block.centre() - planner.position()));
    let free_pivot = planner.costs.free_pivot;
    let facing = planner
        .facing()
        .turned(wanted.clamp(-free_pivot, free_pivot));
    turn_to(planner, facing);
}

//! Answers questions about a move without making it, as if nobody else were moving. Deployment,
//! missions and the deputy ask them.

use super::board::way_on_board;
use super::context::{MoveContext, nobody_moving};
use super::goal;
use super::plan::MoveRequest;
use super::planner::Planner;
use super::rules::MovementRules;
use super::steps::plan_move;
use crate::engine::Battle;
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::RoadUse;
use crate::geometry::{Block, Facing, Point, Pose};
use crate::orders::{Destination, Direction, Goal};

/// Where an order would send a unit that has not begun it.
pub fn aim(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn MovementRules,
    unit: usize,
    goal: &Goal,
) -> Option<Destination> {
    with_planner(battle, index, rules, unit, |planner| {
        planner.now.progress.aim = None;
        goal::aim(planner, goal)
    })
}

/// Which way an order would have a unit face, if it stood at `pose`.
pub fn bearing(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn MovementRules,
    unit: usize,
    pose: Pose,
    direction: &Direction,
) -> Option<Facing> {
    with_planner(battle, index, rules, unit, |planner| {
        planner.now.block = planner.now.block.placed(pose);
        goal::bearing(planner, direction)
    })
}

/// The turning points, or the cells, by which a unit would go as near to `to` as it can.
pub fn way(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn MovementRules,
    unit: usize,
    to: Point,
) -> Option<Vec<Point>> {
    with_planner(battle, index, rules, unit, |planner| {
        if planner.is_on_board() {
            way_on_board(planner, battle.field.grid.snap(to), RoadUse::IfConvenient)
        } else {
            way_on_table(planner, to)
        }
    })
}

/// Where the unit's move this turn would end, if no friend were in its way.
pub fn expected_end(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn MovementRules,
    unit: usize,
) -> Block {
    let is_moving = vec![true; battle.units.len()];
    let context = MoveContext {
        battle,
        index,
        rules,
        is_moving: &is_moving,
    };
    // A charge stops short of the enemy, though its plan does not.
    let request = MoveRequest {
        may_charge: false,
        ..MoveRequest::first_try(unit)
    };
    plan_move(context, request).last().block
}

fn way_on_table(planner: &Planner, to: Point) -> Option<Vec<Point>> {
    let Some(ground) = planner.ground() else {
        return Some(vec![to]);
    };
    let (open, _) = ground.nearest_open(to);
    ground.route(planner.position(), open)
}

fn with_planner<T>(
    battle: &Battle,
    index: &SpatialIndex,
    rules: &dyn MovementRules,
    unit: usize,
    ask: impl FnOnce(&mut Planner) -> T,
) -> T {
    let is_moving = nobody_moving(battle);
    let context = MoveContext {
        battle,
        index,
        rules,
        is_moving: &is_moving,
    };
    ask(&mut Planner::new(context, MoveRequest::first_try(unit)))
}

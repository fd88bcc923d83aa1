//! Plans a move on a board, a cell at a time (R20).

use super::board_search::BoardSearch;
use super::clearance::stop_behind;
use super::context::MoveContext;
use super::goal::friend_joined;
use super::manoeuvre::turn_if_room;
use super::measures::time_for;
use super::planner::Planner;
use super::walk::set_off;
use crate::engine::terrain::board::{CellStep, barred_by, is_crossing};
use crate::engine::terrain::{Going, RoadUse};
use crate::geometry::{Length, Point, Segment};
use crate::model::Hindrance;
use crate::orders::Move;

/// The most cells that are looked at to find the way that the ground allows.
const MOST_CELLS: usize = 4000;
/// How many are looked at to find a way round troops: these, and some for each cell of distance.
const NEARBY_CELLS: usize = 60;
const NEARBY_CELLS_PER_STEP: usize = 10;
/// How many more cells a unit that is to go by road will march to get round other troops.
const LONGEST_OFF_ROAD: usize = 1;

/// Goes as far toward the cell of `goal` as the move allows. Returns whether it got there, or as
/// near as it ever can.
pub fn travel_on_board(planner: &mut Planner, goal: Point, order: &Move) -> bool {
    let goal = planner.field().grid.snap(goal);
    let way = way_on_board(planner, goal, RoadUse::of(order));
    let (Some(going), Some(way)) = (planner.going(), way) else {
        planner.note(Hindrance::NoWay);
        return false;
    };
    if way.is_empty() && planner.now.charge_target.is_none() {
        return is_as_near_as_it_gets(planner, goal, order);
    }
    let bearing = planner.facing().or_along(goal - planner.position());
    let Some(gait) = set_off(planner, bearing, order.pace) else {
        return false;
    };
    if !order.keeps_facing {
        turn_if_room(planner, bearing);
    }
    for cell in way {
        if !enter_cell(planner, going, cell, gait.allowance.max(1)) {
            return false;
        }
    }
    is_as_near_as_it_gets(planner, goal, order)
}

/// Returns false if there is no time. With its whole move in hand, a unit can always go one cell.
fn enter_cell(planner: &mut Planner, going: &Going, cell: Point, allowance: Length) -> bool {
    let hop = CellStep::new(planner.field(), Segment::new(planner.position(), cell));
    let cost = hop.cost(going, planner.costs.cell, allowance);
    if let Some(terrain) = cost.slowed_by {
        planner.note(Hindrance::Slowed(terrain));
    }
    if !planner.spend(time_for(cost.length, allowance)) {
        return false;
    }
    // Two keyframes at one time, so that it is never between cells.
    planner.record();
    planner.now.block = planner.now.block.moved_to(cell);
    planner.now.distance += planner.costs.cell;
    planner.record();
    true
}

/// At the end of its way to `goal`, it waits only for a friend who is to move off that cell.
fn is_as_near_as_it_gets(planner: &mut Planner, goal: Point, order: &Move) -> bool {
    if let Some(other) = cell_holder(planner, goal)
        && planner.is_friend(other)
        && friend_joined(planner, &order.goal).is_none()
    {
        return stop_behind(planner, other);
    }
    true
}

/// Whoever the unit knows will be standing in that cell.
fn cell_holder(planner: &Planner, cell: Point) -> Option<usize> {
    let MoveContext {
        index, is_moving, ..
    } = planner.context;
    let unit = planner.number();
    let other = index.occupant(cell)?;
    let is_leaving = is_moving[other] && planner.is_friend(other);
    if other == unit || is_leaving || !index.knows(unit, other) {
        return None;
    }
    Some(other)
}

/// The cells to `goal` or, if it cannot be entered, to the one beside it that is best reached.
pub fn way_on_board(planner: &mut Planner, goal: Point, road_use: RoadUse) -> Option<Vec<Point>> {
    let field = planner.field();
    let going = planner.going()?;
    let kind = planner.unit.kind();
    let barred_by = barred_by(field.cell_terrain(goal), kind);
    if let Some(terrain) = barred_by
        && planner.now.charge_target.is_none()
    {
        planner.note(Hindrance::Barred(terrain));
    }
    let can_enter_goal = barred_by.is_none() && cell_holder(planner, goal).is_none();
    let search = BoardSearch {
        field,
        going,
        kind,
        straight: Segment::new(planner.position(), goal),
        short_by: if can_enter_goal { 0 } else { 1 },
        road_use,
    };
    let steps = field.grid.steps(planner.position(), goal) as usize;
    let nearby = NEARBY_CELLS + NEARBY_CELLS_PER_STEP * steps;
    match search.run(nearby, |cell| cell_holder(planner, cell).is_none()) {
        Some(round_troops) => Some(weigh_against_direct_way(planner, &search, round_troops)),
        // With no near way round, it takes the way that the ground allows, as far as that is open.
        None => way_ignoring_troops(&search),
    }
}

fn way_ignoring_troops(search: &BoardSearch) -> Option<Vec<Point>> {
    search.run(MOST_CELLS, |_| true)
}

/// R18: a unit that is sent by road waits, and does not go far round troops who are on it. One
/// that makes for another crossing says so.
fn weigh_against_direct_way(
    planner: &mut Planner,
    search: &BoardSearch,
    round_troops: Vec<Point>,
) -> Vec<Point> {
    let field = planner.field();
    let is_by_road = search.road_use == RoadUse::Ordered;
    let uses_crossing = round_troops
        .iter()
        .any(|&cell| is_crossing(field.cell_terrain(cell)));
    let is_held = |crossing: Point| cell_holder(planner, field.grid.set_down(crossing)).is_some();
    let is_worth_weighing = is_by_road || (uses_crossing && field.crossings().any(is_held));
    if !is_worth_weighing {
        return round_troops;
    }
    let Some(direct) = way_ignoring_troops(search) else {
        return round_troops;
    };
    let first_held = direct
        .iter()
        .find_map(|&cell| Some((cell, cell_holder(planner, cell)?)));
    let Some((cell, holder)) = first_held else {
        return round_troops;
    };
    if is_by_road && round_troops.len() > direct.len() + LONGEST_OFF_ROAD {
        return direct;
    }
    if uses_crossing && is_crossing(field.cell_terrain(cell)) && planner.is_friend(holder) {
        planner.note(Hindrance::Diverted(planner.id_of(holder)));
    }
    round_troops
}

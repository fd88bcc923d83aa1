//! Plans a move on a board, a cell at a time.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

use super::MOVE;
use super::plan::{Planner, Scene};
use crate::engine::terrain::board::{Hop, bars, is_crossing};
use crate::geometry::{Point, Segment};
use crate::model::Hindrance;
use crate::orders::{Move, Pace};

/// The most cells that are looked at to find one way.
const SEARCH: usize = 4000;
/// What a cell of clear ground costs in that search.
const STEP: i64 = 1000;
/// How many more cells a unit that is to go by road will march to get round other troops.
const LONGEST_OFF_ROAD: usize = 1;

impl Planner<'_> {
    /// Goes as far toward the cell of `goal` as the move allows, and says whether it got there or as near as it can.
    pub fn hop_toward(&mut self, goal: Point, order: &Move, pace: Option<Pace>) -> bool {
        let Scene { battle, drill, .. } = self.scene;
        let (field, from, goal) = (&battle.field, self.pose().at, battle.field.grid.snap(goal));
        let (Some(going), Some(way)) = (drill.going(), self.way_to(goal, order.by_road)) else {
            self.note(Hindrance::NoWay);
            return false;
        };
        if way.is_empty() && self.now.quarry.is_none() {
            return self.is_as_near_as_it_gets(goal, order);
        }
        let bearing = self.pose().facing.or_along(goal - from);
        let Some(allowance) = self.set_off(bearing, pace).map(|gait| gait.allowance.max(1)) else { return false };
        if !order.keeps_facing {
            self.turn_if_room(bearing);
        }
        for &to in &way {
            let (cost, terrain) =
                Hop::new(field, Segment::new(self.pose().at, to)).cost(going, self.costs.cell, allowance);
            terrain.into_iter().for_each(|terrain| self.note(Hindrance::Slowed(terrain)));
            // With its whole move in hand, a unit can always go one cell.
            if !self.spend(cost * MOVE / allowance) {
                return false;
            }
            self.mark();
            self.now.block = self.now.block.moved_to(to);
            self.now.distance += self.costs.cell;
            self.mark();
        }
        self.is_as_near_as_it_gets(goal, order)
    }

    /// At the end of its way to `goal`, it waits only for a friend who is to move off that cell.
    fn is_as_near_as_it_gets(&mut self, goal: Point, order: &Move) -> bool {
        let friend = self.in_cell(goal).filter(|&other| self.scene.index.are_friends(self.plan.brief.unit, other));
        match friend {
            Some(friend) if self.friend_joined(&order.goal).is_none() => self.stop_behind(friend),
            _ => true,
        }
    }

    /// Whoever the unit knows will be standing in that cell.
    fn in_cell(&self, at: Point) -> Option<usize> {
        let Scene { index, is_moving, .. } = self.scene;
        let me = self.plan.brief.unit;
        index.occupant(at).filter(|&n| n != me && index.knows(me, n) && !(is_moving[n] && index.are_friends(me, n)))
    }

    /// The cells to `goal` or, if it cannot be entered, to the one beside it that is best reached.
    pub fn way_to(&mut self, goal: Point, by_road: bool) -> Option<Vec<Point>> {
        let Scene { battle, drill, .. } = self.scene;
        let field = &battle.field;
        let barred = drill.going().map(|_| bars(field.lie(goal), self.unit.kind()))?;
        if let Some(terrain) = barred.filter(|_| self.now.quarry.is_none()) {
            self.note(Hindrance::Barred(terrain));
        }
        let short = i64::from(barred.is_some() || self.in_cell(goal).is_some());
        let nearby = 60 + 10 * field.grid.steps(self.pose().at, goal) as usize;
        let round_troops = self.search(goal, short, by_road, nearby, |at| self.in_cell(at).is_none());
        let through_troops = || self.search(goal, short, by_road, SEARCH, |_| true);
        // Where troops leave no near way round, it takes the way that the ground allows, as far as it is open.
        let Some(way) = round_troops else { return through_troops() };
        let crosses = way.iter().any(|&cell| is_crossing(field.lie(cell)));
        let is_blocked = |at: Point| self.in_cell(field.grid.set_down(at)).is_some();
        if !by_road && !(crosses && field.crossings().any(is_blocked)) {
            return Some(way);
        }
        let Some(direct) = through_troops() else { return Some(way) };
        let Some((at, other)) = direct.iter().find_map(|&cell| Some((cell, self.in_cell(cell)?))) else {
            return Some(way);
        };
        if by_road && way.len() > direct.len() + LONGEST_OFF_ROAD {
            return Some(direct);
        }
        if is_crossing(field.lie(at)) && self.scene.index.are_friends(self.plan.brief.unit, other) && crosses {
            self.note(Hindrance::Diverted(battle.units[other].id()));
        }
        Some(way)
    }

    /// A* to within `short` cells of `goal`, looking at no more than `most` cells.
    fn search(
        &self,
        goal: Point,
        short: i64,
        by_road: bool,
        most: usize,
        is_free: impl Fn(Point) -> bool,
    ) -> Option<Vec<Point>> {
        let (field, going, from) = (&self.scene.battle.field, self.scene.drill.going()?, self.pose().at);
        let (grid, straight, mut came) = (&field.grid, Segment::new(from, goal), BTreeMap::new());
        let end = grid.cell(goal);
        let mut open = BinaryHeap::from([Reverse((0, 0, [(0, 0); 2], from, from))]);
        // Of ways that are as good, the one to the right.
        let rank = |at: Point| (-straight.side(at), straight.way().dot(at - from));
        while let Some(Reverse((_, cost, _, at, before))) = open.pop().filter(|_| came.len() < most) {
            let Entry::Vacant(entry) = came.entry(at) else { continue };
            entry.insert(before);
            if grid.cells_apart(grid.cell(at), end) <= short {
                let mut way: Vec<Point> =
                    std::iter::successors(Some(at), |cell| Some(came[cell])).take_while(|&cell| cell != from).collect();
                way.reverse();
                return Some(way);
            }
            let lie = field.lie(at);
            for to in grid.neighbours(at).filter(|to| !came.contains_key(to) && is_free(*to)) {
                let hop = Hop { field, line: Segment::new(at, to), from: lie, to: field.lie(to) };
                if bars(hop.to, self.unit.kind()).is_none() && !hop.swims() {
                    let off_road = i64::from(!hop.is_on_road()) * if by_road { STEP } else { STEP / 50 };
                    // Of ways that cost the same, the straightest.
                    let aside =
                        (straight.side(to).abs() / (straight.way().x.abs() + straight.way().y.abs()).max(1) / 40)
                            .min(STEP / 50);
                    let cost = cost + hop.cost(going, STEP, 2 * STEP).0 + off_road + aside;
                    // Leaning toward the goal finds a good way without proving it the best, which on a large board is slow.
                    open.push(Reverse((
                        cost + (grid.cells_apart(grid.cell(to), end) - short) * (STEP + STEP / 2),
                        cost,
                        [rank(to), rank(at)],
                        to,
                        at,
                    )));
                }
            }
        }
        None
    }
}

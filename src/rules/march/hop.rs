//! Plans a move on a board, a cell at a time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::MOVE;
use super::plan::{Planner, Scene};
use crate::geometry::{Bounds, Facing, Point, Segment};
use crate::orders::{Move, Pace};
use crate::view::Hindrance;

/// The most cells that are looked at to find one way.
const SEARCH: usize = 4000;
/// What a cell of clear ground costs in that search.
const STEP: i64 = 1000;

impl Planner<'_> {
    /// Goes as far toward the cell of `goal` as the move allows, and says whether it got there or as near as it can.
    pub fn hop_toward(&mut self, goal: Point, order: &Move, pace: Option<Pace>) -> bool {
        let Scene { battle, drill, .. } = self.scene;
        let (field, from, goal) = (&battle.field, self.pose().at, battle.field.grid.snap(goal));
        let (Some(going), Some(way)) = (drill.going(), self.way_to(goal, order.by_road)) else {
            self.note(Hindrance::NoWay);
            return false;
        };
        let bearing = Facing::of(goal - from);
        let Some(allowance) = self.set_off(bearing, pace).map(|gait| gait.allowance.max(1)) else {
            return goal == from;
        };
        if !order.keeps_facing && goal != from {
            self.turn_if_room(bearing);
        }
        for &to in &way {
            let (cost, terrain) = going.hop_cost(field, Segment::new(self.pose().at, to), self.costs.cell, allowance);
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
        true
    }

    /// The cells to `goal` or, if it cannot be entered, to the one beside it that is best reached.
    fn way_to(&mut self, goal: Point, by_road: bool) -> Option<Vec<Point>> {
        let Scene { battle, layout, drill, is_moving } = self.scene;
        let (field, grid, going) = (&battle.field, &battle.field.grid, drill.going()?);
        let (me, from) = (self.plan.brief.unit, self.pose().at);
        let occupant = |at: Point| {
            let stays = |n: usize| n != me && battle.units[n].stands() && !(is_moving[n] && layout.are_friends(me, n));
            layout.near(Bounds::around([at])).find(|&n| stays(n) && battle.units[n].pose.at == at)
        };
        let barred = going.bars(field, self.unit.kind, goal);
        barred
            .filter(|_| self.now.quarry.is_none())
            .into_iter()
            .for_each(|terrain| self.note(Hindrance::Barred(terrain)));
        occupant(goal)
            .filter(|&n| layout.are_friends(me, n))
            .into_iter()
            .for_each(|n| self.note(Hindrance::Friend(battle.units[n].id)));
        let short = i64::from(barred.is_some() || occupant(goal).is_some());
        let (straight, mut came) = (Segment::new(from, goal), BTreeMap::new());
        let mut open = BinaryHeap::from([Reverse((0, 0, from, from))]);
        while let Some(Reverse((_, cost, at, before))) = open.pop().filter(|_| came.len() < SEARCH) {
            if *came.entry(at).or_insert((before, cost)) != (before, cost) {
                continue;
            }
            if grid.steps(at, goal) <= short {
                let mut way: Vec<Point> = std::iter::successors(Some(at), |cell| Some(came[cell].0))
                    .take_while(|&cell| cell != from)
                    .collect();
                way.reverse();
                return Some(way);
            }
            for to in grid.neighbours(at).filter(|to| !came.contains_key(to) && occupant(*to).is_none()) {
                let hop = Segment::new(at, to);
                if going.bars(field, self.unit.kind, to).is_none() && !going.swims(field, hop) {
                    let ground = going.hop_cost(field, hop, STEP, 2 * STEP).0;
                    let off_road = if going.keeps_to_road(field, hop) {
                        0
                    } else if by_road {
                        STEP
                    } else {
                        STEP / 50
                    };
                    // Of ways that cost the same, the straightest.
                    let cost = cost + ground + off_road + (straight.nearest(to).distance(to) / 60).min(STEP / 50);
                    open.push(Reverse((cost + (grid.steps(to, goal) - short) * STEP, cost, to, at)));
                }
            }
        }
        None
    }
}

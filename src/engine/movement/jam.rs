//! Friends who each wait for the other would wait for ever, so one stands aside (R3).

use super::plan::{Brief, Planner, Scene};
use super::rehearse;
use super::room::nearest_spot;
use super::timetable::{MovePlan, Stage};
use crate::geometry::{Block, INCH, Length};
use crate::model::Hindrance;

/// The most units, each waiting for the next, that are looked through to find a ring.
const LONGEST_RING: usize = 4;
/// The farthest that a unit goes to stand aside, and the room that it leaves.
const LONGEST_SIDESTEP: Length = 12 * INCH;
const CLEARANCE: Length = INCH / 2;

fn second_try(unit: usize) -> Brief {
    Brief { is_second_try: true, ..Brief::new(unit) }
}

fn has_changed(before: &Stage, after: &Stage) -> bool {
    (before.block, before.prone, before.progress.done) != (after.block, after.prone, after.progress.done)
}

impl Scene<'_> {
    /// The friend who would keep `unit` from doing anything at all, if it moved now.
    fn holder_of(&self, unit: usize) -> Option<usize> {
        if self.battle.units[unit].is_pinned() || !self.battle.units[unit].command.has_move_to_make() {
            return None;
        }
        let (plans, outcome) = rehearse(self, &[second_try(unit)], None);
        let (plan, end) = plans.first().zip(outcome.ends.first())?;
        if has_changed(&plan.stages[0], &end.stage) {
            return None;
        }
        end.blocker.or_else(|| {
            plan.hindrances.iter().find_map(|(_, hindrance)| match hindrance {
                Hindrance::Friend(friend) => self.battle.find(*friend),
                _ => None,
            })
        })
    }

    /// If `unit` is in a ring of friends who each wait for the next: the one who waits for it.
    pub fn waiting_on(&self, unit: usize) -> Option<usize> {
        let mut waiting = unit;
        for _ in 0..LONGEST_RING {
            let holder = self.holder_of(waiting)?;
            if holder == unit {
                return Some(waiting);
            }
            waiting = holder;
        }
        None
    }

    /// The move that `friend` would make if all who have somewhere to go were out of its way.
    fn way_wanted(&self, friend: usize) -> Option<MovePlan> {
        let is_moving: Vec<bool> = self.battle.units.iter().map(|unit| unit.command.has_move_to_make()).collect();
        let plan = Scene { is_moving: &is_moving, ..*self }.draw_up(second_try(friend));
        has_changed(&plan.stages[0], plan.stages.last()?).then_some(plan)
    }
}

impl Planner<'_> {
    /// Edges to the nearest place that is out of the way of `friend`.
    pub fn stand_aside(&mut self, friend: usize) {
        let Some(wanted) = self.scene.way_wanted(friend) else { return };
        let is_in_the_way = |block: &Block| {
            wanted.stages.windows(2).any(|pair| {
                let way = pair[1].block.pose.at - pair[0].block.pose.at;
                pair[0].block.runs_into(way, block) || pair[1].block.overlaps(block)
            })
        };
        let (from, block) = (self.pose(), self.now.block);
        let has_room = |at| !is_in_the_way(&block.moved_to(at).grown(CLEARANCE)) && self.can_shift(&block, at);
        let Some(at) = nearest_spot(from.at, from.facing.reversed(), LONGEST_SIDESTEP, has_room) else { return };
        if at != from.at && self.can_edge() && self.rise(None) {
            self.note(Hindrance::MakingWay(self.scene.battle.units[friend].id()));
            self.walk(at, None);
        }
    }
}

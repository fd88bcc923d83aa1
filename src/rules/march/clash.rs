//! Plays plans out together, a moment at a time: friends wait for each other, and enemies halt where they meet (R3).

use super::timetable::{End, Plan, Stage};
use super::{GRAZE, MOVE};
use crate::geometry::{Block, Bounds};
use crate::orders::Pace;
use crate::rules::battle::Battle;
use crate::rules::layout::{Boxes, Layout};
use crate::scenario::Kind;

/// Short enough that nothing gets past an enemy's reach, or through a base, between two moments.
const MOMENT: i64 = MOVE / 48;

pub struct Meeting {
    pub attacker: usize,
    pub defender: usize,
    pub is_charge: bool,
}

/// Someone whom a mover could run into.
#[derive(Clone, Copy)]
struct Neighbour {
    unit: usize,
    /// Its number among the plans, if it has one.
    mover: Option<usize>,
    is_enemy: bool,
}

struct Clash<'a> {
    battle: &'a Battle,
    layout: &'a Layout,
    plans: &'a [Plan],
    neighbours: Vec<Vec<Neighbour>>,
    ends: Vec<End>,
    /// Where each mover is about to be, unless it has stopped or must wait.
    next: Vec<Option<(i64, Stage)>>,
}

pub fn run(battle: &Battle, layout: &Layout, plans: &[Plan]) -> (Vec<End>, Vec<Meeting>) {
    let start = |plan: &Plan| End {
        time: plan.brief.time,
        stage: plan.stages[0],
        has_begun: false,
        in_contact: false,
        blocker: None,
    };
    let (neighbours, ends) = (neighbours(battle, layout, plans), plans.iter().map(start).collect());
    let mut clash = Clash { battle, layout, plans, neighbours, ends, next: vec![None; plans.len()] };
    let mut meetings = Vec::new();
    let mut active: Vec<usize> = (0..plans.len()).collect();
    for _ in 0..MOVE / MOMENT {
        for &mover in &active {
            let (plan, is_alone) = (&plans[mover], clash.neighbours[mover].is_empty());
            let time = if is_alone { plan.last_time() } else { plan.last_time().min(clash.ends[mover].time + MOMENT) };
            clash.next[mover] = Some((time, plan.at(time)));
        }
        clash.give_way(&active);
        let met = clash.meetings(&active);
        let mut has_changed = false;
        for &mover in &active {
            if let Some((time, stage)) = clash.next[mover].take() {
                clash.ends[mover] =
                    End { time, stage, has_begun: true, in_contact: clash.ends[mover].in_contact, blocker: None };
                has_changed = true;
            }
        }
        meetings.extend(met);
        let is_over = |end: &End, plan: &Plan| end.in_contact || (end.has_begun && end.time == plan.last_time());
        active.retain(|&mover| !is_over(&clash.ends[mover], &plans[mover]));
        if !has_changed {
            break;
        }
    }
    (clash.ends, meetings)
}

fn neighbours(battle: &Battle, layout: &Layout, plans: &[Plan]) -> Vec<Vec<Neighbour>> {
    let sweep =
        |plan: &Plan| plan.stages.iter().map(|stage| stage.block.bounds).reduce(Bounds::joined).unwrap_or_default();
    let sweeps: Vec<Bounds> = plans.iter().map(sweep).collect();
    let swept = Boxes::new(sweeps.iter().copied().enumerate());
    let has_plan = |unit: usize| plans.binary_search_by_key(&unit, |plan| plan.brief.unit).is_ok();
    let of_mover = |(plan, sweep): (&Plan, &Bounds)| {
        let still =
            layout.near(sweep.grown(layout.contact())).filter(|&unit| battle.units[unit].stands() && !has_plan(unit));
        let moving = swept.meeting(sweep.grown(layout.contact())).map(|mover| (plans[mover].brief.unit, Some(mover)));
        let mut near: Vec<Neighbour> = (still.map(|unit| (unit, None)).chain(moving))
            .map(|(unit, mover)| Neighbour { unit, mover, is_enemy: !layout.are_friends(unit, plan.brief.unit) })
            .filter(|other| {
                other.unit != plan.brief.unit
                    && [other.unit, plan.brief.unit].iter().all(|&n| battle.units[n].kind != Kind::Leader)
            })
            .filter(|other| {
                other.is_enemy || sweep.meets(other.mover.map_or(&layout.blocks[other.unit].bounds, |n| &sweeps[n]))
            })
            .collect();
        near.sort_by_key(|other| other.unit);
        near
    };
    plans.iter().zip(&sweeps).map(of_mover).collect()
}

impl Clash<'_> {
    fn present(&self, other: Neighbour) -> &Block {
        other.mover.map_or(&self.layout.blocks[other.unit], |mover| &self.ends[mover].stage.block)
    }

    fn coming(&self, other: Neighbour) -> Option<&Block> {
        self.next[other.mover?].as_ref().map(|(_, stage)| &stage.block)
    }

    /// Holds back every mover that would overlap someone, until none would.
    fn give_way(&mut self, active: &[usize]) {
        loop {
            let blocked: Vec<_> = active.iter().filter_map(|&mover| Some((mover, self.blocker(mover)?))).collect();
            if blocked.is_empty() {
                return;
            }
            for (mover, other) in blocked {
                self.next[mover] = None;
                self.ends[mover].blocker = (!other.is_enemy).then_some(other.unit);
            }
        }
    }

    fn blocker(&self, mover: usize) -> Option<Neighbour> {
        let ((_, next), now) = (self.next[mover].as_ref()?, &self.ends[mover].stage);
        self.neighbours[mover].iter().copied().find(|&other| {
            let (present, coming) = (self.present(other), self.coming(other));
            if self.battle.field.grid.is_board() {
                // One unit to a cell, and no two change places. Of two who want the same empty cell, the first by id has it.
                let is_swap = coming.is_some_and(|coming| next.block.overlaps(present) && coming.overlaps(&now.block));
                let is_first = self.plans[mover].brief.unit < other.unit && !next.block.overlaps(present);
                let is_staying = next.block.pose.at == now.block.pose.at;
                return is_swap || (next.block.overlaps(coming.unwrap_or(present)) && !is_first && !is_staying);
            }
            if (next.formation.is_open() && !other.is_enemy) || !next.block.overlaps(coming.unwrap_or(present)) {
                return false;
            }
            let is_open = match other.mover {
                Some(n) => self.next[n].as_ref().map_or(&self.ends[n].stage, |(_, stage)| stage).formation.is_open(),
                None => self.battle.units[other.unit].formation.is_open(),
            };
            // Skirmishers who have stepped into its ranks do not hold a unit up, and nor does a friend that it grazes.
            let is_grazing = || !next.block.overlaps(&coming.unwrap_or(present).grown(-GRAZE));
            if !other.is_enemy && now.block.overlaps(present) && (is_open || is_grazing()) {
                return false;
            }
            // Of two who want the same empty ground, the one whose id comes first has it.
            let has_right_of_way = coming.is_some_and(|coming| {
                let is_first = self.plans[mover].brief.unit < other.unit;
                !other.is_enemy && !next.block.overlaps(present) && (is_open || is_first || coming.overlaps(&now.block))
            });
            !has_right_of_way
        })
    }

    /// Halts those who are about to come within reach of an enemy, and says who closed the gap.
    fn meetings(&mut self, active: &[usize]) -> Vec<Meeting> {
        let (mut meetings, mut halted) = (Vec::new(), Vec::new());
        for &mover in active {
            let Some((_, next)) = &self.next[mover] else { continue };
            let now = &self.ends[mover].stage.block;
            for &enemy in self.neighbours[mover].iter().filter(|other| other.is_enemy) {
                let theirs = self.coming(enemy).unwrap_or(self.present(enemy));
                // Judged against where the enemy is about to be, so that whenever a gap closes someone has closed it.
                let grid = &self.battle.field.grid;
                if self.layout.touch(&next.block, theirs)
                    && (next.quarry == Some(enemy.unit) || grid.gap(&next.block, theirs) < grid.gap(now, theirs))
                {
                    let is_charge =
                        next.quarry.is_some() && next.gait.is_some_and(|gait| gait.pace == Some(Pace::Charge));
                    meetings.push(Meeting { attacker: self.plans[mover].brief.unit, defender: enemy.unit, is_charge });
                    halted.extend([Some(mover), enemy.mover].into_iter().flatten());
                }
            }
        }
        for mover in halted {
            self.ends[mover].in_contact = true;
        }
        meetings
    }
}

//! Plays plans out together, a moment at a time: friends wait for each other, and enemies halt where they meet (R3).

use std::cell::Cell;
use std::collections::BTreeSet;

use super::timetable::{End, MovePlan, Stage};
use super::{GRAZE, MOVE};
use crate::engine::battle::Battle;
use crate::engine::spatial_index::{Boxes, SpatialIndex};
use crate::geometry::{Block, Bounds};
use crate::id::SideId;
use crate::orders::Pace;
use crate::scenario::Kind;

/// Short enough that nothing gets past an enemy's reach, or through a base, between two moments.
const MOMENT: i64 = MOVE / 48;

pub struct Meeting {
    pub attacker: usize,
    pub defender: usize,
    pub is_charge: bool,
}

pub struct Outcome {
    /// One for each plan.
    pub ends: Vec<End>,
    pub meetings: Vec<Meeting>,
    /// Two enemies wanted one cell at the same moment, and there has been no toss to say who has it.
    pub needs_toss: bool,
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
    index: &'a SpatialIndex,
    plans: &'a [MovePlan],
    neighbours: &'a [Vec<Neighbour>],
    /// Pairs of friends who could pass through each other, but may not in this move, as it would end with them mingled.
    apart: &'a BTreeSet<(usize, usize)>,
    /// The side that won the toss.
    toss: Option<SideId>,
    needs_toss: Cell<bool>,
    ends: Vec<End>,
    /// Where each mover is about to be, unless it has stopped or must wait.
    next: Vec<Option<(i64, Stage)>>,
}

pub fn run(battle: &Battle, index: &SpatialIndex, plans: &[MovePlan], toss: Option<SideId>) -> Outcome {
    let start = |plan: &MovePlan| End {
        time: plan.brief.time,
        stage: plan.stages[0],
        has_begun: false,
        in_contact: false,
        blocker: None,
    };
    let neighbours = neighbours(battle, index, plans);
    let mut apart = BTreeSet::new();
    loop {
        let mut clash = Clash {
            battle,
            index,
            plans,
            neighbours: &neighbours,
            apart: &apart,
            toss,
            needs_toss: Cell::new(false),
            ends: plans.iter().map(start).collect(),
            next: vec![None; plans.len()],
        };
        let meetings = clash.play();
        let mingled = clash.mingled();
        if mingled.is_empty() {
            return Outcome { needs_toss: clash.needs_toss.get(), ends: clash.ends, meetings };
        }
        apart.extend(mingled);
    }
}

fn pair(one: usize, other: usize) -> (usize, usize) {
    (one.min(other), one.max(other))
}

fn neighbours(battle: &Battle, index: &SpatialIndex, plans: &[MovePlan]) -> Vec<Vec<Neighbour>> {
    let sweep =
        |plan: &MovePlan| plan.stages.iter().map(|stage| stage.block.bounds).reduce(Bounds::joined).unwrap_or_default();
    let sweeps: Vec<Bounds> = plans.iter().map(sweep).collect();
    let swept = Boxes::new(sweeps.iter().copied().enumerate());
    let has_plan = |unit: usize| plans.binary_search_by_key(&unit, |plan| plan.brief.unit).is_ok();
    let of_mover = |(plan, sweep): (&MovePlan, &Bounds)| {
        let still =
            index.near(sweep.grown(index.contact())).filter(|&unit| battle.units[unit].stands() && !has_plan(unit));
        let moving = swept.meeting(sweep.grown(index.contact())).map(|mover| (plans[mover].brief.unit, Some(mover)));
        let mut near: Vec<Neighbour> = (still.map(|unit| (unit, None)).chain(moving))
            .map(|(unit, mover)| Neighbour { unit, mover, is_enemy: !index.are_friends(unit, plan.brief.unit) })
            .filter(|other| {
                other.unit != plan.brief.unit
                    && [other.unit, plan.brief.unit].iter().all(|&n| battle.units[n].kind() != Kind::Leader)
            })
            .filter(|other| {
                other.is_enemy || sweep.meets(other.mover.map_or(&index.blocks[other.unit].bounds, |n| &sweeps[n]))
            })
            .collect();
        near.sort_by_key(|other| other.unit);
        near
    };
    plans.iter().zip(&sweeps).map(of_mover).collect()
}

impl Clash<'_> {
    fn play(&mut self) -> Vec<Meeting> {
        let mut meetings = Vec::new();
        let mut active: Vec<usize> = (0..self.plans.len()).collect();
        for _ in 0..MOVE / MOMENT {
            for &mover in &active {
                let (plan, is_alone) = (&self.plans[mover], self.neighbours[mover].is_empty());
                let time =
                    if is_alone { plan.last_time() } else { plan.last_time().min(self.ends[mover].time + MOMENT) };
                self.next[mover] = Some((time, plan.at(time)));
            }
            self.give_way(&active);
            meetings.extend(self.meetings(&active));
            let mut has_changed = false;
            for &mover in &active {
                if let Some((time, stage)) = self.next[mover].take() {
                    let in_contact = self.ends[mover].in_contact;
                    self.ends[mover] = End { time, stage, has_begun: true, in_contact, blocker: None };
                    has_changed = true;
                }
            }
            let is_over =
                |end: &End, plan: &MovePlan| end.in_contact || (end.has_begun && end.time == plan.last_time());
            active.retain(|&mover| !is_over(&self.ends[mover], &self.plans[mover]));
            if !has_changed {
                break;
            }
        }
        meetings
    }

    /// The pairs of friends whom the move has left on top of each other, and who can be kept apart.
    fn mingled(&self) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for (mover, plan) in self.plans.iter().enumerate() {
            let (unit, end) = (plan.brief.unit, &self.ends[mover].stage);
            for &other in self.neighbours[mover].iter().filter(|other| !other.is_enemy) {
                // A column cannot get through skirmishers in one move, so on its second try it may stop among them.
                let is_excused = plan.brief.is_second_try && end.formation.is_open() != self.is_open(other);
                if end.block.overlaps(self.present(other))
                    && !is_excused
                    && !self.index.blocks[unit].overlaps(&self.index.blocks[other.unit].grown(-GRAZE))
                    && !self.apart.contains(&pair(unit, other.unit))
                {
                    pairs.push(pair(unit, other.unit));
                }
            }
        }
        pairs
    }

    fn is_open(&self, other: Neighbour) -> bool {
        other
            .mover
            .map_or(self.battle.units[other.unit].piece.formation, |mover| self.ends[mover].stage.formation)
            .is_open()
    }

    fn present(&self, other: Neighbour) -> &Block {
        other.mover.map_or(&self.index.blocks[other.unit], |mover| &self.ends[mover].stage.block)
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
        let plan = &self.plans[mover];
        let is_board = self.battle.field.grid.is_board();
        self.neighbours[mover].iter().copied().find(|&other| {
            if is_board {
                self.has_cell(other, plan.brief.unit, now, next)
            } else {
                self.has_ground(other, plan, now, next)
            }
        })
    }

    /// R20: whether `other` keeps `unit` from going on from `now` to `next`. Only friends may change places.
    fn has_cell(&self, other: Neighbour, unit: usize, now: &Stage, next: &Stage) -> bool {
        let (from, to) = (now.block.pose.at, next.block.pose.at);
        let present = self.present(other).pose.at;
        let coming = self.coming(other).map_or(present, |block| block.pose.at);
        if to == from {
            false
        } else if to == present {
            coming == present || (other.is_enemy && coming == from)
        } else if to != coming {
            false
        } else if other.is_enemy {
            self.needs_toss.set(self.toss.is_none());
            self.toss != Some(self.battle.units[unit].side())
        } else {
            other.unit < unit
        }
    }

    /// R3: the same on a measured table.
    fn has_ground(&self, other: Neighbour, plan: &MovePlan, now: &Stage, next: &Stage) -> bool {
        let unit = plan.brief.unit;
        let (present, coming) = (self.present(other), self.coming(other));
        if !next.block.overlaps(coming.unwrap_or(present)) {
            return false;
        }
        if other.is_enemy {
            return true;
        }
        let is_touching = now.block.overlaps(present);
        let is_closing_ranks =
            other.mover.and_then(|n| self.next[n].as_ref()).is_some_and(|(_, stage)| !stage.formation.is_open());
        let is_open = self.is_open(other) && (is_touching || !is_closing_ranks);
        if (next.formation.is_open() || is_open) && !self.apart.contains(&pair(unit, other.unit)) {
            return false;
        }
        // A friend that it only grazes does not hold it up. A way that was planned clear of one can graze it by rounding.
        let slack = GRAZE * (i64::from(is_touching) + i64::from(plan.brief.is_second_try && plan.is_clear));
        if slack > 0 && !next.block.overlaps(&coming.unwrap_or(present).grown(-slack)) {
            return false;
        }
        // Of two who want the same empty ground, the senior has it.
        let has_right_of_way = coming
            .is_some_and(|coming| !next.block.overlaps(present) && (unit < other.unit || coming.overlaps(&now.block)));
        !has_right_of_way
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
                if self.index.touch(&next.block, theirs)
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

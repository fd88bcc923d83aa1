//! Plays plans out together, a moment at a time: friends wait for each other, and enemies halt
//! where they meet (R3). It changes nothing in the battle.

use std::collections::BTreeSet;

use super::context::MoveContext;
use super::measures::{GRAZE, WHOLE_MOVE};
use super::moment::{Moment, NextPosition};
use super::neighbours::{NearbyUnit, neighbours_of_plans};
use super::plan::{Keyframe, MoveEnd, MovePlan};
use super::right_of_way::{IntendedStep, RightOfWay, UnitPair};
use crate::id::SideId;

/// Enough that nothing gets past an enemy's reach, or through a base, between two moments.
const MOMENTS_IN_MOVE: i64 = 48;
const MOMENT: i64 = WHOLE_MOVE / MOMENTS_IN_MOVE;

/// Two enemies who came into contact. The attacker is the one who closed the gap.
pub struct Meeting {
    pub attacker: usize,
    pub defender: usize,
    pub is_charge: bool,
}

/// What came of a set of plans.
pub struct Playout {
    /// One for each plan.
    pub ends: Vec<MoveEnd>,
    pub meetings: Vec<Meeting>,
    /// Two enemies wanted one cell at the same moment, and there has been no toss to say who has
    /// it.
    pub needs_toss: bool,
}

/// Friends may pass through open order, but not end the move in it. So whenever some do, the plans
/// are played again with those kept apart.
pub fn play_out(context: MoveContext, plans: &[MovePlan], toss_winner: Option<SideId>) -> Playout {
    let neighbours = neighbours_of_plans(context, plans);
    let mut kept_apart = BTreeSet::new();
    loop {
        let mut traffic = Traffic {
            plans,
            neighbours: &neighbours,
            right_of_way: RightOfWay::new(&kept_apart, toss_winner),
            moment: Moment::at_start(context, plans),
            meetings: Vec::new(),
        };
        traffic.run();
        let mingled = traffic.mingled_friends();
        if mingled.is_empty() {
            return Playout {
                needs_toss: traffic.right_of_way.needs_toss(),
                ends: traffic.moment.ends,
                meetings: traffic.meetings,
            };
        }
        kept_apart.extend(mingled);
    }
}

/// One run through the move. A mover is known by its number among the plans.
struct Traffic<'a> {
    plans: &'a [MovePlan],
    neighbours: &'a [Vec<NearbyUnit>],
    right_of_way: RightOfWay<'a>,
    moment: Moment<'a>,
    meetings: Vec<Meeting>,
}

impl Traffic<'_> {
    fn run(&mut self) {
        let mut active: Vec<usize> = (0..self.plans.len()).collect();
        for _ in 0..MOMENTS_IN_MOVE {
            self.look_ahead(&active);
            self.hold_back_blocked(&active);
            self.halt_at_enemies(&active);
            if !self.step_forward(&active) {
                break;
            }
            active.retain(|&mover| !self.has_stopped(mover));
        }
    }

    /// Finds where each plan has its unit one moment on. One with nobody near goes to its end.
    fn look_ahead(&mut self, active: &[usize]) {
        for &mover in active {
            let plan = &self.plans[mover];
            let mut time = plan.last().time;
            if !self.neighbours[mover].is_empty() {
                time = time.min(self.moment.ends[mover].time + MOMENT);
            }
            self.moment.next[mover] = Some(NextPosition {
                time,
                frame: plan.at(time),
            });
        }
    }

    /// Holds back every mover that would overlap someone, until none would. All are judged before
    /// any is held, so that their order does not matter.
    fn hold_back_blocked(&mut self, active: &[usize]) {
        loop {
            let mut blocked = Vec::new();
            for &mover in active {
                if let Some(blocker) = self.blocker_of(mover) {
                    blocked.push((mover, blocker));
                }
            }
            if blocked.is_empty() {
                return;
            }
            for (mover, blocker) in blocked {
                self.moment.next[mover] = None;
                self.moment.ends[mover].blocker = if blocker.is_enemy {
                    None
                } else {
                    Some(blocker.unit)
                };
            }
        }
    }

    fn blocker_of(&self, mover: usize) -> Option<NearbyUnit> {
        let moment = &self.moment;
        let step = IntendedStep {
            next: moment.next_frame(mover)?,
            now: &moment.ends[mover].frame,
            plan: &self.plans[mover],
        };
        let mut neighbours = self.neighbours[mover].iter().copied();
        if moment.context.battle.field.grid.is_board() {
            neighbours.find(|&other| self.right_of_way.blocks_on_board(moment, &step, other))
        } else {
            neighbours.find(|&other| self.right_of_way.blocks_on_table(moment, &step, other))
        }
    }

    /// Notes who is about to come within reach of an enemy. Both stop after this moment.
    fn halt_at_enemies(&mut self, active: &[usize]) {
        let mut halted = Vec::new();
        for &mover in active {
            let Some(next) = self.moment.next_frame(mover) else {
                continue;
            };
            for &other in &self.neighbours[mover] {
                if !other.is_enemy || !self.closes_with(mover, next, other) {
                    continue;
                }
                self.meetings.push(Meeting {
                    attacker: self.plans[mover].unit(),
                    defender: other.unit,
                    is_charge: next.charge_target.is_some() && next.is_at_the_charge(),
                });
                halted.push(mover);
                halted.extend(other.mover);
            }
        }
        for mover in halted {
            self.moment.ends[mover].in_contact = true;
        }
    }

    /// Whether the step to `next` makes contact. It is judged against where the enemy is about to
    /// be, so that whenever a gap closes someone has closed it.
    fn closes_with(&self, mover: usize, next: &Keyframe, enemy: NearbyUnit) -> bool {
        let MoveContext { battle, index, .. } = self.moment.context;
        let theirs = self.moment.upcoming(enemy);
        if !index.touch(&next.block, theirs) {
            return false;
        }
        let grid = &battle.field.grid;
        let now = &self.moment.ends[mover].frame;
        next.charge_target == Some(enemy.unit)
            || grid.gap(&next.block, theirs) < grid.gap(&now.block, theirs)
    }

    /// Moves on all who were not held back. Returns whether there were any.
    fn step_forward(&mut self, active: &[usize]) -> bool {
        let mut has_anyone_moved = false;
        for &mover in active {
            let Some(next) = self.moment.next[mover].take() else {
                continue;
            };
            let end = &mut self.moment.ends[mover];
            end.time = next.time;
            end.frame = next.frame;
            end.has_begun = true;
            end.blocker = None;
            has_anyone_moved = true;
        }
        has_anyone_moved
    }

    fn has_stopped(&self, mover: usize) -> bool {
        let end = &self.moment.ends[mover];
        end.in_contact || (end.has_begun && end.time == self.plans[mover].last().time)
    }

    /// The pairs of friends whom the move has left on top of each other, and who can be kept apart.
    fn mingled_friends(&self) -> Vec<UnitPair> {
        let mut pairs = Vec::new();
        for (mover, plan) in self.plans.iter().enumerate() {
            for &other in &self.neighbours[mover] {
                if !other.is_enemy && self.is_newly_mingled(mover, other) {
                    pairs.push(UnitPair::new(plan.unit(), other.unit));
                }
            }
        }
        pairs
    }

    fn is_newly_mingled(&self, mover: usize, friend: NearbyUnit) -> bool {
        let plan = &self.plans[mover];
        let end = &self.moment.ends[mover].frame;
        if !end.block.overlaps(self.moment.present(friend)) {
            return false;
        }
        // A column cannot get through skirmishers in one move, so on its second try it may stop
        // among them.
        let is_only_one_open = end.formation.is_open() != self.moment.is_in_open_order(friend);
        if plan.request.is_second_try && is_only_one_open {
            return false;
        }
        let at_start = &self.moment.context.index.blocks;
        let began_mingled = at_start[plan.unit()].overlaps(&at_start[friend.unit].grown(-GRAZE));
        !began_mingled && !self.right_of_way.are_kept_apart(plan.unit(), friend.unit)
    }
}

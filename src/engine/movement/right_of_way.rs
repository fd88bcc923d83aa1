//! Says who must wait when two units want the same ground at the same moment (R3, R20).

use std::cell::Cell;
use std::collections::BTreeSet;

use super::measures::GRAZE;
use super::moment::Moment;
use super::neighbours::NearbyUnit;
use super::plan::{Keyframe, MovePlan};
use crate::id::SideId;

/// Two units, in either order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnitPair {
    senior: usize,
    junior: usize,
}

impl UnitPair {
    pub fn new(one: usize, other: usize) -> Self {
        Self {
            senior: one.min(other),
            junior: one.max(other),
        }
    }
}

/// What one mover is about to do.
pub struct IntendedStep<'a> {
    pub plan: &'a MovePlan,
    pub now: &'a Keyframe,
    pub next: &'a Keyframe,
}

pub struct RightOfWay<'a> {
    /// Friends who could pass through each other, but may not in this move, as it would end with
    /// them mingled.
    kept_apart: &'a BTreeSet<UnitPair>,
    toss_winner: Option<SideId>,
    needs_toss: Cell<bool>,
}

impl<'a> RightOfWay<'a> {
    pub fn new(kept_apart: &'a BTreeSet<UnitPair>, toss_winner: Option<SideId>) -> Self {
        Self {
            kept_apart,
            toss_winner,
            needs_toss: Cell::new(false),
        }
    }

    /// Whether two enemies have wanted one cell, with no toss to say who has it.
    pub fn needs_toss(&self) -> bool {
        self.needs_toss.get()
    }

    pub fn are_kept_apart(&self, one: usize, other: usize) -> bool {
        self.kept_apart.contains(&UnitPair::new(one, other))
    }

    /// R20: whether `other` keeps the mover out of its next cell.
    pub fn blocks_on_board(&self, moment: &Moment, step: &IntendedStep, other: NearbyUnit) -> bool {
        let unit = step.plan.unit();
        let from = step.now.position();
        let to = step.next.position();
        if to == from {
            return false;
        }
        let other_from = moment.present(other).pose.at;
        let other_to = moment.upcoming(other).pose.at;
        if to == other_from {
            // Only friends may change places.
            return other_to == other_from || (other.is_enemy && other_to == from);
        }
        if to != other_to {
            return false;
        }
        // Both want one empty cell. The senior friend gets it, or the enemy who won the toss.
        if !other.is_enemy {
            return other.unit < unit;
        }
        let Some(winner) = self.toss_winner else {
            self.needs_toss.set(true);
            return true;
        };
        winner != moment.context.battle.units[unit].side()
    }

    /// R3: whether `other` keeps the mover off its next ground.
    pub fn blocks_on_table(&self, moment: &Moment, step: &IntendedStep, other: NearbyUnit) -> bool {
        if !step.next.block.overlaps(moment.upcoming(other)) {
            return false;
        }
        other.is_enemy || self.friend_blocks(moment, step, other)
    }

    /// For a friend that the mover is about to overlap.
    fn friend_blocks(&self, moment: &Moment, step: &IntendedStep, friend: NearbyUnit) -> bool {
        let IntendedStep { plan, now, next } = step;
        let is_touching = now.block.overlaps(moment.present(friend));
        let is_closing_ranks = moment
            .coming(friend)
            .is_some_and(|coming| !coming.formation.is_open());
        let lets_through = moment.is_in_open_order(friend) && (is_touching || !is_closing_ranks);
        let may_mingle = next.formation.is_open() || lets_through;
        if may_mingle && !self.are_kept_apart(plan.unit(), friend.unit) {
            return false;
        }

        // A friend that it only grazes does not hold it up.
        let mut slack = 0;
        if is_touching {
            slack += GRAZE;
        }
        // A way that was planned clear of a friend can graze it by rounding.
        if plan.request.is_second_try && plan.avoids_friends {
            slack += GRAZE;
        }
        if slack > 0 && !next.block.overlaps(&moment.upcoming(friend).grown(-slack)) {
            return false;
        }
        !goes_first(moment, step, friend)
    }
}

/// Of two friends who want the same empty ground, the senior has it. So does the junior, if the
/// senior would run into it where it stands.
fn goes_first(moment: &Moment, step: &IntendedStep, friend: NearbyUnit) -> bool {
    let Some(coming) = moment.coming(friend) else {
        return false;
    };
    if step.next.block.overlaps(moment.present(friend)) {
        return false;
    }
    step.plan.unit() < friend.unit || coming.block.overlaps(&step.now.block)
}

//! The battle as it stands while moves are planned. Nothing in it changes until the plans are
//! carried out.

use super::rules::MovementRules;
use crate::engine::Battle;
use crate::engine::spatial_index::SpatialIndex;
use crate::orders::Step;

/// More units than this, each following the next, are taken to be going round in a ring.
const MOST_FOLLOWERS: usize = 50;

#[derive(Clone, Copy)]
pub struct MoveContext<'a> {
    pub battle: &'a Battle,
    pub index: &'a SpatialIndex,
    pub rules: &'a dyn MovementRules,
    /// For each unit, whether it is on the move too. There is no point in going round one that is.
    pub is_moving: &'a [bool],
}

impl MoveContext<'_> {
    /// Whose march takes this unit along: its own, or that of the friend at the head of those whom
    /// it follows. `None` if it is going nowhere.
    pub fn leader_of(&self, unit: usize) -> Option<usize> {
        let mut leader = unit;
        for _ in 0..MOST_FOLLOWERS {
            let step = self.battle.units[leader].command.next_move()?;
            let followed = match step {
                Step::Go(order) => order.goal.followed(),
                _ => None,
            };
            let Some(followed) = followed else {
                return Some(leader);
            };
            leader = self.battle.find(followed)?;
        }
        None
    }
}

/// An `is_moving` in which every unit stands still.
pub fn nobody_moving(battle: &Battle) -> Vec<bool> {
    vec![false; battle.units.len()]
}

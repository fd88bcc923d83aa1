//! Whether two units stand on top of each other. Scenarios, deployment, rulings and moves all ask
//! here.

use super::formation::Formation;
use crate::geometry::{Block, Grid};
use crate::id::SideId;

/// On a board, units share ground if they are in one cell.
pub fn share_ground(grid: &Grid, one: &Block, other: &Block) -> bool {
    if grid.is_board() {
        one.pose.at == other.pose.at
    } else {
        one.overlaps(other)
    }
}

/// On a measured table, friends may stand among each other if either leaves gaps between its bases.
pub fn may_mingle(one: Formation, other: Formation) -> bool {
    one.is_open() || other.is_open()
}

/// The ground that a unit takes up.
pub struct Footprint {
    pub block: Block,
    pub side: SideId,
    pub formation: Formation,
}

impl Footprint {
    /// Whether the two share ground, and may not.
    pub fn crowds(&self, other: &Self, grid: &Grid) -> bool {
        let may_share = !grid.is_board()
            && self.side == other.side
            && may_mingle(self.formation, other.formation);
        !may_share && share_ground(grid, &self.block, &other.block)
    }
}

//! Searches a measured table for a way round friends and terrain, for a unit that keeps its
//! facing as it goes.

use super::clearance::solid_friends;
use super::measures::HORIZON;
use super::planner::Planner;
use crate::engine::terrain::{Footing, Ground};
use crate::geometry::{Block, INCH, Length, Obstacles, Point, Segment, find_way};

/// The space that a unit leaves when it goes round a friend.
const ELBOW_ROOM: Length = INCH / 5;
/// The most lines that are tried to find one detour.
const MOST_TRIES: usize = 300;

/// The turning points of a way for `block` to `to` that is no longer than `longest`.
pub fn find_detour(
    planner: &Planner,
    block: Block,
    to: Point,
    longest: Length,
) -> Option<Vec<Point>> {
    let friends = solid_friends(planner, block.bounds.grown(2 * HORIZON)).map(|(_, friend)| friend);
    let terrain = planner
        .footing
        .obstacles(&block)
        .map(|(_, obstacle)| *obstacle);
    let surroundings = Surroundings {
        mover: block,
        blocks: friends.chain(terrain).collect(),
        ground: planner.ground(),
        footing: &planner.footing,
    };
    find_way(block.pose.at, to, &surroundings, longest, MOST_TRIES)
}

/// All that is in a unit's way. `blocks` are numbered first, and the obstacles of `ground` after
/// them.
struct Surroundings<'a> {
    mover: Block,
    /// Friends, and terrain that no base may cross.
    blocks: Vec<Block>,
    ground: Option<Ground<'a>>,
    footing: &'a Footing,
}

impl Obstacles for Surroundings<'_> {
    fn blocking(&self, line: Segment) -> Option<usize> {
        let mover = self.mover.moved_to(line.from);
        if let Some(number) = self
            .blocks
            .iter()
            .position(|other| mover.runs_into(line.way(), other))
        {
            return Some(number);
        }
        let feature = self.ground.as_ref()?.blocking(line)?;
        Some(self.blocks.len() + feature)
    }

    fn ways_past(&self, obstacle: usize) -> Vec<Point> {
        let mut points = if let Some(other) = self.blocks.get(obstacle) {
            self.mover.places_around(other, ELBOW_ROOM)
        } else if let Some(ground) = &self.ground {
            ground.ways_past(obstacle - self.blocks.len())
        } else {
            Vec::new()
        };
        points.retain(|&point| self.footing.is_on_table(&self.mover.moved_to(point)));
        points
    }
}

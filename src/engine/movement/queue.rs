//! Friends take a ford or bridge in turn (R18).

use super::detour::HORIZON;
use super::plan::{Planner, Scene};
use super::room::nearest_spot;
use super::route::BRIDGEHEAD;
use crate::geometry::{Block, Bounds, INCH, Length, Point, Pose, Segment};
use crate::model::Hindrance;
use crate::orders::{Move, Pace};
use crate::scenario::Kind;

/// How much room a unit that waits leaves on each side of one that is crossing.
const CLEARANCE: Length = INCH;
/// The farthest that it goes out of that one's way.
const LONGEST_SIDESTEP: Length = 12 * INCH;

/// A friend who is to cross first, and the ground that it needs.
pub struct Claim {
    friend: usize,
    lane: Block,
}

impl Planner<'_> {
    /// Who is to go before this unit over the first crossing on `route`.
    pub fn queue_on(&self, route: &[Point]) -> Vec<Claim> {
        let Some(crossing) = self.crossing_on(route).filter(|_| self.unit.kind() != Kind::Leader) else {
            return Vec::new();
        };
        let Scene { battle, index, .. } = self.scene;
        let me = self.plan.brief.unit;
        let mut claims = Vec::new();
        for friend in index.friends_near(me, Bounds::around([crossing.at]).grown(HORIZON)) {
            let unit = &battle.units[friend];
            let is_free_to_go = unit.stands() && !unit.is_pinned() && unit.kind() != Kind::Leader;
            if is_free_to_go && self.place_in_queue(friend, crossing) < self.place_in_queue(me, crossing) {
                claims.extend(self.claim_of(friend, crossing));
            }
        }
        claims
    }

    /// Whoever is on the crossing comes first, then those who are lined up with it, and then the nearest.
    fn place_in_queue(&self, unit: usize, crossing: Pose) -> (bool, bool, Length, usize) {
        let block = &self.scene.index.blocks[unit];
        let (aside, ahead) = crossing.relative(block.pose.at);
        let is_lined_up = aside.abs() <= CLEARANCE && ahead.abs() <= 4 * BRIDGEHEAD;
        (!is_on(block, crossing), !is_lined_up, block.pose.at.distance(crossing.at), unit)
    }

    fn claim_of(&self, friend: usize, crossing: Pose) -> Option<Claim> {
        let Scene { battle, index, drill, .. } = self.scene;
        let (unit, block) = (&battle.units[friend], &index.blocks[friend]);
        let aim = self.scene.bound_for(friend)?;
        let way_over = self.crossing_by(Segment::new(unit.piece.pose.at, aim));
        let is_coming_over = is_on(block, crossing) && crossing.relative(aim).1.abs() > BRIDGEHEAD;
        let is_oncoming = match way_over {
            _ if is_coming_over => crossing.relative(aim).1 < 0,
            Some(theirs) if theirs.at == crossing.at => theirs.facing != crossing.facing,
            _ => return None,
        };
        let column = unit.piece.block_as(unit.piece.pose, drill.column(&unit.piece).unwrap_or(unit.piece.formation));
        // Those who go the same way may tread on the heels of a column that is on its way over.
        if is_coming_over && block.pose.facing == crossing.facing && !is_oncoming && block.width == column.width {
            return None;
        }
        let reach = column.depth + 2 * BRIDGEHEAD;
        Some(Claim { friend, lane: Block::leading(crossing, column.width + 2 * CLEARANCE, 2 * reach, reach) })
    }

    /// Comes as far along `route` as leaves room for those who go first, and gets ready to follow them.
    pub fn wait_in_queue(&mut self, queue: &[Claim], route: &[Point], order: &Move, pace: Option<Pace>) {
        let is_clear = |block: &Block| queue.iter().all(|claim| !block.overlaps(&claim.lane));
        let from = self.pose();
        let has_come_up = if is_clear(&self.now.block) {
            let way = self.short_of_lanes(route, is_clear);
            self.follow_route(way, &Move { by_road: false, ..order.clone() }, pace)
        } else {
            let block = self.now.block;
            let has_room = |at| is_clear(&block.moved_to(at).grown(CLEARANCE / 2)) && self.can_shift(&block, at);
            nearest_spot(from.at, from.facing.reversed(), LONGEST_SIDESTEP, has_room)
                .is_none_or(|at| self.walk(at, pace))
        };
        if !has_come_up {
            return;
        }
        let last = queue.iter().map(|claim| &self.scene.battle.units[claim.friend]);
        let last = last.min_by_key(|friend| friend.piece.pose.at.distance(from.at)).map(|friend| friend.id());
        if let Some(friend) = last {
            self.note(Hindrance::Friend(friend));
        }
        let column =
            self.scene.drill.column(&self.unit.piece).map(|column| self.unit.piece.block_as(self.pose(), column));
        if column
            .is_some_and(|column| column.width < self.now.block.width && is_clear(&column) && self.is_free(&column))
        {
            self.form_column();
        }
    }

    /// The first part of `route`, along which the unit passes `is_clear` whichever way it faces as it goes.
    fn short_of_lanes(&self, route: &[Point], is_clear: impl Fn(&Block) -> bool) -> Vec<Point> {
        let mut kept = Vec::new();
        for leg in Segment::legs(self.pose().at, route).filter(|leg| leg.from != leg.to) {
            let turned = self.now.block.placed(Pose { at: leg.from, facing: leg.bearing() });
            let is_out = |&at: &Point| is_clear(&turned.moved_to(at)) && is_clear(&self.now.block.moved_to(at));
            let last = leg.samples(INCH / 2).take_while(is_out).last();
            kept.extend(last);
            if last != Some(leg.to) {
                break;
            }
        }
        kept
    }
}

fn is_on(block: &Block, crossing: Pose) -> bool {
    block.nearest(crossing.at).distance(crossing.at) <= BRIDGEHEAD / 2
}

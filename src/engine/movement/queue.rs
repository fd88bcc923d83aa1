//! Friends take a ford or bridge in turn (R18). Each that is to go first reserves a lane over it,
//! and the rest keep out of those lanes.

use super::clearance::{can_shift, is_free};
use super::context::MoveContext;
use super::crossing::{crossing_by, crossing_on};
use super::goal::bound_for;
use super::manoeuvre::form_column;
use super::measures::{BRIDGEHEAD, HORIZON, LONGEST_SIDESTEP};
use super::planner::Planner;
use super::rules::MovementRules;
use super::spots::nearest_spot;
use super::walk::walk;
use crate::engine::Unit;
use crate::geometry::{Block, Bounds, INCH, Length, Point, Pose, Segment};
use crate::model::{Hindrance, Piece};
use crate::orders::{Pace, Task};
use crate::scenario::Kind;

/// How much room a unit that waits leaves on each side of one that is crossing.
const CLEARANCE: Length = INCH;
/// How far from a crossing a unit may be, and count as lined up with it.
const LINED_UP_WITHIN: Length = 4 * BRIDGEHEAD;

/// A friend who is to cross first, and the ground that it needs.
struct Reservation {
    friend: usize,
    lane: Block,
}

/// The least goes first: whoever is on the crossing, then those who are lined up with it, and
/// then the nearest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PlaceInQueue {
    is_off_crossing: bool,
    is_out_of_line: bool,
    distance: Length,
    unit: usize,
}

/// The friends who are to go over a crossing before the unit that is planning.
pub struct CrossingQueue {
    reservations: Vec<Reservation>,
}

impl CrossingQueue {
    /// The queue at the first crossing on `route`. `None` if the unit need wait for nobody.
    pub fn on(planner: &Planner, route: &[Point]) -> Option<Self> {
        if planner.unit.kind() == Kind::Leader {
            return None;
        }
        let crossing = crossing_on(planner, route)?;
        let context = planner.context;
        let own_place = place_in_queue(context, planner.number(), crossing);
        let nearby = Bounds::around([crossing.at]).grown(HORIZON);
        let mut reservations = Vec::new();
        for friend in context.index.friends_near(planner.number(), nearby) {
            let unit = &context.battle.units[friend];
            let is_free_to_go = unit.stands() && !unit.is_pinned() && unit.kind() != Kind::Leader;
            if is_free_to_go
                && place_in_queue(context, friend, crossing) < own_place
                && let Some(lane) = lane_needed(context, friend, crossing)
            {
                reservations.push(Reservation { friend, lane });
                if let Some(lane) = room_to_form_column(context, friend, crossing) {
                    reservations.push(Reservation { friend, lane });
                }
            }
        }
        if reservations.is_empty() {
            None
        } else {
            Some(Self { reservations })
        }
    }

    /// Whether `block` is out of every lane.
    pub fn is_clear(&self, block: &Block) -> bool {
        self.reservations
            .iter()
            .all(|reservation| !block.overlaps(&reservation.lane))
    }

    /// The first part of `route`, along which the unit is out of every lane whether or not it
    /// turns to face the way.
    pub fn approach(&self, planner: &Planner, route: &[Point]) -> Vec<Point> {
        let block = &planner.now.block;
        let mut approach = Vec::new();
        for leg in Segment::legs(planner.position(), route) {
            if leg.from == leg.to {
                continue;
            }
            let turned = block.placed(Pose {
                at: leg.from,
                facing: leg.bearing(),
            });
            let is_clear_at = |&at: &Point| {
                self.is_clear(&turned.moved_to(at)) && self.is_clear(&block.moved_to(at))
            };
            let Some(farthest) = leg.samples(INCH / 2).take_while(is_clear_at).last() else {
                break;
            };
            approach.push(farthest);
            if farthest != leg.to {
                break;
            }
        }
        approach
    }

    /// Moves to the nearest place that is out of every lane, if there is one. Returns false if it
    /// set off and did not get there.
    pub fn leave_lanes(&self, planner: &mut Planner, pace: Option<Pace>) -> bool {
        let from = planner.pose();
        let block = planner.now.block;
        let has_room = |at| {
            self.is_clear(&block.moved_to(at).grown(CLEARANCE / 2))
                && can_shift(planner, &block, at)
        };
        match nearest_spot(from.at, from.facing.reversed(), LONGEST_SIDESTEP, has_room) {
            Some(at) => walk(planner, at, pace),
            None => true,
        }
    }

    /// Notes that the unit waits for the friend who is nearest to `start`, and forms column to
    /// follow if there is room.
    pub fn wait(&self, planner: &mut Planner, start: Point) {
        let units = &planner.context.battle.units;
        let friends = self
            .reservations
            .iter()
            .map(|reservation| &units[reservation.friend]);
        if let Some(nearest) = friends.min_by_key(|friend| friend.piece.pose.at.distance(start)) {
            planner.note(Hindrance::Friend(nearest.id()));
        }
        let Some(formation) = planner.column() else {
            return;
        };
        let column = planner.block_in(formation);
        if column.width < planner.now.block.width
            && self.is_clear(&column)
            && is_free(planner, &column)
        {
            form_column(planner);
        }
    }
}

fn place_in_queue(context: MoveContext, unit: usize, crossing: Pose) -> PlaceInQueue {
    let block = &context.index.blocks[unit];
    let (aside, ahead) = crossing.relative(block.pose.at);
    PlaceInQueue {
        is_off_crossing: !is_on(block, crossing),
        is_out_of_line: aside.abs() > CLEARANCE || ahead.abs() > LINED_UP_WITHIN,
        distance: block.pose.at.distance(crossing.at),
        unit,
    }
}

/// The ground that `friend` needs to get over `crossing`. `None` if it is not going that way, or
/// need not be waited for.
fn lane_needed(context: MoveContext, friend: usize, crossing: Pose) -> Option<Block> {
    let piece = &context.battle.units[friend].piece;
    let block = &context.index.blocks[friend];
    let end = bound_for(context, friend).or_else(|| post_ahead(&context.battle.units[friend]))?;
    let column = at_its_narrowest(context.rules, piece);
    let (_, end_beyond) = crossing.relative(end);
    let is_on_its_way_over = is_on(block, crossing) && end_beyond.abs() > BRIDGEHEAD;
    if is_on_its_way_over {
        // Those who go the same way may tread on the heels of a column.
        let goes_same_way = end_beyond >= 0 && block.pose.facing == crossing.facing;
        if goes_same_way && block.width == column.width {
            return None;
        }
    } else {
        let its_crossing = crossing_by(&context.battle.field, Segment::new(piece.pose.at, end))?;
        if its_crossing.at != crossing.at {
            return None;
        }
    }
    Some(lane_over(context.rules, piece, crossing))
}

/// The ground that `friend` needs behind it, if it has come to a stand at `crossing` and is still
/// too wide for it.
fn room_to_form_column(context: MoveContext, friend: usize, crossing: Pose) -> Option<Block> {
    let unit = &context.battle.units[friend];
    let block = &context.index.blocks[friend];
    let column = at_its_narrowest(context.rules, &unit.piece);
    let is_at_a_stand = !unit.last.has_moved_at_all && !unit.now.has_moved_at_all;
    let is_near = block.pose.at.distance(crossing.at) <= 2 * LINED_UP_WITHIN;
    (is_at_a_stand && is_near && column.width < block.width).then(|| column.grown(CLEARANCE / 2))
}

/// Where a unit is marching to that moves later in the turn, and so has yet to choose its steps.
fn post_ahead(unit: &Unit) -> Option<Point> {
    let command = &unit.command;
    let task = command.steps_in_force().first()?.task()?;
    let is_on_the_march = matches!(task, Task::March(_)) || unit.last.has_moved_at_all;
    if command.today.is_some() || !is_on_the_march {
        return None;
    }
    let (_, progress) = command.in_force();
    Some(progress.post?.at)
}

/// The ground that those troops need on both banks, to get over `crossing`.
pub fn lane_over(rules: &dyn MovementRules, piece: &Piece, crossing: Pose) -> Block {
    let column = at_its_narrowest(rules, piece);
    let reach = column.depth + 2 * BRIDGEHEAD;
    Block::leading(crossing, column.width + 2 * CLEARANCE, 2 * reach, reach)
}

fn at_its_narrowest(rules: &dyn MovementRules, piece: &Piece) -> Block {
    piece.block_as(piece.pose, rules.column(piece).unwrap_or(piece.formation))
}

fn is_on(block: &Block, crossing: Pose) -> bool {
    block.nearest(crossing.at).distance(crossing.at) <= BRIDGEHEAD / 2
}

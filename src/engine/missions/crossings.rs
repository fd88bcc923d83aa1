//! Keeps a ford or bridge clear until all of a body are over it.

use super::claims::Claims;
use super::cohort::body_of;
use super::layout::Member;
use super::survey::{Survey, is_near};
use crate::engine::movement::{breaks_ground_limit, crossing_by, lane_over, spots_around};
use crate::geometry::{Block, Bounds, INCH, Length, Point, Pose, Segment};

/// How far from its post a unit will wait.
const FARTHEST_ASIDE: Length = 12 * INCH;
/// It leaves room only for friends who are this near to its post.
const FARTHEST_FRIEND: Length = 36 * INCH;

/// A place beside a unit's post, where it waits for `friend` to get by.
pub struct WaitingPlace {
    pub friend: usize,
    pub pose: Pose,
}

/// `None` unless the unit, at its post, would stop a friend of its body from getting over a river.
pub fn waiting_place(survey: &Survey, number: usize, post: Pose) -> Option<WaitingPlace> {
    let field = &survey.battle.field;
    let body = body_of(&survey.battle.units[number]).filter(|_| !survey.grid.is_board())?;
    let is_near_crossing = field
        .crossings()
        .any(|crossing| crossing.distance(post.at) <= 2 * FARTHEST_ASIDE);
    if !is_near_crossing || survey.rules.going().is_none() {
        return None;
    }
    let member = Member::of(survey, number);
    let near = Bounds::around([post.at]).grown(FARTHEST_FRIEND);
    let mut friends = survey.index.friends_near(number, near);
    friends
        .retain(|&friend| friend != number && body_of(&survey.battle.units[friend]) == Some(body));
    let lanes: Vec<(usize, Block)> = friends
        .into_iter()
        .filter_map(|friend| Some((friend, lane_ahead(survey, friend)?)))
        .collect();
    let held_up_at = |at: Point| {
        let ground = member.block(survey, Pose { at, ..post });
        let (friend, _) = lanes.iter().find(|(_, lane)| ground.overlaps(lane))?;
        Some(*friend)
    };
    let friend = held_up_at(post.at)?;
    let is_on_same_bank = |at: Point| crossing_by(field, Segment::new(post.at, at)).is_none();
    let places = spots_around(post.at, post.facing, FARTHEST_ASIDE)
        .filter(|&at| held_up_at(at).is_none() && is_on_same_bank(at));
    let mut claims = Claims::default();
    claims.vacate([number]);
    let pose = claims.claim_first(survey, member, post, places)?;
    Some(WaitingPlace { friend, pose })
}

/// The ground that a unit needs at a crossing, if it is not yet over it on the way to its post.
fn lane_ahead(survey: &Survey, number: usize) -> Option<Block> {
    let unit = &survey.battle.units[number];
    let pose = unit.piece.pose;
    let post = survey.post_of(number)?;
    if !unit.stands() || unit.is_pinned() || is_near(survey.grid, pose.at, post.at) {
        return None;
    }
    let field = &survey.battle.field;
    let block = survey.block(number);
    let mut limits = unit.command.limits();
    if limits.any(|limit| breaks_ground_limit(field, limit, block, &block.placed(post))) {
        return None;
    }
    let tail = pose.offset(0, -block.depth);
    let crossing = crossing_by(field, Segment::new(tail, post.at))?;
    Some(lane_over(survey.rules, &unit.piece, crossing))
}

//! Whether a unit has room to stand somewhere, and what is in the way of a straight move there.

use super::context::MoveContext;
use super::measures::{GRAZE, HORIZON};
use super::planner::Planner;
use crate::geometry::{Block, Bounds, Point};
use crate::model::Hindrance;
use crate::scenario::may_mingle;
use crate::scenario::{Kind, Terrain};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    Friend(usize),
    Ground(Terrain),
}

/// The friends in `bounds` who will stay there, and the ground that each holds. Nobody is in a
/// leader's way.
fn standing_friends<'a>(
    planner: &Planner<'a>,
    bounds: Bounds,
) -> impl Iterator<Item = (usize, Block)> + use<'a> {
    let MoveContext {
        battle,
        index,
        is_moving,
        ..
    } = planner.context;
    let unit = planner.number();
    let friends = if planner.unit.kind() == Kind::Leader {
        Vec::new()
    } else {
        index.friends_near(unit, bounds)
    };
    friends
        .into_iter()
        .filter(move |&friend| battle.units[friend].stands() && !is_moving[friend])
        .map(move |friend| {
            (
                friend,
                ignoring_graze(&index.blocks[friend], &index.blocks[unit]),
            )
        })
}

/// A friend that the unit grazes at the start counts as a little smaller, so that they can part.
fn ignoring_graze(friend: &Block, own: &Block) -> Block {
    if friend.overlaps(own) {
        friend.grown(-GRAZE)
    } else {
        *friend
    }
}

/// The friends in `bounds` that the unit must go round.
pub fn solid_friends(planner: &Planner, bounds: Bounds) -> impl Iterator<Item = (usize, Block)> {
    standing_friends(planner, bounds).filter(|(friend, block)| {
        !can_pass_through(planner, *friend) && !block.overlaps(&planner.now.block)
    })
}

/// R3: open order lets friends through, and slips through them. On a second try, two units that
/// are both in open order go round each other.
fn can_pass_through(planner: &Planner, friend: usize) -> bool {
    let own = planner.now.formation;
    let theirs = planner.context.battle.units[friend].piece.formation;
    if own.is_open() && theirs.is_open() {
        !planner.plan.request.is_second_try
    } else {
        may_mingle(own, theirs)
    }
}

/// A friend who will be standing on that ground.
pub fn occupant(planner: &Planner, block: &Block) -> Option<usize> {
    let (friend, _) =
        standing_friends(planner, block.bounds).find(|(_, held)| block.overlaps(held))?;
    Some(friend)
}

/// Whether the unit could stand so, leaving aside enemies and friends who are to move off.
pub fn is_free(planner: &Planner, block: &Block) -> bool {
    planner.footing.allows(block) && occupant(planner, block).is_none()
}

/// The same, for the unit slid to `at` as it is.
pub fn is_free_at(planner: &Planner, at: Point) -> bool {
    is_free(planner, &planner.now.block.moved_to(at))
}

/// Whether the unit could stand so without waiting for anyone to move off.
pub fn is_free_now(planner: &Planner, block: &Block) -> bool {
    let is_leader = planner.unit.kind() == Kind::Leader;
    let is_in_the_way = |other: usize| {
        let is_passable = other == planner.number() || (is_leader && planner.is_friend(other));
        !is_passable && stands_on(planner, other, block)
    };
    planner.footing.allows(block) && !planner.context.index.near(block.bounds).any(is_in_the_way)
}

fn stands_on(planner: &Planner, other: usize, block: &Block) -> bool {
    let MoveContext { battle, index, .. } = planner.context;
    index.stands_on(battle, other, block)
}

fn overlaps_enemy(planner: &Planner, block: &Block) -> bool {
    let enemies = planner
        .context
        .index
        .enemies_near(planner.number(), block.bounds);
    enemies
        .into_iter()
        .any(|enemy| stands_on(planner, enemy, block))
}

/// Whether the unit could get to `at` directly, and there take up the shape of `block`.
pub fn can_shift(planner: &Planner, block: &Block, at: Point) -> bool {
    let shifted = block.moved_to(at);
    if !is_free(planner, &shifted) || overlaps_enemy(planner, &shifted) {
        return false;
    }
    if at == planner.position() {
        return true;
    }
    planner.footing.is_on_table(&planner.now.block.moved_to(at))
        && obstacle_ahead(planner, at).is_none()
        && planner.is_ground_open_to(at)
}

/// The first thing that the unit would run into on sliding straight to `to`.
pub fn obstacle_ahead(planner: &Planner, to: Point) -> Option<Obstacle> {
    let (obstacle, _) = first_in_way(planner, &planner.now.block, to)?;
    Some(obstacle)
}

/// The first thing that `block` would run into on sliding straight to `to`, and its ground.
pub fn first_in_way(planner: &Planner, block: &Block, to: Point) -> Option<(Obstacle, Block)> {
    let from = block.pose.at;
    let horizon = from.toward(to, HORIZON);
    let swept = block.bounds.joined(block.moved_to(horizon).bounds);
    let friends =
        solid_friends(planner, swept).map(|(friend, held)| (Obstacle::Friend(friend), held));
    let terrain = planner
        .footing
        .obstacles(block)
        .map(|(terrain, held)| (Obstacle::Ground(terrain), *held));
    friends
        .chain(terrain)
        .filter(|(_, held)| block.runs_into(horizon - from, held))
        .min_by_key(|(_, held)| held.nearest(from).distance(from))
}

/// Whether `at` is in a wood or a village.
pub fn is_in_close_ground(planner: &Planner, at: Point) -> bool {
    planner
        .field()
        .areas(Terrain::is_close)
        .any(|(_, area)| area.contains(at))
}

/// Notes that `friend` stands on the unit's goal. Returns whether the unit is as near as it will
/// ever get, which it is unless that friend has orders to move on.
pub fn stop_behind(planner: &mut Planner, friend: usize) -> bool {
    planner.note(Hindrance::Friend(planner.id_of(friend)));
    let leader = planner.context.leader_of(friend);
    leader.is_none_or(|leader| leader == planner.number())
}

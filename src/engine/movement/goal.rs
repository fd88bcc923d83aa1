//! Works out where the goal of a move, such as "follow", "advance 6" or "occupy the wood", would
//! have a unit end up.

use super::context::MoveContext;
use super::destination::{Errand, any_facing, destination, far_side, locate};
use super::lining::is_vacant;
use super::plan::MoveRequest;
use super::planner::Planner;
use crate::geometry::{Bounds, Facing, INCH, Inches, Length, Point, Pose, Segment};
use crate::id::UnitId;
use crate::model::Hindrance;
use crate::orders::{Destination, Direction, Extent, Goal, Place, Step, Target};

/// How far behind its leader a follower keeps, on a measured table.
const FOLLOWING_GAP: Length = INCH;
/// A place on the line between two cells is in the nearer. It is drawn this far toward the unit.
const NUDGE: Length = 3;

/// The facing that `direction` means, from where the unit stands.
pub fn bearing(planner: &Planner, direction: &Direction) -> Option<Facing> {
    let facing = match direction {
        Direction::Relative(turn) => planner.facing().turned(*turn),
        Direction::Compass(facing) => *facing,
        Direction::Toward(place) => planner
            .facing()
            .or_along(locate(planner, place)? - planner.position()),
    };
    Some(facing)
}

/// Where the step in hand ends. That is fixed when it begins, unless it depends on where troops
/// are, or a friend takes the place. `None` if it names troops that are not on the table.
pub fn aim(planner: &mut Planner, goal: &Goal) -> Option<Destination> {
    if let Some(fixed) = planner.now.progress.aim
        && (fixed.at == planner.position() || !is_taken(planner, fixed))
    {
        return Some(fixed);
    }
    let grid = &planner.field().grid;
    let from = planner.position();
    let mut end = end_of(planner, goal)?;
    if !grid.bounds().contains(end.at) {
        end.at = last_on_table(grid.bounds(), Segment::new(from, end.at));
        if matches!(goal, Goal::By(_, Extent::Length(_))) {
            planner.note(Hindrance::TableEdge);
        }
    }
    if grid.is_board() {
        end.at = end.at.toward(from, NUDGE);
    }
    end.at = grid.snap(end.at);
    if let Some(friend) = friend_joined(planner, goal) {
        end.facing = Some(planner.context.battle.units[friend].piece.pose.facing);
    }
    if !moves_with_troops(goal) {
        planner.now.progress.aim = Some(end);
    }
    Some(end)
}

/// Where the next move that a unit is ordered to make would end.
pub fn bound_for(context: MoveContext, unit: usize) -> Option<Point> {
    let MoveContext { battle, index, .. } = context;
    let leader = context.leader_of(unit)?;
    match battle.units[leader].command.next_move()? {
        Step::Go(order) => {
            let mut planner = Planner::new(context, MoveRequest::first_try(leader));
            Some(aim(&mut planner, &order.goal)?.at)
        }
        Step::Charge(target) => {
            let enemy = index.target(battle, leader, *target, |enemy| enemy.stands())?;
            Some(battle.units[enemy].piece.pose.at)
        }
        _ => None,
    }
}

/// The friend that a goal would have the unit follow or stand by. It then faces as that friend
/// does.
pub fn friend_joined(planner: &Planner, goal: &Goal) -> Option<usize> {
    let id = match goal {
        Goal::Follow(id) | Goal::FollowAt(id, _) => *id,
        Goal::To(place) => match troops_named(place)? {
            Target::Unit(id) => id,
            Target::Enemy(_) => return None,
        },
        _ => return None,
    };
    let other = planner.context.battle.find(id)?;
    if other != planner.number() && planner.is_friend(other) {
        Some(other)
    } else {
        None
    }
}

/// Only a place that is to be held with a facing can be taken.
fn is_taken(planner: &Planner, end: Destination) -> bool {
    end.facing
        .is_some_and(|facing| !is_vacant(planner, Pose { at: end.at, facing }))
}

/// Where the goal would take the unit, on the table or off it.
fn end_of(planner: &Planner, goal: &Goal) -> Option<Destination> {
    match goal {
        Goal::Follow(leader) => behind_leader(planner, *leader, None).map(any_facing),
        Goal::FollowAt(leader, gap) => behind_leader(planner, *leader, Some(*gap)).map(any_facing),
        Goal::By(direction, extent) => in_direction(planner, direction, extent).map(any_facing),
        Goal::Post(pose) => Some(Destination {
            at: pose.at,
            facing: Some(pose.facing),
        }),
        Goal::Via(place) => locate(planner, place).map(any_facing),
        Goal::Across(place) => far_side(planner, place).map(any_facing),
        Goal::To(place) => destination(planner, place, Errand::Reach),
        Goal::Occupy(place) => destination(planner, place, Errand::Occupy),
    }
}

fn in_direction(planner: &Planner, direction: &Direction, extent: &Extent) -> Option<Point> {
    let grid = &planner.field().grid;
    let from = planner.position();
    // With no length given, it goes on until its time or the table runs out.
    let length = if let Extent::Length(length) = extent {
        *length
    } else {
        Inches::MAX
    };
    if let Direction::Toward(place) = direction {
        let to = destination(planner, place, Errand::Reach)?.at;
        return Some(grid.along(Segment::new(from, to), length));
    }
    let facing = bearing(planner, direction)?;
    if grid.is_board() {
        Some(grid.along(Segment::new(from, from + facing.step(Inches::MAX)), length))
    } else {
        Some(from + facing.step(length))
    }
}

/// Where `line`, which ends off the table, last leaves it.
fn last_on_table(table: Bounds, line: Segment) -> Point {
    let Point { x, y } = table.max;
    let origin = Point::new(0, 0);
    let corners = [Point::new(x, 0), table.max, Point::new(0, y), origin];
    let exits = Segment::legs(origin, &corners).filter_map(|edge| line.meeting(edge));
    let farthest = exits.max_by_key(|exit| exit.distance_squared(line.from));
    table.clamp(farthest.unwrap_or(line.from))
}

/// R3: where a follower goes this move.
fn behind_leader(planner: &Planner, leader: UnitId, gap: Option<Length>) -> Option<Point> {
    let from = planner.position();
    let troops = Place::Troops(Target::Unit(leader));
    let centre = locate(planner, &troops)?;
    let gap = gap.unwrap_or(planner.field().grid.length_or_one_cell(FOLLOWING_GAP));
    let rear = Box::new(Direction::Relative(180));
    let behind = locate(planner, &Place::Beside(rear, Some(gap), Box::new(troops)))?;
    if is_changing_formation(planner, leader) {
        return Some(from);
    }
    if let Some(retreat) = retreat_of(planner, leader) {
        return Some(behind + retreat);
    }
    // A follower that is nearer than that already lets the leader draw ahead.
    if from.distance(centre) <= behind.distance(centre) {
        Some(from)
    } else {
        Some(behind)
    }
}

fn is_changing_formation(planner: &Planner, friend: UnitId) -> bool {
    let Some(friend) = planner.context.battle.unit(friend) else {
        return false;
    };
    matches!(
        friend.command.steps().first(),
        Some(Step::Form(_) | Step::Deploy)
    )
}

/// How far, and which way, a friend is to go backward with its front kept. Those who follow it
/// must go first.
fn retreat_of(planner: &Planner, friend: UnitId) -> Option<Point> {
    let context = planner.context;
    let leader = context.leader_of(context.battle.find(friend)?)?;
    let unit = &context.battle.units[leader];
    let is_retiring = matches!(unit.command.next_move()?, Step::Go(order) if order.keeps_facing);
    if !is_retiring || unit.is_pinned() || !planner.is_friend(leader) {
        return None;
    }
    let end = bound_for(context, leader)?;
    let (_, ahead) = unit.piece.pose.relative(end);
    if ahead < 0 {
        Some(end - unit.piece.pose.at)
    } else {
        None
    }
}

/// Whether the goal moves when other troops do.
fn moves_with_troops(goal: &Goal) -> bool {
    match goal {
        Goal::Follow(_) | Goal::FollowAt(..) => true,
        Goal::To(place) | Goal::Via(place) | Goal::Occupy(place) => is_measured_from_troops(place),
        Goal::Across(_) | Goal::By(..) | Goal::Post(_) => false,
    }
}

/// The troops that a place is measured from, if it is.
fn troops_named(place: &Place) -> Option<Target> {
    match place {
        Place::Troops(target) => Some(*target),
        Place::Beside(_, _, place) | Place::Near(_, place) => troops_named(place),
        _ => None,
    }
}

fn is_measured_from_troops(place: &Place) -> bool {
    match place {
        Place::Beside(_, _, place) | Place::Near(_, place) => is_measured_from_troops(place),
        _ => place.is_troops(),
    }
}

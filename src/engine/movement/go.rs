//! Plans a step that sends a unit somewhere: getting ready, the march, and how it stands when it
//! arrives.

use super::clearance::{first_in_way, is_free, is_in_close_ground};
use super::crossing::{crossing_astride, crossing_on};
use super::goal::{aim, friend_joined};
use super::manoeuvre::{
    form, get_ready, leave_column, leave_column_at_post, turn_if_room, turn_to,
};
use super::measures::ABOUT_TURN;
use super::planner::Planner;
use super::travel::travel;
use crate::geometry::{Facing, INCH, Length, Point, Pose, Segment};
use crate::model::Hindrance;
use crate::orders::{Destination, Extent, Goal, Move, Place, Step};
use crate::scenario::{Formation, Kind};

/// R3: a unit that has no farther than this to go to join a friend keeps its front as it goes.
const LONGEST_DRESSING: Length = 18 * INCH;
/// Even a column keeps its front over a way as short as this.
const SHORT_STEP: Length = 2 * INCH;
/// How near to its post a unit comes before it squares up to get between its friends.
const LAST_STRETCH: Length = 14 * INCH;
/// The read-back mentions the table's edge if it moves a unit's goal by more than this.
const NOTICEABLE_SHIFT: Length = INCH / 2;
/// A way that is no more than this many degrees off a unit's facing is to its front.
const FRONTAL: i64 = 45;

/// Returns whether the step is finished. `later` are the steps that follow it.
pub fn go(planner: &mut Planner, order: &Move, later: &[Step]) -> bool {
    let Some(end) = aim(planner, &order.goal) else {
        planner.note(Hindrance::TargetGone);
        return true;
    };
    let has_arrived = end.at == planner.position() || march_to(planner, end, order);
    if has_arrived {
        if let Goal::Post(post) = order.goal
            && !leave_column_at_post(planner, post.facing)
        {
            return false;
        }
        if !face_on_arrival(planner, end.facing, order)
            || !form_on_arrival(planner, end, order, later)
        {
            return false;
        }
        let is_last_move = !later.iter().any(|step| matches!(step, Step::Go(_)));
        if is_last_move && is_objective(planner, &order.goal) {
            planner.now.has_reached_goal = true;
        }
    }
    match order.goal {
        Goal::Follow(_) | Goal::FollowAt(..) => false,
        Goal::By(_, Extent::OneMove) => true,
        _ => has_arrived,
    }
}

/// Whether getting there counts as reaching the place that the unit was sent to.
fn is_objective(planner: &Planner, goal: &Goal) -> bool {
    let (_, progress) = planner.unit.command.in_force();
    match goal {
        Goal::To(_) | Goal::Occupy(_) => true,
        Goal::Post(pose) => progress.post == Some(*pose) && planner.now.distance > 0,
        _ => false,
    }
}

/// Returns whether it got there, or as near as it ever can.
fn march_to(planner: &mut Planner, end: Destination, order: &Move) -> bool {
    if !get_ready(planner, order.pace) {
        return false;
    }
    if let Goal::Post(post) = order.goal {
        return march_to_post(planner, Pose { at: end.at, ..post }, order);
    }
    let goal = if order.keeps_facing {
        end.at
    } else {
        keep_goal_on_table(planner, end.at)
    };
    let way = Segment::new(planner.position(), goal);
    if is_retiring_forward(planner, way, order) {
        planner.note(Hindrance::RetiringForward);
    }
    if let Some(facing) = end.facing
        && is_dressing_on_friend(planner, way, order)
    {
        turn_if_room(planner, facing);
        return travel(
            planner,
            goal,
            &Move {
                keeps_facing: true,
                ..order.clone()
            },
        );
    }
    travel(planner, goal, order)
}

/// A unit goes to a post already facing as it will there, so that a line stays a line. A column
/// faces the way that it goes, and so does a unit that has a way to find or would be slowed, until
/// it must get in among its friends.
fn march_to_post(planner: &mut Planner, post: Pose, order: &Move) -> bool {
    leave_column(planner, post.at);
    let way = Segment::new(planner.position(), post.at);
    let allowance = |turn: i64| planner.gait(order.pace, turn).allowance;
    let is_column = planner.column() == Some(planner.now.formation);
    // Horse and guns do not go far sideways.
    let may_sidle =
        planner.unit.kind() == Kind::Infantry || post.facing.angle_to(way.bearing()) <= FRONTAL;
    let keeps_front = way.length() <= SHORT_STEP
        || (!planner.is_on_board() && must_come_in_square(planner, post))
        || (!is_column
            && may_sidle
            && !order.by_road
            && allowance(post.facing.angle_to(way.bearing())) == allowance(0)
            && planner.is_ground_open_to(post.at)
            && (planner.is_on_board() || crossing_on(planner, &[post.at]).is_none()));
    if keeps_front {
        turn_if_room(planner, post.facing);
    }
    let keeps_facing = keeps_front || order.keeps_facing;
    travel(
        planner,
        post.at,
        &Move {
            keeps_facing,
            ..order.clone()
        },
    )
}

/// Whether it is nearly at its post, and has friends to get past or to fit between. If it faced the
/// way that it went, the gaps would open and shut at every move.
fn must_come_in_square(planner: &Planner, post: Pose) -> bool {
    let way = Segment::new(planner.position(), post.at);
    if way.length() > LAST_STRETCH {
        return false;
    }
    let askew = planner.block_facing(way.bearing());
    let is_crowded = !is_free(planner, &askew.moved_to(post.at))
        || first_in_way(planner, &askew, post.at).is_some();
    is_crowded
        && is_free(planner, &askew.placed(post))
        && crossing_on(planner, &[post.at]).is_none()
        && crossing_astride(planner).is_none()
}

/// The place nearest to `goal` at which the unit would arrive with all its bases on the table. It
/// is kept for later moves.
fn keep_goal_on_table(planner: &mut Planner, goal: Point) -> Point {
    let arriving = planner.block_facing(Facing::of(goal - planner.position()));
    let at = planner.footing.kept_on_table(&arriving, goal);
    if at.distance(goal) > NOTICEABLE_SHIFT {
        planner.note(Hindrance::TableEdge);
    }
    if let Some(aim) = &mut planner.now.progress.aim {
        aim.at = at;
    }
    at
}

/// Whether it is told to retire to a place that is ahead of it, which is likely to be a mistake.
fn is_retiring_forward(planner: &Planner, way: Segment, order: &Move) -> bool {
    order.keeps_facing
        && matches!(order.goal, Goal::To(_))
        && way.length() > INCH
        && way.bearing().angle_to(planner.facing()) <= FRONTAL
        && way.bearing().angle_to(planner.forward()) < 90
}

/// R3: whether it takes a friend's facing at once and keeps it on the way to join that friend. It
/// does not if it is in column, or would be slowed.
fn is_dressing_on_friend(planner: &Planner, way: Segment, order: &Move) -> bool {
    let allowance = |turn: i64| planner.gait(order.pace, turn).allowance;
    friend_joined(planner, &order.goal).is_some()
        && way.length() <= LONGEST_DRESSING
        && planner.column() != Some(planner.now.formation)
        && allowance(ABOUT_TURN) == allowance(0)
}

/// Faces as the place requires. Returns false if that must wait for the next move.
fn face_on_arrival(planner: &mut Planner, facing: Option<Facing>, order: &Move) -> bool {
    let is_following = order.goal.followed().is_some();
    if !is_following {
        planner.now.progress.aim = Some(Destination {
            at: planner.position(),
            facing,
        });
    }
    let Some(facing) = facing else { return true };
    if facing == planner.facing() {
        return true;
    }
    if !planner.may_turn_to(facing) {
        planner.note(Hindrance::Wheeling);
        return false;
    }
    turn_if_room(planner, facing);
    // A follower does not shift its ground to turn.
    is_following || turn_to(planner, facing)
}

/// Leaves a column that it has no more need of. Returns false if that must wait for the next move.
fn form_on_arrival(planner: &mut Planner, end: Destination, order: &Move, later: &[Step]) -> bool {
    if later
        .iter()
        .any(|step| matches!(step, Step::Go(_) | Step::Form(_) | Step::Deploy))
    {
        return true;
    }
    // R18: cavalry in a wood or village stay in column.
    if planner.unit.kind() == Kind::Cavalry && is_in_close_ground(planner, planner.position()) {
        planner.now.progress.resume = None;
    }
    let formation = match planner.now.progress.resume {
        Some(formation) => formation,
        None if later.is_empty() && is_column_sent_to_line(planner, end, order) => Formation::Line,
        None => return true,
    };
    if !form(planner, formation) {
        return false;
    }
    planner.now.progress.resume = None;
    true
}

/// R18: a column cannot line an edge.
fn is_column_sent_to_line(planner: &Planner, end: Destination, order: &Move) -> bool {
    matches!(
        order.goal,
        Goal::To(Place::Feature(_)) | Goal::Occupy(Place::Feature(_))
    ) && end.facing.is_some()
        && planner.unit.kind() == Kind::Infantry
        && planner.now.formation == Formation::Column
}

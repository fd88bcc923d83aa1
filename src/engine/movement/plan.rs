//! One unit's move as data: what it is asked to plan, the plan, and how far it got.

use super::measures::ABOUT_TURN;
use super::rules::Gait;
use crate::geometry::{Block, Facing, INCH, Length, Point};
use crate::model::Hindrance;
use crate::orders::{OrderProgress, Pace};
use crate::scenario::Formation;

/// A leg must be longer than this for its direction to count as a turn.
const SHORTEST_LEG: Length = INCH / 4;

/// Which unit is to plan a move, and within what limits.
#[derive(Debug, Clone, Copy)]
pub struct MoveRequest {
    pub unit: usize,
    /// How much of the move it has used already.
    pub time: i64,
    /// How far the paces it has used so far let it turn.
    pub arc: i64,
    pub may_charge: bool,
    /// Whether friends have already kept it from its move once.
    pub is_second_try: bool,
    /// The friend that it is to stand aside for, instead of going on with its orders.
    pub makes_way_for: Option<usize>,
}

impl MoveRequest {
    pub fn first_try(unit: usize) -> Self {
        Self {
            unit,
            time: 0,
            arc: ABOUT_TURN,
            may_charge: true,
            is_second_try: false,
            makes_way_for: None,
        }
    }

    /// A second try, with the whole move in hand.
    pub fn second_try(unit: usize) -> Self {
        Self {
            is_second_try: true,
            ..Self::first_try(unit)
        }
    }
}

/// The unit at one moment. Between two keyframes it slides in a straight line, or stands still.
#[derive(Debug, Clone, Copy)]
pub struct Keyframe {
    pub time: i64,
    pub block: Block,
    pub formation: Formation,
    pub prone: bool,
    /// How far it has come in this move.
    pub distance: Length,
    pub progress: OrderProgress,
    /// The fastest gait used so far, counting the way on to the next keyframe.
    pub gait: Option<Gait>,
    /// The enemy being charged on the way to the next keyframe.
    pub charge_target: Option<usize>,
    /// Whether it has got to the last place that its order sends it to.
    pub has_reached_goal: bool,
}

impl Keyframe {
    pub fn position(&self) -> Point {
        self.block.pose.at
    }

    pub fn is_at_the_charge(&self) -> bool {
        self.gait
            .is_some_and(|gait| gait.pace == Some(Pace::Charge))
    }

    /// The gait that it has moved at. `None` if it has not left its place.
    pub fn gait_used(&self) -> Option<Gait> {
        if self.distance > 0 { self.gait } else { None }
    }

    /// Whether it stands, or lies, just as it does in `other`.
    pub fn is_placed_as(&self, other: &Self) -> bool {
        self.block == other.block && self.prone == other.prone
    }

    /// Whether it has moved at all, or finished a step, since `before`.
    pub fn has_acted_since(&self, before: &Self) -> bool {
        !self.is_placed_as(before) || self.progress.done != before.progress.done
    }
}

/// What a unit would do in this move if nobody stopped it.
pub struct MovePlan {
    pub request: MoveRequest,
    /// In order of time, and never empty.
    pub frames: Vec<Keyframe>,
    /// Each with the time from which it applies.
    pub hindrances: Vec<(i64, Hindrance)>,
    /// Whether it keeps clear of every friend who is standing still.
    pub avoids_friends: bool,
}

impl MovePlan {
    pub fn unit(&self) -> usize {
        self.request.unit
    }

    pub fn start(&self) -> &Keyframe {
        &self.frames[0]
    }

    pub fn last(&self) -> &Keyframe {
        &self.frames[self.frames.len() - 1]
    }

    /// The number of the last keyframe that has been reached by `time`.
    pub fn frame_reached(&self, time: i64) -> usize {
        let reached = self.frames.partition_point(|frame| frame.time <= time);
        reached.saturating_sub(1)
    }

    /// The unit at `time`, part of the way from one keyframe to the next.
    pub fn at(&self, time: i64) -> Keyframe {
        let number = self.frame_reached(time);
        let frame = self.frames[number];
        let Some(next) = self.frames.get(number + 1) else {
            return frame;
        };
        let from = frame.position();
        if next.position() == from || next.time <= frame.time {
            return frame;
        }
        let elapsed = (time - frame.time).max(0);
        let to = from + (next.position() - from).scaled(elapsed, next.time - frame.time);
        Keyframe {
            block: frame.block.moved_to(to),
            distance: frame.distance + from.distance(to),
            ..frame
        }
    }

    /// The most that any leg so far has gone off `facing`, in degrees.
    pub fn sharpest_turn(&self, facing: Facing) -> i64 {
        let mut sharpest = 0;
        for [before, after] in self.frames.array_windows() {
            let leg = after.position() - before.position();
            if leg.x.abs() + leg.y.abs() > SHORTEST_LEG {
                sharpest = sharpest.max(facing.angle_to(Facing::of(leg)));
            }
        }
        sharpest
    }
}

/// How far a unit got with its plan.
pub struct MoveEnd {
    /// The time in its plan that it reached.
    pub time: i64,
    pub frame: Keyframe,
    /// False if it was stopped before it could do anything at all.
    pub has_begun: bool,
    pub in_contact: bool,
    /// The friend that it was waiting for when the move ran out.
    pub blocker: Option<usize>,
}

impl MoveEnd {
    pub fn not_begun(plan: &MovePlan) -> Self {
        Self {
            time: plan.request.time,
            frame: *plan.start(),
            has_begun: false,
            in_contact: false,
            blocker: None,
        }
    }

    pub fn is_short_of_plan(&self, plan: &MovePlan) -> bool {
        self.time < plan.last().time
    }
}

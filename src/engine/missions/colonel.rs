//! All that one unit goes by as it works at its mission, and the plain steps that every mission is
//! made of.

use super::cohort::{body_of, next_mission};
use super::crossings::waiting_place;
use super::survey::{AT_POST, Survey, is_near};
use crate::engine::unit::Unit;
use crate::geometry::{Block, Bounds, Facing, INCH, Length, Point, Pose, Segment};
use crate::id::UnitId;
use crate::model::Reason;
use crate::orders::{Direction, Fire, Goal, Move, OrderProgress, Pace, Step, Target};
use crate::scenario::{Formation, Kind};
use crate::view::{Capabilities, TerrainQueries};

/// A unit at its post faces within so many degrees as it should.
const FACING_TOLERANCE: i64 = 10;
/// A unit that can fire all round still turns to an enemy who is this many degrees off its front.
const LOOSE_ARC: i64 = 60;
/// An enemy this many degrees inside the arc of fire is well enough faced.
const ARC_MARGIN: i64 = 10;
/// How far a unit stays behind a friend whose path it is to cross.
const ROOM_TO_PASS: Length = 4 * INCH;

/// What a unit will do this turn, before its own steps and its commander's word on fire are added.
pub struct Decision {
    pub steps: Vec<Step>,
    /// `None` leaves it to fire as it was told, or at will.
    pub fire: Option<Fire>,
    pub most: Option<Length>,
    pub reason: Reason,
}

impl Decision {
    pub fn new(steps: Vec<Step>, reason: Reason) -> Self {
        Self {
            steps,
            fire: None,
            most: None,
            reason,
        }
    }

    pub fn stand(reason: Reason) -> Self {
        Self::new(Vec::new(), reason)
    }
}

pub struct Colonel<'a> {
    pub survey: &'a Survey<'a>,
    pub number: usize,
    pub unit: &'a Unit,
    pub capabilities: Capabilities,
    pub progress: OrderProgress,
    /// The pace that its commander has set.
    pub pace: Option<Pace>,
    /// How far it may go this turn and still keep its place in its body.
    pub allowance: Option<Length>,
}

impl<'a> Colonel<'a> {
    pub fn new(survey: &'a Survey<'a>, number: usize, allowance: Option<Length>) -> Self {
        let unit = &survey.battle.units[number];
        let (_, progress) = unit.command.in_force();
        Self {
            survey,
            number,
            unit,
            capabilities: survey.rules.capabilities(&unit.piece),
            progress,
            pace: next_mission(unit).and_then(|mission| mission.pace),
            allowance,
        }
    }

    pub fn pose(&self) -> Pose {
        self.unit.piece.pose
    }

    pub fn block(&self) -> &'a Block {
        self.survey.block(self.number)
    }

    pub fn id_of(&self, other: usize) -> UnitId {
        self.survey.piece(other).id()
    }

    pub fn gap(&self, other: usize) -> Length {
        self.survey.grid.gap(self.block(), self.survey.block(other))
    }

    /// The way to another unit.
    pub fn bearing_of(&self, other: usize) -> Facing {
        self.pose()
            .facing
            .or_along(self.survey.block(other).centre() - self.pose().at)
    }

    /// The nearest enemy in sight that stands.
    pub fn nearest_enemy(&self) -> Option<usize> {
        let (_, enemy) = self.survey.nearest_enemy(self.number)?;
        Some(enemy)
    }

    /// The enemies in sight that stand within `reach`.
    pub fn enemies_within(&self, reach: Length) -> Vec<usize> {
        let mut enemies = self
            .survey
            .index
            .known_enemies_near(self.number, self.block().bounds.grown(reach));
        enemies.retain(|&enemy| self.survey.piece(enemy).stands() && self.gap(enemy) <= reach);
        enemies
    }

    pub fn nearest_of(&self, units: impl IntoIterator<Item = usize>) -> Option<usize> {
        units
            .into_iter()
            .min_by_key(|&other| (self.gap(other), other))
    }

    pub fn is_in_range(&self, enemy: usize) -> bool {
        self.capabilities
            .longest_range()
            .is_some_and(|range| self.gap(enemy) <= range)
    }

    pub fn can_see(&self, other: usize) -> bool {
        self.survey
            .terrain
            .can_see(self.pose().at, self.survey.piece(other).pose.at)
    }

    fn would_hit_friend(&self, enemy: usize) -> bool {
        if !self.capabilities.risks_friends {
            return false;
        }
        let survey = self.survey;
        let line = Segment::new(self.pose().at, survey.block(enemy).centre());
        let near = Bounds::around([line.from, line.to]).grown(INCH);
        let friends = survey.index.friends_near(self.number, near);
        friends.into_iter().any(|friend| {
            friend != self.number
                && survey.piece(friend).kind() != Kind::Leader
                && survey.block(friend).grown(INCH).is_cut_by(line)
        })
    }

    /// What its fire would do to that enemy from here, once it faced it.
    pub fn harm_to(&self, enemy: usize) -> i64 {
        if !self.is_in_range(enemy)
            || self.survey.battle.units[enemy].is_pinned()
            || !self.can_see(enemy)
            || self.would_hit_friend(enemy)
        {
            return 0;
        }
        self.survey
            .judgement()
            .harm(&self.unit.piece, self.survey.piece(enemy), self.gap(enemy))
    }

    pub fn is_at(&self, post: Pose) -> bool {
        is_near(self.survey.grid, self.pose().at, post.at)
            && self.pose().facing.angle_to(post.facing) <= FACING_TOLERANCE
    }

    /// The pace that was set, or else the fastest that needs no change of formation.
    pub fn brisk_pace(&self) -> Option<Pace> {
        let (verb, _) = self.capabilities.brisk;
        self.pace.or(Pace::named(verb))
    }

    pub fn go_to(&self, post: Pose, pace: Option<Pace>) -> Step {
        let post = Pose {
            at: self
                .survey
                .grid
                .snap(self.survey.grid.bounds().clamp(post.at)),
            ..post
        };
        Step::Go(Move::to(Goal::Post(post), pace))
    }

    /// Goes to its post, keeping pace with its body.
    pub fn march_to(&self, post: Pose) -> Decision {
        if let Some(friend) = self.friend_to_let_by(post) {
            return Decision::stand(Reason::WaitingFor(self.id_of(friend)));
        }
        let reason = if self.allowance.is_some() {
            Reason::KeepingPace
        } else {
            Reason::Marching
        };
        let pace = if body_of(self.unit).is_some() || self.unit.kind() == Kind::Infantry {
            self.pace
        } else {
            self.brisk_pace()
        };
        if let Some(place) = waiting_place(self.survey, self.number, post) {
            let reason = Reason::WaitingFor(self.id_of(place.friend));
            return Decision::new(vec![self.go_to(place.pose, pace)], reason);
        }
        Decision {
            most: self.allowance,
            ..Decision::new(vec![self.go_to(post, pace)], reason)
        }
    }

    /// Two units of a body that are to change sides cannot do so abreast. The one behind lets the
    /// other get ahead.
    fn friend_to_let_by(&self, post: Pose) -> Option<usize> {
        let survey = self.survey;
        let body = body_of(self.unit).filter(|_| !survey.grid.is_board())?;
        let here = Pose {
            at: self.pose().at,
            ..post
        };
        let must_pass = |&friend: &usize| {
            let unit = &survey.battle.units[friend];
            let (_, progress) = unit.command.in_force();
            let Some(their_post) = progress.post.filter(|_| body_of(unit) == Some(body)) else {
                return false;
            };
            let (right, ahead) = here.relative(unit.piece.pose.at);
            let (right_at_post, ahead_at_post) = post.relative(their_post.at);
            let (_, short_of_post) = their_post.relative(unit.piece.pose.at);
            let changes_sides =
                right.signum() != right_at_post.signum() && ahead_at_post.abs() <= AT_POST;
            let is_first = (ahead, self.number) > (0, friend);
            let is_going_on = unit.stands()
                && !unit.is_pinned()
                && unit.last.held_up_by.is_none()
                && unit.last.has_moved_at_all
                && short_of_post < -AT_POST;
            changes_sides
                && is_first
                && is_going_on
                && ahead < survey.block(friend).depth + ROOM_TO_PASS
        };
        let near = survey
            .index
            .friends_near(self.number, self.block().bounds.grown(ROOM_TO_PASS));
        near.into_iter().find(must_pass)
    }

    /// Whether it must change formation before it can fight.
    pub fn is_undeployed(&self) -> bool {
        matches!(
            self.unit.piece.formation,
            Formation::Column | Formation::Limbered
        )
    }

    /// Whether it need not turn to fire or charge toward that point.
    pub fn is_facing(&self, at: Point) -> bool {
        let arc = self
            .capabilities
            .arc
            .map_or(LOOSE_ARC, |arc| arc - ARC_MARGIN);
        self.pose().covers(arc, at)
    }

    /// The steps that make it ready to fire or charge toward that point. There may be none.
    pub fn ready_toward(&self, at: Point) -> Vec<Step> {
        let mut steps = Vec::new();
        if self.is_undeployed() {
            steps.push(Step::Deploy);
        }
        if !self.is_facing(at) {
            steps.push(Step::Face(Direction::Compass(
                self.pose().facing.or_along(at - self.pose().at),
            )));
        }
        steps
    }

    /// Stands facing an enemy, and fires at it if it can.
    pub fn confront(&self, enemy: usize, reason: Reason) -> Decision {
        let block = self.survey.block(enemy);
        let steps = self.ready_toward(block.nearest(self.pose().at).midway(block.centre()));
        Decision {
            fire: self.fire_at(enemy),
            ..Decision::new(steps, reason)
        }
    }

    pub fn fire_at(&self, enemy: usize) -> Option<Fire> {
        (self.harm_to(enemy) > 0).then(|| Fire::At(Target::Unit(self.id_of(enemy))))
    }
}

/// Whether a unit that does all that it chose for this reason is then where its mission wants it.
pub fn is_bound_for_post(reason: Reason) -> bool {
    matches!(
        reason,
        Reason::Marching
            | Reason::KeepingPace
            | Reason::InPlace
            | Reason::Facing(_)
            | Reason::Conforming(_)
            | Reason::Watching(_)
    )
}

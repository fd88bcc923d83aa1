//! One unit's plan while it is being made. The functions that plan a move take a `Planner`, change
//! the unit in `now`, and `record` it as a keyframe.

use super::context::MoveContext;
use super::measures::{ABOUT_TURN, HORIZON, WHOLE_MOVE};
use super::plan::{Keyframe, MovePlan, MoveRequest};
use super::rules::{Costs, Gait};
use crate::engine::Unit;
use crate::engine::terrain::{Footing, Going, Ground};
use crate::geometry::{Block, Facing, Length, Point, Pose, Segment};
use crate::id::UnitId;
use crate::model::Hindrance;
use crate::orders::Pace;
use crate::scenario::{Field, Formation, Station};

pub struct Planner<'a> {
    pub context: MoveContext<'a>,
    /// The unit as it was before the move.
    pub unit: &'a Unit,
    pub costs: Costs,
    /// What is added to each allowance, in a plan that is meant to keep to a road.
    pub road_bonus: Length,
    pub footing: Footing,
    /// The unit at the end of what is planned so far.
    pub now: Keyframe,
    pub plan: MovePlan,
}

impl<'a> Planner<'a> {
    pub fn new(context: MoveContext<'a>, request: MoveRequest) -> Self {
        let unit = &context.battle.units[request.unit];
        let (_, progress) = unit.command.acting();
        let now = Keyframe {
            time: request.time,
            block: context.index.blocks[request.unit],
            formation: unit.piece.formation,
            prone: unit.piece.prone,
            distance: 0,
            progress,
            gait: None,
            charge_target: None,
            has_reached_goal: false,
        };
        let near = now.block.bounds.grown(2 * HORIZON);
        let footing = context
            .rules
            .footing(&context.battle.field, &unit.piece, near);
        Self {
            context,
            unit,
            costs: context.rules.costs(&unit.piece),
            road_bonus: 0,
            footing: footing.excusing(&now.block),
            now,
            plan: MovePlan {
                request,
                frames: vec![now],
                hindrances: Vec::new(),
                avoids_friends: true,
            },
        }
    }

    /// Adds the unit to the plan as it is now.
    pub fn record(&mut self) {
        self.plan.frames.push(self.now);
    }

    /// Notes a hindrance for the read-back, unless it is noted already.
    pub fn note(&mut self, hindrance: Hindrance) {
        if self
            .plan
            .hindrances
            .iter()
            .all(|(_, noted)| *noted != hindrance)
        {
            self.plan.hindrances.push((self.now.time, hindrance));
        }
    }

    /// Uses up some of the move, and at most a whole one. Returns false if too little is left.
    pub fn spend(&mut self, time: i64) -> bool {
        let end = self.now.time + time.min(WHOLE_MOVE);
        if end > WHOLE_MOVE {
            return false;
        }
        self.now.time = end;
        true
    }

    pub fn has_time_left(&self) -> bool {
        self.now.time < WHOLE_MOVE
    }

    /// The unit's number in the battle.
    pub fn number(&self) -> usize {
        self.plan.unit()
    }

    pub fn pose(&self) -> Pose {
        self.now.block.pose
    }

    pub fn position(&self) -> Point {
        self.now.position()
    }

    pub fn facing(&self) -> Facing {
        self.pose().facing
    }

    /// The ground that it would cover if it turned where it stands.
    pub fn block_facing(&self, facing: Facing) -> Block {
        self.now.block.placed(Pose {
            facing,
            ..self.pose()
        })
    }

    /// The ground that it would cover if it changed formation where it stands.
    pub fn block_in(&self, formation: Formation) -> Block {
        self.unit.piece.block_as(self.pose(), formation)
    }

    /// The formation in which it is one base wide, if it has one.
    pub fn column(&self) -> Option<Formation> {
        self.context.rules.column(&self.unit.piece)
    }

    pub fn gait(&self, asked: Option<Pace>, turn: i64) -> Gait {
        let gait = self
            .context
            .rules
            .gait(self.unit, self.now.formation, asked, turn);
        Gait {
            allowance: gait.allowance + self.road_bonus,
            ..gait
        }
    }

    /// R6: whether the paces used so far allow the unit to go or face this way.
    pub fn may_turn_to(&self, facing: Facing) -> bool {
        let gait_arc = self.now.gait.map_or(ABOUT_TURN, |gait| gait.arc);
        self.unit.now.start.facing.angle_to(facing) <= gait_arc.min(self.plan.request.arc)
    }

    /// Whether it can move without changing formation first. Guns in action cannot.
    pub fn is_mobile(&self) -> bool {
        self.context
            .rules
            .formation_for(self.unit, self.now.formation, None)
            == self.now.formation
    }

    pub fn field(&self) -> &'a Field {
        &self.context.battle.field
    }

    pub fn is_on_board(&self) -> bool {
        self.field().grid.is_board()
    }

    /// `None` where terrain has no effect.
    pub fn going(&self) -> Option<&'a Going> {
        self.context.rules.going()
    }

    /// The terrain that it cannot cross from where it stands. `None` where terrain has no effect.
    pub fn ground(&self) -> Option<Ground<'a>> {
        Some(
            self.going()?
                .ground(self.field(), self.unit.kind(), self.position()),
        )
    }

    /// Whether terrain lets the centre of its front go straight to `to`.
    pub fn is_ground_open_to(&self, to: Point) -> bool {
        let line = Segment::new(self.position(), to);
        self.ground().is_none_or(|ground| ground.is_open(line))
    }

    pub fn is_friend(&self, other: usize) -> bool {
        self.context.index.are_friends(self.number(), other)
    }

    pub fn id_of(&self, other: usize) -> UnitId {
        self.context.battle.units[other].id()
    }

    /// Where the enemy is, as seen from `from`.
    pub fn threat(&self, from: Point) -> Point {
        self.context
            .index
            .threat(self.context.battle, self.number(), from)
    }

    /// The way that its side advances.
    pub fn forward(&self) -> Facing {
        self.context
            .battle
            .settings
            .side(self.unit.side())
            .edge
            .forward()
    }

    /// A key that settles a tie between places, alike for both sides.
    pub fn station(&self, at: Point) -> Station {
        self.context
            .battle
            .settings
            .station(&self.field().grid, self.unit.side(), at)
    }
}

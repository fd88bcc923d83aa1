//! Turns one unit's steps into a timetable for this move.

use super::detour::HORIZON;
use super::timetable::{MovePlan, Stage};
use super::{Costs, Gait, MOVE, MovementRules};
use crate::engine::battle::{Battle, Unit};
use crate::engine::spatial_index::SpatialIndex;
use crate::engine::terrain::{ARC, Footing};
use crate::geometry::{Facing, Length, Point, Pose, Segment};
use crate::model::Hindrance;
use crate::orders::{Direction, Fire, Goal, Move, Pace, Step};
use crate::scenario::{Formation, Kind};

/// More units than this, each following the next, are taken to be going round in a ring.
const LONGEST_FILE: usize = 50;

/// The table as the planners see it.
pub struct Scene<'a> {
    pub battle: &'a Battle,
    pub index: &'a SpatialIndex,
    pub drill: &'a dyn MovementRules,
    /// For each unit, whether it is on the move too. There is no point in going round one that is.
    pub is_moving: &'a [bool],
}

/// The terms on which a unit plans.
#[derive(Debug, Clone, Copy)]
pub struct Brief {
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

impl Brief {
    pub fn new(unit: usize) -> Self {
        Self { unit, time: 0, arc: 180, may_charge: true, is_second_try: false, makes_way_for: None }
    }
}

/// Whether a step was finished this move.
pub type Finished = bool;

pub struct Planner<'a> {
    pub scene: &'a Scene<'a>,
    pub unit: &'a Unit,
    pub costs: Costs,
    pub bonus: Length,
    pub footing: Footing,
    pub now: Stage,
    pub plan: MovePlan,
}

impl Scene<'_> {
    /// `None` if the unit has nothing to do.
    pub fn plan(&self, brief: Brief) -> Option<MovePlan> {
        let unit = &self.battle.units[brief.unit];
        let is_idle = unit.command.steps().is_empty() && self.drill.forced_formation(unit).is_none();
        (!is_idle || (unit.kind() == Kind::Artillery && unit.command.fire().is_some())).then(|| self.draw_up(brief))
    }

    /// Whose march takes this unit along: its own, or that of the friend at the head of those whom it follows.
    /// `None` if it is going nowhere.
    pub fn leader_of(&self, unit: usize) -> Option<usize> {
        let mut leader = unit;
        for _ in 0..LONGEST_FILE {
            match self.battle.units[leader].command.next_move()? {
                Step::Go(Move { goal: Goal::Follow(next), .. }) => leader = self.battle.find(*next)?,
                _ => return Some(leader),
            }
        }
        None
    }

    /// Where the next move that a unit is ordered to make would end.
    pub fn bound_for(&self, unit: usize) -> Option<Point> {
        let leader = self.leader_of(unit)?;
        match self.battle.units[leader].command.next_move()? {
            Step::Go(order) => Some(Planner::new(self, Brief::new(leader), 0).aim(&order.goal)?.at),
            Step::Charge(target) => {
                let quarry = self.index.target(self.battle, leader, *target, |enemy| enemy.stands())?;
                Some(self.battle.units[quarry].piece.pose.at)
            }
            _ => None,
        }
    }

    pub fn draw_up(&self, brief: Brief) -> MovePlan {
        // R4: the road bonus needs the whole move on the road, in column.
        let unit = &self.battle.units[brief.unit];
        let (field, Costs { road_bonus: bonus, road_needs_column, .. }) =
            (&self.battle.field, self.drill.costs(&unit.piece));
        let may_have_bonus = |formation: Formation| formation == Formation::Column || !road_needs_column;
        let is_fresh_column = may_have_bonus(unit.piece.formation) && bonus > 0 && brief.time == 0;
        if let Some(going) =
            self.drill.going().filter(|going| is_fresh_column && going.is_on_road(field, unit.piece.pose.at))
        {
            let plan = Planner::new(self, brief, bonus).run();
            let keeps_to_road = |pair: &[Stage]| {
                let line = Segment::new(pair[0].block.pose.at, pair[1].block.pose.at);
                line.from == line.to || (may_have_bonus(pair[0].formation) && going.keeps_to_road(field, line))
            };
            if plan.stages.windows(2).all(keeps_to_road) {
                return plan;
            }
        }
        Planner::new(self, brief, 0).run()
    }
}

impl<'a> Planner<'a> {
    pub fn new(scene: &'a Scene<'a>, brief: Brief, bonus: Length) -> Self {
        let unit = &scene.battle.units[brief.unit];
        let now = Stage {
            time: brief.time,
            block: scene.index.blocks[brief.unit],
            formation: unit.piece.formation,
            prone: unit.piece.prone,
            distance: 0,
            progress: unit.command.acting().1,
            gait: None,
            quarry: None,
            carried: false,
        };
        let plan = MovePlan { brief, stages: vec![now], hindrances: Vec::new(), is_clear: true };
        let footing = scene.drill.footing(&scene.battle.field, &unit.piece, now.block.bounds.grown(2 * HORIZON));
        Self {
            scene,
            unit,
            costs: scene.drill.costs(&unit.piece),
            bonus,
            footing: footing.excusing(&now.block),
            now,
            plan,
        }
    }

    fn run(mut self) -> MovePlan {
        if let Some(friend) = self.plan.brief.makes_way_for {
            self.stand_aside(friend);
            return self.plan;
        }
        let forced = self.scene.drill.forced_formation(self.unit);
        if let Some(formation) = forced {
            self.note(Hindrance::ForcedFormation);
            self.form(formation);
        }
        let steps = self.unit.command.steps();
        for (number, step) in steps.iter().enumerate() {
            let is_finished = match step {
                Step::Form(formation) if forced.is_some_and(|forced| forced != *formation) => false,
                Step::Form(formation) => self.form_as_ordered(*formation),
                Step::Deploy => self.form_as_ordered(self.unit.piece.spec.deployed()),
                Step::Face(direction) => self.face(direction),
                Step::Turn(degrees) => self.face(&Direction::Relative(*degrees)),
                Step::LieDown => {
                    self.now.prone = true;
                    true
                }
                Step::Rise => self.rise(None),
                // It takes a whole turn, so the rules see to it when that turn begins.
                Step::Rally => false,
                Step::Go(order) => self.go(order, &steps[number + 1..]),
                Step::Charge(target) => self.charge(*target),
            };
            if is_finished {
                self.now.progress = self.now.progress.next();
            }
            self.mark();
            if !is_finished {
                break;
            }
        }
        if steps.is_empty() {
            self.lay_guns();
        }
        self.plan
    }

    /// Records the unit as it is now.
    pub fn mark(&mut self) {
        self.plan.stages.push(self.now);
    }

    pub fn note(&mut self, hindrance: Hindrance) {
        if self.plan.hindrances.iter().all(|(_, noted)| *noted != hindrance) {
            self.plan.hindrances.push((self.now.time, hindrance));
        }
    }

    pub fn pose(&self) -> Pose {
        self.now.block.pose
    }

    /// Uses up some of the move standing still, if that much is left.
    pub fn spend(&mut self, time: i64) -> bool {
        let is_affordable = self.now.time + time.min(MOVE) <= MOVE;
        if is_affordable {
            self.now.time += time.min(MOVE);
        }
        is_affordable
    }

    pub fn gait(&self, asked: Option<Pace>, turn: i64) -> Gait {
        let gait = self.scene.drill.gait(self.unit, self.now.formation, asked, turn);
        Gait { allowance: gait.allowance + self.bonus, ..gait }
    }

    /// R6: whether the paces used so far allow the unit to go or face this way.
    pub fn may_turn_to(&self, facing: Facing) -> bool {
        self.unit.now.start.facing.angle_to(facing)
            <= self.now.gait.map_or(180, |gait| gait.arc).min(self.plan.brief.arc)
    }

    /// R1
    pub fn rise(&mut self, pace: Option<Pace>) -> Finished {
        if self.now.prone && self.spend(self.costs.rising * MOVE / self.gait(pace, 0).allowance) {
            self.now.prone = false;
            self.mark();
        }
        !self.now.prone
    }

    /// R1
    pub fn form(&mut self, formation: Formation) -> Finished {
        if formation == self.now.formation {
            return true;
        }
        let cost = MOVE * i64::from(self.costs.formation_change_percent) / 100;
        if self.now.time + cost > MOVE {
            self.note(Hindrance::NoTime);
            return false;
        }
        self.change_to(self.unit.piece.block_as(self.pose(), formation), formation, cost)
    }

    fn form_as_ordered(&mut self, formation: Formation) -> Finished {
        self.now.progress.resume = None;
        self.form(formation)
    }

    fn face(&mut self, direction: &Direction) -> Finished {
        let Some(facing) = self.bearing(direction) else {
            self.note(Hindrance::TargetGone);
            return true;
        };
        if facing != self.pose().facing && !self.may_turn_to(facing) {
            self.note(Hindrance::Wheeling);
            return false;
        }
        self.turn_to(facing)
    }

    /// R17: guns that are told what to fire at pivot to bring it into their arc.
    fn lay_guns(&mut self) {
        let (Some(target), Formation::Unlimbered) =
            (self.unit.command.fire().and_then(Fire::target), self.now.formation)
        else {
            return;
        };
        let Scene { battle, index, .. } = self.scene;
        let Some(target) = index.target(battle, self.plan.brief.unit, target, |_| true).map(|n| &index.blocks[n])
        else {
            return;
        };
        if self.unit.piece.fronts().any(|gun| target.nearest_in_arc(gun, ARC).is_none()) {
            let turn = self.pose().facing.turn_to(Facing::of(target.centre() - self.pose().at));
            self.turn_to(self.pose().facing.turned(turn.clamp(-self.costs.free_pivot, self.costs.free_pivot)));
        }
    }
}

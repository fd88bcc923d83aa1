//! Plans the steps that take a unit somewhere.

use super::plan::{Finished, Planner, Scene};
use super::{Gait, MOVE};
use crate::geometry::{Facing, INCH, Length, Obstacles, Point, Pose, Segment};
use crate::orders::{Extent, Goal, Move, Pace, Place, Step, Target};
use crate::rules::table::{ARC, Ground, Toll};
use crate::scenario::{Formation, Kind};
use crate::view::Hindrance;

/// How far short a unit stops of something that it has too little move left to cross.
const BRINK: Length = 5;
/// No charge is tried against an enemy farther off than this and the unit's own charge: not even if both charge.
const LONGEST_CHARGE: Length = 16 * INCH;

/// How much farther a unit will march to get round its friends.
const LONGEST_DETOUR: Length = 36 * INCH;

impl<'a> Planner<'a> {
    pub fn ground(&self) -> Option<Ground<'a>> {
        Some(self.scene.drill.going()?.ground(&self.scene.battle.field, self.unit.kind, self.pose().at))
    }

    /// Gets up, and into whatever formation the pace needs.
    fn get_ready(&mut self, pace: Option<Pace>) -> bool {
        let formation = self.scene.drill.formation_for(self.unit, self.now.formation, pace);
        self.now.time < MOVE && self.rise(pace) && self.form(formation) && self.now.formation == formation
    }

    /// `is_last` if no move follows this one.
    pub fn go(&mut self, order: &Move, is_last: bool) -> Finished {
        let Some(spot) = self.aim(&order.goal) else {
            self.note(Hindrance::TargetGone);
            return true;
        };
        let is_there = spot.at == self.pose().at;
        if !is_there && !self.get_ready(order.pace) {
            return false;
        }
        let has_arrived = is_there || self.travel(spot.at, order, order.pace);
        if let Some(facing) = spot.facing.filter(|_| has_arrived) {
            // R18: a column cannot line an edge.
            let is_lining = matches!(order.goal, Goal::To(Place::Feature(_)) | Goal::Occupy(Place::Feature(_)));
            let is_told_more = self.unit.command.acting().0.steps.len() > self.now.progress.done + 1;
            if !self.may_turn_to(facing) {
                return false;
            }
            self.turn_if_room(facing);
            let must_deploy = self.unit.kind == Kind::Infantry && self.now.formation == Formation::Column;
            if is_lining && must_deploy && !is_told_more && !self.form(Formation::Line) {
                return false;
            }
        }
        self.now.carried |= has_arrived && is_last && matches!(order.goal, Goal::To(_) | Goal::Occupy(_));
        match order.goal {
            Goal::Follow(_) => false,
            Goal::By(_, Extent::OneMove) => true,
            _ => has_arrived,
        }
    }

    pub fn charge(&mut self, target: Target) -> Finished {
        let Scene { battle, layout, drill, .. } = self.scene;
        // R14: only cavalry can do anything to men who are running away.
        let rides = self.unit.kind == Kind::Cavalry;
        let Some(quarry) = layout
            .target(battle, self.plan.brief.unit, target, |enemy| enemy.stands() || (rides && enemy.is_in_panic()))
        else {
            self.note(Hindrance::TargetGone);
            return true;
        };
        let block = &layout.blocks[quarry];
        let reach = self.gait(Some(Pace::Charge), 0).allowance + layout.contact();
        let may_reach = self.plan.brief.may_charge
            && (battle.field.grid.is_board() || self.now.block.gap(block) <= reach + LONGEST_CHARGE);
        let pace = if may_reach { Some(Pace::Charge) } else { drill.best_pace(self.unit, self.now.formation) };
        if !self.get_ready(pace) {
            return false;
        }
        if !may_reach {
            self.note(Hindrance::ChargeShort);
        }
        let in_arc = block.nearest_in_arc(self.pose(), ARC).filter(|_| rides);
        let order = Move { pace, goal: Goal::To(Place::Troops(target)), by_road: false, keeps_facing: false };
        self.now.quarry = Some(quarry);
        let goal = if battle.field.grid.is_board() {
            block.pose.at
        } else {
            in_arc.unwrap_or_else(|| block.nearest(self.pose().at))
        };
        let has_arrived = self.travel(goal, &order, pace);
        let is_balked = self.plan.hindrances.iter().any(|(_, noted)| matches!(noted, Hindrance::Barred(_)));
        let is_over = has_arrived && (is_balked || !battle.units[quarry].stands());
        if is_over {
            self.now.quarry = None;
        }
        is_over
    }

    /// Goes as far toward `goal` as the move allows, and says whether it got there, or as near as it ever can.
    fn travel(&mut self, goal: Point, order: &Move, pace: Option<Pace>) -> bool {
        if self.scene.battle.field.grid.is_board() {
            return self.hop_toward(goal, order, pace);
        }
        let (field, ground) = (&self.scene.battle.field, self.ground());
        let (mut goal, barred) = ground.as_ref().map_or((goal, None), |ground| ground.nearest_open(goal));
        barred.into_iter().for_each(|terrain| self.note(Hindrance::Barred(terrain)));
        goal = field.grid.bounds().clamp(goal);
        let Some(route) = self.route(goal, order, ground.as_ref()) else {
            self.note(Hindrance::NoWay);
            return false;
        };
        for (number, &turning) in route.iter().enumerate() {
            if turning == self.pose().at {
                continue;
            }
            if self.now.time >= MOVE {
                return false;
            }
            if !order.keeps_facing && self.pose().at.distance(turning) > INCH / 4 {
                self.turn_if_room(Facing::of(turning - self.pose().at));
            }
            let Some(friend) = self.friend_ahead(turning) else {
                if !self.walk(turning, pace) {
                    return false;
                }
                continue;
            };
            let last_turning = if number + 1 < route.len() { route[route.len() - 2] } else { self.pose().at };
            let (stop, occupant) = self.short_of_friends(goal, last_turning);
            // A short advance is not worth a long way round: the unit closes up behind its friend instead.
            let direct: Length = Segment::legs(self.pose().at, &route[number..]).map(Segment::length).sum();
            let most = match order.goal {
                Goal::By(_, Extent::OneMove) => 0,
                Goal::By(..) => 3 * direct,
                _ => direct + LONGEST_DETOUR,
            };
            let way = self.detour(stop, most, ground.as_ref());
            if way.as_ref().is_some_and(|way| way.len() > 1) {
                self.note(Hindrance::Round(self.scene.battle.units[friend].id));
            }
            let way = way.unwrap_or_else(|| vec![if turning == goal { stop } else { turning }]);
            let has_arrived = way.into_iter().all(|point| self.walk(point, pace)) && self.pose().at == stop;
            if let Some(friend) =
                occupant.filter(|_| has_arrived && !matches!(order.goal, Goal::Via(_) | Goal::Follow(_)))
            {
                // It waits for a friend who has orders to move on.
                let friend = &self.scene.battle.units[friend];
                self.note(Hindrance::Friend(friend.id));
                return !friend.command.steps().iter().any(|step| matches!(step, Step::Go(_) | Step::Charge(_)));
            }
            return has_arrived;
        }
        true
    }

    /// The turning points to `goal`, taking no notice of other units.
    fn route(&self, goal: Point, order: &Move, ground: Option<&Ground>) -> Option<Vec<Point>> {
        let (from, field) = (self.pose().at, &self.scene.battle.field);
        let (Some(going), Some(ground)) = (self.scene.drill.going(), ground) else { return Some(vec![goal]) };
        let likes_roads = self.now.formation == Formation::Column
            && matches!(order.goal, Goal::To(_) | Goal::Via(_) | Goal::Occupy(_));
        let road =
            (order.by_road || likes_roads).then(|| going.road_between(field, from, goal, order.by_road)).flatten();
        let is_open = |way: &Vec<Point>| Segment::legs(from, way).all(|leg| ground.barring(leg).is_none());
        road.filter(is_open).or_else(|| ground.route(from, goal))
    }

    /// The point nearest to `goal`, on the way from `from`, that no friend stands on; and the friend who is in the way.
    fn short_of_friends(&self, goal: Point, from: Point) -> (Point, Option<usize>) {
        let occupant = |at: Point| self.occupant(&self.now.block.moved_to(at), self.now.formation);
        let mut points = Segment::new(goal, from).samples(INCH / 4);
        (points.find(|&point| occupant(point).is_none()).unwrap_or(self.pose().at), occupant(goal))
    }

    /// R6: the turn decides the gait, and a later leg that the gait cannot turn into waits for the next move.
    pub fn set_off(&mut self, bearing: Facing, pace: Option<Pace>) -> Option<Gait> {
        let Pose { facing: first, .. } = self.unit.now.start;
        let turn = first.angle_to(bearing).max(first.angle_to(self.pose().facing));
        if !self.may_turn_to(bearing) || self.now.time >= MOVE {
            return None;
        }
        let gait = self.gait(pace, turn.max(self.plan.sharpest_turn(first)));
        if let Some(asked) = pace.filter(|_| gait.pace != self.gait(pace, 0).pace) {
            self.note(Hindrance::TooSharp(asked));
        }
        self.now.gait = Some(self.now.gait.filter(|used| used.allowance > gait.allowance).unwrap_or(gait));
        self.mark();
        Some(gait)
    }

    /// Slides straight toward `to`, paying for the ground, and says whether it got there.
    pub fn walk(&mut self, to: Point, pace: Option<Pace>) -> bool {
        let line = Segment::new(self.pose().at, to);
        if line.from == to {
            return true;
        }
        let Some(gait) = self.set_off(line.bearing(), pace) else { return false };
        let (field, going) = (&self.scene.battle.field, self.scene.drill.going());
        let Some(going) = going else { return self.stride(line, line.length(), gait.allowance) };
        for stretch in
            going.stretches(field, line, matches!(self.now.formation, Formation::Column | Formation::Limbered))
        {
            let percent = stretch.slowed_by.map_or(100, |_| going.close_ground_percent.0);
            if let Some(terrain) = stretch.slowed_by.filter(|_| self.now.time < MOVE) {
                self.note(Hindrance::Slowed(terrain));
            }
            let end = stretch.end - if stretch.toll.is_some() { BRINK } else { 0 };
            if !self.stride(line, end, gait.allowance * Length::from(percent) / 100) {
                return false;
            }
            if let Some((terrain, toll)) = stretch.toll {
                self.note(Hindrance::Slowed(terrain));
                let cost = match toll {
                    Toll::Length(length) => length * MOVE / gait.allowance,
                    Toll::PercentOfMove(percent) => MOVE * i64::from(percent) / 100,
                };
                // It pays only if it then has enough left to get over.
                let crossing = (2 * BRINK * MOVE * 100 / (gait.allowance * Length::from(percent))).min(MOVE);
                let cost = cost.min(MOVE - 2 * crossing).max(0);
                if self.now.time + cost + crossing > MOVE || !self.spend(cost) {
                    return false;
                }
                self.mark();
            }
        }
        true
    }

    /// Goes on along `line` until `end` from its start, at `allowance` a move, and says whether it got there.
    fn stride(&mut self, line: Segment, end: Length, allowance: Length) -> bool {
        let allowance = allowance.max(1);
        let done = line.from.distance(self.pose().at);
        let length = (end - done).min((MOVE - self.now.time) * allowance / MOVE);
        if length > 0 {
            self.now.time = MOVE.min(self.now.time + (length * MOVE + allowance - 1) / allowance);
            self.now.block = self.now.block.moved_to(line.from.toward(line.to, done + length));
            self.now.distance += length;
            self.mark();
        }
        done + length >= end
    }
}

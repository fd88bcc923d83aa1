//! Plans the steps that take a unit somewhere.

use super::plan::{Finished, Planner, Scene};
use super::{Gait, MOVE};
use crate::engine::battle::Unit;
use crate::engine::terrain::{ARC, Toll};
use crate::geometry::{Facing, INCH, Length, Point, Pose, Segment};
use crate::model::{Destination, Hindrance};
use crate::orders::{Extent, Goal, Move, Pace, Place, Step, Target};
use crate::scenario::{Formation, Kind};

/// How far short a unit stops of something that it has too little move left to cross.
const BRINK: Length = 5;
/// No charge is tried against an enemy farther off than this and the unit's own charge: not even if both charge.
const LONGEST_CHARGE: Length = 16 * INCH;
/// A unit that has no farther than this to go to join a friend keeps its front as it goes.
const DRESSING: Length = 18 * INCH;
/// A unit at the table's edge steps clear of it to make a turn sharper than this. A lesser one can wait.
const SHARP_TURN: i64 = 20;

impl Planner<'_> {
    /// Gets up, and into whatever formation the pace needs.
    fn get_ready(&mut self, pace: Option<Pace>) -> bool {
        let formation = self.scene.drill.formation_for(self.unit, self.now.formation, pace);
        self.now.time < MOVE && self.rise(pace) && self.form(formation) && self.now.formation == formation
    }

    /// `later` are the steps that follow this one.
    pub fn go(&mut self, order: &Move, later: &[Step]) -> Finished {
        let Some(spot) = self.aim(&order.goal) else {
            self.note(Hindrance::TargetGone);
            return true;
        };
        let has_arrived = spot.at == self.pose().at || self.march_to(spot, order);
        if has_arrived && !self.take_post(spot.facing, order, later) {
            return false;
        }
        let is_last = !later.iter().any(|step| matches!(step, Step::Go(_)));
        self.now.carried |= has_arrived && is_last && matches!(order.goal, Goal::To(_) | Goal::Occupy(_));
        match order.goal {
            Goal::Follow(_) => false,
            Goal::By(_, Extent::OneMove) => true,
            _ => has_arrived,
        }
    }

    fn march_to(&mut self, mut spot: Destination, order: &Move) -> bool {
        if !self.get_ready(order.pace) {
            return false;
        }
        if !order.keeps_facing {
            spot.at = self.on_table_at(spot);
        }
        let way = Segment::new(self.pose().at, spot.at);
        let forward = self.scene.battle.settings.side(self.unit.side()).edge.forward();
        let is_advance = way.bearing().angle_to(self.pose().facing) <= 45 && way.bearing().angle_to(forward) < 90;
        if order.keeps_facing && matches!(order.goal, Goal::To(_)) && is_advance && way.length() > INCH {
            self.note(Hindrance::RetiringForward);
        }
        let is_deployed = self.scene.drill.column(&self.unit.piece) != Some(self.now.formation);
        let loses_no_speed = self.gait(order.pace, 180).allowance == self.gait(order.pace, 0).allowance;
        let is_dressing = self.friend_joined(&order.goal).is_some() && way.length() <= DRESSING;
        match spot.facing {
            Some(facing) if is_dressing && is_deployed && loses_no_speed => {
                self.turn_if_room(facing);
                self.travel(spot.at, &Move { keeps_facing: true, ..order.clone() }, order.pace)
            }
            _ => self.travel(spot.at, order, order.pace),
        }
    }

    /// The place nearest to `spot` at which the unit would arrive with all its bases on the table. It is kept for later moves.
    fn on_table_at(&mut self, spot: Destination) -> Point {
        let from = self.pose().at;
        let arriving = self.now.block.placed(Pose { at: from, facing: Facing::of(spot.at - from) });
        let at = self.footing.kept_on_table(&arriving, spot.at);
        if at.distance(spot.at) > INCH / 2 {
            self.note(Hindrance::TableEdge);
        }
        if let Some(aim) = &mut self.now.progress.aim {
            aim.at = at;
        }
        at
    }

    /// At the end of a march: faces as the place requires, and leaves a column that it has no more need of.
    fn take_post(&mut self, facing: Option<Facing>, order: &Move, later: &[Step]) -> Finished {
        let is_following = matches!(order.goal, Goal::Follow(_));
        if !is_following {
            self.now.progress.aim = Some(Destination { at: self.pose().at, facing });
        }
        if let Some(facing) = facing.filter(|&facing| facing != self.pose().facing) {
            if !self.may_turn_to(facing) {
                self.note(Hindrance::Wheeling);
                return false;
            }
            self.turn_if_room(facing);
            if !is_following && !self.turn_to(facing) {
                return false;
            }
        }
        // R18: a column cannot line an edge.
        let is_lining = matches!(order.goal, Goal::To(Place::Feature(_)) | Goal::Occupy(Place::Feature(_)));
        let must_deploy = self.unit.kind() == Kind::Infantry && self.now.formation == Formation::Column;
        let lining = (facing.is_some() && is_lining && must_deploy && later.is_empty()).then_some(Formation::Line);
        if later.iter().any(|step| matches!(step, Step::Go(_) | Step::Form(_) | Step::Deploy)) {
            return true;
        }
        // Horse in a street stay in column.
        if self.unit.kind() == Kind::Cavalry && self.is_in_close_ground(self.pose().at) {
            self.now.progress.resume = None;
        }
        let is_formed = self.now.progress.resume.or(lining).is_none_or(|formation| self.form(formation));
        if is_formed {
            self.now.progress.resume = None;
        }
        is_formed
    }

    pub fn charge(&mut self, target: Target) -> Finished {
        let Scene { battle, index, drill, .. } = self.scene;
        // R14: only cavalry can do anything to men who are running away.
        let rides = self.unit.kind() == Kind::Cavalry;
        let can_be_caught =
            |enemy: &Unit| enemy.stands() || enemy.piece.is_unmanned() || (rides && enemy.piece.is_in_panic());
        let Some(quarry) = index.target(battle, self.plan.brief.unit, target, can_be_caught) else {
            self.note(Hindrance::TargetGone);
            return true;
        };
        let block = &index.blocks[quarry];
        let reach = self.gait(Some(Pace::Charge), 0).allowance + index.contact();
        let may_reach = self.plan.brief.may_charge
            && (battle.field.grid.is_board() || self.now.block.gap(block) <= reach + LONGEST_CHARGE);
        let pace = if may_reach { Some(Pace::Charge) } else { drill.best_pace(&self.unit.piece, self.now.formation) };
        if !self.get_ready(pace) {
            return false;
        }
        if !may_reach {
            self.note(Hindrance::ChargeShort);
            self.leave_column(block.nearest(self.pose().at));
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
    pub fn travel(&mut self, goal: Point, order: &Move, pace: Option<Pace>) -> bool {
        let grid = self.scene.battle.field.grid;
        if grid.is_board() {
            return self.hop_toward(goal, order, pace);
        }
        let (goal, barred) = self.ground().map_or((goal, None), |ground| ground.nearest_open(goal));
        if let Some(terrain) = barred {
            self.note(Hindrance::Barred(terrain));
        }
        let Some(route) = self.route(grid.bounds().clamp(goal), order) else {
            self.note(Hindrance::NoWay);
            return false;
        };
        let queue = self.queue_on(&route);
        if queue.is_empty() {
            return self.follow_route(route, order, pace);
        }
        self.wait_in_queue(&queue, &route, order, pace);
        false
    }

    pub fn follow_route(&mut self, mut route: Vec<Point>, order: &Move, pace: Option<Pace>) -> bool {
        for number in 0..route.len() {
            if route[number] == self.pose().at {
                continue;
            }
            if self.now.time >= MOVE || (!order.keeps_facing && !self.face_the_way(route[number], pace)) {
                return false;
            }
            let turning = self.footing.kept_on_table(&self.now.block, route[number]);
            let is_last = number + 1 == route.len();
            let is_cut_short = is_last && turning != route[number];
            route[number] = turning;
            let is_taken = is_last && !self.is_free(&self.now.block.moved_to(turning));
            if is_taken || self.obstacle_ahead(turning).is_some() {
                return self.get_past(&route[number..], order, pace);
            }
            if !self.walk(turning, pace) {
                return false;
            }
            if is_cut_short {
                self.note(Hindrance::TableEdge);
            }
        }
        true
    }

    /// Turns toward `to` if there is room, stepping in from the table's edge for it. `false` if that used up the move.
    fn face_the_way(&mut self, to: Point, pace: Option<Pace>) -> bool {
        let from = self.pose();
        if from.at.distance(to) <= INCH / 4 {
            return true;
        }
        // The way is to where the whole unit will be on the table, and not to the very edge.
        let facing_to = |to: Point| self.now.block.placed(Pose { facing: Facing::of(to - from.at), ..from });
        let end = self.footing.kept_on_table(&facing_to(to), to);
        if from.at.distance(end) <= INCH / 4 {
            return true;
        }
        let turned = facing_to(end);
        let clear = self.footing.kept_on_table(&turned, from.at);
        let is_worth_it = from.facing.angle_to(turned.pose.facing) > SHARP_TURN
            && from.at.distance(end) > 2 * from.at.distance(clear);
        if clear != from.at && is_worth_it && self.can_shift(&turned, clear) {
            self.note(Hindrance::MakingRoom);
            if !self.walk(clear, pace) {
                return false;
            }
        } else if let Some(clear) = self.place_off_bridge(end) {
            if !self.walk(clear, pace) {
                return false;
            }
            self.turn_if_room(Facing::of(end - clear));
            return true;
        }
        self.turn_if_room(turned.pose.facing);
        true
    }

    /// For a column whose tail is still on a bridge: how far on it must go to have room to turn toward `to`.
    pub fn place_off_bridge(&self, to: Point) -> Option<Point> {
        let (from, block) = (self.pose(), &self.now.block);
        self.crossing_astride().filter(|_| from.at.distance(to) > block.depth / 2)?;
        let can_turn = |at: Point| self.is_clear_now(&block.placed(Pose { at, facing: from.facing.or_along(to - at) }));
        let ahead = Segment::new(from.at, from.offset(0, block.depth + 2 * INCH));
        let open: Vec<Point> = ahead.samples(INCH / 2).take_while(|&at| self.can_shift(block, at)).collect();
        let place = open.iter().copied().find(|&at| can_turn(at)).or(open.last().copied());
        place.filter(|&at| at != from.at)
    }

    /// R6: the turn decides the gait, and a later leg that the gait cannot turn into waits for the next move.
    pub fn set_off(&mut self, bearing: Facing, pace: Option<Pace>) -> Option<Gait> {
        let Pose { facing: first, .. } = self.unit.now.start;
        let turn = first.angle_to(bearing).max(first.angle_to(self.pose().facing));
        if self.now.time >= MOVE {
            return None;
        }
        if !self.may_turn_to(bearing) {
            self.note(Hindrance::Wheeling);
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
        let on_table = self.footing.kept_on_table(&self.now.block, to);
        let (end, barred) = self.footing.free_run(&self.now.block, on_table);
        if !self.cross_ground(end, pace) {
            return false;
        }
        if end != to {
            self.note(barred.map_or(Hindrance::TableEdge, Hindrance::Barred));
        }
        end == to
    }

    fn cross_ground(&mut self, to: Point, pace: Option<Pace>) -> bool {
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

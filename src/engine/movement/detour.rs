//! Getting past friends, woods and river banks, on a measured table.

use super::plan::Planner;
use crate::engine::terrain::{Footing, Ground};
use crate::geometry::{Block, Bounds, INCH, Length, Obstacles, Point, Pose, Segment, find_way};
use crate::model::Hindrance;
use crate::orders::{Extent, Goal, Move, Pace};
use crate::scenario::Terrain;

/// How far off a friend must be for a unit to take no notice of it yet.
pub const HORIZON: Length = 18 * INCH;
/// The space that a unit leaves when it goes round a friend.
const ELBOW_ROOM: Length = INCH / 5;
/// How much farther a unit will march to get round its friends, and how much if it is to keep to the road.
const LONGEST_DETOUR: Length = 36 * INCH;
const LONGEST_OFF_ROAD: Length = 12 * INCH;
/// How near to a gap a unit comes before it forms column to pass it.
const APPROACH: Length = 2 * INCH;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    Friend(usize),
    Ground(Terrain),
}

impl Planner<'_> {
    /// The friends in `bounds` that the unit must go round. Open order lets friends through, and slips through them.
    fn solid_friends(&self, bounds: Bounds) -> Vec<(usize, Block)> {
        let is_solid = |(friend, block): &(usize, Block)| {
            let open = [self.now.formation, self.scene.battle.units[*friend].piece.formation]
                .map(|formation| formation.is_open());
            match open {
                [false, false] => !block.overlaps(&self.now.block),
                [true, true] => self.plan.brief.is_second_try && !block.overlaps(&self.now.block),
                _ => false,
            }
        };
        self.still_friends(bounds).filter(is_solid).collect()
    }

    /// The first thing that the unit would run into on sliding straight to `to`.
    pub fn obstacle_ahead(&self, to: Point) -> Option<Obstacle> {
        self.first_in_way(&self.now.block, to).map(|(obstacle, _)| obstacle)
    }

    fn first_in_way(&self, block: &Block, to: Point) -> Option<(Obstacle, Block)> {
        let from = block.pose.at;
        let near = from.toward(to, HORIZON);
        let friends = self.solid_friends(block.bounds.joined(block.moved_to(near).bounds));
        let friends = friends.into_iter().map(|(friend, block)| (Obstacle::Friend(friend), block));
        let bars = self.footing.bars(block).map(|(terrain, bar)| (Obstacle::Ground(terrain), *bar));
        let in_the_way = friends.chain(bars).filter(|(_, other)| block.runs_into(near - from, other));
        in_the_way.min_by_key(|(_, other)| other.nearest(from).distance(from))
    }

    /// A way for `block` to `to` round friends and terrain, keeping its facing, that is no longer than `most`.
    fn detour(&self, block: Block, to: Point, most: Length) -> Option<Vec<Point>> {
        let friends = self.solid_friends(block.bounds.grown(2 * HORIZON)).into_iter().map(|(_, friend)| friend);
        let blocks = friends.chain(self.footing.bars(&block).map(|(_, bar)| *bar)).collect();
        let crowd = Crowd { block, blocks, ground: self.ground(), footing: &self.footing };
        find_way(block.pose.at, to, &crowd, most, 300)
    }

    /// The point nearest to `goal`, on the way from `from`, where the unit could stand.
    fn short_of(&self, goal: Point, from: Point) -> Point {
        let mut points = Segment::new(goal, from).samples(INCH / 4);
        points.find(|&point| self.is_free(&self.now.block.moved_to(point))).unwrap_or(self.pose().at)
    }

    /// The longest way that is worth taking in place of `route`.
    fn longest_instead_of(&self, route: &[Point], order: &Move) -> Length {
        let direct: Length = Segment::legs(self.pose().at, route).map(Segment::length).sum();
        // A short advance is not worth a long way round: the unit closes up behind its friend instead.
        match order.goal {
            Goal::By(_, Extent::OneMove) => 0,
            Goal::By(..) => 3 * direct,
            _ if order.by_road => direct + LONGEST_OFF_ROAD,
            _ => direct + LONGEST_DETOUR,
        }
    }

    /// A way that gets back to `route` at the first bend where the unit could stand.
    fn detour_to_bend(&self, route: &[Point], order: &Move) -> Option<Vec<Point>> {
        let block = self.now.block;
        let bend = route[..route.len() - 1].iter().position(|&bend| self.is_free(&block.moved_to(bend)))?;
        self.detour(block, route[bend], self.longest_instead_of(&route[..=bend], order))
    }

    /// Goes on along `route`, whose first leg is not clear. Says whether it got to the end, or as near as it ever can.
    pub fn get_past(&mut self, route: &[Point], order: &Move, pace: Option<Pace>) -> bool {
        let from = self.pose().at;
        let goal = self.footing.kept_on_table(&self.now.block, route[route.len() - 1]);
        let obstacle = self.obstacle_ahead(route[0]);
        let crossing = self.crossing_on(route);
        let is_at_bridge = obstacle == Some(Obstacle::Ground(Terrain::River)) && crossing.is_some();
        // A single move forward is over before a column would be of any use.
        let may_form_column = self.could_form_column() && !matches!(order.goal, Goal::By(_, Extent::OneMove));
        // Horse that are sent into a wood or village, or through one by road, have only the road.
        let is_at_gate = matches!(obstacle, Some(Obstacle::Ground(terrain)) if terrain.is_close())
            && (self.is_in_close_ground(goal) || (order.by_road && self.enters_close_ground(route)));
        if (is_at_bridge || is_at_gate) && may_form_column {
            return self.go_in_column(route, order, pace);
        }
        let stop = self.short_of(goal, if route.len() > 1 { route[route.len() - 2] } else { from });
        let most = self.longest_instead_of(route, order);
        // How it will stand at the end of a way over a river cannot be told from this bank.
        let is_end_known = crossing.is_none() || stop == goal;
        let to_the_end = || is_end_known.then(|| self.detour(self.now.block, stop, most)).flatten();
        let way = if order.by_road || is_at_bridge {
            self.detour_to_bend(route, order).or_else(to_the_end)
        } else {
            to_the_end().or_else(|| crossing.and_then(|_| self.detour_to_bend(route, order)))
        };
        let is_askew = |crossing: &Pose| {
            obstacle == Some(Obstacle::Ground(Terrain::River))
                && crossing.facing != self.pose().facing
                && !order.keeps_facing
        };
        let way = match way {
            Some(way) => way,
            None if may_form_column && self.would_pass_in_column(route, stop, order, most) => {
                return self.go_in_column(route, order, pace);
            }
            // It turns square to the river, and then has room to edge along the bank.
            None if let Some(crossing) = crossing.or_else(|| self.crossing_astride()).filter(is_askew) => {
                let has_turned = self.turn_to(crossing.facing) && self.pose().facing == crossing.facing;
                return has_turned && self.after_squaring(route, order, pace);
            }
            None if route.len() == 1 && !is_at_bridge => {
                self.plan.is_clear = false;
                vec![stop]
            }
            None => {
                self.plan.is_clear = false;
                self.walk(route[0], pace);
                return false;
            }
        };
        if let Some(Obstacle::Friend(friend)) = obstacle.filter(|_| way.len() > 1) {
            let friend = self.scene.battle.units[friend].id();
            let is_diverted =
                crossing.zip(self.crossing_on(&way)).is_some_and(|(nearest, taken)| nearest.at != taken.at);
            self.note(if is_diverted { Hindrance::Diverted(friend) } else { Hindrance::Round(friend) });
        }
        if !way.into_iter().all(|point| self.walk(point, pace)) {
            return false;
        }
        if self.pose().at != stop {
            return self.pose().at != from && self.travel(goal, order, pace);
        }
        let at_goal = self.now.block.moved_to(goal);
        match self.occupant(&at_goal) {
            _ if matches!(order.goal, Goal::Via(_) | Goal::Follow(_)) => true,
            Some(friend) => self.stop_behind(friend),
            None if let Some(terrain) = self.footing.bar_under(&at_goal) => {
                let facing = self.pose().facing.or_along(goal - stop);
                let would_fit_if_turned = self.footing.bar_under(&at_goal.placed(Pose { at: goal, facing })).is_none();
                if would_fit_if_turned && !order.keeps_facing {
                    let is_finished = self.turn_to(facing);
                    if !is_finished || self.pose().facing == facing {
                        return false;
                    }
                }
                self.note(Hindrance::Barred(terrain));
                true
            }
            None => true,
        }
    }

    pub fn is_in_close_ground(&self, at: Point) -> bool {
        self.scene.battle.field.areas(Terrain::is_close).any(|(_, area)| area.contains(at))
    }

    fn enters_close_ground(&self, route: &[Point]) -> bool {
        let enters = |leg: Segment| {
            self.scene.battle.field.areas(Terrain::is_close).any(|(_, area)| !area.stretches(leg).is_empty())
        };
        Segment::legs(self.pose().at, route).any(enters)
    }

    fn after_squaring(&mut self, route: &[Point], order: &Move, pace: Option<Pace>) -> bool {
        match self.place_off_bridge(route[0]) {
            Some(clear) => self.walk(clear, pace) && self.follow_route(route.to_vec(), order, pace),
            None => self.get_past(route, order, pace),
        }
    }

    /// A friend stands on its goal. It has got as near as it can, unless that friend has orders to move on.
    pub fn stop_behind(&mut self, friend: usize) -> bool {
        self.note(Hindrance::Friend(self.scene.battle.units[friend].id()));
        let leader = self.scene.leader_of(friend);
        leader.is_none_or(|leader| leader == self.plan.brief.unit)
    }

    fn could_form_column(&self) -> bool {
        let drill = self.scene.drill;
        drill.column(&self.unit.piece).is_some_and(|column| column != self.now.formation)
            && drill.forced_formation(self.unit).is_none()
    }

    /// Whether there is a gap that would take one base. A plain advance looks for one only straight ahead.
    fn would_pass_in_column(&self, route: &[Point], stop: Point, order: &Move, most: Length) -> bool {
        if stop == self.pose().at {
            return false;
        }
        let head = Block::new(self.pose(), self.unit.piece.spec.base.width, self.unit.piece.spec.base.depth);
        match order.goal {
            Goal::By(..) => self.obstacle_ahead(stop).is_some() && self.first_in_way(&head, route[0]).is_none(),
            _ => self.detour(head, stop, most).is_some(),
        }
    }

    /// Comes up to the gap, forms column and goes on.
    fn go_in_column(&mut self, route: &[Point], order: &Move, pace: Option<Pace>) -> bool {
        let from = self.pose().at;
        if let Some((_, obstacle)) = self.first_in_way(&self.now.block, route[0]) {
            let touching = self.now.block.free_run(route[0], &[obstacle]);
            if from.distance(touching) > APPROACH + INCH / 4 && !self.walk(touching.toward(from, APPROACH), pace) {
                return false;
            }
        }
        self.form_column() && self.travel(route[route.len() - 1], order, pace)
    }

    /// Takes up a column for the time being, and says whether it did.
    pub fn form_column(&mut self) -> bool {
        let formation = self.now.formation;
        let Some(column) = self.scene.drill.column(&self.unit.piece).filter(|_| self.could_form_column()) else {
            return false;
        };
        self.note(Hindrance::TooWide);
        if !self.form(column) || self.now.formation != column {
            return false;
        }
        self.now.progress.resume = Some(formation);
        true
    }

    /// Takes up again the formation that it left to pass a gap, if the way to `goal` is now wide enough.
    pub fn leave_column(&mut self, goal: Point) {
        let Some(formation) = self.now.progress.resume else { return };
        let block = self.unit.piece.block_as(self.pose(), formation);
        let is_over = self.ground().is_none_or(|ground| ground.barring(Segment::new(self.pose().at, goal)).is_none());
        if is_over && self.is_free(&block) && self.first_in_way(&block, goal).is_none() && self.form(formation) {
            self.now.progress.resume = None;
        }
    }
}

/// Friends and what bars the unit's bases, numbered from 0, and after them the terrain.
struct Crowd<'a> {
    block: Block,
    blocks: Vec<Block>,
    ground: Option<Ground<'a>>,
    footing: &'a Footing,
}

impl Obstacles for Crowd<'_> {
    fn barring(&self, line: Segment) -> Option<usize> {
        let block = self.block.moved_to(line.from);
        let other = self.blocks.iter().position(|other| block.runs_into(line.way(), other));
        other.or_else(|| Some(self.blocks.len() + self.ground.as_ref()?.barring(line)?))
    }

    fn ways_past(&self, obstacle: usize) -> Vec<Point> {
        let mut points = match (self.blocks.get(obstacle), &self.ground) {
            (Some(other), _) => self.block.places_around(other, ELBOW_ROOM),
            (None, Some(ground)) => ground.ways_past(obstacle - self.blocks.len()),
            (None, None) => Vec::new(),
        };
        points.retain(|&point| self.footing.is_on_table(&self.block.moved_to(point)));
        points
    }
}

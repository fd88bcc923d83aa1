//! The way that a unit would take if it had the table to itself: by road, round terrain and over rivers.

use super::detour::HORIZON;
use super::plan::{Planner, Scene};
use crate::geometry::{Bounds, INCH, Length, Obstacles, Point, Pose, Segment};
use crate::orders::{Goal, Move};
use crate::rules::battle::Unit;
use crate::rules::table::Ground;
use crate::scenario::{Formation, Kind, Terrain};
use crate::view::Hindrance;

/// How far from the middle of a river a unit lines up to cross it.
const BRIDGEHEAD: Length = 3 * INCH / 2;

impl<'a> Planner<'a> {
    pub fn ground(&self) -> Option<Ground<'a>> {
        Some(self.scene.drill.going()?.ground(&self.scene.battle.field, self.unit.kind, self.pose().at))
    }

    /// The turning points to `goal`.
    pub fn route(&mut self, goal: Point, order: &Move) -> Option<Vec<Point>> {
        let (from, field) = (self.pose().at, &self.scene.battle.field);
        let (Some(going), Some(ground)) = (self.scene.drill.going(), self.ground()) else { return Some(vec![goal]) };
        let likes_roads = self.now.formation == Formation::Column
            && matches!(order.goal, Goal::To(_) | Goal::Via(_) | Goal::Occupy(_));
        let road =
            (order.by_road || likes_roads).then(|| going.road_between(field, from, goal, order.by_road)).flatten();
        let road = road.filter(|way| Segment::legs(from, way).all(|leg| ground.barring(leg).is_none()));
        let is_setting_out = self.unit.command.acting().1.aim.is_none() && self.now.distance == 0;
        if order.by_road && road.is_none() && is_setting_out && !going.is_on_road(field, goal) {
            self.note(Hindrance::NoRoad);
        }
        let way = road.or_else(|| ground.route(from, goal))?;
        Some(self.squarely(&way, &ground).unwrap_or(way))
    }

    /// The ford or bridge by which `line` crosses a river, with that river's course there.
    fn crossing_by(&self, line: Segment) -> Option<(Point, Segment)> {
        let field = &self.scene.battle.field;
        field.lines(|kind| kind == Terrain::River).find_map(|(_, river)| {
            let over = *river.crossings(line).first()?;
            let crossing = field.crossings().min_by_key(|crossing| crossing.distance_squared(over))?;
            Some((crossing, river.nearest_leg(crossing).1))
        })
    }

    /// The first ford or bridge over a river on the way through `points`.
    pub fn crossing_on(&self, points: &[Point]) -> Option<Point> {
        Segment::legs(self.pose().at, points).find_map(|leg| self.crossing_by(leg)).map(|(crossing, _)| crossing)
    }

    /// R18: friends take a bridge in turn, the nearest first. If one is to cross before this unit, cuts `route` short
    /// where it leaves that friend room to line up, and returns the friend.
    pub fn wait_for_bridge(&self, route: &mut Vec<Point>) -> Option<usize> {
        let Scene { battle, layout, drill, .. } = self.scene;
        let (me, from) = (self.plan.brief.unit, self.pose().at);
        let crossing = self.crossing_on(route).filter(|_| self.unit.kind != Kind::Leader)?;
        let is_to_cross = |friend: &Unit| {
            let aim = friend.command.acting().1.aim.filter(|_| friend.command.has_move_to_make());
            let Some(aim) = aim.filter(|_| friend.stands() && !friend.is_pinned()) else { return false };
            let is_coming_over = friend.block().nearest(crossing).distance(crossing) <= BRIDGEHEAD
                && friend.pose.facing.angle_to(friend.pose.facing.or_along(from - crossing)) < 90;
            is_coming_over || self.crossing_by(Segment::new(friend.pose.at, aim.at)).is_some()
        };
        let place = |unit: usize| (battle.units[unit].pose.at.distance(crossing), unit);
        let mut before = layout.friends_near(me, Bounds::around([crossing]).grown(HORIZON));
        before.retain(|&friend| place(friend) < place(me) && is_to_cross(&battle.units[friend]));
        let length = |&friend: &usize| {
            let friend = &battle.units[friend];
            friend.block_as(friend.pose, drill.column(friend).unwrap_or(friend.formation)).depth
        };
        let friend = before.into_iter().max_by_key(length)?;
        let room = length(&friend) + 2 * BRIDGEHEAD + self.now.block.width / 2;

        let mut kept = Vec::new();
        for leg in Segment::legs(from, route) {
            let outside = leg.samples(INCH / 2).take_while(|point| point.distance(crossing) >= room).last();
            kept.extend(outside);
            if outside != Some(leg.to) {
                break;
            }
        }
        *route = kept;
        Some(friend)
    }

    /// If even a column would not clear the banks on `way`: one that goes straight over the middle of its crossing.
    fn squarely(&self, way: &[Point], ground: &Ground) -> Option<Vec<Point>> {
        let (from, goal) = (self.pose().at, *way.last()?);
        let (over, (crossing, river)) = Segment::legs(from, way).find_map(|leg| Some((leg, self.crossing_by(leg)?)))?;
        let narrowest = self.scene.drill.column(self.unit).unwrap_or(self.now.formation);
        let is_dry = |leg: Segment| {
            let column = self.unit.block_as(Pose { at: leg.from, facing: leg.bearing() }, narrowest);
            leg.from == leg.to || column.free_run(leg.to, &self.footing.water) == leg.to
        };
        if Segment::legs(from, way).all(is_dry) {
            return None;
        }
        let facing = river.bearing().turned(if river.way().cross(over.way()) > 0 { 90 } else { -90 });
        let middle = Pose { at: river.nearest(crossing), facing };
        let is_on_crossing = |point: Point| {
            let (aside, ahead) = middle.relative(point);
            aside.abs() <= INCH / 4 && ahead.abs() <= BRIDGEHEAD + INCH / 4
        };
        let [near, far] = [-BRIDGEHEAD, BRIDGEHEAD].map(|ahead| middle.offset(0, ahead));
        let mut points = if is_on_crossing(from) { Vec::new() } else { ground.route(from, near)? };
        if is_on_crossing(goal) {
            points.push(goal);
        } else {
            points.push(far);
            points.extend(ground.route(far, goal)?);
        }
        let is_open = Segment::legs(from, &points).all(|leg| ground.barring(leg).is_none());
        is_open.then_some(points)
    }
}

//! The way that a unit would take if it had the table to itself: by road, round terrain and over rivers.

use super::plan::Planner;
use crate::geometry::{INCH, Length, Obstacles, Point, Pose, Segment};
use crate::orders::{Goal, Move};

use crate::engine::terrain::Ground;
use crate::model::Hindrance;
use crate::scenario::{Formation, Terrain};

/// How far from the middle of a river a unit lines up to cross it.
pub const BRIDGEHEAD: Length = 3 * INCH / 2;

impl<'a> Planner<'a> {
    pub fn ground(&self) -> Option<Ground<'a>> {
        Some(self.scene.drill.going()?.ground(&self.scene.battle.field, self.unit.kind(), self.pose().at))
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

    /// The middle of the ford or bridge by which `line` crosses a river, facing straight over it the way that `line` goes.
    pub fn crossing_by(&self, line: Segment) -> Option<Pose> {
        let field = &self.scene.battle.field;
        field.lines(|kind| kind == Terrain::River).find_map(|(_, river)| {
            let over = *river.crossings(line).first()?;
            let crossing = field.crossings().min_by_key(|crossing| crossing.distance_squared(over))?;
            let (_, table) = river.nearest_leg(crossing);
            let facing = table.bearing().turned(if table.way().cross(line.way()) > 0 { 90 } else { -90 });
            Some(Pose { at: table.nearest(crossing), facing })
        })
    }

    /// The first ford or bridge over a river on the way through `points`.
    pub fn crossing_on(&self, points: &[Point]) -> Option<Pose> {
        Segment::legs(self.pose().at, points).find_map(|leg| self.crossing_by(leg))
    }

    /// The ford or bridge that the unit's front has passed, and its tail has not.
    pub fn crossing_astride(&self) -> Option<Pose> {
        self.crossing_by(Segment::new(self.pose().offset(0, -self.now.block.depth - INCH), self.pose().at))
    }

    /// If even a column would not clear the banks on `way`: one that goes straight over the middle of its crossing.
    fn squarely(&self, way: &[Point], ground: &Ground) -> Option<Vec<Point>> {
        let (from, goal) = (self.pose().at, *way.last()?);
        let middle = self.crossing_on(way)?;
        let narrowest = self.scene.drill.column(&self.unit.piece).unwrap_or(self.now.formation);
        let is_dry = |leg: Segment| {
            let column = self.unit.piece.block_as(Pose { at: leg.from, facing: leg.bearing() }, narrowest);
            leg.from == leg.to || column.free_run(leg.to, &self.footing.water) == leg.to
        };
        if Segment::legs(from, way).all(is_dry) {
            return None;
        }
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

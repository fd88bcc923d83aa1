//! What the ground does to movement and to cover (R18).

use serde::Deserialize;

use super::board;
use crate::engine::house::{Margin, Measure, Number, Percent};
use crate::geometry::{Block, INCH, Length, Obstacles, Outline, Path, Point, Pose, Segment, find_way};
use crate::scenario::{Cover, Field, Kind, Shape, Terrain};

/// How near to a ford or bridge the water must be crossed.
pub(super) const CROSSING: Length = 3 * INCH / 2;
/// How wide a berth a unit gives what it goes round.
const BERTH: Length = INCH;

#[derive(Deserialize)]
pub struct Going {
    pub close_ground_percent: Number<1, 100>,
    #[serde(default)]
    pub barrier_cost: Measure<0, 200>,
    pub stream_cost_percent: Percent,
    #[serde(default)]
    pub road_width: Measure<50, 1200>,
    #[serde(default)]
    pub lining_within: Margin,
}

/// What it costs to cross something.
#[derive(Debug, Clone, Copy)]
pub enum Toll {
    Length(Length),
    PercentOfMove(u32),
}

/// A part of a straight line over which the going does not change.
pub struct Stretch {
    /// How far along the line it ends.
    pub end: Length,
    pub slowed_by: Option<Terrain>,
    /// What must be crossed at its end.
    pub toll: Option<(Terrain, Toll)>,
}

impl Going {
    pub fn is_on_road(&self, field: &Field, point: Point) -> bool {
        if field.grid.is_board() {
            return field.in_cell(point, |kind| kind == Terrain::Road).is_some();
        }
        field.lines(|kind| kind == Terrain::Road).any(|(_, road)| road.is_within(self.road_width.0 / 2, point))
    }

    pub fn keeps_to_road(&self, field: &Field, line: Segment) -> bool {
        self.is_on_road(field, line.from)
            && self.is_on_road(field, line.to)
            && (field.grid.is_board() || line.samples(INCH / 2).all(|point| self.is_on_road(field, point)))
    }

    /// Cuts `line` wherever the going changes. A unit one base wide is not slowed while it is on a road.
    pub fn stretches(&self, field: &Field, line: Segment, is_narrow: bool) -> Vec<Stretch> {
        let along = |point: Point| line.from.distance(point);
        let mut slow = Vec::new();
        for (number, area) in field.areas(Terrain::is_close) {
            let inside =
                area.stretches(line).into_iter().filter(|&part| !(is_narrow && self.keeps_to_road(field, part)));
            slow.extend(inside.map(|part| (along(part.from)..along(part.to), field.terrain[number].kind)));
        }
        let mut ends: Vec<_> = slow.iter().flat_map(|(span, _)| [(span.start, None), (span.end, None)]).collect();
        for (number, path) in field.lines(|kind| kind == Terrain::Stream || kind.is_barrier()) {
            let kind = field.terrain[number].kind;
            let tolls = path.crossings(line).into_iter().filter_map(|at| match kind {
                Terrain::Stream if is_crossing(field, at) => None,
                Terrain::Stream => Some((at, Toll::PercentOfMove(self.stream_cost_percent.0))),
                _ if self.is_on_road(field, at) => None,
                _ => Some((at, Toll::Length(self.barrier_cost.0))),
            });
            ends.extend(tolls.map(|(at, toll)| (along(at), Some((kind, toll)))));
        }
        ends.push((line.length(), None));
        ends.sort_by_key(|(end, _)| *end);
        let slowed_by = |end: Length| slow.iter().find(|(span, _)| span.contains(&(end - 1))).map(|(_, kind)| *kind);
        ends.into_iter().map(|(end, toll)| Stretch { end, slowed_by: slowed_by(end), toll }).collect()
    }

    /// R10: whether men at `at` have cover from fire that comes from `firer`.
    pub fn is_covered(&self, field: &Field, at: Point, firer: Point) -> bool {
        if field.grid.is_board() {
            return board::is_cover(field, at);
        }
        let spot = Block::new(Pose { at, ..Pose::default() }, 0, 0);
        Cover::at(field, self.lining_within.0, &spot).shelter(&spot, firer).is_some()
    }

    /// The ground as an obstacle to one kind of unit that starts at `from`.
    pub fn ground<'a>(&'a self, field: &'a Field, kind: Kind, from: Point) -> Ground<'a> {
        // A unit that finds itself in a wood off the road can always leave it.
        let is_astray = |area: &Outline| area.contains(from) && !self.is_on_road(field, from);
        let barred =
            field.areas(|terrain| terrain.is_close() && kind != Kind::Infantry).filter(|(_, area)| !is_astray(area));
        Ground {
            going: self,
            field,
            barred: barred.collect(),
            rivers: field.lines(|kind| kind == Terrain::River).collect(),
        }
    }

    /// The way along a road, if one takes a unit from `from` to `to`. Unless `is_ordered`, both must be on the road,
    /// and it must be little longer than the straight line.
    pub fn road_between(&self, field: &Field, from: Point, to: Point, is_ordered: bool) -> Option<Vec<Point>> {
        let half = self.road_width.0 / 2;
        let roads = field.lines(|kind| kind == Terrain::Road).map(|(_, road)| road);
        let roads = roads.filter(|road| is_ordered || (road.is_within(half, from) && road.is_within(half, to)));
        let road = roads.min_by_key(|road| road.nearest(from).distance(from) + road.nearest(to).distance(to))?;
        let ((first, _), (last, _)) = (road.nearest_leg(from), road.nearest_leg(to));
        let mut way = road.points()[first.min(last) + 1..=first.max(last)].to_vec();
        if first > last {
            way.reverse();
        }
        let (joins, leaves) = (road.nearest(from), road.nearest(to));
        if leaves.distance(to) >= from.distance(to) - half && way.is_empty() {
            return None;
        }
        way.splice(0..0, (joins.distance(from) > half).then_some(joins));
        way.extend((leaves.distance(to) > half).then_some(leaves));
        way.retain(|point| point.distance(from) > half / 2);
        way.push(to);
        let length: Length = Segment::legs(from, &way).map(Segment::length).sum();
        (is_ordered || length * 3 <= from.distance(to) * 4).then_some(way)
    }
}

fn is_crossing(field: &Field, point: Point) -> bool {
    field.crossings().any(|crossing| crossing.distance(point) <= CROSSING + INCH / 10)
}

/// What one unit cannot cross. Obstacles are numbered as the terrain is.
pub struct Ground<'a> {
    going: &'a Going,
    field: &'a Field,
    barred: Vec<(usize, &'a Outline)>,
    rivers: Vec<(usize, &'a Path)>,
}

impl Ground<'_> {
    /// The nearest that the unit can get to `goal`, and what keeps it from the goal itself.
    pub fn nearest_open(&self, goal: Point) -> (Point, Option<Terrain>) {
        let is_barred_by = |area: &Outline, at: Point| area.contains(at) && !self.going.is_on_road(self.field, at);
        let mut exits = Vec::new();
        for (number, area) in self.barred.iter().filter(|(_, area)| is_barred_by(area, goal)) {
            let outside = area.edge().legs().map(|leg| leg.nearest(goal) + Outline::outward(leg).step(INCH / 2));
            exits.extend(outside.map(|exit| (exit, Some(self.field.terrain[*number].kind))));
        }
        // Where two woods overlap, the way out of one may lead into the other.
        let is_barred = |at: Point| self.barred.iter().any(|(_, area)| is_barred_by(area, at));
        exits
            .into_iter()
            .min_by_key(|&(exit, _)| (is_barred(exit), exit.distance_squared(goal)))
            .unwrap_or((goal, None))
    }

    pub fn route(&self, from: Point, to: Point) -> Option<Vec<Point>> {
        find_way(from, to, self, Length::MAX, 3000)
    }
}

impl Obstacles for Ground<'_> {
    fn barring(&self, line: Segment) -> Option<usize> {
        let mut rivers = self.rivers.iter();
        let river = rivers.find(|(_, river)| river.crossings(line).into_iter().any(|at| !is_crossing(self.field, at)));
        river.map(|(number, _)| *number).or_else(|| {
            let is_off_road = |part: Segment| !self.going.keeps_to_road(self.field, part);
            self.barred
                .iter()
                .find(|(_, area)| area.stretches(line).into_iter().any(is_off_road))
                .map(|(number, _)| *number)
        })
    }

    fn ways_past(&self, obstacle: usize) -> Vec<Point> {
        let field = self.field;
        let mut points = Vec::new();
        match &field.terrain[obstacle].shape {
            Shape::Outline(area) => {
                points.extend(area.edge().points_around(BERTH).into_iter().filter(|&point| !area.contains(point)));
                for leg in field.lines(|kind| kind == Terrain::Road).flat_map(|(_, road)| road.legs()) {
                    let parts = area.stretches(leg).into_iter();
                    points.extend(
                        parts.flat_map(|part| [part.from.toward(leg.from, BERTH), part.to.toward(leg.to, BERTH)]),
                    );
                }
            }
            Shape::Path(river) => {
                for crossing in field.crossings().filter(|&crossing| river.is_within(CROSSING, crossing)) {
                    let (_, leg) = river.nearest_leg(crossing);
                    points.extend(
                        [90, -90].map(|turn| leg.nearest(crossing) + leg.bearing().turned(turn).step(CROSSING)),
                    );
                }
                points.extend(river.points_around(BERTH));
            }
            Shape::At(_) => {}
        }
        // The table's edge is no way round.
        points.retain(|&point| field.grid.bounds().grown(-1).contains(point));
        points
    }
}

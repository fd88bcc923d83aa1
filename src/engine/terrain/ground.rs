//! Terrain that a unit cannot cross, and the ways round it (R18). The unit is taken to be a point
//! here, the centre of its front; `footing` sees to its bases.

use super::board::{self, CellStep};
use super::going::{CROSSING_REACH, Going, is_at_crossing};
use crate::geometry::{INCH, Length, Obstacles, Outline, Path, Point, Segment, find_way};
use crate::scenario::{Field, Kind, Shape, Terrain};

/// How wide a berth a unit gives what it goes round.
const BERTH: Length = INCH;
/// How far outside a wood or village a unit stops that cannot enter it.
const STANDOFF: Length = INCH / 2;
/// The most lines that are tried to find one route.
const MOST_TRIES: usize = 3000;

/// Whether the ground lets that kind of unit go straight along `line`. Without `going`, it always
/// does.
pub fn is_way_open(field: &Field, going: Option<&Going>, kind: Kind, line: Segment) -> bool {
    let Some(going) = going else { return true };
    if field.grid.is_board() {
        is_way_open_on_board(field, kind, line)
    } else {
        going.ground(field, kind, line.from).is_open(line)
    }
}

fn is_way_open_on_board(field: &Field, kind: Kind, line: Segment) -> bool {
    let mut cells = field
        .grid
        .between(line)
        .map(|[cell, _]| cell)
        .chain([line.to]);
    cells.all(|cell| board::barred_by(field.cell_terrain(cell), kind).is_none())
        && !CellStep::new(field, line).swims()
}

/// What one unit cannot cross on a measured table. Obstacles are numbered as the terrain is.
pub struct Ground<'a> {
    going: &'a Going,
    field: &'a Field,
    /// The woods and villages that it may enter only by road.
    barred: Vec<(usize, &'a Outline)>,
    rivers: Vec<(usize, &'a Path)>,
}

impl Going {
    /// The ground as an obstacle to one kind of unit that starts at `from`.
    pub fn ground<'a>(&'a self, field: &'a Field, kind: Kind, from: Point) -> Ground<'a> {
        // A unit that finds itself in a wood off the road can always leave it.
        let barred = field
            .areas(|terrain| terrain.is_close() && kind != Kind::Infantry)
            .filter(|(_, area)| !is_inside_off_road(self, field, area, from))
            .collect();
        let rivers = field.lines(|terrain| terrain == Terrain::River).collect();
        Ground {
            going: self,
            field,
            barred,
            rivers,
        }
    }
}

fn is_inside_off_road(going: &Going, field: &Field, area: &Outline, at: Point) -> bool {
    area.contains(at) && !going.is_on_road(field, at)
}

impl Ground<'_> {
    pub fn is_open(&self, line: Segment) -> bool {
        self.blocking(line).is_none()
    }

    /// Whether every leg is open, from `from` by way of each of `points`.
    pub fn is_route_open(&self, from: Point, points: &[Point]) -> bool {
        Segment::legs(from, points).all(|leg| self.is_open(leg))
    }

    /// The nearest that the unit can get to `goal`, and what keeps it from the goal itself.
    pub fn nearest_open(&self, goal: Point) -> (Point, Option<Terrain>) {
        let mut exits = Vec::new();
        for &(number, area) in &self.barred {
            if !is_inside_off_road(self.going, self.field, area, goal) {
                continue;
            }
            for leg in area.edge().legs() {
                let exit = leg.nearest(goal) + Outline::outward(leg).step(STANDOFF);
                exits.push((exit, self.field.terrain[number].kind));
            }
        }
        // Where two woods overlap, the way out of one may lead into the other.
        let best = exits
            .into_iter()
            .min_by_key(|&(exit, _)| (self.is_barred(exit), exit.distance_squared(goal)));
        match best {
            Some((exit, terrain)) => (exit, Some(terrain)),
            None => (goal, None),
        }
    }

    /// The turning points of the shortest open way, however long.
    pub fn route(&self, from: Point, to: Point) -> Option<Vec<Point>> {
        find_way(from, to, self, Length::MAX, MOST_TRIES)
    }

    fn is_barred(&self, at: Point) -> bool {
        self.barred
            .iter()
            .any(|(_, area)| is_inside_off_road(self.going, self.field, area, at))
    }

    fn swims(&self, river: &Path, line: Segment) -> bool {
        river
            .crossings(line)
            .into_iter()
            .any(|at| !is_at_crossing(self.field, at))
    }

    fn enters_off_road(&self, area: &Outline, line: Segment) -> bool {
        area.stretches(line)
            .into_iter()
            .any(|part| !self.going.keeps_to_road(self.field, part))
    }

    /// Points off the corners of a wood or village, and where roads enter and leave it.
    fn ways_past_area(&self, area: &Outline) -> Vec<Point> {
        let mut points = area.edge().points_around(BERTH);
        points.retain(|&point| !area.contains(point));
        for (_, road) in self.field.lines(|kind| kind == Terrain::Road) {
            for leg in road.legs() {
                for part in area.stretches(leg) {
                    points.push(part.from.toward(leg.from, BERTH));
                    points.push(part.to.toward(leg.to, BERTH));
                }
            }
        }
        points
    }

    /// Points on both banks at each ford or bridge, and off the river's bends and ends.
    fn ways_past_river(&self, river: &Path) -> Vec<Point> {
        let mut points = Vec::new();
        for crossing in self.field.crossings() {
            if !river.is_within(CROSSING_REACH, crossing) {
                continue;
            }
            let (_, leg) = river.nearest_leg(crossing);
            for turn in [90, -90] {
                points
                    .push(leg.nearest(crossing) + leg.bearing().turned(turn).step(CROSSING_REACH));
            }
        }
        points.extend(river.points_around(BERTH));
        points
    }
}

impl Obstacles for Ground<'_> {
    fn blocking(&self, line: Segment) -> Option<usize> {
        for &(number, river) in &self.rivers {
            if self.swims(river, line) {
                return Some(number);
            }
        }
        for &(number, area) in &self.barred {
            if self.enters_off_road(area, line) {
                return Some(number);
            }
        }
        None
    }

    fn ways_past(&self, obstacle: usize) -> Vec<Point> {
        let mut points = match &self.field.terrain[obstacle].shape {
            Shape::Outline(area) => self.ways_past_area(area),
            Shape::Path(river) => self.ways_past_river(river),
            Shape::At(_) => Vec::new(),
        };
        // The table's edge is no way round.
        let inside_edge = self.field.grid.bounds().grown(-1);
        points.retain(|&point| inside_edge.contains(point));
        points
    }
}

//! Closed shapes, such as woods, hills and towns.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::facing::Facing;
use super::length::Length;
use super::path::Path;
use super::point::Point;
use super::segment::Segment;

/// The edge of an area, held clockwise.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Point>", into = "Vec<Point>")]
pub struct Outline(Path);

impl TryFrom<Vec<Point>> for Outline {
    type Error = &'static str;
    fn try_from(mut points: Vec<Point>) -> Result<Self, Self::Error> {
        if let Some(&first) = points.first() {
            points.push(first);
        }
        let ring = Path::try_from(points).map_err(|_| "an outline needs at least three corners")?;
        // The shoelace formula, which is positive for a clockwise ring.
        let twice_area: i64 = ring.legs().map(|leg| leg.from.cross(leg.to)).sum();
        match twice_area {
            0 => Err("an outline must enclose some ground: give its corners in order, going round"),
            1.. => Ok(Self(ring)),
            ..0 => Ok(Self(ring.reversed())),
        }
    }
}

impl From<Outline> for Vec<Point> {
    fn from(outline: Outline) -> Self {
        outline.corners().to_vec()
    }
}

impl Outline {
    /// The edge as a closed path.
    pub fn edge(&self) -> &Path {
        &self.0
    }

    pub fn corners(&self) -> &[Point] {
        // The path ends by repeating its first point.
        let points = self.0.points();
        &points[..points.len() - 1]
    }

    /// The way out across one of its legs.
    pub fn outward(leg: Segment) -> Facing {
        leg.bearing().turned(-90)
    }

    pub fn crosses_itself(&self) -> bool {
        let last_index = self.corners().len() - 1;
        for (index, leg) in self.0.legs().enumerate() {
            // Neighbouring legs always meet, and the last is a neighbour of the first.
            for (other_index, other) in self.0.legs().enumerate().skip(index + 2) {
                let are_neighbours = index == 0 && other_index == last_index;
                if !are_neighbours && leg.meeting(other).is_some() {
                    return true;
                }
            }
        }
        false
    }

    /// The edge counts as inside.
    pub fn contains(&self, point: Point) -> bool {
        if !self.0.bounds().contains(point) {
            return false;
        }
        // A ray from a point inside crosses the edge an odd number of times.
        let mut inside = false;
        for leg in self.0.legs() {
            let side = leg.side(point);
            if side == 0 && leg.bounds().contains(point) {
                return true;
            }
            let starts_south = leg.from.y > point.y;
            let ends_south = leg.to.y > point.y;
            let passes_to_the_east = (side > 0) == ends_south;
            if starts_south != ends_south && passes_to_the_east {
                inside = !inside;
            }
        }
        inside
    }

    /// The stretches of `line` that lie inside, in order.
    pub fn stretches(&self, line: Segment) -> Vec<Segment> {
        if !self.0.bounds().meets(&line.bounds()) {
            return Vec::new();
        }
        let mut cuts: Vec<Point> = self.0.legs().filter_map(|leg| line.meeting(leg)).collect();
        cuts.extend([line.from, line.to]);
        cuts.sort_by_key(|cut| cut.distance_squared(line.from));
        cuts.dedup();
        let pieces = cuts.windows(2).map(|pair| Segment::new(pair[0], pair[1]));
        pieces
            .filter(|piece| self.contains(piece.middle()))
            .collect()
    }

    /// A point well inside, even where the outline bends round its own middle.
    pub fn centre(&self) -> Point {
        // All rounding is measured from the first corner, so that the answer is the same however
        // the outline is turned.
        let first = self.corners()[0];
        let midpoint = |a: Point, b: Point| first + (a - first + b - first).scaled(1, 2);
        let Bounds { min, max } = self.0.bounds();
        let middle = midpoint(min, max);
        let across = Point::new(with_sign_of(max.x - min.x, middle.x - first.x), 0);
        let down = Point::new(0, with_sign_of(max.y - min.y, middle.y - first.y));

        let mut candidates = Vec::new();
        for reach in [across, down] {
            for stretch in self.stretches(Segment::new(middle - reach, middle + reach)) {
                candidates.push(midpoint(stretch.from, stretch.to));
            }
        }
        candidates.push(middle);
        candidates.retain(|&point| self.contains(point));

        let best = candidates.into_iter().max_by_key(|&point| {
            let depth = self.0.nearest(point).distance(point);
            (
                depth,
                Reverse(point.distance_squared(middle)),
                point.distance_squared(first),
            )
        });
        best.unwrap_or(first)
    }
}

fn with_sign_of(size: Length, sign: Length) -> Length {
    if sign < 0 { -size } else { size }
}

/// Whether two convex shapes of four corners share any ground. Touching is not enough.
pub fn quads_overlap(a: &[Point; 4], b: &[Point; 4]) -> bool {
    let mut edges = [a, b].into_iter().flat_map(Segment::edges_of_quad);
    !edges.any(|edge| edge.from != edge.to && are_apart_across(edge, a, b))
}

/// Whether some line parallel to `edge` has `a` on one side and `b` on the other.
fn are_apart_across(edge: Segment, a: &[Point; 4], b: &[Point; 4]) -> bool {
    let a_sides = a.map(|corner| edge.side(corner));
    let b_sides = b.map(|corner| edge.side(corner));
    a_sides.iter().max() <= b_sides.iter().min() || b_sides.iter().max() <= a_sides.iter().min()
}

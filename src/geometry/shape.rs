//! Open paths and closed outlines of any shape.

use serde::{Deserialize, Serialize};

use super::{Bounds, Facing, Length, Point, Segment};

/// A line through two or more points.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Point>", into = "Vec<Point>")]
pub struct Path {
    points: Vec<Point>,
    bounds: Bounds,
}

impl TryFrom<Vec<Point>> for Path {
    type Error = &'static str;
    fn try_from(mut points: Vec<Point>) -> Result<Self, Self::Error> {
        points.dedup();
        if points.len() < 2 {
            return Err("a path needs at least two different points");
        }
        Ok(Self { bounds: Bounds::around(points.iter().copied()), points })
    }
}

impl From<Path> for Vec<Point> {
    fn from(path: Path) -> Self {
        path.points
    }
}

impl Path {
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn legs(&self) -> impl Iterator<Item = Segment> + Clone {
        self.points.windows(2).map(|pair| Segment::new(pair[0], pair[1]))
    }

    /// The leg nearest to `point`, with its number.
    pub fn nearest_leg(&self, point: Point) -> (usize, Segment) {
        let legs = self.legs().enumerate();
        legs.min_by_key(|(_, leg)| leg.nearest(point).distance_squared(point)).expect("a path has a leg")
    }

    pub fn nearest(&self, point: Point) -> Point {
        self.nearest_leg(point).1.nearest(point)
    }

    /// The point half way along it.
    pub fn middle(&self) -> Point {
        let mut left = self.legs().map(Segment::length).sum::<Length>() / 2;
        for leg in self.legs() {
            if left <= leg.length() {
                return leg.from.toward(leg.to, left);
            }
            left -= leg.length();
        }
        self.points[0]
    }

    pub fn is_within(&self, reach: Length, point: Point) -> bool {
        self.bounds.grown(reach).contains(point)
            && self.legs().any(|leg| leg.nearest(point).distance_squared(point) <= reach * reach)
    }

    /// Where `line` crosses, each place once.
    pub fn crossings(&self, line: Segment) -> Vec<Point> {
        if !self.bounds.meets(&line.bounds()) {
            return Vec::new();
        }
        let mut places: Vec<Point> = self.legs().filter_map(|leg| line.crossing(leg)).collect();
        places.dedup();
        places
    }

    /// Points about `margin` off each side of every bend, and beyond both ends.
    pub fn points_around(&self, margin: Length) -> Vec<Point> {
        let corners = |leg: Segment| {
            [(leg.from, 135), (leg.from, -135), (leg.to, 45), (leg.to, -45)]
                .map(|(end, turn)| end + leg.bearing().turned(turn).step(margin))
        };
        self.legs().flat_map(corners).collect()
    }
}

/// The edge of an area, held clockwise.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Point>", into = "Vec<Point>")]
pub struct Outline(Path);

impl TryFrom<Vec<Point>> for Outline {
    type Error = &'static str;
    fn try_from(mut points: Vec<Point>) -> Result<Self, Self::Error> {
        points.extend(points.first().copied());
        let ring = Path::try_from(points).map_err(|_| "an outline needs at least three corners")?;
        match ring.legs().map(|leg| leg.from.cross(leg.to)).sum::<i64>() {
            0 => Err("an outline must enclose some ground: give its corners in order, going round"),
            1.. => Ok(Self(ring)),
            _ => Ok(Self(Path { points: ring.points.into_iter().rev().collect(), bounds: ring.bounds })),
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
        &self.0.points[..self.0.points.len() - 1]
    }

    /// The way out across one of its legs.
    pub fn outward(leg: Segment) -> Facing {
        leg.bearing().turned(-90)
    }

    pub fn crosses_itself(&self) -> bool {
        let (legs, last) = (self.0.legs().enumerate(), self.corners().len() - 1);
        legs.clone().any(|(a, first)| {
            legs.clone().skip(a + 2).any(|(b, second)| (a, b) != (0, last) && first.meeting(second).is_some())
        })
    }

    /// The edge counts as inside.
    pub fn contains(&self, point: Point) -> bool {
        if !self.0.bounds.contains(point) {
            return false;
        }
        let mut inside = false;
        for leg in self.0.legs() {
            let side = leg.side(point);
            if side == 0 && leg.bounds().contains(point) {
                return true;
            }
            let southward = leg.to.y > point.y;
            inside ^= (leg.from.y > point.y) != southward && (side > 0) == southward;
        }
        inside
    }

    /// The stretches of `line` that lie inside, in order.
    pub fn stretches(&self, line: Segment) -> Vec<Segment> {
        if !self.0.bounds.meets(&line.bounds()) {
            return Vec::new();
        }
        let mut cuts: Vec<Point> = self.0.legs().filter_map(|leg| line.meeting(leg)).collect();
        cuts.extend([line.from, line.to]);
        cuts.sort_by_key(|cut| cut.distance_squared(line.from));
        cuts.dedup();
        let pieces = cuts.windows(2).map(|pair| Segment::new(pair[0], pair[1]));
        pieces.filter(|piece| self.contains(piece.middle())).collect()
    }

    /// A point well inside, even where the outline bends round its own middle.
    pub fn centre(&self) -> Point {
        let first = self.corners()[0];
        let Bounds { min, max } = self.0.bounds;
        let middle = first + (min - first + max - first).scaled(1, 2);
        // The cuts are made away from the first corner, so that they round alike however the outline is turned.
        let away = |size: Length, offset: Length| if offset < 0 { -size } else { size };
        let size = Point::new(away(max.x - min.x, middle.x - first.x), away(max.y - min.y, middle.y - first.y));
        let halves = [Point::new(size.x, 0), Point::new(0, size.y)];
        let stretches: Vec<Segment> =
            halves.into_iter().flat_map(|half| self.stretches(Segment::new(middle - half, middle + half))).collect();
        let depth = |point: &Point| self.0.nearest(*point).distance(*point);
        let middles =
            stretches.into_iter().map(|stretch| first + (stretch.from - first + stretch.to - first).scaled(1, 2));
        let candidates = middles.chain([middle]).filter(|&point| self.contains(point));
        candidates
            .max_by_key(|point| (depth(point), -point.distance_squared(middle), point.distance_squared(first)))
            .unwrap_or(first)
    }
}

/// Whether two convex shapes of four corners share any ground. Touching is not enough.
pub fn quads_overlap(a: &[Point; 4], b: &[Point; 4]) -> bool {
    let edges = [a, b].into_iter().flat_map(|quad| (0..4).map(|n| Segment::new(quad[n], quad[(n + 1) % 4])));
    edges.filter(|edge| edge.from != edge.to).all(|edge| {
        let [ours, theirs] = [a, b].map(|quad| quad.map(|corner| edge.side(corner)));
        ours.iter().max() > theirs.iter().min() && theirs.iter().max() > ours.iter().min()
    })
}

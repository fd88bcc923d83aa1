//! Rectangles at any facing: a base, or a whole unit.

use serde::{Deserialize, Serialize};

use super::facing::UNIT;
use super::{Bounds, Facing, Length, Point, Segment};

/// How far two blocks may seem to run into each other through rounding alone.
const ROUNDING: Length = 2;

/// The centre of a front edge, and the way it faces.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pose {
    pub at: Point,
    pub facing: Facing,
}

impl Pose {
    /// The point so far to the right and so far ahead.
    pub fn offset(self, right: Length, ahead: Length) -> Point {
        let front = self.facing.vector();
        let side = Point::new(-front.y, front.x);
        let way = Point::new(side.x * right + front.x * ahead, side.y * right + front.y * ahead);
        self.at + way.scaled_nearest(1, UNIT)
    }

    /// How far `point` lies to the right, and how far ahead.
    pub fn relative(self, point: Point) -> (Length, Length) {
        let way = point - self.at;
        let found = Point::new(self.facing.vector().cross(way), self.facing.vector().dot(way)).scaled_nearest(1, UNIT);
        (found.x, found.y)
    }

    /// Whether `point` is at most `arc` degrees (90 or less) off the facing, to the nearest hundredth of an inch.
    pub fn covers(self, arc: i64, point: Point) -> bool {
        let way = point - self.at;
        self.facing.turned(-arc).vector().cross(way) >= -UNIT / 2
            && self.facing.turned(arc).vector().cross(way) <= UNIT / 2
            && self.facing.vector().dot(way) >= 0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Block {
    pub pose: Pose,
    pub width: Length,
    pub depth: Length,
    /// How far its front edge is ahead of its pose. A unit on a board stands about the centre of its cell.
    pub lead: Length,
    /// Clockwise from the front left.
    pub corners: [Point; 4],
    pub bounds: Bounds,
}

impl Block {
    pub fn new(pose: Pose, width: Length, depth: Length) -> Self {
        Self::leading(pose, width, depth, 0)
    }

    pub fn leading(pose: Pose, width: Length, depth: Length, lead: Length) -> Self {
        let half = width / 2;
        let corners = [(-half, 0), (half, 0), (half, -depth), (-half, -depth)].map(|(x, y)| pose.offset(x, lead + y));
        Self { pose, width, depth, lead, corners, bounds: Bounds::around(corners) }
    }

    /// The part of a board's cell that counts for an arc of fire.
    pub fn middle_of_cell(centre: Point) -> Self {
        Self::leading(Pose { at: centre, facing: Facing::NORTH }, 400, 400, 200)
    }

    pub fn placed(&self, pose: Pose) -> Self {
        Self::leading(pose, self.width, self.depth, self.lead)
    }

    pub fn moved_to(&self, at: Point) -> Self {
        let way = at - self.pose.at;
        let bounds = Bounds { min: self.bounds.min + way, max: self.bounds.max + way };
        Self { pose: Pose { at, ..self.pose }, corners: self.corners.map(|corner| corner + way), bounds, ..*self }
    }

    pub fn grown(&self, margin: Length) -> Self {
        Self::leading(self.pose, self.width + 2 * margin, self.depth + 2 * margin, self.lead + margin)
    }

    pub fn centre(&self) -> Point {
        self.pose.offset(0, self.lead - self.depth / 2)
    }

    /// Front, right, rear, left.
    pub fn edges(&self) -> [Segment; 4] {
        [0, 1, 2, 3].map(|n| Segment::new(self.corners[n], self.corners[(n + 1) % 4]))
    }

    pub fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point) && self.edges().iter().all(|edge| edge.side(point) >= 0)
    }

    pub fn nearest(&self, point: Point) -> Point {
        let (right, ahead) = self.pose.relative(point);
        match (right.clamp(-self.width / 2, self.width / 2), ahead.clamp(self.lead - self.depth, self.lead)) {
            within if within == (right, ahead) => point,
            (right, ahead) => self.pose.offset(right, ahead),
        }
    }

    /// The shortest line from this block to `other`, when they do not overlap.
    pub fn shortest_to(&self, other: &Self) -> Segment {
        let ours = self.corners.map(|corner| Segment::new(corner, other.nearest(corner)));
        let theirs = other.corners.map(|corner| Segment::new(self.nearest(corner), corner));
        ours.into_iter().chain(theirs).min_by_key(|line| line.way().dot(line.way())).expect("a block has corners")
    }

    pub fn gap(&self, other: &Self) -> Length {
        if self.overlaps(other) { 0 } else { self.shortest_to(other).length() }
    }

    pub fn is_within(&self, reach: Length, other: &Self) -> bool {
        self.bounds.grown(reach).meets(&other.bounds) && self.gap(other) <= reach
    }

    /// Blocks that only touch do not overlap.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.runs_into(Point::default(), other)
    }

    /// Whether this block, slid along `way`, would at any moment overlap `other`.
    #[inline]
    pub fn runs_into(&self, way: Point, other: &Self) -> bool {
        let slid = Bounds { min: self.bounds.min + way, max: self.bounds.max + way };
        self.bounds.joined(slid).meets(&other.bounds) && self.is_never_parted(way, other)
    }

    /// How far toward `to` this block can slide before it meets any of `others`.
    pub fn free_run(&self, to: Point, others: &[Self]) -> Point {
        let from = self.pose.at;
        let is_free = |end: Point| !others.iter().any(|other| self.runs_into(end - from, other));
        if is_free(to) {
            return to;
        }
        let (mut free, mut barred) = (0, from.distance(to));
        while barred - free > 1 {
            let middle = (free + barred) / 2;
            if is_free(from.toward(to, middle)) { free = middle } else { barred = middle }
        }
        from.toward(to, free - 2 * ROUNDING)
    }

    /// The test of separating axes.
    fn is_never_parted(&self, way: Point, other: &Self) -> bool {
        let parted_along = |axis: Point, length: i64| {
            let ((low, high), (other_low, other_high)) = (self.shadow(axis), other.shadow(axis));
            let (slide, slack) = (axis.dot(way), ROUNDING * length);
            high + slide.max(0) <= other_low + slack || other_high <= low + slide.min(0) + slack
        };
        let [ours, theirs] = [self, other].map(|block| block.pose.facing.vector());
        let across = |axis: Point| Point::new(-axis.y, axis.x);
        let parted = [theirs, across(theirs), ours, across(ours)].into_iter().any(|axis| parted_along(axis, UNIT))
            || (way != Point::default() && parted_along(across(way), Point::default().distance(way)));
        !parted
    }

    /// Whether `line` passes through the inside; grazing an edge or a corner does not count.
    pub fn is_cut_by(&self, line: Segment) -> bool {
        let (corners, bounds) = ([line.from; 4], Bounds::around([line.from]));
        Self { width: 0, depth: 0, corners, bounds, ..*self }.runs_into(line.way(), self)
    }

    fn shadow(&self, axis: Point) -> (i64, i64) {
        let [a, b, c, d] = self.corners.map(|corner| axis.dot(corner));
        (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    /// The nearest part that is at most `arc` degrees off the facing of `viewer`.
    pub fn nearest_in_arc(&self, viewer: Pose, arc: i64) -> Option<Point> {
        let nearest = self.nearest(viewer.at);
        if viewer.covers(arc, nearest) {
            return Some(nearest);
        }
        // Otherwise the answer lies on one edge of the arc.
        let beyond = viewer.at.distance(nearest) + self.width + self.depth;
        let rays = [-arc, arc].map(|turn| Pose { facing: viewer.facing.turned(turn), ..viewer }.offset(0, beyond));
        let cuts = rays.into_iter().flat_map(|end| self.edges().map(|edge| Segment::new(viewer.at, end).meeting(edge)));
        let grazed = self.corners.into_iter().filter(|&corner| viewer.covers(arc, corner));
        cuts.flatten().chain(grazed).min_by_key(|point| point.distance_squared(viewer.at))
    }

    /// The places where this block, keeping its facing, would stand corner to corner with `other`: the turning
    /// points of the shortest way round it.
    pub fn places_around(&self, other: &Self, margin: Length) -> Vec<Point> {
        let diagonal = |block: &Self, corner: usize| block.pose.facing.turned(90 * corner as i64 - 45);
        let wide = self.grown(margin);
        let pairs = (0..4).flat_map(|ours| (0..4).map(move |theirs| (ours, theirs)));
        pairs
            .filter(|&(ours, theirs)| diagonal(self, ours).angle_to(diagonal(other, theirs)) > 90)
            .map(|(ours, theirs)| other.corners[theirs] - (wide.corners[ours] - self.pose.at))
            .collect()
    }
}

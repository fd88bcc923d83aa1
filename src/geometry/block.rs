//! Rectangles at any facing: a base, or a whole unit. Ranges, contact and collisions between units
//! are all measured here.

use super::bounds::Bounds;
use super::facing::{Facing, UNIT};
use super::length::{INCH, Length};
use super::point::Point;
use super::pose::Pose;
use super::segment::Segment;

/// How far two blocks may seem to run into each other through rounding alone.
const ROUNDING: Length = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Block {
    pub pose: Pose,
    pub width: Length,
    pub depth: Length,
    /// How far its front edge is ahead of its pose. A unit on a board stands about the centre
    /// of its cell.
    pub lead: Length,
    /// Clockwise from the front left.
    pub corners: [Point; 4],
    pub bounds: Bounds,
}

impl Block {
    pub fn new(pose: Pose, width: Length, depth: Length) -> Self {
        Self::leading(pose, width, depth, 0)
    }

    /// A block whose front edge is `lead` ahead of its pose.
    pub fn leading(pose: Pose, width: Length, depth: Length, lead: Length) -> Self {
        let half = width / 2;
        let rear = lead - depth;
        let corners = [
            pose.offset(-half, lead),
            pose.offset(half, lead),
            pose.offset(half, rear),
            pose.offset(-half, rear),
        ];
        Self {
            pose,
            width,
            depth,
            lead,
            corners,
            bounds: Bounds::around(corners),
        }
    }

    /// The part of a board's cell that counts for an arc of fire.
    pub fn middle_of_cell(centre: Point) -> Self {
        const SIDE: Length = 4 * INCH;
        let pose = Pose {
            at: centre,
            facing: Facing::NORTH,
        };
        Self::leading(pose, SIDE, SIDE, SIDE / 2)
    }

    pub fn placed(&self, pose: Pose) -> Self {
        Self::leading(pose, self.width, self.depth, self.lead)
    }

    pub fn moved_to(&self, at: Point) -> Self {
        let shift = at - self.pose.at;
        Self {
            pose: Pose { at, ..self.pose },
            corners: self.corners.map(|corner| corner + shift),
            bounds: self.bounds.moved_by(shift),
            ..*self
        }
    }

    pub fn grown(&self, margin: Length) -> Self {
        Self::leading(
            self.pose,
            self.width + 2 * margin,
            self.depth + 2 * margin,
            self.lead + margin,
        )
    }

    pub fn centre(&self) -> Point {
        self.pose.offset(0, self.lead - self.depth / 2)
    }

    /// Front, right, rear, left.
    pub fn edges(&self) -> [Segment; 4] {
        Segment::edges_of_quad(&self.corners)
    }

    pub fn contains(&self, point: Point) -> bool {
        self.bounds.contains(point) && self.edges().iter().all(|edge| edge.side(point) >= 0)
    }

    /// The point of the block that is nearest to `point`, which is itself if it is inside.
    pub fn nearest(&self, point: Point) -> Point {
        let (right, ahead) = self.pose.relative(point);
        let nearest_right = right.clamp(-self.width / 2, self.width / 2);
        let nearest_ahead = ahead.clamp(self.lead - self.depth, self.lead);
        if nearest_right == right && nearest_ahead == ahead {
            return point;
        }
        self.pose.offset(nearest_right, nearest_ahead)
    }

    /// The shortest line from this block to `other`, when they do not overlap.
    pub fn shortest_to(&self, other: &Self) -> Segment {
        let ours = self
            .corners
            .map(|corner| Segment::new(corner, other.nearest(corner)));
        let theirs = other
            .corners
            .map(|corner| Segment::new(self.nearest(corner), corner));
        ours.into_iter()
            .chain(theirs)
            .min_by_key(|line| line.way().length_squared())
            .expect("a block has corners")
    }

    pub fn gap(&self, other: &Self) -> Length {
        if self.overlaps(other) {
            0
        } else {
            self.shortest_to(other).length()
        }
    }

    pub fn is_within(&self, reach: Length, other: &Self) -> bool {
        self.bounds.grown(reach).meets(&other.bounds) && self.gap(other) <= reach
    }

    /// Blocks that only touch do not overlap.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.runs_into(Point::ZERO, other)
    }

    /// Whether this block, slid along `slide`, would at any moment overlap `other`.
    #[inline]
    pub fn runs_into(&self, slide: Point, other: &Self) -> bool {
        let swept = self.bounds.joined(self.bounds.moved_by(slide));
        swept.meets(&other.bounds) && !self.has_separating_axis(slide, other)
    }

    /// How far toward `to` this block can slide before it meets any of `others`.
    pub fn free_run(&self, to: Point, others: &[Self]) -> Point {
        let from = self.pose.at;
        let is_free = |end: Point| !others.iter().any(|other| self.runs_into(end - from, other));
        if is_free(to) {
            return to;
        }
        let mut free = 0;
        let mut blocked = from.distance(to);
        while blocked - free > 1 {
            let middle = (free + blocked) / 2;
            if is_free(from.toward(to, middle)) {
                free = middle;
            } else {
                blocked = middle;
            }
        }
        from.toward(to, free - 2 * ROUNDING)
    }

    /// Two convex shapes are apart just when their projections on some axis are. Only the axes
    /// across their edges need trying, and a sliding block has an edge along `slide` too.
    #[inline(never)] // Keeps `runs_into` small, since its box test settles most calls.
    fn has_separating_axis(&self, slide: Point, other: &Self) -> bool {
        let separates = |axis: Point, axis_length: i64| {
            let ours = self.projection(axis).swept(axis.dot(slide));
            ours.is_apart_from(other.projection(axis), ROUNDING * axis_length)
        };
        let ours = self.pose.facing.vector();
        let theirs = other.pose.facing.vector();
        let axes = [theirs, theirs.perpendicular(), ours, ours.perpendicular()];
        if axes.into_iter().any(|axis| separates(axis, UNIT)) {
            return true;
        }
        slide != Point::ZERO && separates(slide.perpendicular(), Point::ZERO.distance(slide))
    }

    /// Whether `line` passes through the inside; grazing an edge or a corner does not count.
    pub fn is_cut_by(&self, line: Segment) -> bool {
        let dot = Self {
            width: 0,
            depth: 0,
            corners: [line.from; 4],
            bounds: Bounds::around([line.from]),
            ..*self
        };
        dot.runs_into(line.way(), self)
    }

    fn projection(&self, axis: Point) -> Projection {
        let [a, b, c, d] = self.corners.map(|corner| axis.dot(corner));
        Projection {
            low: a.min(b).min(c).min(d),
            high: a.max(b).max(c).max(d),
        }
    }

    /// The nearest part that is at most `arc` degrees off the facing of `viewer`.
    pub fn nearest_in_arc(&self, viewer: Pose, arc: i64) -> Option<Point> {
        let nearest = self.nearest(viewer.at);
        if viewer.covers(arc, nearest) {
            return Some(nearest);
        }
        // Otherwise the answer lies on one edge of the arc.
        let far_enough = viewer.at.distance(nearest) + self.width + self.depth;
        let arc_edges = [-arc, arc].map(|turn| {
            let turned = Pose {
                facing: viewer.facing.turned(turn),
                ..viewer
            };
            Segment::new(viewer.at, turned.offset(0, far_enough))
        });
        let crossings = arc_edges
            .into_iter()
            .flat_map(|ray| self.edges().map(|edge| ray.meeting(edge)))
            .flatten();
        let corners_in_arc = self
            .corners
            .into_iter()
            .filter(|&corner| viewer.covers(arc, corner));
        crossings
            .chain(corners_in_arc)
            .min_by_key(|point| point.distance_squared(viewer.at))
    }

    /// The places where this block, keeping its facing, would stand corner to corner with `other`:
    /// the turning points of the shortest way round it.
    pub fn places_around(&self, other: &Self, margin: Length) -> Vec<Point> {
        let with_margin = self.grown(margin);
        let mut places = Vec::new();
        for (ours, &our_corner) in with_margin.corners.iter().enumerate() {
            for (theirs, &their_corner) in other.corners.iter().enumerate() {
                let face_each_other = self
                    .corner_facing(ours)
                    .angle_to(other.corner_facing(theirs))
                    > 90;
                if face_each_other {
                    places.push(their_corner - (our_corner - self.pose.at));
                }
            }
        }
        places
    }

    /// The way that the corner with this index points.
    fn corner_facing(&self, corner: usize) -> Facing {
        self.pose.facing.turned(90 * corner as i64 - 45)
    }
}

/// The stretch of an axis that a shape covers.
#[derive(Clone, Copy)]
struct Projection {
    low: i64,
    high: i64,
}

impl Projection {
    /// All that it covers while it moves by `shift`.
    fn swept(self, shift: i64) -> Self {
        Self {
            low: self.low + shift.min(0),
            high: self.high + shift.max(0),
        }
    }

    /// Whether the two overlap by no more than `slack`.
    fn is_apart_from(self, other: Self, slack: i64) -> bool {
        self.high <= other.low + slack || other.high <= self.low + slack
    }
}

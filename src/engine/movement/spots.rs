//! Searches outward from a point for somewhere to stand.

use std::iter;

use crate::geometry::{Facing, INCH, Length, Point};

/// The distance from each ring of spots to the next.
const RING_SPACING: Length = INCH / 2;
/// The spots of one ring, as turns from the first direction, in the order in which they are tried.
const TURNS: [i64; 8] = [0, 45, -45, 90, -90, 135, -135, 180];

/// `centre`, and then ever wider rings round it out to `reach`, each starting toward `first`.
pub fn spots_around(centre: Point, first: Facing, reach: Length) -> impl Iterator<Item = Point> {
    let ring = move |radius: Length| TURNS.map(|turn| centre + first.turned(turn).step(radius));
    let radii = (1..=reach / RING_SPACING).map(|number| number * RING_SPACING);
    iter::once(centre).chain(radii.flat_map(ring))
}

/// The first point that passes `test`, trying `centre` and then ever wider rings round it.
pub fn nearest_spot(
    centre: Point,
    first: Facing,
    reach: Length,
    mut test: impl FnMut(Point) -> bool,
) -> Option<Point> {
    spots_around(centre, first, reach).find(|&point| test(point))
}

//! Plane geometry in whole hundredths of an inch and whole degrees, so that every machine gets the same answer.
//!
//! x runs east and y south. Distances are rounded up and steps are truncated, so "within 12 inches" is exact and no
//! step is longer than asked.

mod block;
mod facing;
mod grid;
mod point;
mod segment;
mod shape;
mod way;

pub use block::{Block, Pose};
pub use facing::Facing;
pub use grid::{Cell, Grid, GridKind};
pub use point::{Bounds, INCH, Inches, Length, Point, bounded, bounded_if_any};
pub use segment::Segment;
pub use shape::{Outline, Path, quads_overlap};
pub use way::{Obstacles, find_way};

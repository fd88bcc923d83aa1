//! Plane geometry in whole hundredths of an inch and whole degrees, so that every machine gets the
//! same answer.
//!
//! x runs east and y south. Distances are rounded up and steps are truncated, so "within 12 inches"
//! is exact and no step is longer than asked.

mod block;
mod bounds;
mod cell;
mod facing;
mod grid;
mod grid_distance;
mod grid_wording;
mod length;
mod outline;
mod path;
mod pathfinding;
mod point;
mod pose;
mod segment;

pub use block::Block;
pub use bounds::Bounds;
pub use cell::Cell;
pub use facing::Facing;
pub use grid::{Grid, GridKind};
pub use length::{INCH, Inches, Length, bounded, bounded_if_any};
pub use outline::{Outline, quads_overlap};
pub use path::Path;
pub use pathfinding::{Obstacles, find_way};
pub use point::Point;
pub use pose::Pose;
pub use segment::Segment;

//! What terrain does to movement, sight and cover. Every rule set shares it.

mod arcs;
pub mod board;
mod footing;
mod going;
mod ground;
mod road;
pub mod shelter;
mod sight;
mod stretch;

pub use arcs::{ARC, aspect};
pub use footing::Footing;
pub use going::Going;
pub use ground::{Ground, is_way_open};
pub use road::{RoadUse, road_between};
pub use sight::{Sight, SightDepths};
pub use stretch::{Breadth, CrossingCost, stretches};

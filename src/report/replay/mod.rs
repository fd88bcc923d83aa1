//! A whole game on one web page, a step at a time, with each side's strength and luck.

mod luck;
mod packing;
mod page;
mod sides;
mod strength_chart;

pub use page::{Replay, Snapshot};

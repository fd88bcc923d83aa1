//! Whole battles played in memory, with nothing logged, to see how a scenario is balanced.

mod play;
mod totals;

pub use play::{OrderSource, fight, simulate};
pub use totals::{SimulationTotals, interval};

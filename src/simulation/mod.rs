//! Whole battles played in memory, with nothing logged, to see how a scenario is balanced.

mod play;
mod totals;

pub use play::{Player, fight, simulate};
pub use totals::{SimulationTotals, interval};

//! Reads a player's orders back in words, with what they will come to if the enemy stands still.

mod bodies;
mod cancellations;
mod deadlocks;
mod later_turns;
mod sheet;
mod unit;

pub use sheet::ReadBack;
pub use unit::as_read_back;

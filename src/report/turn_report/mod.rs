//! The report that each commander gets after a turn, and the briefing before the first.

mod briefing;
mod gauge;
mod how_to_answer;
mod proofs;
mod report;
mod unit_lists;

pub use report::{Report, position};

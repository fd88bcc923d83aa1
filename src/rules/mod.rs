//! The rule sets, one folder each. Nothing here reads a file or a clock, and nothing uses a float.
//!
//! No rule set uses another, and all have the same shape. `turn.rs` has the sequence of play, and
//! calls a file for each step. `house.rs` has the house values, `troops.rs` the unit types,
//! `movement.rs` the rates of movement, and `orders.rs` the orders that are refused. `estimates.rs`
//! is for the deputy, `guide.rs` for the briefing, `actions.rs` for the log, and `wording.rs` for
//! reports.

mod ladder;
mod pike;
mod rifle;

mod entry_points;
mod registry;
mod rule_set;

pub use entry_points::{
    advise, apply_ruling, forecast, open, play_round, read_each, read_orders, recruit, side_ahead,
    why_wake, with_estimates_and_terrain,
};
pub use registry::{
    all_ammunition, built_in_scenarios, built_ins, load, read_scenario, rule_set, rule_sets,
    wording,
};
pub use rule_set::RuleSet;

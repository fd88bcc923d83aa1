//! The rule sets, a folder to each. Nothing here reads a file or a clock, and nothing uses a float.

mod ladder;
mod pike;
mod rifle;

mod entry_points;
mod registry;
mod rule_set;

pub use entry_points::{
    advise, consult, forecast, open, play_round, read_each, read_orders, recruit, rule, side_ahead,
};
pub use registry::{all_ammunition, built_in_scenarios, built_ins, load, read_scenario, rule_set, rule_sets, wording};
pub use rule_set::RuleSet;

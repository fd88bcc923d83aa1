//! What the rule sets share. Nothing here reads a file or a clock, and nothing uses a float.
//!
//! A `Battle` is the whole position, and changes only by events (`apply`). A rule set implements
//! `Rules` (`contract`), and emits events through a `Play`. `round` is where a turn starts.

mod act;
pub(crate) mod advice;
mod apply;
mod arrivals;
mod battle;
mod condition;
mod contract;
mod deployment;
mod examples;
pub(crate) mod fog;
pub(crate) mod forecast;
pub(crate) mod house;
mod missions;
pub(crate) mod movement;
mod play;
pub(crate) mod refusals;
pub(crate) mod round;
pub(crate) mod ruling;
pub(crate) mod sequence;
pub(crate) mod spatial_index;
mod standing_room;
pub(crate) mod targeting;
pub(crate) mod terrain;
pub(crate) mod terrain_queries;
mod threats;
mod toss;
mod unit;
mod unseen_fire;
pub(crate) mod validate_orders;
pub(crate) mod victory;
pub(crate) mod volley;
pub(crate) mod waking;

pub use act::RulingAct;
pub use battle::Battle;
pub use contract::{Half, Rules};
pub use play::Play;
pub use ruling::drawn_onto_table;
pub use unit::Unit;

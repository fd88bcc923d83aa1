//! What the rule sets share. Nothing here reads a file or a clock, and nothing uses a float.

pub(crate) mod advice;
pub(crate) mod apply;
pub(crate) mod arrivals;
pub(crate) mod battle;
pub(crate) mod condition;
pub(crate) mod contract;
pub(crate) mod deployment;
pub(crate) mod examples;
pub(crate) mod fog;
pub(crate) mod forecast;
pub(crate) mod house;
pub(crate) mod movement;
pub(crate) mod refusals;
pub(crate) mod round;
pub(crate) mod ruling;
pub(crate) mod sequence;
pub(crate) mod spatial_index;
pub(crate) mod targeting;
pub(crate) mod terrain;
pub(crate) mod terrain_queries;
pub(crate) mod threats;
pub(crate) mod toss;
pub(crate) mod victory;
pub(crate) mod volley;

pub(crate) mod play;
mod unseen_fire;
pub use battle::{Battle, Unit};
pub use contract::{Half, Rules};
pub use play::Play;
pub use ruling::{Act, drawn_onto_table};

//! The order language: from what a player typed to what each unit is to do. `docs/orders.md`
//! describes it.
//!
//! `sheet` reads a whole submission. It has `joining` put together the orders that run over
//! several lines, and `grammar` read each into the types of `syntax`, with the names in a `roster`.
//! `draft` edits orders that are still being written, and `sorting` tells orders from chat.

mod draft;
mod grammar;
mod joining;
mod names;
mod phrase;
mod refusal;
mod roster;
mod sheet;
mod sorting;
mod sweeps;
mod syntax;

pub use draft::Draft;
pub use joining::{Line, is_sequel};
pub use refusal::Refusal;
pub use roster::{Allegiance, Ammunition, Roster, RosterUnit};
pub use sheet::{MAX_MEGABYTES, Sheet};
pub use sorting::{Likeness, names_own_troops};
pub use syntax::*;

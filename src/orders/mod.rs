//! The order language: from what a player typed to what each unit is to do. `docs/orders.md` describes it.

mod clause;
mod condition;
mod cursor;
mod draft;
mod intent;
mod joining;
mod movement;
mod names;
mod parts_of_speech;
mod place;
mod sentence;
mod sheet;
mod sorting;
mod subject;
mod syntax;
mod vocabulary;

pub use draft::Draft;
pub use intent::names_own_troops;
pub use joining::is_sequel;
pub use names::{Allegiance, Listed, Roster};
pub use sheet::{Line, MAX_MEGABYTES, Refusal, Sheet, Signal};
pub use sorting::Likeness;
pub use syntax::*;

pub use vocabulary::Ammunition;

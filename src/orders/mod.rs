//! The order language: from what a player typed to what each unit is to do. `docs/orders.md` describes it.

mod clause;
mod condition;
mod cursor;
mod joining;
mod movement;
mod names;
mod place;
mod sentence;
mod sheet;
mod sorting;
mod subject;
mod syntax;
mod vocabulary;

pub use joining::is_sequel;
pub use names::{Listed, Roster, Standing};
pub use sheet::{Line, MAX_MEGABYTES, Sheet, Signal, Veto};
pub use sorting::Likeness;
pub use syntax::*;

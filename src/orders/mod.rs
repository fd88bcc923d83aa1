//! The order language: from what a player typed to what each unit is to do. `docs/orders.md`
//! describes it.
//!
//! `sheet` reads a whole submission. It has `joining` put together the orders that run over
//! several lines, and `grammar` read each into the types of `syntax`, with the names in a `roster`.
//! `order_book` hands each sentence to its units, as `bodies` fits it to them. `written` adds up what
//! one unit is told, with `amending` for the orders that it had. `calling` makes new `groups`.
//! `draft` edits orders that are still being written, and `sorting` tells orders from chat.

mod amending;
mod bodies;
mod calling;
mod contradictions;
mod draft;
mod english;
mod grammar;
mod groups;
mod joining;
mod likeness;
mod names;
mod offers;
mod order_book;
mod phrase;
mod refusal;
mod roster;
mod sheet;
mod statement;
mod sweeps;
mod syntax;
mod written;

pub use draft::Draft;
pub use groups::KnownGroup;
pub use joining::{Line, is_sequel};
pub use likeness::Likeness;
pub use offers::{HeldLine, Offers};
pub use refusal::Refusal;
pub use roster::{Allegiance, Ammunition, Circumstances, Roster, RosterUnit};
pub use sheet::{MAX_MEGABYTES, READER_REVISION, Sheet};
pub use syntax::*;

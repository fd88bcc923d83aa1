//! The order language: from what a player typed to what each unit is to do. `docs/orders.md`
//! describes it.
//!
//! `sheet_reader` reads a whole submission into a `sheet`. It has `joining` put together the orders
//! that run over several lines, and `statement` say what each comes to. `grammar` reads tidy words
//! into the types of `syntax`, with the names in a `roster`, and `english` puts any other words into
//! tidy ones. What is in doubt is kept among the `offers`, until `answering` finds it taken.
//!
//! `order_book` hands each sentence to its units, as `bodies` fits it to them. `written` adds up what
//! one unit is told, with `amending` for the orders that it had. `calling` makes new `groups`.
//! `draft` and `rewriting` edit orders that are still being written, and
//! `likeness` tells orders from chat.

mod amending;
mod answering;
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
mod rewriting;
mod roster;
mod sheet;
mod sheet_reader;
mod statement;
mod sweeps;
mod syntax;
mod written;

pub use draft::Draft;
pub use groups::KnownGroup;
pub use joining::{Line, is_sequel};
pub use likeness::Likeness;
pub use offers::Offers;
pub use refusal::Refusal;
pub use rewriting::with_offer_written_out;
pub use roster::{Allegiance, Ammunition, Circumstances, Roster, RosterUnit};
pub use sheet::{MAX_MEGABYTES, READER_REVISION, Sheet};
pub use statement::as_message;
pub use syntax::*;

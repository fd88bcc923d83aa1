//! Step 5 of a tick: writes the letters that a game owes, each as of the commit that owes it.
//!
//! `letter` does what is the same for all, and picks `report`, `archive`, `answer` or `notes` to
//! write the body.

mod answer;
mod archive;
mod body;
mod letter;
mod notes;
mod report;
mod source;

pub use letter::{compose_letter, deadline_for, quotable_texts};

//! The log's entries, and their fold into the state of a game.

mod entry;
mod state;
mod viewing;

pub use entry::{Commit, Entry, Opening, Private, Resolution, Start, Submission};
pub use state::{Desk, Round, State};

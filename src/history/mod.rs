//! The log's entries, and their fold into the state of a game.

mod entry;
mod letters;
mod state;
mod viewing;

pub use entry::{Commit, Entry, Letter, Mail, Opening, Postal, Private, Resolution, Start, Submission};
pub use letters::{Correspondence, Owing, Player};
pub use state::{Desk, Round, State};

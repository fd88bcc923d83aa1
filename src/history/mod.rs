//! The log's entries, and their fold into the state of a game.

mod clock;
mod course;
mod entry;
mod letters;
mod notices;
mod room;
mod round;
mod state;
mod veil;
mod viewing;

pub use course::{Beat, Course, Played, Stage};
pub use entry::{
    Commit, Entry, Letter, Mail, Opening, Postal, Private, Resolution, Ruling, Sitting, Start, Submission, Surrender,
    with_reason,
};
pub use letters::{Correspondence, Owing, Player};
pub use round::{Desk, Round};
pub use state::State;
pub use viewing::{Eye, Scene};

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

pub use course::{Course, PlayedRound, ReportStage, TimelineEntry};
pub use entry::{
    Commit, Entry, Letter, Mail, Opening, Postal, Private, Resolution, RoomClock, Ruling, Start, Submission, Surrender,
    with_reason,
};
pub use letters::{MailState, OutboxItem, Player};
pub use round::{Round, SubmissionStatus};
pub use state::State;
pub use viewing::{Scene, Viewer};

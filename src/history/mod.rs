//! The log's entries, and their fold into the state of a game.

mod clock;
mod entry;
mod letters;
mod notices;
mod old_formats;
mod round;
mod state;
mod table;

pub use entry::{
    AdminEvent, Commit, Entry, Letter, Mail, Opening, Private, Recipient, Resolution, RoomClock, Ruling, Start,
    Submission, Surrender, with_reason,
};
pub use letters::{ClockState, MailState, OutboxItem, Player, Seats};
pub use round::{Round, SubmissionStatus};
pub use state::State;
pub use table::{BattleRecord, PlayedRound, ReportStage, TableState, TimelineEntry, Witnessed};

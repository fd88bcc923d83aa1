//! The entries of a game's log, and the state that they add up to.
//!
//! A log is a list of `Commit`s, each with one or more `Entry`s. `State::fold` applies them in
//! order. The state keeps four things apart: the table (`TableState`), who plays (`Seats`), the
//! mail (`MailState`) and the clock (`ClockState`). A rollback takes back only the table.

mod admin_event;
mod announcements;
mod apply_admin;
mod battle_record;
mod deadline;
mod entry;
mod fold;
mod fold_error;
mod notices;
mod old_formats;
mod outbox;
mod private;
mod round;
mod ruling;
mod seats;
mod sleep;
mod state;
mod submission_status;
mod table;
mod timeline;

pub use admin_event::{AdminEvent, Letter, RoomClock, Surrender};
pub use battle_record::{BattleRecord, Witnessed};
pub use deadline::ClockState;
pub use entry::{Commit, Entry, Opening, Resolution, Start, Submission};
pub use outbox::{MailState, OutboxItem};
pub use private::{Mail, Private, Recipient};
pub use round::Round;
pub use ruling::{Ruling, with_reason};
pub use seats::{Player, Seats};
pub use sleep::{Sleep, Sleepers};
pub use state::State;
pub use submission_status::SubmissionStatus;
pub use table::{ReportStage, TableState};
pub use timeline::{PlayedRound, TimelineEntry};

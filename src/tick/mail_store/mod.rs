//! The `mail` folder on disk: each game mail as it came, and a journal of arrivals, held mail and
//! notes for the umpire.

mod journal;
mod store;
mod stored_mail;

pub use journal::{Held, UmpireNote};
pub use store::{MailFolder, MailStore, UNKNOWN_SENDER, file_id, held_mail};
pub use stored_mail::{StoredMail, time_written};

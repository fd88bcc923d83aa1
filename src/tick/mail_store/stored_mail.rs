//! What is known of a stored mail besides its contents: mainly when it came and was written.

use jiff::Timestamp;

use crate::email::Incoming;

pub struct StoredMail {
    /// The name of its file, without the extension.
    pub id: String,
    /// When its sender wrote it, as far as that can be believed.
    pub written: Timestamp,
    pub arrived: Timestamp,
    /// How many mails came before it, if the journal says.
    pub serial: Option<usize>,
    /// Whether it was too large to keep whole.
    pub is_cut: bool,
}

/// When a mail was written, as far as that can be believed: no later than it arrived.
pub fn time_written(mail: &Incoming, arrived: Timestamp) -> Timestamp {
    mail.date.map_or(arrived, |date| date.min(arrived))
}

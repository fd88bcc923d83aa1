//! A message as a mailbox gives it up, and whoever takes it.

use jiff::Timestamp;

use crate::error::Result;

/// The largest message.
pub const MAX_MEGABYTES: u64 = 25;
/// How much is kept of a message that is larger: enough for its headers.
pub(super) const STUB: usize = 64 << 10;

#[derive(Clone)]
pub struct Arrival {
    pub raw: Vec<u8>,
    /// When it reached the mailbox, where that is known.
    pub time: Option<Timestamp>,
    /// Whether `raw` is only its start.
    pub is_cut: bool,
}

impl Arrival {
    /// Just the headers of the message that starts with these bytes.
    pub(super) fn head_of(start: &[u8], time: Option<Timestamp>) -> Self {
        let start = &start[..start.len().min(STUB)];
        let gap = [&b"\n\n"[..], b"\n\r\n"].into_iter().filter_map(|gap| memchr::memmem::find(start, gap)).min();
        Self { raw: [&start[..gap.unwrap_or(start.len())], b"\n\n"].concat(), time, is_cut: true }
    }
}

/// Takes in what it wants from a mailbox, which may be full of other people's mail.
pub trait Collector {
    /// Whether a message with these headers is worth reading.
    fn wants(&self, head: &Arrival) -> bool;

    /// The mailbox is not asked for this message again once this has succeeded.
    fn keep(&mut self, arrival: Arrival) -> Result<()>;
}

/// A message that is there, but could not be had this time.
pub struct Missed {
    /// Says which, in words that stay the same from pass to pass.
    pub place: String,
    /// Its headers, if that much was given.
    pub head: Option<Arrival>,
    pub why: String,
}

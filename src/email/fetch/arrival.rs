//! A raw message as it comes from a mailbox, and the trait by which the caller receives it.

use jiff::Timestamp;
use memchr::memmem;

use crate::error::Result;

/// The size of the largest message that is read whole.
pub const MAX_MEGABYTES: u64 = 25;
pub const MAX_BYTES: u64 = MAX_MEGABYTES * 1024 * 1024;
/// How much is kept of a message that is larger: enough for its headers.
pub const HEADER_BYTES: usize = 64 * 1024;

#[derive(Clone)]
pub struct RawMessage {
    pub raw: Vec<u8>,
    /// When it reached the mailbox, where that is known.
    pub time: Option<Timestamp>,
    /// Whether `raw` is only its start.
    pub is_cut: bool,
}

impl RawMessage {
    pub(super) fn new(raw: Vec<u8>, time: Option<Timestamp>) -> Self {
        Self {
            raw,
            time,
            is_cut: false,
        }
    }

    /// Just the headers of the message that starts with these bytes.
    pub(super) fn headers_only(start: &[u8], time: Option<Timestamp>) -> Self {
        let start = &start[..start.len().min(HEADER_BYTES)];
        let blank_lines = [memmem::find(start, b"\n\n"), memmem::find(start, b"\n\r\n")];
        let end = blank_lines
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(start.len());
        let raw = [&start[..end], b"\n\n"].concat();
        Self {
            raw,
            time,
            is_cut: true,
        }
    }

    pub(super) fn offer_to(self, collector: &mut dyn Collector) -> Result<()> {
        if collector.wants(&Self::headers_only(&self.raw, self.time)) {
            collector.keep(self)?;
        }
        Ok(())
    }
}

/// Takes what it wants from a mailbox, which may be full of other people's mail.
pub trait Collector {
    /// Whether a message with these headers is worth reading.
    fn wants(&self, head: &RawMessage) -> bool;

    /// The mailbox is not asked for this message again once this has succeeded.
    fn keep(&mut self, arrival: RawMessage) -> Result<()>;
}

/// A message that is there, but could not be fetched this time.
pub struct Missed {
    /// Says which message, in words that stay the same from tick to tick.
    pub place: String,
    /// Its headers, if that much was fetched.
    pub head: Option<RawMessage>,
    pub why: String,
}

impl Missed {
    pub(super) fn without_headers(place: String, why: String) -> Self {
        Self {
            place,
            head: None,
            why,
        }
    }
}

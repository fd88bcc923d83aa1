//! Splits a stream of bytes into messages: many if it is an mbox, and otherwise one.
//!
//! mail-parser's own reader would split a message at an unescaped "From the hill, attack".

use std::io::{BufRead, Read};
use std::path::Path;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::arrival::{HEADER_BYTES, MAX_BYTES, RawMessage};
use crate::error::{AtPath, Result};

/// How the line before each message of an mbox starts.
pub const ENVELOPE_START: &[u8] = b"From ";
/// A longer line is read in pieces.
const MAX_LINE_BYTES: u64 = HEADER_BYTES as u64;
const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// Gives `keep` each message in `source`, which is an mbox if it starts with an envelope line.
/// Returns how many bytes came before the last message.
pub fn read_messages(
    mut source: impl BufRead,
    path: &Path,
    time: Option<Timestamp>,
    keep: &mut dyn FnMut(RawMessage) -> Result<()>,
) -> Result<u64> {
    let mut message = RawMessage::new(Vec::new(), time);
    let mut is_mbox = false;
    let mut line = Vec::new();
    let mut position = 0;
    let mut last_start = 0;
    while read_line(&mut source, &mut line).at("read", path)? > 0 {
        let is_at_line_start = message.is_cut || message.raw.ends_with(b"\n");
        let may_start_message = message.raw.is_empty() || (is_mbox && is_at_line_start);
        if may_start_message && let Some(envelope) = EnvelopeLine::parse(&line) {
            is_mbox = true;
            last_start = position;
            if !message.raw.is_empty() {
                keep(message)?;
            }
            message = RawMessage::new(Vec::new(), envelope.time);
        } else if (message.raw.len() + line.len()) as u64 > MAX_BYTES {
            message.raw.truncate(HEADER_BYTES);
            message.is_cut = true;
        } else if !message.is_cut {
            let text = if is_mbox { unescaped(&line) } else { &line };
            message.raw.extend(text);
        }
        position += line.len() as u64;
    }
    if !message.raw.trim_ascii().is_empty() {
        keep(message)?;
    }
    Ok(last_start)
}

/// Replaces `line` with the next line, and returns its length.
fn read_line(source: &mut impl BufRead, line: &mut Vec<u8>) -> std::io::Result<usize> {
    line.clear();
    source.take(MAX_LINE_BYTES).read_until(b'\n', line)
}

/// An mbox adds a `>` to any line that starts "From ", ">From ", ">>From " and so on.
fn unescaped(line: &[u8]) -> &[u8] {
    let quotes = line.iter().take_while(|&&byte| byte == b'>').count();
    if quotes > 0 && line[quotes..].starts_with(ENVELOPE_START) {
        &line[1..]
    } else {
        line
    }
}

/// A line such as "From ann@example.org Sat Jan  2 09:14:02 2027".
struct EnvelopeLine {
    /// `None` if it is in a form that cannot be read.
    time: Option<Timestamp>,
}

impl EnvelopeLine {
    fn parse(line: &[u8]) -> Option<Self> {
        let rest = std::str::from_utf8(line.strip_prefix(ENVELOPE_START)?).ok()?;
        let words: Vec<&str> = rest.split_whitespace().collect();
        // The weekday follows the sender, who may be left out.
        let weekday = words
            .iter()
            .take(2)
            .position(|word| WEEKDAYS.contains(&word.trim_end_matches(',')))?;
        let date = words[weekday + 1..].join(" ");
        if !date.contains(':') {
            return None;
        }
        let time = DateTime::strptime("%b %d %H:%M:%S %Y", &date)
            .and_then(|time| TimeZone::UTC.to_timestamp(time))
            .ok();
        Some(Self { time })
    }
}

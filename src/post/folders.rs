//! Reads mail from disk: an `.eml` file, an mbox, a Maildir or a pipe.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use jiff::Timestamp;

use crate::error::{AtPath, Result};

/// The largest message.
pub const MAX_MEGABYTES: u64 = 25;
/// How much is kept of a message that is larger: enough for its headers.
const STUB: usize = 64 << 10;

pub struct Arrival {
    pub raw: Vec<u8>,
    /// When it reached the mailbox, where that is known.
    pub time: Option<Timestamp>,
    /// Whether it was too large, so that `raw` is only its start.
    pub is_cut: bool,
}

/// Gives `keep` every message at `path`; `-` is standard input. Only files of which `is_new` are opened.
pub fn read_mail(
    path: &Path,
    is_new: &mut dyn FnMut(&Path) -> bool,
    keep: &mut dyn FnMut(Arrival) -> Result<()>,
) -> Result<()> {
    if path == Path::new("-") {
        return split(std::io::stdin().lock(), path, None, keep);
    }
    if !path.is_dir() {
        if is_new(path) {
            let file = File::open(path).at("read", path)?;
            let time = file.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.try_into().ok());
            split(BufReader::new(file), path, time, keep)?;
        }
        return Ok(());
    }
    // `new` comes before `cur`, so a message that a mail client moves meanwhile is still found.
    let is_maildir = path.join("new").is_dir() || path.join("cur").is_dir();
    let folders =
        if is_maildir { ["new", "cur", ".Junk/new", ".Junk/cur", ".Spam/new", ".Spam/cur"].as_slice() } else { &[""] };
    for folder in folders.iter().map(|name| path.join(name)).filter(|folder| folder.is_dir()) {
        let mut files: Vec<_> =
            std::fs::read_dir(&folder).at("read", &folder)?.flatten().map(|entry| entry.path()).collect();
        files.sort();
        let is_mail = |file: &&std::path::PathBuf| {
            is_maildir || file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("eml"))
        };
        for file in files.iter().filter(is_mail).filter(|file| file.is_file()) {
            read_mail(file, is_new, keep)?;
        }
    }
    Ok(())
}

/// Reads one message or, if it starts with an envelope line, an mbox. mail-parser's own reader would split a message
/// at an unescaped "From the hill, attack".
fn split(
    mut source: impl BufRead,
    path: &Path,
    time: Option<Timestamp>,
    keep: &mut dyn FnMut(Arrival) -> Result<()>,
) -> Result<()> {
    let fresh = |time| Arrival { raw: Vec::new(), time, is_cut: false };
    let (mut message, mut is_mbox, mut line) = (fresh(time), false, Vec::new());
    loop {
        line.clear();
        if source.by_ref().take(STUB as u64).read_until(b'\n', &mut line).at("read", path)? == 0 {
            return if message.raw.trim_ascii().is_empty() { Ok(()) } else { keep(message) };
        }
        let may_start = message.raw.is_empty() || (is_mbox && (message.is_cut || message.raw.ends_with(b"\n")));
        if let Some(time) = envelope_time(&line).filter(|_| may_start) {
            is_mbox = true;
            let done = std::mem::replace(&mut message, fresh(time));
            if !done.raw.is_empty() {
                keep(done)?;
            }
        } else if (message.raw.len() + line.len()) as u64 > MAX_MEGABYTES << 20 {
            message.raw.truncate(STUB);
            message.is_cut = true;
        } else if !message.is_cut {
            let quotes = line.iter().take_while(|&&byte| byte == b'>').count();
            message.raw.extend(&line[usize::from(is_mbox && quotes > 0 && line[quotes..].starts_with(b"From "))..]);
        }
    }
}

/// `Some` for a line such as "From ann@example.org Sat Jan  2 09:14:02 2027", with its time if that can be read.
fn envelope_time(line: &[u8]) -> Option<Option<Timestamp>> {
    let words: Vec<&str> = std::str::from_utf8(line.strip_prefix(b"From ")?).ok()?.split_whitespace().collect();
    let day = words
        .iter()
        .position(|word| ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"].contains(&word.trim_end_matches(',')))?;
    let date = words[day + 1..].join(" ");
    let time = jiff::civil::DateTime::strptime("%b %d %H:%M:%S %Y", &date)
        .and_then(|time| jiff::tz::TimeZone::UTC.to_timestamp(time));
    (day <= 1 && date.contains(':')).then_some(time.ok())
}

//! Reads mail from disk: an `.eml` file, an mbox, a Maildir or a pipe.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::arrival::{Arrival, MAX_MEGABYTES, STUB};
use crate::error::{AtPath, Result};

/// Gives `keep` every message at `path`; `-` is standard input.
pub fn read_mail(path: &Path, keep: &mut dyn FnMut(Arrival) -> Result<()>) -> Result<()> {
    if path == Path::new("-") {
        return split(std::io::stdin().lock(), path, None, keep).map(drop);
    }
    if !path.is_dir() {
        let file = File::open(path).at("read", path)?;
        let time = modified(&file);
        return split(BufReader::new(file), path, time, keep).map(drop);
    }
    for folder in folders_of(path) {
        let mut files = folder.files()?;
        files.sort();
        for file in files.iter().filter(|file| file.is_file()) {
            read_mail(file, keep)?;
        }
    }
    Ok(())
}

pub(super) fn modified(file: &File) -> Option<Timestamp> {
    file.metadata().and_then(|file| file.modified()).ok()?.try_into().ok()
}

/// A folder with a file to each message.
pub(super) struct Folder {
    pub path: PathBuf,
    pub is_maildir: bool,
}

/// The parts of a Maildir, or else the one plain folder.
pub(super) fn folders_of(path: &Path) -> Vec<Folder> {
    if !path.join("new").is_dir() && !path.join("cur").is_dir() {
        return vec![Folder { path: path.to_owned(), is_maildir: false }];
    }
    // `new` comes before `cur`, so a message that a mail client moves meanwhile is still found.
    let parts = ["new", "cur", ".Junk/new", ".Junk/cur", ".Spam/new", ".Spam/cur"].map(|name| path.join(name));
    parts.into_iter().filter(|path| path.is_dir()).map(|path| Folder { path, is_maildir: true }).collect()
}

impl Folder {
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let is_mail = |file: &PathBuf| {
            self.is_maildir || file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("eml"))
        };
        let entries = std::fs::read_dir(&self.path).at("read", &self.path)?;
        Ok(entries.flatten().map(|entry| entry.path()).filter(is_mail).collect())
    }
}

/// Reads one message or, if it starts with an envelope line, an mbox. mail-parser's own reader would split a message
/// at an unescaped "From the hill, attack". Returns how many bytes came before the last message.
pub(super) fn split(
    mut source: impl BufRead,
    path: &Path,
    time: Option<Timestamp>,
    keep: &mut dyn FnMut(Arrival) -> Result<()>,
) -> Result<u64> {
    let fresh = |time| Arrival { raw: Vec::new(), time, is_cut: false };
    let (mut message, mut is_mbox, mut line) = (fresh(time), false, Vec::new());
    let (mut position, mut last_start) = (0, 0);
    loop {
        line.clear();
        if source.by_ref().take(STUB as u64).read_until(b'\n', &mut line).at("read", path)? == 0 {
            if !message.raw.trim_ascii().is_empty() {
                keep(message)?;
            }
            return Ok(last_start);
        }
        let may_start = message.raw.is_empty() || (is_mbox && (message.is_cut || message.raw.ends_with(b"\n")));
        if let Some(time) = envelope_time(&line).filter(|_| may_start) {
            is_mbox = true;
            last_start = position;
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
        position += line.len() as u64;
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

//! Finds the new messages in an mbox, by keeping a bookmark at the last one that was read.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::arrival::{Collector, Missed};
use super::files::{age, modified};
use super::mbox::read_messages;
use crate::dice::Digest;
use crate::error::{AtPath, Result};
use crate::store::{Index, stamp};

/// A delivery agent's lock that is older than this has been left behind.
const STALE_LOCK: Duration = Duration::from_secs(300);
/// Enough of an mbox's last message to recognise it by.
const SAMPLE_BYTES: u64 = 4096;
const BUFFER_BYTES: usize = 64 * 1024;

/// How far an mbox has been read.
#[derive(Serialize, Deserialize)]
struct Bookmark {
    era: String,
    stamp: String,
    /// Where its last message started.
    start: u64,
    sample_length: u64,
    /// The hash of that message's first `sample_length` bytes.
    sample: Digest,
}

impl Bookmark {
    /// If the message is still where it was, nothing before it is new.
    fn is_valid_for(&self, file: &File) -> bool {
        read_at(file, self.start, self.sample_length)
            .is_ok_and(|bytes| Digest::of(bytes) == self.sample)
    }
}

pub fn read_mbox(
    path: &Path,
    era: &str,
    index: &mut Index,
    collector: &mut dyn Collector,
) -> Result<Vec<Missed>> {
    let key = format!("mbox/{}", path.display());
    let mut file = File::open(path).at("read", path)?;
    let stamp = stamp(path);
    let bookmark = index
        .get::<Bookmark>(&key)
        .filter(|bookmark| bookmark.era == era);
    if bookmark
        .as_ref()
        .is_some_and(|bookmark| bookmark.stamp == stamp)
    {
        return Ok(Vec::new());
    }
    // Half a mail could hold half an order.
    if is_being_written(&file, path).at("read", path)? {
        let place = format!("{} ({stamp})", path.display());
        let why = "mail is being written to it".to_owned();
        return Ok(vec![Missed::without_headers(place, why)]);
    }

    let resume_at = match bookmark {
        Some(bookmark) if bookmark.is_valid_for(&file) => bookmark.start,
        _ => 0,
    };
    file.seek(SeekFrom::Start(resume_at)).at("read", path)?;
    let reader = BufReader::with_capacity(BUFFER_BYTES, &file);
    let before_last = read_messages(reader, path, modified(&file), &mut |arrival| {
        arrival.offer_to(collector)
    })?;

    let start = resume_at + before_last;
    let sample = read_at(&file, start, SAMPLE_BYTES).at("read", path)?;
    let bookmark = Bookmark {
        era: era.to_owned(),
        stamp,
        start,
        sample_length: sample.len() as u64,
        sample: Digest::of(sample),
    };
    index.set(&key, &bookmark);
    Ok(Vec::new())
}

fn is_being_written(file: &File, path: &Path) -> std::io::Result<bool> {
    let length = file.metadata()?.len();
    let ends_mid_line = length > 0 && read_at(file, length - 1, 1)? != b"\n";
    let is_locked = is_recent(&path.with_added_extension("lock"));
    Ok(is_locked || (ends_mid_line && is_recent(path)))
}

fn is_recent(path: &Path) -> bool {
    age(path).is_some_and(|age| age < STALE_LOCK)
}

fn read_at(mut file: &File, start: u64, length: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

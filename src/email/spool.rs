//! Finds what is new in a Maildir or an mbox that mail is delivered to, at the cost of only what is new.
//!
//! What has been seen is kept in the index. If that is lost, everything is looked at again.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::arrival::{Arrival, Collector, Missed};
use super::files::{Folder, folders_of, modified, split};
use crate::dice::Digest;
use crate::error::{AtPath, Result};
use crate::store::{Index, stamp};

/// A Maildir's files never change. Up to this many are checked for that all the same, since it costs little.
const FEW_FILES: usize = 500;
/// Some file systems tell the time no more finely than this.
const TIME_STEP: Duration = Duration::from_secs(3);
/// A delivery agent's lock that is older than this has been left behind.
const STALE_LOCK: Duration = Duration::from_secs(300);
/// Enough of an mbox's last message to know it again by.
const SAMPLE: u64 = 4096;

/// Offers `collector` each message at `path` that has not been seen in this `era`.
pub fn read_spool(path: &Path, era: &str, index: &mut Index, collector: &mut dyn Collector) -> Result<Vec<Missed>> {
    if !path.is_dir() {
        return read_mbox(path, era, index, collector);
    }
    let mut missed = Vec::new();
    for folder in folders_of(path) {
        missed.extend(read_folder(&folder, era, index, collector)?);
    }
    Ok(missed)
}

fn offer(arrival: Arrival, collector: &mut dyn Collector) -> Result<()> {
    if collector.wants(&Arrival::head_of(&arrival.raw, arrival.time)) { collector.keep(arrival) } else { Ok(()) }
}

fn age(path: &Path) -> Option<Duration> {
    path.metadata().and_then(|file| file.modified()).ok()?.elapsed().ok()
}

fn read_folder(folder: &Folder, era: &str, index: &mut Index, collector: &mut dyn Collector) -> Result<Vec<Missed>> {
    let key = format!("folder/{}", folder.path.display());
    let state = format!("{era} {}", stamp(&folder.path));
    if index.get::<String>(&key).is_some_and(|known| known == state) {
        return Ok(Vec::new());
    }
    let is_at_rest = age(&folder.path).is_some_and(|age| age > TIME_STEP);
    let files = match folder.files() {
        Ok(files) => files,
        Err(error) => {
            return Ok(vec![Missed { place: folder.path.display().to_string(), head: None, why: error.cause }]);
        }
    };
    let goes_by_name = folder.is_maildir && files.len() > FEW_FILES;
    let known: HashSet<u64> = index.list(&key).into_iter().collect();
    let (mut seen, mut unseen) = (Vec::with_capacity(files.len()), Vec::new());
    for file in files {
        let hash = fingerprint(&file, era, goes_by_name);
        if known.contains(&hash) { seen.push(hash) } else { unseen.push((file, hash)) }
    }
    let has_changed = !unseen.is_empty() || seen.len() != known.len();
    unseen.sort();
    let mut missed = Vec::new();
    for (file, hash) in unseen {
        match open_if_wanted(&file, collector) {
            Ok(Some(wanted)) => {
                let time = modified(&wanted);
                split(BufReader::new(wanted), &file, time, &mut |arrival| offer(arrival, collector))?;
                seen.push(hash);
            }
            Ok(None) => seen.push(hash),
            // A mail client has just moved it, and it will be found where it went.
            Err(error) if error.kind() == ErrorKind::NotFound && !file.is_symlink() => {}
            Err(error) => missed.push(Missed { place: file.display().to_string(), head: None, why: error.to_string() }),
        }
    }
    if has_changed {
        index.set_list(&key, &seen);
    }
    if goes_by_name && is_at_rest && missed.is_empty() {
        index.set(&key, &state);
    }
    Ok(missed)
}

fn fingerprint(file: &Path, era: &str, goes_by_name: bool) -> u64 {
    let name = file.file_name().unwrap_or_default().as_encoded_bytes();
    let mut hasher = DefaultHasher::new();
    // A mail client renames a Maildir file after the colon when it sets a flag.
    (era, name.split(|&byte| byte == b':').next()).hash(&mut hasher);
    if !goes_by_name {
        stamp(file).hash(&mut hasher);
    }
    hasher.finish()
}

/// Reads no more than its headers.
fn open_if_wanted(path: &Path, collector: &dyn Collector) -> std::io::Result<Option<File>> {
    if !path.metadata()?.is_file() {
        return Ok(None);
    }
    let mut file = File::open(path)?;
    let mut start = Vec::with_capacity(super::arrival::STUB);
    file.by_ref().take(super::arrival::STUB as u64).read_to_end(&mut start)?;
    // One that starts with an envelope line may hold any number of messages.
    if !start.starts_with(b"From ") && !collector.wants(&Arrival::head_of(&start, modified(&file))) {
        return Ok(None);
    }
    file.rewind()?;
    Ok(Some(file))
}

/// How far an mbox has been read.
#[derive(Serialize, Deserialize)]
struct Bookmark {
    era: String,
    stamp: String,
    /// Where its last message started, and how that began. If that is still so, nothing before it is new.
    start: u64,
    sample_length: u64,
    sample: Digest,
}

fn sample(mut file: &File, start: u64, length: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn read_mbox(path: &Path, era: &str, index: &mut Index, collector: &mut dyn Collector) -> Result<Vec<Missed>> {
    let key = format!("mbox/{}", path.display());
    let (mut file, stamp) = (File::open(path).at("read", path)?, stamp(path));
    let bookmark = index.get::<Bookmark>(&key).filter(|bookmark| bookmark.era == era);
    if bookmark.as_ref().is_some_and(|bookmark| bookmark.stamp == stamp) {
        return Ok(Vec::new());
    }
    // Half a mail could hold half an order.
    let is_recent = |path: &Path| age(path).is_some_and(|age| age < STALE_LOCK);
    let length = file.metadata().at("read", path)?.len();
    let stops_short = length > 0 && sample(&file, length - 1, 1).at("read", path)? != b"\n";
    if is_recent(&path.with_added_extension("lock")) || (stops_short && is_recent(path)) {
        let place = format!("{} ({stamp})", path.display());
        return Ok(vec![Missed { place, head: None, why: "mail is being written to it".to_owned() }]);
    }
    let is_in_place = |bookmark: &Bookmark| {
        sample(&file, bookmark.start, bookmark.sample_length).is_ok_and(|bytes| Digest::of(bytes) == bookmark.sample)
    };
    let from = bookmark.filter(is_in_place).map_or(0, |bookmark| bookmark.start);
    file.seek(SeekFrom::Start(from)).at("read", path)?;
    let reader = BufReader::with_capacity(1 << 16, &file);
    let start = from + split(reader, path, modified(&file), &mut |arrival| offer(arrival, collector))?;
    let bytes = sample(&file, start, SAMPLE).at("read", path)?;
    let sample_length = bytes.len() as u64;
    index.set(&key, &Bookmark { era: era.to_owned(), stamp, start, sample_length, sample: Digest::of(bytes) });
    Ok(Vec::new())
}

//! Finds the new messages in a folder, by keeping a fingerprint of each file that has been seen.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufReader, ErrorKind, Read, Seek};
use std::path::Path;
use std::time::Duration;

use super::arrival::{Collector, HEADER_BYTES, Missed, RawMessage};
use super::files::{MessageFolder, age, modified};
use super::mbox::{ENVELOPE_START, read_messages};
use crate::error::Result;
use crate::store::{Index, stamp};

/// A Maildir's files never change. Up to this many are checked for changes all the same, since it
/// costs little.
const FEW_FILES: usize = 500;
/// Some file systems tell the time no more finely than this.
const TIME_RESOLUTION: Duration = Duration::from_secs(3);

/// What goes into a file's fingerprint.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FingerprintBy {
    Name,
    NameAndStamp,
}

impl FingerprintBy {
    fn choose(folder: &MessageFolder, file_count: usize) -> Self {
        if folder.is_maildir && file_count > FEW_FILES {
            Self::Name
        } else {
            Self::NameAndStamp
        }
    }
}

enum FileOutcome {
    Seen,
    /// A mail client has just moved it, and it will be found where it went.
    Moved,
    Unreadable(std::io::Error),
}

pub fn read_folder(
    folder: &MessageFolder,
    era: &str,
    index: &mut Index,
    collector: &mut dyn Collector,
) -> Result<Vec<Missed>> {
    let key = format!("folder/{}", folder.path.display());
    let state = format!("{era} {}", stamp(&folder.path));
    if index
        .get::<String>(&key)
        .is_some_and(|known| known == state)
    {
        return Ok(Vec::new());
    }
    let is_settled = age(&folder.path).is_some_and(|age| age > TIME_RESOLUTION);
    let files = match folder.files() {
        Ok(files) => files,
        Err(error) => return Ok(vec![missed_at(&folder.path, error.cause)]),
    };
    let method = FingerprintBy::choose(folder, files.len());

    let known: HashSet<u64> = index.list(&key).into_iter().collect();
    let mut seen = Vec::with_capacity(files.len());
    let mut unseen = Vec::new();
    for file in files {
        let hash = fingerprint(&file, era, method);
        if known.contains(&hash) {
            seen.push(hash);
        } else {
            unseen.push((file, hash));
        }
    }
    let has_changed = !unseen.is_empty() || seen.len() != known.len();

    unseen.sort();
    let mut missed = Vec::new();
    for (file, hash) in unseen {
        match read_file(&file, collector)? {
            FileOutcome::Seen => seen.push(hash),
            FileOutcome::Moved => {}
            FileOutcome::Unreadable(error) => missed.push(missed_at(&file, error.to_string())),
        }
    }
    if has_changed {
        index.set_list(&key, &seen);
    }
    // If only names matter, the folder need not be listed again until its own stamp changes.
    if method == FingerprintBy::Name && is_settled && missed.is_empty() {
        index.set(&key, &state);
    }
    Ok(missed)
}

fn missed_at(path: &Path, why: String) -> Missed {
    Missed::without_headers(path.display().to_string(), why)
}

fn fingerprint(file: &Path, era: &str, method: FingerprintBy) -> u64 {
    let name = file.file_name().unwrap_or_default().as_encoded_bytes();
    // A mail client renames a Maildir file after the colon when it sets a flag.
    let name_without_flags = name.split(|&byte| byte == b':').next();
    let mut hasher = DefaultHasher::new();
    era.hash(&mut hasher);
    name_without_flags.hash(&mut hasher);
    if method == FingerprintBy::NameAndStamp {
        stamp(file).hash(&mut hasher);
    }
    hasher.finish()
}

fn read_file(path: &Path, collector: &mut dyn Collector) -> Result<FileOutcome> {
    match open_if_wanted(path, collector) {
        Ok(Some(file)) => {
            let time = modified(&file);
            read_messages(BufReader::new(file), path, time, &mut |arrival| {
                arrival.offer_to(collector)
            })?;
            Ok(FileOutcome::Seen)
        }
        Ok(None) => Ok(FileOutcome::Seen),
        Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
            Ok(FileOutcome::Moved)
        }
        Err(error) => Ok(FileOutcome::Unreadable(error)),
    }
}

/// Reads no more than its headers.
fn open_if_wanted(path: &Path, collector: &dyn Collector) -> std::io::Result<Option<File>> {
    if !path.metadata()?.is_file() {
        return Ok(None);
    }
    let mut file = File::open(path)?;
    let mut start = Vec::with_capacity(HEADER_BYTES);
    file.by_ref()
        .take(HEADER_BYTES as u64)
        .read_to_end(&mut start)?;
    let may_hold_many = start.starts_with(ENVELOPE_START);
    if !may_hold_many && !collector.wants(&RawMessage::headers_only(&start, modified(&file))) {
        return Ok(None);
    }
    file.rewind()?;
    Ok(Some(file))
}

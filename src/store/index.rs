//! A cache that keeps a tick quick. It decides nothing: whatever is missing or doubtful is worked
//! out again.
//!
//! It is kept in sled, which admits one process at a time and can drop or garble entries without
//! saying so. So it is opened only for a moment, under the home's lock, and each value carries a
//! checksum.

use std::collections::BTreeMap;
use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::write_private;
use super::home::Home;
use super::privacy::{close_contents, close_to_others};
use crate::dice::Digest;

const SEGMENT_BYTES: usize = 1 << 16;

#[derive(Default)]
pub struct Index {
    path: PathBuf,
    /// The JSON kept under each key.
    values: BTreeMap<String, String>,
    changed_keys: Vec<String>,
}

impl Index {
    pub fn load(home: &Home) -> Self {
        let mut index = Self {
            path: home.path("index"),
            ..Self::default()
        };
        let entries = with_database(&index.path, read_entries).unwrap_or_default();
        if entries.contains(&None) {
            // Entries that are garbled, or from another release, would be read in vain every time.
            let _ = fs::remove_dir_all(&index.path);
        } else {
            index.values = entries.into_iter().flatten().collect();
        }
        index
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.values.get(key)?).ok()
    }

    pub fn set(&mut self, key: &str, value: &impl Serialize) {
        let value = serde_json::to_string(value).unwrap_or_default();
        if self.values.get(key) != Some(&value) {
            self.values.insert(key.to_owned(), value);
            self.changed_keys.push(key.to_owned());
        }
    }

    /// A list too long for every tick to load, which has a file of its own.
    pub fn list(&self, key: &str) -> Vec<u64> {
        let bytes = fs::read(self.list_path(key)).unwrap_or_default();
        let (hashes, _) = bytes.as_chunks();
        hashes.iter().copied().map(u64::from_le_bytes).collect()
    }

    /// A list needs no checksum: a hash that is garbled is merely not found.
    pub fn set_list(&self, key: &str, hashes: &[u64]) {
        let bytes: Vec<u8> = hashes.iter().flat_map(|hash| hash.to_le_bytes()).collect();
        let _ = write_private(&self.list_path(key), bytes);
    }

    fn list_path(&self, key: &str) -> PathBuf {
        self.path.join(format!("list-{:.16}", Digest::of(key)))
    }

    /// A failure costs the next tick some time and nothing else, so it is not reported.
    pub fn save(self) {
        if self.changed_keys.is_empty() {
            return;
        }
        with_database(&self.path, |database| {
            for key in &self.changed_keys {
                let value = &self.values[key];
                let stored = format!("{} {value}", checksum(key, value));
                database.insert(key, stored.as_bytes())?;
            }
            database.flush()
        });
    }
}

/// It covers the release too, so that no release trusts another's entries.
fn checksum(key: &str, value: &str) -> String {
    let text = [env!("CARGO_PKG_VERSION"), key, value].join("\n");
    format!("{:.16}", Digest::of(text))
}

/// Every key with its value, and `None` for each entry that fails its checksum.
fn read_entries(database: &sled::Db) -> sled::Result<Vec<Option<(String, String)>>> {
    let mut entries = Vec::new();
    for entry in database.iter() {
        let (key, stored) = entry?;
        entries.push(checked_entry(&key, &stored));
    }
    Ok(entries)
}

fn checked_entry(key: &[u8], stored: &[u8]) -> Option<(String, String)> {
    let key = str::from_utf8(key).ok()?;
    let (stored_checksum, value) = str::from_utf8(stored).ok()?.split_once(' ')?;
    if stored_checksum != checksum(key, value) {
        return None;
    }
    Some((key.to_owned(), value.to_owned()))
}

/// Opens the database for `work`, and deletes it if anything goes wrong.
fn with_database<T>(path: &Path, work: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Option<T> {
    // sled panics on some kinds of damage.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&open_database(path)?)));
    let result = outcome.ok().and_then(Result::ok);
    if result.is_none() {
        let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
    }
    close_to_others(path);
    close_contents(path);
    result
}

fn open_database(path: &Path) -> sled::Result<sled::Db> {
    sled::Config::new()
        .path(path)
        .flush_every_ms(None)
        .segment_size(SEGMENT_BYTES)
        .open()
}

/// Stops sled's panics from being printed. A damaged index is caught and rebuilt, so the message
/// would alarm the user for nothing.
///
/// This sets the whole process's panic hook, so it is for a program to call, once, as it starts.
pub fn silence_index_panics() {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let is_in_sled = info
            .location()
            .is_some_and(|location| location.file().contains("sled-0."));
        if !is_in_sled {
            usual_hook(info);
        }
    }));
}

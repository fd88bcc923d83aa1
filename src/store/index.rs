//! Hints that keep a pass of the post quick. They decide nothing: whatever is missing or doubtful is worked out again.
//!
//! sled admits one process at a time and can drop or garble entries without saying so. So it is opened only for a
//! moment, under the home's lock, and each value carries a checksum.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Home;
use super::files::write_private;
use super::privacy::{close_contents, close_to_others};
use crate::dice::Digest;

#[derive(Default)]
pub struct Index {
    path: PathBuf,
    hints: BTreeMap<String, String>,
    changed: Vec<String>,
}

/// Changes whenever the file does.
pub fn stamp(path: &Path) -> String {
    path.metadata().map_or(String::new(), |file| format!("{} {:?}", file.len(), file.modified().ok()))
}

fn checksum(key: &str, value: &str) -> String {
    format!("{:.16}", Digest::of([env!("CARGO_PKG_VERSION"), key, value].join("\n")))
}

impl Index {
    pub fn load(home: &Home) -> Self {
        let path = home.path("index");
        let sound = |key: &[u8], stored: &[u8]| {
            let (key, (sum, value)) = (str::from_utf8(key).ok()?, str::from_utf8(stored).ok()?.split_once(' ')?);
            (sum == checksum(key, value)).then(|| (key.to_owned(), value.to_owned()))
        };
        let stored: Vec<Option<(String, String)>> =
            visit(&path, |db| db.iter().map(|entry| entry.map(|(key, stored)| sound(&key, &stored))).collect())
                .unwrap_or_default();
        // Hints that are garbled, or from another release, would otherwise be read in vain by every pass.
        if stored.contains(&None) {
            let _ = std::fs::remove_dir_all(&path);
            return Self { path, hints: BTreeMap::new(), changed: Vec::new() };
        }
        Self { path, hints: stored.into_iter().flatten().collect(), changed: Vec::new() }
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.hints.get(key)?).ok()
    }

    /// A list too long for every pass to load, which has a file of its own.
    pub fn list(&self, key: &str) -> Vec<u64> {
        let bytes = std::fs::read(self.list_path(key)).unwrap_or_default();
        bytes.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight)).collect()
    }

    /// The numbers are hashes, so one that is garbled is merely not found.
    pub fn set_list(&self, key: &str, hashes: &[u64]) {
        let bytes: Vec<u8> = hashes.iter().flat_map(|hash| hash.to_le_bytes()).collect();
        let _ = write_private(&self.list_path(key), bytes);
    }

    fn list_path(&self, key: &str) -> PathBuf {
        self.path.join(format!("list-{:.16}", Digest::of(key)))
    }

    pub fn set(&mut self, key: &str, value: &impl Serialize) {
        let value = serde_json::to_string(value).unwrap_or_default();
        if self.hints.get(key) != Some(&value) {
            self.hints.insert(key.to_owned(), value);
            self.changed.push(key.to_owned());
        }
    }

    /// A failure costs the next pass some time and nothing else, so it is not reported.
    pub fn save(self) {
        if !self.changed.is_empty() {
            visit(&self.path, |db| {
                for key in &self.changed {
                    db.insert(key, format!("{} {}", checksum(key, &self.hints[key]), self.hints[key]).as_bytes())?;
                }
                db.flush()
            });
        }
    }
}

/// Opens the index for `work`, and throws it away if anything goes wrong.
fn visit<T>(path: &Path, work: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Option<T> {
    // sled panics on some kinds of damage. That is dealt with here, so it must not alarm anyone.
    static HUSHED: std::sync::Once = std::sync::Once::new();
    HUSHED.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.location().is_some_and(|place| place.file().contains("sled-0.")) {
                usual(panic);
            }
        }));
    });
    let open = || work(&sled::Config::new().path(path).flush_every_ms(None).segment_size(1 << 16).open()?);
    let done = std::panic::catch_unwind(std::panic::AssertUnwindSafe(open)).ok().and_then(Result::ok);
    if done.is_none() {
        let _ = std::fs::remove_dir_all(path).or_else(|_| std::fs::remove_file(path));
    }
    close_to_others(path);
    close_contents(path);
    done
}

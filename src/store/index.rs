//! Hints that keep a pass of the post quick. They decide nothing: whatever is missing or doubtful is worked out again.
//!
//! sled admits one process at a time and can drop or garble entries without saying so. So it is opened only for a
//! moment, under the home's lock, and each value carries a checksum.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Home;
use crate::dice::Digest;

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
        let hints = visit(&path, |db| {
            db.iter().filter_map(|entry| entry.map(|(key, stored)| sound(&key, &stored)).transpose()).collect()
        });
        Self { path, hints: hints.unwrap_or_default(), changed: Vec::new() }
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.hints.get(key)?).ok()
    }

    /// The hints whose keys start so.
    pub fn under<T: DeserializeOwned>(&self, start: &str) -> BTreeMap<String, T> {
        let keys = self.hints.range(start.to_owned()..).map(|(key, _)| key).take_while(|key| key.starts_with(start));
        keys.filter_map(|key| Some((key.clone(), self.get(key)?))).collect()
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
    done
}

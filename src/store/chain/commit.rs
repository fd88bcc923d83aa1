//! One commit of a log, as the rest of the crate sees it, and the version of the log's format.

use jiff::Timestamp;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::dice::Digest;

/// The format that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 4;
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// One commit: its entries, and whatever an export must be able to leave out.
#[derive(Debug, Clone)]
pub struct Commit<E, P> {
    pub hash: Digest,
    pub format: u32,
    /// The release of Galloper that wrote it.
    pub release: String,
    pub time: Timestamp,
    pub entries: Vec<E>,
    pub private: Option<P>,
}

impl<E, P> Commit<E, P> {
    /// A commit by this release that is not in any file, for trying its entries out.
    pub fn unwritten(hash: Digest, time: Timestamp, entries: Vec<E>) -> Self {
        Self {
            hash,
            format: FORMAT,
            release: RELEASE.to_owned(),
            time,
            entries,
            private: None,
        }
    }
}

/// An entry of a log. One that earlier formats wrote differently says how.
pub trait Upgrade: DeserializeOwned {
    /// Rewrites one from an earlier format as this format would have it.
    fn upgrade(_entry: &mut Value) {}
}

impl Upgrade for IgnoredAny {}

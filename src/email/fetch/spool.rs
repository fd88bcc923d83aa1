//! Finds the new mail in a Maildir or an mbox that mail is delivered to, without reading the old.
//!
//! What has been seen is kept in the index. If that is lost, everything is looked at again.

use std::path::Path;

use super::arrival::{Collector, Missed};
use super::files::message_folders;
use super::spool_folder::read_folder;
use super::spool_mbox::read_mbox;
use crate::error::Result;
use crate::store::Index;

/// Offers `collector` each message at `path` that it has not been offered before. When `era`
/// changes, every message is offered again.
pub fn read_spool(
    path: &Path,
    era: &str,
    index: &mut Index,
    collector: &mut dyn Collector,
) -> Result<Vec<Missed>> {
    if !path.is_dir() {
        return read_mbox(path, era, index, collector);
    }
    let mut missed = Vec::new();
    for folder in message_folders(path) {
        missed.extend(read_folder(&folder, era, index, collector)?);
    }
    Ok(missed)
}

//! Reads users' files within a size limit, and writes Galloper's own privately and safely.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use super::privacy::{create_private_folder, private_options};
use crate::error::{AtPath, Error, Result};

const MEGABYTE: u64 = 1 << 20;

/// Reads a file, or standard input for `-`, and refuses one of more than `megabytes`.
pub fn read_limited(path: &Path, megabytes: u64) -> Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(File::open(path).at("read", path)?)
    };
    let limit = megabytes * MEGABYTE;
    let mut bytes = Vec::new();
    source
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .at("read", path)?;
    if bytes.len() as u64 > limit {
        let cause = format!(
            "{} is larger than the limit of {megabytes} MB",
            path.display()
        );
        return Err(Error::new(cause, "Check that it is the right file."));
    }
    Ok(bytes)
}

pub fn read_text(path: &Path, megabytes: u64) -> Result<String> {
    decode(&read_limited(path, megabytes)?, &path.display().to_string())
}

/// UTF-8, or UTF-16 with a byte-order mark, as text whose lines end in `\n`.
pub fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_bad = |c: char| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER);
    let Some(position) = text.find(is_bad) else {
        return Ok(text);
    };
    let line = text[..position].matches('\n').count() + 1;
    Err(Error::new(
        format!("{name}:{line}: this is not plain Unicode text"),
        "Save it again as plain text, choosing the encoding UTF-8.",
    ))
}

/// A file's size and time of last change, to tell cheaply whether it has changed. All missing files
/// have the same stamp.
pub fn stamp(path: &Path) -> String {
    match path.metadata() {
        Ok(file) => format!("{} {:?}", file.len(), file.modified().ok()),
        Err(_) => String::new(),
    }
}

/// Writes a file that a user has asked for, with their usual permissions.
pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(folder_of(path)).at("create", folder_of(path))?;
    fs::write(path, bytes).at("write", path)
}

/// Writes a file of the home that can be made again, such as a report, for its owner's eyes only.
pub fn write_private(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    create_private_folder(folder_of(path))?;
    let mut file = private_options()
        .write(true)
        .create(true)
        .truncate(true)
        .open(path)
        .at("write", path)?;
    file.write_all(bytes.as_ref()).at("write", path)
}

/// Writes a file for its owner's eyes only. After a crash it is either whole or as it was.
pub fn write_synced(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_synced_with(path, |file| {
        file.write_all(bytes.as_ref()).at("write", path)
    })
}

/// Like [`write_synced`], for a file that `fill` writes.
pub fn write_synced_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let folder = folder_of(path);
    create_private_folder(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder).at("write in", folder)?;
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all().at("write", path)?;
    draft
        .persist(path)
        .map_err(|failure| failure.error)
        .at("write", path)?;
    sync_folder(folder)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Makes a new name in `folder` survive a power cut. Only Unix can open a folder to do so.
pub(super) fn sync_folder(folder: &Path) -> Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    File::open(folder)
        .and_then(|opened| opened.sync_all())
        .at("sync", folder)
}

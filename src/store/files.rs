//! Reading users' files within limits, writing ours whole or not at all, and locks.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use super::privacy::{create_private_folder, private_options};
use crate::error::{AtPath, Error, Result};

/// Reads a file, or standard input for `-`, and refuses one of more than `megabytes`.
pub fn read_limited(path: &Path, megabytes: u64) -> Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(File::open(path).at("read", path)?) };
    let mut bytes = Vec::new();
    source.take((megabytes << 20) + 1).read_to_end(&mut bytes).at("read", path)?;
    if bytes.len() as u64 > megabytes << 20 {
        let cause = format!("{} is larger than the limit of {megabytes} MB", path.display());
        return Err(Error::new(cause, "Check that it is the right file."));
    }
    Ok(bytes)
}

pub fn read_text(path: &Path, megabytes: u64) -> Result<String> {
    decode(&read_limited(path, megabytes)?, &path.display().to_string())
}

/// UTF-8, or UTF-16 with a byte-order mark, as text whose lines end in `\n`.
pub fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        None => Ok(text),
        Some(at) => Err(Error::new(
            format!("{name}:{}: this is not plain Unicode text", text[..at].matches('\n').count() + 1),
            "Save it again as plain text, choosing the encoding UTF-8.",
        )),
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
    let mut file = private_options().write(true).create(true).truncate(true).open(path).at("write", path)?;
    file.write_all(bytes.as_ref()).at("write", path)
}

/// Writes a file for its owner's eyes only. After a crash it is either whole or as it was.
pub fn write_synced(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_synced_with(path, |file| file.write_all(bytes.as_ref()).at("write", path))
}

/// The same, for a file that `fill` writes.
pub fn write_synced_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let folder = folder_of(path);
    create_private_folder(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder).at("write in", folder)?;
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all().at("write", path)?;
    draft.persist(path).map_err(|failure| failure.error).at("write", path)?;
    sync_folder(folder)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a new name in `folder` survive a power cut. Only Unix can open a folder to do so.
pub(super) fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) { File::open(folder).and_then(|folder| folder.sync_all()).at("sync", folder) } else { Ok(()) }
}

/// Keeps other processes out until it is dropped, or its holder dies.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for the lock.
    pub fn take(path: &Path) -> Result<Self> {
        create_private_folder(folder_of(path))?;
        let file = private_options().create(true).append(true).read(true).open(path).at("open", path)?;
        file.lock().at("lock", path)?;
        Ok(Self { _file: file })
    }

    /// Whether someone has it at this moment.
    pub fn is_taken(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| file.try_lock().is_err())
    }
}

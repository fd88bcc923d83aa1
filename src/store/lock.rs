//! File locks, which keep two processes from changing the same home or game at once.

use std::fs::File;
use std::path::Path;

use super::files::folder_of;
use super::privacy::{create_private_folder, private_options};
use crate::error::{AtPath, Result};

/// Keeps other processes out until it is dropped, or its holder dies.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for the lock.
    pub fn take(path: &Path) -> Result<Self> {
        create_private_folder(folder_of(path))?;
        let file = private_options()
            .create(true)
            .append(true)
            .read(true)
            .open(path)
            .at("open", path)?;
        file.lock().at("lock", path)?;
        Ok(Self { _file: file })
    }

    /// Whether someone has it at this moment.
    pub fn is_taken(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| file.try_lock().is_err())
    }
}

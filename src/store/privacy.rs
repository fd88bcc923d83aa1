//! Keeps a home from the machine's other users. On Windows a user's own folders are private
//! already.

use std::fs::{DirBuilder, OpenOptions};
use std::path::Path;

use crate::error::{AtPath, Result};

/// Options for opening a file which, if it has to be made, only its owner can read.
pub(super) fn private_options() -> OpenOptions {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Makes a folder, and any that it lies in, for their owner alone.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).at("create", path)
}

/// If others can open this file or folder, closes it and all that is in it. What belongs to
/// someone else stays as it is.
#[cfg(unix)]
pub(super) fn close_to_others(path: &Path) {
    use std::os::unix::fs::PermissionsExt;
    const OWNER: u32 = 0o700;
    const OTHERS: u32 = 0o077;

    let Ok(metadata) = path.symlink_metadata() else {
        return;
    };
    let mode = metadata.permissions().mode();
    if mode & OTHERS == 0 || metadata.is_symlink() {
        return;
    }
    let _ = std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode & OWNER));
    close_contents(path);
}

#[cfg(not(unix))]
pub(super) fn close_to_others(_: &Path) {}

/// Calls [`close_to_others`] on each thing in a folder.
pub(super) fn close_contents(folder: &Path) {
    let Ok(entries) = folder.read_dir() else {
        return;
    };
    for entry in entries.flatten() {
        close_to_others(&entry.path());
    }
}

//! The errors for a log that cannot be read.

use std::path::Path;

use super::commit::FORMAT;
use crate::error::Error;

/// Puts the file and line at which a log goes wrong in front of `error`.
pub fn damaged(path: &Path, line: usize, error: Error) -> Error {
    let cause = format!("{}:{line}: {}", path.display(), error.cause);
    error.caused_by(cause)
}

/// An error whose remedy is to restore a backup.
pub fn damage(cause: impl Into<String>) -> Error {
    let remedy = "Nothing was changed. Never edit a log, or copy an old one over it. \
        `galloper restore BACKUP --game NAME` mends a game from a backup, \
        and keeps every line that is still whole.";
    Error::new(cause, remedy).on_page(
        "Nothing was changed. On the desk, restore your latest backup. \
         That mends the game, and keeps all of it that is still whole.",
    )
}

pub fn too_new(format: u32) -> Error {
    let cause =
        format!("this line is in log format {format}, and this release reads up to {FORMAT}");
    Error::new(
        cause,
        "A newer Galloper wrote this game. Upgrade to open it.",
    )
}

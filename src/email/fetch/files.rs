//! Reads all the mail in an `.eml` file, an mbox, a folder or a pipe. `spool` builds on this to
//! read only what is new.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;

use super::arrival::RawMessage;
use super::mbox::read_messages;
use crate::error::{AtPath, Result};

/// `new` comes before `cur`, so a message that a mail client moves meanwhile is still found.
const MAILDIR_FOLDERS: [&str; 6] = [
    "new",
    "cur",
    ".Junk/new",
    ".Junk/cur",
    ".Spam/new",
    ".Spam/cur",
];

/// Gives `keep` every message at `path`; `-` is standard input.
pub fn read_mail(path: &Path, keep: &mut dyn FnMut(RawMessage) -> Result<()>) -> Result<()> {
    if path == Path::new("-") {
        read_messages(std::io::stdin().lock(), path, None, keep)?;
    } else if path.is_dir() {
        for folder in message_folders(path) {
            let mut files = folder.files()?;
            files.sort();
            for file in files.iter().filter(|file| file.is_file()) {
                read_mail(file, keep)?;
            }
        }
    } else {
        let file = File::open(path).at("read", path)?;
        let time = modified(&file);
        read_messages(BufReader::new(file), path, time, keep)?;
    }
    Ok(())
}

pub fn modified(file: &File) -> Option<Timestamp> {
    let time = file.metadata().ok()?.modified().ok()?;
    time.try_into().ok()
}

/// How long ago the file or folder was last changed.
pub fn age(path: &Path) -> Option<Duration> {
    let time = path.metadata().ok()?.modified().ok()?;
    time.elapsed().ok()
}

/// A folder with one file for each message.
pub struct MessageFolder {
    pub path: PathBuf,
    pub is_maildir: bool,
}

/// The parts of a Maildir, or else the one plain folder.
pub fn message_folders(path: &Path) -> Vec<MessageFolder> {
    let is_maildir = path.join("new").is_dir() || path.join("cur").is_dir();
    if !is_maildir {
        return vec![MessageFolder {
            path: path.to_owned(),
            is_maildir,
        }];
    }
    MAILDIR_FOLDERS
        .iter()
        .map(|name| path.join(name))
        .filter(|path| path.is_dir())
        .map(|path| MessageFolder { path, is_maildir })
        .collect()
}

impl MessageFolder {
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let entries = std::fs::read_dir(&self.path).at("read", &self.path)?;
        let paths = entries.flatten().map(|entry| entry.path());
        Ok(paths
            .filter(|path| self.is_maildir || is_eml(path))
            .collect())
    }
}

fn is_eml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("eml"))
}

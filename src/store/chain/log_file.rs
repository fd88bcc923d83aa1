//! Reads a log from disk, checking that each line follows the one before, and appends to it so that
//! a crash loses nothing that was reported as stored.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::commit::{Commit, Upgrade};
use super::errors::{damage, damaged};
use super::line::{self, DecodedLine};
use crate::dice::Digest;
use crate::error::{AtPath, Error, Result};
use crate::store::write_synced;

/// Starting threads costs more than reading a log that is shorter than this.
const MIN_BYTES_FOR_THREADS: usize = 128 * 1024;

/// The end of a log that has been read and found whole.
#[derive(Debug, Clone)]
pub struct Chain {
    path: PathBuf,
    /// The hash of the last line, which the next must name.
    head: Digest,
    /// The length of the whole lines, in bytes.
    length: u64,
    /// What an interrupted write left after them.
    torn: Option<Vec<u8>>,
    /// Whether the last whole line has lost its newline.
    lacks_newline: bool,
}

impl Chain {
    /// Starts an empty log.
    pub fn create(path: &Path) -> Result<Self> {
        write_synced(path, "")?;
        Ok(Self::empty(path))
    }

    fn empty(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            head: Digest::default(),
            length: 0,
            torn: None,
            lacks_newline: false,
        }
    }

    /// Reads and checks every line.
    pub fn read<E: Upgrade + Send, P: DeserializeOwned + Send>(
        path: &Path,
    ) -> Result<(Self, Vec<Commit<E, P>>)> {
        let bytes = fs::read(path).at("read", path)?;
        let lines = split_lines(&bytes);
        let decoded: Vec<_> = if bytes.len() < MIN_BYTES_FOR_THREADS {
            lines.iter().copied().map(decode_unless_blank).collect()
        } else {
            lines.par_iter().copied().map(decode_unless_blank).collect()
        };

        let mut chain = Self::empty(path);
        let mut commits = Vec::with_capacity(lines.len());
        for (index, (text, decoded)) in lines.into_iter().zip(decoded).enumerate() {
            let has_newline = text.ends_with(b"\n");
            match decoded {
                None if has_newline => chain.length += text.len() as u64,
                // Spaces after the last line are written over.
                None => {}
                Some(Ok(DecodedLine { previous, commit })) => {
                    if previous != chain.head {
                        return Err(damaged(path, index + 1, out_of_order()));
                    }
                    chain.head = commit.hash;
                    chain.length += text.len() as u64;
                    chain.lacks_newline = !has_newline;
                    commits.push(commit);
                }
                Some(Err(_)) if line::is_torn(text) => chain.torn = Some(text.to_vec()),
                Some(Err(error)) => return Err(damaged(path, index + 1, error)),
            }
        }
        Ok((chain, commits))
    }

    /// Whether the file ends in the start of a line.
    pub fn is_torn(&self) -> bool {
        self.torn.is_some()
    }

    /// Appends one commit and syncs it. The caller holds the lock under which this chain was read.
    pub fn append<E: Serialize + Upgrade, P: Serialize + DeserializeOwned>(
        &mut self,
        time: Timestamp,
        entries: Vec<E>,
        private: Option<P>,
    ) -> Result<Commit<E, P>> {
        let mut encoded = line::encode(self.head, time, &entries, private.as_ref())?;
        // One line that could not be read back would shut the game for good.
        if let Err(error) = line::decode::<E, P>(encoded.text.trim().as_bytes()) {
            return Err(Error::internal(format!(
                "nothing was stored: {}",
                error.cause
            )));
        }
        if self.lacks_newline {
            encoded.text.insert(0, '\n');
        }
        self.write(encoded.text.as_bytes())?;
        self.head = encoded.hash;
        Ok(Commit {
            private,
            ..Commit::unwritten(encoded.hash, time, entries)
        })
    }

    /// Writes after the last whole line. Any torn line is first saved in a file of its own.
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(torn) = &self.torn {
            let extension = format!("torn-{:.8}", Digest::of(torn));
            write_synced(&self.path.with_extension(extension), torn)?;
        }
        let mut file = File::options()
            .write(true)
            .open(&self.path)
            .at("open", &self.path)?;
        let written = replace_tail(&mut file, self.length, bytes);
        if written.is_err() {
            // A commit that is reported as failed must not turn up later. If this fails too, the
            // line is torn.
            let _ = file.set_len(self.length);
        }
        written.at("write", &self.path)?;
        self.length += bytes.len() as u64;
        self.torn = None;
        self.lacks_newline = false;
        Ok(())
    }
}

/// Each line with its newline, and then whatever follows the last newline.
fn split_lines(bytes: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::new();
    let mut start = 0;
    for newline in memchr::memchr_iter(b'\n', bytes) {
        lines.push(&bytes[start..=newline]);
        start = newline + 1;
    }
    lines.push(&bytes[start..]);
    lines
}

fn decode_unless_blank<E: Upgrade, P: DeserializeOwned>(
    text: &[u8],
) -> Option<Result<DecodedLine<E, P>>> {
    let text = line::trimmed(text);
    if text.is_empty() {
        return None;
    }
    Some(line::decode(text))
}

fn out_of_order() -> Error {
    damage("this line does not follow the one before: a line is missing, altered or out of order")
}

/// Cuts the file to `length`, adds `bytes` and waits for the disk.
fn replace_tail(file: &mut File, length: u64, bytes: &[u8]) -> io::Result<()> {
    file.set_len(length)?;
    file.seek(SeekFrom::End(0))?;
    file.write_all(bytes)?;
    file.sync_data()
}

//! Works on a log's lines without understanding their entries: for exports, for restoring backups,
//! and for logs that a newer release wrote.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde::de::IgnoredAny;

use super::commit::FORMAT;
use super::line::{WrittenBy, decode, start_of_private, trimmed};
use crate::dice::Digest;
use crate::error::{AtPath, Result};

/// The first `commits` lines of a log that has been read, without their private parts.
pub fn public_part(path: &Path, commits: usize) -> Result<String> {
    let bytes = fs::read(path).at("read", path)?;
    let mut public = String::new();
    for line in lines_of(&bytes).take(commits) {
        let line = String::from_utf8_lossy(line);
        if let Some(start) = start_of_private(&line) {
            public += &line[..start];
            public.push('}');
        } else {
            public += &line;
        }
        public.push('\n');
    }
    Ok(public)
}

/// The longest whole log that can be put together from these copies of it, each of which may be
/// short or damaged. Where two go different ways, the first is followed.
pub fn pieced_together(copies: &[&[u8]]) -> Vec<u8> {
    // For each line's hash: the hash and text of the line that follows it.
    let mut line_after: HashMap<Digest, (Digest, &[u8])> = HashMap::new();
    for line in copies.iter().flat_map(|copy| lines_of(copy)) {
        if let Ok(decoded) = decode::<IgnoredAny, IgnoredAny>(line) {
            line_after
                .entry(decoded.previous)
                .or_insert((decoded.commit.hash, line));
        }
    }

    let mut log = Vec::new();
    let mut head = Digest::default();
    while let Some((hash, line)) = line_after.remove(&head) {
        log.extend(line);
        log.push(b'\n');
        head = hash;
    }
    log
}

/// The release that wrote part of this log, if it did so in a format that this one cannot read.
pub fn newer_writer(path: &Path) -> Option<String> {
    let bytes = fs::read(path).ok()?;
    let mut writers = lines_of(&bytes).filter_map(WrittenBy::of);
    let newer = writers.find(|writer| writer.format > FORMAT)?;
    Some(newer.release())
}

fn lines_of(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes
        .split(|&byte| byte == b'\n')
        .map(trimmed)
        .filter(|line| !line.is_empty())
}

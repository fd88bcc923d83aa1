//! An append-only file of hash-chained JSON lines, one to a commit. `docs/log.md` specifies it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::files::write_synced;
use crate::dice::Digest;
use crate::error::{AtPath, Error, Result};
use serde_json::Value;

/// The format that this release writes, and the newest that it reads.
pub const FORMAT: u32 = 3;
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

const PARALLEL_FROM: usize = 128 << 10;
const BEFORE_HASH: &str = "{\"hash\":\"";
const BEFORE_COMMIT: &str = "\",\"commit\":";
const BEFORE_PRIVATE: &str = ",\"private\":";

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
    /// One that is only being tried.
    pub fn unwritten(hash: Digest, time: Timestamp, entries: Vec<E>) -> Self {
        Self { hash, format: FORMAT, release: RELEASE.to_owned(), time, entries, private: None }
    }
}

/// An entry of a log. One that earlier formats wrote differently says how.
pub trait Upgrade: DeserializeOwned {
    /// Rewrites one from an earlier format as this format would have it.
    fn upgrade(_entry: &mut Value) {}
}

impl Upgrade for IgnoredAny {}

/// The part of a line that its hash covers.
#[derive(Serialize, Deserialize)]
struct Body<Entries> {
    v: u32,
    #[serde(default)]
    by: Option<String>,
    prev: Digest,
    nonce: String,
    time: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    private: Option<Digest>,
    entries: Entries,
}

/// What every format, even one still to come, says of who wrote a line.
#[derive(Deserialize)]
struct Writer {
    v: u32,
    #[serde(default)]
    by: Option<String>,
}

impl Writer {
    fn release(&self) -> String {
        match (&self.by, self.v) {
            (_, 1) => "0.1.0".to_owned(),
            (_, 2) => "0.2.0".to_owned(),
            (Some(release), _) => release.chars().filter(char::is_ascii_graphic).take(20).collect(),
            (None, _) => RELEASE.to_owned(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Salted<P> {
    salt: String,
    data: P,
}

/// The end of a log that has been read and found whole.
#[derive(Debug, Clone)]
pub struct Chain {
    path: PathBuf,
    head: Digest,
    /// The length of the whole lines.
    length: u64,
    /// What an interrupted write left after them.
    torn: Vec<u8>,
    lacks_newline: bool,
}

impl Chain {
    /// Starts an empty log.
    pub fn create(path: &Path) -> Result<Self> {
        write_synced(path, "")?;
        Ok(Self::empty(path))
    }

    fn empty(path: &Path) -> Self {
        Self { path: path.to_owned(), head: Digest::default(), length: 0, torn: Vec::new(), lacks_newline: false }
    }

    /// Reads and checks every line.
    pub fn read<E: Upgrade + Send, P: DeserializeOwned + Send>(path: &Path) -> Result<(Self, Vec<Commit<E, P>>)> {
        let bytes = fs::read(path).at("read", path)?;
        let ends: Vec<usize> =
            [0].into_iter().chain(memchr::memchr_iter(b'\n', &bytes).map(|at| at + 1)).chain([bytes.len()]).collect();
        let read = |pair: &[usize]| Some(trimmed(&bytes[pair[0]..pair[1]])).filter(|line| !line.is_empty()).map(parse);
        // Starting threads costs more than reading a short log.
        let parsed: Vec<_> = if bytes.len() < PARALLEL_FROM {
            ends.windows(2).map(read).collect()
        } else {
            ends.par_windows(2).map(read).collect()
        };
        let (mut chain, mut commits) = (Self::empty(path), Vec::with_capacity(parsed.len()));
        for (index, (pair, parsed)) in ends.windows(2).zip(parsed).enumerate() {
            let line = &bytes[pair[0]..pair[1]];
            match parsed {
                None if line.ends_with(b"\n") => chain.length = pair[1] as u64,
                // Spaces after the last line are written over.
                None => {}
                Some(Ok((prev, commit))) if prev == chain.head => {
                    (chain.head, chain.length, chain.lacks_newline) =
                        (commit.hash, pair[1] as u64, !line.ends_with(b"\n"));
                    commits.push(commit);
                }
                Some(Ok(_)) => {
                    let error =
                        damage("this line does not follow the one before: a line is missing, altered or out of order");
                    return Err(damaged(path, index + 1, error));
                }
                Some(Err(_)) if is_torn(line) => {
                    chain.torn = line.to_vec();
                    break;
                }
                Some(Err(error)) => return Err(damaged(path, index + 1, error)),
            }
        }
        Ok((chain, commits))
    }

    /// Whether the file ends in the start of a line.
    pub fn is_torn(&self) -> bool {
        !self.torn.is_empty()
    }

    /// Appends one commit and syncs it. The caller holds the lock under which this chain was read.
    pub fn append<E: Serialize + Upgrade, P: Serialize + DeserializeOwned>(
        &mut self,
        time: Timestamp,
        entries: Vec<E>,
        private: Option<P>,
    ) -> Result<Commit<E, P>> {
        let nonce = || hex::encode(rand::random::<[u8; 16]>());
        let salted = private.as_ref().map(|data| serde_json::to_string(&Salted { salt: nonce(), data }));
        let salted = salted.transpose().map_err(Error::internal)?;
        let sealed = salted.as_ref().map(Digest::of);
        let by = Some(RELEASE.to_owned());
        let body = Body { v: FORMAT, by, prev: self.head, nonce: nonce(), time, private: sealed, entries: &entries };
        let body = serde_json::to_string(&body).map_err(Error::internal)?;
        let hash = Digest::of(&body);
        let lead = if self.lacks_newline { "\n" } else { "" };
        let tail = salted.map(|salted| format!("{BEFORE_PRIVATE}{salted}")).unwrap_or_default();
        let line = format!("{lead}{BEFORE_HASH}{hash}{BEFORE_COMMIT}{body}{tail}}}\n");
        // One line that could not be read back would shut the game for good.
        parse::<E, P>(line.trim().as_bytes())
            .map_err(|error| Error::internal(format!("nothing was stored: {}", error.cause)))?;
        self.write(line.as_bytes())?;
        self.head = hash;
        Ok(Commit { private, ..Commit::unwritten(hash, time, entries) })
    }

    fn write(&mut self, line: &[u8]) -> Result<()> {
        if !self.torn.is_empty() {
            write_synced(&self.path.with_extension(format!("torn-{:.8}", Digest::of(&self.torn))), &self.torn)?;
        }
        let mut file = File::options().write(true).open(&self.path).at("open", &self.path)?;
        let written = (file.set_len(self.length).and_then(|()| file.seek(SeekFrom::End(0))))
            .and_then(|_| file.write_all(line))
            .and_then(|()| file.sync_data());
        if written.is_err() {
            // A commit that is reported as failed must not turn up later. If this fails too, the line is torn.
            let _ = file.set_len(self.length);
        }
        written.at("write", &self.path)?;
        self.length += line.len() as u64;
        (self.torn, self.lacks_newline) = (Vec::new(), false);
        Ok(())
    }
}

/// The first `commits` lines of a log that has been read, without their private parts.
pub fn public_part(path: &Path, commits: usize) -> Result<String> {
    let bytes = fs::read(path).at("read", path)?;
    let mut public = String::new();
    for line in lines_of(&bytes).take(commits).map(String::from_utf8_lossy) {
        public += &match private_at(&line) {
            Some(at) => format!("{}}}\n", &line[..at]),
            None => format!("{line}\n"),
        };
    }
    Ok(public)
}

/// The longest whole log that can be put together from these copies of it, each of which may be short or damaged.
/// Where two go different ways, the first is followed.
pub fn pieced_together(copies: &[&[u8]]) -> Vec<u8> {
    let mut lines_after: HashMap<Digest, (Digest, &[u8])> = HashMap::new();
    for line in copies.iter().flat_map(|copy| lines_of(copy)) {
        if let Ok((prev, commit)) = parse::<IgnoredAny, IgnoredAny>(line) {
            lines_after.entry(prev).or_insert((commit.hash, line));
        }
    }
    let (mut log, mut head) = (Vec::new(), Digest::default());
    while let Some((hash, line)) = lines_after.remove(&head) {
        log.extend(line);
        log.push(b'\n');
        head = hash;
    }
    log
}

/// The release that wrote part of this log, if it did so in a format that this one cannot read.
pub fn newer_writer(path: &Path) -> Option<String> {
    let bytes = fs::read(path).ok()?;
    let mut writers = lines_of(&bytes).filter_map(|line| serde_json::from_str::<Writer>(halves(line).ok()?.body).ok());
    writers.find(|writer| writer.v > FORMAT).map(|writer| writer.release())
}

/// Without what an editor may put round a line: spaces, a carriage return, or a byte-order mark.
fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

fn lines_of(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n').map(trimmed).filter(|line| !line.is_empty())
}

/// No key of the body is followed by an object under this name, and quotes inside strings are escaped.
fn private_at(line: &str) -> Option<usize> {
    memchr::memmem::find(line.as_bytes(), b",\"private\":{\"salt\":")
}

/// Whether this is what a crash in mid-write leaves: the start of a line, perhaps padded with zeros.
fn is_torn(line: &[u8]) -> bool {
    let written = line.split(|&byte| byte == 0).next().unwrap_or_default();
    !line.ends_with(b"\n") && serde_json::from_slice::<IgnoredAny>(written).is_err_and(|error| error.is_eof())
}

/// The error for a log that goes wrong at `line`.
pub fn damaged(path: &Path, line: usize, error: Error) -> Error {
    let cause = format!("{}:{line}: {}", path.display(), error.cause);
    error.caused_by(cause)
}

pub fn damage(cause: impl Into<String>) -> Error {
    Error::new(
        cause,
        "Nothing was changed. Never edit a log, or copy an old one over it. \
         `galloper restore BACKUP --game NAME` mends a game from a backup, and keeps every line that is still whole.",
    ).on_page("Nothing was changed. On the desk, restore your latest backup. That mends the game, and keeps all of it that is still whole.")
}

/// A line whose hash is right, in its two parts.
struct Halves<'a> {
    hash: Digest,
    body: &'a str,
    salted: Option<&'a str>,
}

fn halves(line: &[u8]) -> Result<Halves<'_>> {
    let (claimed, rest) = (std::str::from_utf8(line).ok())
        .and_then(|line| line.strip_prefix(BEFORE_HASH)?.split_at_checked(64))
        .and_then(|(hash, rest)| Some((hash, rest.strip_prefix(BEFORE_COMMIT)?.strip_suffix('}')?)))
        .ok_or_else(|| damage("this line is not a commit"))?;
    let (body, salted) = match private_at(rest) {
        Some(at) => (&rest[..at], Some(&rest[at + BEFORE_PRIVATE.len()..])),
        None => (rest, None),
    };
    let hash = Digest::of(body);
    if hash.to_string() != claimed {
        return Err(damage("this line has been altered: it does not match its hash"));
    }
    Ok(Halves { hash, body, salted })
}

fn too_new(format: u32) -> Error {
    Error::new(
        format!("this line is in log format {format}, and this release reads up to {FORMAT}"),
        "A newer Galloper wrote this game. Upgrade to open it.",
    )
}

fn read_body<E: Upgrade>(text: &str) -> serde_json::Result<Body<Vec<E>>> {
    // Going by way of `Value` is several times slower, so a line that starts as ours do is spared it.
    if text.starts_with(&format!("{{\"v\":{FORMAT},")) {
        return serde_json::from_str(text);
    }
    let mut body: Value = serde_json::from_str(text)?;
    let is_older = body["v"].as_u64().is_some_and(|format| format < FORMAT.into());
    if is_older && let Some(Value::Array(entries)) = body.get_mut("entries") {
        for entry in entries {
            E::upgrade(entry);
        }
    }
    serde_json::from_value(body)
}

/// A line, with the hash of the one that it says it follows.
fn parse<E: Upgrade, P: DeserializeOwned>(line: &[u8]) -> Result<(Digest, Commit<E, P>)> {
    let Halves { hash, body: text, salted } = halves(line)?;
    let unreadable = |error: serde_json::Error| match serde_json::from_str::<Writer>(text) {
        Ok(writer) if writer.v > FORMAT => too_new(writer.v),
        _ => damage(format!("this line cannot be read: {error}")),
    };
    let body: Body<Vec<E>> = read_body(text).map_err(unreadable)?;
    if body.v > FORMAT {
        return Err(too_new(body.v));
    }
    if salted.is_some_and(|salted| body.private != Some(Digest::of(salted))) {
        return Err(damage("the private part of this line has been altered: it does not match its hash"));
    }
    let private = salted.map(serde_json::from_str::<Salted<P>>).transpose().map_err(unreadable)?;
    let commit = Commit {
        hash,
        format: body.v,
        release: Writer { v: body.v, by: body.by }.release(),
        time: body.time,
        entries: body.entries,
        private: private.map(|salted| salted.data),
    };
    Ok((body.prev, commit))
}

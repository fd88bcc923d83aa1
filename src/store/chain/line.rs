//! Writes and reads one line of a log: `{"hash":"...","commit":{...},"private":{...}}`.
//!
//! The hash covers the exact text of the `commit` object, so a line is cut up as text before any of
//! it is read as JSON. The `private` object is optional, and an export leaves it out.

use jiff::Timestamp;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::commit::{Commit, FORMAT, RELEASE, Upgrade};
use super::errors::{damage, too_new};
use crate::dice::Digest;
use crate::error::{Error, Result};

const BEFORE_HASH: &str = "{\"hash\":\"";
const BEFORE_COMMIT: &str = "\",\"commit\":";
const BEFORE_PRIVATE: &str = ",\"private\":";
const HASH_DIGITS: usize = 64;
const NONCE_BYTES: usize = 16;
/// The most that is kept of the release that a line names, since anyone may have written it.
const MAX_RELEASE_CHARS: usize = 20;

/// The part of a line that its hash covers.
#[derive(Serialize, Deserialize)]
struct Body<Entries> {
    #[serde(rename = "v")]
    format: u32,
    #[serde(rename = "by", default)]
    release: Option<String>,
    #[serde(rename = "prev")]
    previous: Digest,
    nonce: String,
    time: Timestamp,
    #[serde(rename = "private", default, skip_serializing_if = "Option::is_none")]
    private_hash: Option<Digest>,
    entries: Entries,
}

/// What every format, even one still to come, says of who wrote a line.
#[derive(Deserialize)]
pub struct WrittenBy {
    #[serde(rename = "v")]
    pub format: u32,
    #[serde(rename = "by", default)]
    named_release: Option<String>,
}

impl WrittenBy {
    /// `None` if the line is damaged.
    pub fn of(line: &[u8]) -> Option<Self> {
        let parts = split_and_check(line).ok()?;
        serde_json::from_str(parts.body).ok()
    }

    pub fn release(&self) -> String {
        match (self.format, &self.named_release) {
            // The first two formats name no release, and each had just one.
            (1, _) => "0.1.0".to_owned(),
            (2, _) => "0.2.0".to_owned(),
            (_, Some(release)) => {
                let printable = release.chars().filter(char::is_ascii_graphic);
                printable.take(MAX_RELEASE_CHARS).collect()
            }
            (_, None) => RELEASE.to_owned(),
        }
    }
}

/// The private part of a line. The salt stops anyone from guessing it from its hash.
#[derive(Serialize, Deserialize)]
struct Salted<P> {
    salt: String,
    data: P,
}

/// A line that is ready to be written.
pub struct EncodedLine {
    pub hash: Digest,
    /// It ends in a newline.
    pub text: String,
}

/// The line for a commit that follows the one whose hash is `previous`.
pub fn encode<E: Serialize, P: Serialize>(
    previous: Digest,
    time: Timestamp,
    entries: &[E],
    private: Option<&P>,
) -> Result<EncodedLine> {
    let private = match private {
        Some(data) => Some(to_json(&Salted {
            salt: nonce(),
            data,
        })?),
        None => None,
    };
    let body = to_json(&Body {
        format: FORMAT,
        release: Some(RELEASE.to_owned()),
        previous,
        nonce: nonce(),
        time,
        private_hash: private.as_ref().map(Digest::of),
        entries,
    })?;
    let hash = Digest::of(&body);

    let mut text = format!("{BEFORE_HASH}{hash}{BEFORE_COMMIT}{body}");
    if let Some(private) = private {
        text += BEFORE_PRIVATE;
        text += &private;
    }
    text += "}\n";
    Ok(EncodedLine { hash, text })
}

fn nonce() -> String {
    hex::encode(rand::random::<[u8; NONCE_BYTES]>())
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::internal)
}

/// A line that has been read, and matches its hash.
pub struct DecodedLine<E, P> {
    /// The hash of the line that it says it follows.
    pub previous: Digest,
    pub commit: Commit<E, P>,
}

/// Checks and reads a line that has been `trimmed`.
pub fn decode<E: Upgrade, P: DeserializeOwned>(line: &[u8]) -> Result<DecodedLine<E, P>> {
    let parts = split_and_check(line)?;
    let body = read_body::<E>(parts.body).map_err(|error| unreadable(parts.body, &error))?;
    if body.format > FORMAT {
        return Err(too_new(body.format));
    }

    let mut private = None;
    if let Some(text) = parts.private {
        if body.private_hash != Some(Digest::of(text)) {
            return Err(damage(
                "the private part of this line has been altered: it does not match its hash",
            ));
        }
        let salted: Salted<P> =
            serde_json::from_str(text).map_err(|error| unreadable(parts.body, &error))?;
        private = Some(salted.data);
    }

    let writer = WrittenBy {
        format: body.format,
        named_release: body.release,
    };
    let commit = Commit {
        hash: parts.hash,
        format: body.format,
        release: writer.release(),
        time: body.time,
        entries: body.entries,
        private,
    };
    Ok(DecodedLine {
        previous: body.previous,
        commit,
    })
}

/// A line that matches its hash but makes no sense is from a newer release, or else damaged.
fn unreadable(body: &str, error: &serde_json::Error) -> Error {
    match serde_json::from_str::<WrittenBy>(body) {
        Ok(writer) if writer.format > FORMAT => too_new(writer.format),
        _ => damage(format!("this line cannot be read: {error}")),
    }
}

fn read_body<E: Upgrade>(text: &str) -> serde_json::Result<Body<Vec<E>>> {
    // Going by way of `Value` is several times slower, so a line that starts as ours do is spared
    // it.
    if text.starts_with(&format!("{{\"v\":{FORMAT},")) {
        return serde_json::from_str(text);
    }
    let mut body: Value = serde_json::from_str(text)?;
    let is_older = body["v"]
        .as_u64()
        .is_some_and(|format| format < FORMAT.into());
    if is_older && let Some(Value::Array(entries)) = body.get_mut("entries") {
        for entry in entries {
            E::upgrade(entry);
        }
    }
    serde_json::from_value(body)
}

/// The parts of a line whose hash is right, still as text.
struct LineParts<'a> {
    hash: Digest,
    body: &'a str,
    private: Option<&'a str>,
}

fn split_and_check(line: &[u8]) -> Result<LineParts<'_>> {
    let Some((claimed_hash, rest)) = split_off_hash(line) else {
        return Err(damage("this line is not a commit"));
    };
    let mut body = rest;
    let mut private = None;
    if let Some(start) = start_of_private(rest) {
        body = &rest[..start];
        private = Some(&rest[start + BEFORE_PRIVATE.len()..]);
    }
    let hash = Digest::of(body);
    if hash.to_string() != claimed_hash {
        return Err(damage(
            "this line has been altered: it does not match its hash",
        ));
    }
    Ok(LineParts {
        hash,
        body,
        private,
    })
}

/// The hash that a line claims, and everything from its body up to its closing brace.
fn split_off_hash(line: &[u8]) -> Option<(&str, &str)> {
    let line = std::str::from_utf8(line).ok()?;
    let (hash, rest) = line
        .strip_prefix(BEFORE_HASH)?
        .split_at_checked(HASH_DIGITS)?;
    let rest = rest.strip_prefix(BEFORE_COMMIT)?.strip_suffix('}')?;
    Some((hash, rest))
}

/// Where the comma before a line's private part is, if it has one.
pub fn start_of_private(line: &str) -> Option<usize> {
    // No key of the body is followed by an object under this name, and quotes inside strings are
    // escaped, so this cannot match anything else.
    memchr::memmem::find(line.as_bytes(), b",\"private\":{\"salt\":")
}

/// Without what an editor may put round a line: spaces, a carriage return, or a byte-order mark.
pub fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(line)
        .trim_ascii()
}

/// Whether this is what a crash in mid-write leaves: the start of a line, perhaps padded with
/// zeros.
pub fn is_torn(line: &[u8]) -> bool {
    if line.ends_with(b"\n") {
        return false;
    }
    let written = line.split(|&byte| byte == 0).next().unwrap_or_default();
    serde_json::from_slice::<IgnoredAny>(written).is_err_and(|error| error.is_eof())
}

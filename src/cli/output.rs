//! How every command writes: to standard output, or to a file that the user names.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;

use crate::error::{Error, Result};
use crate::game::Record;
use crate::report::wrapped;
use crate::store;

// Files that no command could make again, and so that none may write over.
const PROTECTED_NAMES: [&str; 4] = ["log.jsonl", "journal.jsonl", "secret", "password"];
const PROTECTED_EXTENSIONS: [&str; 4] = ["toml", "orders", "zip", "eml"];

/// Writes to standard output. A reader that has gone away, such as `head`, is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::new(
            format!("cannot write the output: {error}"),
            "Check where it is being sent.",
        )),
        _ => Ok(()),
    }
}

pub fn print_line(line: impl Display) -> Result<()> {
    print(format!("{line}\n"))
}

/// Prints prose, broken into lines.
pub fn print_paragraph(text: impl Display) -> Result<()> {
    print_line(wrapped("", text))
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print_line(format_args!("{value:#}"))
}

/// Writes a file that can be made again, and never over one that cannot.
pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    if path
        .canonicalize()
        .is_ok_and(|existing| is_protected(&existing))
    {
        return Err(Error::new(
            format!("{} exists, and holds something else", path.display()),
            "Choose another name.",
        ));
    }
    store::write_file(path, bytes)
}

fn is_protected(path: &Path) -> bool {
    if PROTECTED_NAMES.iter().any(|name| path.ends_with(name)) {
        return true;
    }
    let Some(extension) = path.extension() else {
        return false;
    };
    PROTECTED_EXTENSIONS
        .iter()
        .any(|protected| extension.eq_ignore_ascii_case(protected))
}

/// Writes `text`, which is made from `record`, to `out` but never over the record's own log. Then
/// prints `advice` on what to do with the file. If `out` is `-`, it just prints the text.
pub fn write_from_record(record: &Record, out: &Path, text: &str, advice: &str) -> Result<()> {
    if out == Path::new("-") {
        return print(text);
    }
    if is_same_file(out, &record.dir.log()) {
        return Err(Error::new(
            format!("{} is a game's own log", out.display()),
            "Choose another name with --out.",
        ));
    }
    write_file(out, text)?;
    print_line(format_args!("Wrote {}. {advice}", out.display()))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    match (one.canonicalize(), other.canonicalize()) {
        (Ok(one), Ok(other)) => one == other,
        _ => false,
    }
}

//! Holds a log against what a player was sent. A receipt is the hash of a line, and so of every line before it.

use std::path::Path;

use crate::error::{Error, Result};
use crate::history::Commit;
use crate::post::{Incoming, Nature, read_mail};

/// Fewer digits than this could be matched by trying nonces.
const SHORTEST: usize = 16;
const REWRITTEN: &str =
    "If it is this game's, the log has been cut short or rewritten since then, or restored from an older backup.";

fn line_of(commits: &[Commit], receipt: &str) -> Option<usize> {
    commits.iter().position(|commit| commit.hash.to_string().starts_with(receipt)).map(|place| place + 1)
}

/// The line that a receipt, or the start of one, vouches for.
pub fn check_receipt(commits: &[Commit], receipt: &str) -> Result<usize> {
    let digits = receipt.split_whitespace().collect::<String>().to_lowercase();
    if !(SHORTEST..=64).contains(&digits.len()) || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        let remedy =
            format!("Copy the 64 digits after \"Receipt\" at the foot of a mail, or at least the first {SHORTEST}.");
        return Err(Error::new(format!("\"{receipt}\" is not a receipt"), remedy));
    }
    line_of(commits, &digits)
        .ok_or_else(|| Error::new(format!("no line of this log has the receipt {digits}"), REWRITTEN))
}

/// Checks the receipt of every mail from Galloper about `game` at `path`. Returns the line that each vouches for.
pub fn check_mail(commits: &[Commit], game: &str, path: &Path) -> Result<Vec<usize>> {
    let mut lines = Vec::new();
    read_mail(path, &mut |_| true, &mut |arrival| {
        let mail = Incoming::parse(&arrival.raw).filter(|mail| mail.nature == Nature::Ours);
        let Some(mail) = mail.filter(|mail| mail.token().is_some_and(|token| token.game == game)) else {
            return Ok(());
        };
        let text = mail.content().map(|content| content.text).unwrap_or_default();
        // Players' own words come earlier in a mail, so they cannot pose as its receipt.
        let digits = text
            .rsplit_once("Receipt")
            .map(|(_, rest)| rest.chars().filter(|c| !c.is_whitespace()).take(64).collect::<String>());
        let Some(receipt) =
            digits.filter(|digits| digits.len() == 64 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
        else {
            return Ok(());
        };
        let subject = mail.subject.split(" [").next().unwrap_or_default();
        let cause = || format!("the mail \"{subject}\" has the receipt {receipt}, and no line of this log does");
        lines.push(line_of(commits, &receipt).ok_or_else(|| Error::new(cause(), REWRITTEN))?);
        Ok(())
    })?;
    match lines.is_empty() {
        true => Err(Error::new(
            format!("{} holds no mail from Galloper about {game}", path.display()),
            "Give a folder of .eml files, an mbox or a Maildir.",
        )),
        false => Ok(lines),
    }
}

//! Holds a log against what a player was sent. A receipt is the hash of a line, and so of every line before it.

use std::path::Path;

use super::findings::{Findings, Intervention};
use crate::email::{Incoming, Nature, read_mail};
use crate::error::{Error, Result};
use crate::history::Commit;
use crate::text::{is_hex, unspaced};

/// Fewer digits than this could be matched by trying nonces.
const SHORTEST: usize = 16;
/// From this log format on, mail that follows the end has the receipt of the ending.
const KEEPS_FINAL_RECEIPT: u32 = 3;
const REWRITTEN: &str = "If it is this game's, then this export was made before it; or else the log has been cut short or rewritten since, \
     or restored from an older backup.";

fn line_of(commits: &[Commit], receipt: &str) -> Option<usize> {
    commits.iter().position(|commit| commit.hash.to_string().starts_with(receipt)).map(|place| place + 1)
}

/// The line that a receipt, or the start of one, vouches for.
pub fn check_receipt(commits: &[Commit], receipt: &str) -> Result<usize> {
    let digits = unspaced(receipt).to_lowercase();
    if !(SHORTEST..=64).contains(&digits.len()) || !is_hex(&digits) {
        let remedy =
            format!("Copy the 64 digits after \"Receipt\" at the foot of a mail, or at least the first {SHORTEST}.");
        return Err(Error::new(format!("\"{receipt}\" is not a receipt"), remedy));
    }
    line_of(commits, &digits)
        .ok_or_else(|| Error::new(format!("no line of this log has the receipt {digits}"), REWRITTEN))
}

/// A mail from Galloper that a player has kept.
pub struct Kept {
    /// Its subject, without the key.
    pub subject: String,
    pub text: String,
    /// The line that its receipt vouches for.
    pub line: usize,
}

/// Players' own words come earlier in a mail, so they cannot pose as its receipt.
fn receipt_in(text: &str) -> Option<String> {
    let (_, rest) = text.rsplit_once("Receipt")?;
    let digits: String = rest.chars().filter(|c| !c.is_whitespace()).take(64).collect();
    (digits.len() == 64 && is_hex(&digits)).then_some(digits)
}

/// Galloper 0.2.0 gave a mail that followed the end a receipt that is newer than the export. Such a mail reports no
/// turn and reads back no order, so nothing is lost by passing it over.
fn may_follow_the_end(subject: &str) -> bool {
    subject.ends_with(": the game is over") || subject.ends_with(": news") || subject.contains(": message from ")
}

/// Checks the receipt of every mail from Galloper about this game at `path`.
pub fn check_mail(commits: &[Commit], findings: &mut Findings, path: &Path) -> Result<Vec<Kept>> {
    let (game, mut kept) = (findings.game.clone(), Vec::new());
    let was_restored = findings.interventions.iter().any(|note| note.kind == "restored");
    let ended_by_older_release =
        findings.over && commits.last().is_some_and(|commit| commit.format < KEEPS_FINAL_RECEIPT);
    read_mail(path, &mut |arrival| {
        let Some(mail) = Incoming::parse(&arrival.raw).filter(|mail| mail.nature == Nature::Ours) else {
            return Ok(());
        };
        let is_of_game = mail.token().is_some_and(|token| token.game == game);
        let text = mail.plain_text();
        let Some(receipt) = receipt_in(&text).filter(|_| is_of_game) else { return Ok(()) };
        let subject = mail.subject.rsplit_once(" [").map_or(&*mail.subject, |(words, _)| words).to_owned();
        match line_of(commits, &receipt) {
            Some(line) => kept.push(Kept { subject, text, line }),
            None if ended_by_older_release && may_follow_the_end(&subject) => {}
            None if ended_by_older_release && subject.contains(": the end") => {
                let text = format!(
                    "The mail \"{subject}\" has a receipt that this log lacks. Before 0.3.0, so had a copy that was sent after \
                     the end. Any release can check it against a fresh export from the host."
                );
                findings.not_rederived.push(Intervention { line: commits.len(), turn: 0, kind: "receipt", text });
            }
            None if was_restored => {
                let text = format!(
                    "The mail \"{subject}\" has a receipt that this log lacks. The log says that it was restored from a backup, \
                     which would lose such lines. No release can check what they held."
                );
                findings.not_rederived.push(Intervention { line: commits.len(), turn: 0, kind: "receipt", text });
            }
            None => {
                let cause = format!("the mail \"{subject}\" has the receipt {receipt}, and no line of this log does");
                return Err(Error::new(cause, REWRITTEN));
            }
        }
        Ok(())
    })?;
    if kept.is_empty() {
        return Err(Error::new(
            format!("{} holds no mail from Galloper about {game}", path.display()),
            "Give a folder of .eml files, an mbox or a Maildir.",
        ));
    }
    Ok(kept)
}

//! Checks a log against the receipts that players were sent. A receipt is the hash of a line, and
//! so vouches for that line and every line before it.

use std::path::Path;

use super::findings::{Finding, FindingKind, Findings};
use crate::email::{Incoming, MailKind, read_mail};
use crate::error::{Error, Result};
use crate::history::Commit;
use crate::text::{is_hex, unspaced};

const RECEIPT_DIGITS: usize = 64;
/// Fewer digits than this could be matched by trying nonces.
const MIN_DIGITS: usize = 16;
/// From this log format on, mail that follows the end has the receipt of the ending.
const KEEPS_FINAL_RECEIPT: u32 = 3;
const UNKNOWN_RECEIPT_REMEDY: &str = "If it is this game's, then this export was made before it; \
    or else the log has been cut short or rewritten since, or restored from an older backup.";

/// The line that a receipt, or the start of one, vouches for.
pub fn check_receipt(commits: &[Commit], receipt: &str) -> Result<usize> {
    let digits = unspaced(receipt).to_lowercase();
    if !(MIN_DIGITS..=RECEIPT_DIGITS).contains(&digits.len()) || !is_hex(&digits) {
        let remedy = format!(
            "Copy the {RECEIPT_DIGITS} digits after \"Receipt\" at the foot of a mail, or at least \
             the first {MIN_DIGITS}."
        );
        return Err(Error::new(
            format!("\"{receipt}\" is not a receipt"),
            remedy,
        ));
    }
    line_of(commits, &digits).ok_or_else(|| {
        let cause = format!("no line of this log has the receipt {digits}");
        Error::new(cause, UNKNOWN_RECEIPT_REMEDY)
    })
}

/// The number, from 1, of the line whose hash starts with these digits.
fn line_of(commits: &[Commit], digits: &str) -> Option<usize> {
    let index = commits
        .iter()
        .position(|commit| commit.hash.to_string().starts_with(digits))?;
    Some(index + 1)
}

/// A mail from Galloper that a player has kept, and whose receipt is in the log.
pub struct KeptMail {
    /// Its subject, without the key.
    pub subject: String,
    pub text: String,
    /// The line that its receipt vouches for.
    pub line: usize,
}

/// A mail from Galloper whose receipt has still to be looked for.
struct MailWithReceipt {
    subject: String,
    text: String,
    receipt: String,
}

/// Checks the receipt of every mail from Galloper about this game at `path`.
pub fn check_mail(
    commits: &[Commit],
    findings: &mut Findings,
    path: &Path,
) -> Result<Vec<KeptMail>> {
    let mut kept = Vec::new();
    read_mail(path, &mut |arrival| {
        let Some(mail) = parse_mail(&arrival.raw, &findings.game) else {
            return Ok(());
        };
        match line_of(commits, &mail.receipt) {
            Some(line) => kept.push(KeptMail {
                subject: mail.subject,
                text: mail.text,
                line,
            }),
            None => excuse_unknown_receipt(commits, findings, &mail)?,
        }
        Ok(())
    })?;
    if kept.is_empty() {
        return Err(Error::new(
            format!(
                "{} holds no mail from Galloper about {}",
                path.display(),
                findings.game
            ),
            "Give a folder of .eml files, an mbox or a Maildir.",
        ));
    }
    Ok(kept)
}

/// `None` unless the mail is from Galloper, is about that game, and has a receipt.
fn parse_mail(raw: &[u8], game: &str) -> Option<MailWithReceipt> {
    let mail = Incoming::parse(raw)?;
    if mail.kind != MailKind::Ours || mail.reply_key()?.game != game {
        return None;
    }
    let text = mail.plain_text();
    let receipt = receipt_in(&text)?;
    let subject = match mail.subject.rsplit_once(" [") {
        Some((before_key, _)) => before_key,
        None => &mail.subject,
    };
    Some(MailWithReceipt {
        subject: subject.to_owned(),
        text,
        receipt,
    })
}

/// The last receipt in the text. Players' own words come earlier, so they cannot pose as it.
fn receipt_in(text: &str) -> Option<String> {
    let (_, rest) = text.rsplit_once("Receipt")?;
    let digits: String = rest
        .chars()
        .filter(|c| !c.is_whitespace())
        .take(RECEIPT_DIGITS)
        .collect();
    if digits.len() != RECEIPT_DIGITS || !is_hex(&digits) {
        return None;
    }
    Some(digits)
}

/// Fails unless there is an innocent reason why the log lacks this mail's receipt.
fn excuse_unknown_receipt(
    commits: &[Commit],
    findings: &mut Findings,
    mail: &MailWithReceipt,
) -> Result<()> {
    let MailWithReceipt {
        subject, receipt, ..
    } = mail;
    let ended_in_old_format = findings.over
        && commits
            .last()
            .is_some_and(|commit| commit.format < KEEPS_FINAL_RECEIPT);
    if ended_in_old_format && may_follow_the_end(subject) {
        return Ok(());
    }
    let was_restored = findings
        .interventions
        .iter()
        .any(|finding| finding.kind == FindingKind::Restored);
    let excuse = if ended_in_old_format && subject.contains(": the end") {
        "Before 0.3.0, so had a copy that was sent after the end. Any release can check it against \
         a fresh export from the host."
    } else if was_restored {
        "The log says that it was restored from a backup, which would lose such lines. No release \
         can check what they held."
    } else {
        let cause = format!(
            "the mail \"{subject}\" has the receipt {receipt}, and no line of this log does"
        );
        return Err(Error::new(cause, UNKNOWN_RECEIPT_REMEDY));
    };
    // The mail belongs to no line or turn, so it is listed under the last line and turn 0.
    findings.not_rederived.push(Finding {
        line: commits.len(),
        turn: 0,
        kind: FindingKind::Receipt,
        text: format!("The mail \"{subject}\" has a receipt that this log lacks. {excuse}"),
    });
    Ok(())
}

/// Galloper 0.2.0 gave a mail that followed the end a receipt that is newer than the export. Such a
/// mail reports no turn and reads back no order, so nothing is lost by passing it over.
fn may_follow_the_end(subject: &str) -> bool {
    subject.ends_with(": the game is over")
        || subject.ends_with(": news")
        || subject.contains(": message from ")
}

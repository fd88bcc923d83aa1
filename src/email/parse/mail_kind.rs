//! Tells mail that a person wrote from bounces, automatic replies and our own mail.

use mail_parser::Message;

use super::parts::bytes_of;
use crate::email::send::OWN_HEADER;

const DAEMON_NAMES: [&str; 4] = [
    "mailer-daemon",
    "postmaster",
    "mail-daemon",
    "mail delivery s",
];
const FAILURE_WORDS: [&str; 4] = ["undeliver", "returned", "failure", "failed"];
const AUTOMATIC_SUBJECTS: [&str; 6] = [
    "automatic reply:",
    "auto:",
    "autoreply",
    "auto reply",
    "auto-reply",
    "out of office",
];
const AUTOMATIC_HEADERS: [&str; 3] = ["X-Autoreply", "X-Autorespond", "X-Auto-Reply"];
const AUTOMATIC_PRECEDENCES: [&str; 4] = ["bulk", "junk", "list", "auto_reply"];
/// The values of the Action field of RFC 3464, other than "failed".
const HARMLESS_ACTIONS: [&str; 4] = ["delayed", "delivered", "relayed", "expanded"];
/// How much of a server's report is read.
const MAX_PARTS: usize = 10;
const MAX_PART_BYTES: usize = 20_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MailKind {
    Person,
    /// A server's report that a mail was not delivered.
    Bounce,
    /// An out-of-office reply, a read receipt, a warning of delay or a mailing list.
    Robot,
    /// Our own mail, come back to the mailbox it was sent from.
    Ours,
}

impl MailKind {
    pub(super) fn of(message: &Message) -> Self {
        let subject = lowercase_subject(message);
        if is_from_server(message, &subject) {
            if is_only_delayed(message, &subject) {
                Self::Robot
            } else {
                Self::Bounce
            }
        } else if has_header(message, OWN_HEADER) {
            Self::Ours
        } else if is_automatic(message, &subject) {
            Self::Robot
        } else {
            Self::Person
        }
    }
}

/// Whether the message says that mail to `address` failed, without enclosing or quoting that mail.
pub fn is_bare_report_for(message: &Message, address: &str) -> bool {
    let body = lowercase_body(message);
    let encloses_mail =
        message.parts().any(|part| part.is_message()) || body.contains("\nsubject:");
    if encloses_mail {
        return false;
    }
    let failed_recipients = lowercase_header(message, "X-Failed-Recipients").unwrap_or_default();
    let is_named =
        mentions_address(&failed_recipients, address) || mentions_address(&body, address);
    let says_it_failed = !failed_recipients.is_empty()
        || body.contains("action: failed")
        || mentions_failure(&lowercase_subject(message));
    is_named && says_it_failed
}

fn is_from_server(message: &Message, subject: &str) -> bool {
    // A daemon may have no address at all, as in "MAILER-DAEMON <>", or no domain.
    let from = lowercase_header(message, "From").unwrap_or_default();
    let is_daemon = DAEMON_NAMES.iter().any(|name| from.contains(name));
    // A disposition notification is a read receipt, which a person's client sends.
    let is_delivery_report =
        report_type(message).is_some_and(|kind| kind != "disposition-notification");
    is_daemon
        || is_delivery_report
        || has_header(message, "X-Failed-Recipients")
        || (mentions_failure(subject) && has_no_sender(message))
}

fn is_automatic(message: &Message, subject: &str) -> bool {
    let is_auto_submitted =
        lowercase_header(message, "Auto-Submitted").is_some_and(|value| !value.starts_with("no"));
    let is_bulk = lowercase_header(message, "Precedence")
        .is_some_and(|value| AUTOMATIC_PRECEDENCES.contains(&value.as_str()));
    is_auto_submitted
        || is_bulk
        || report_type(message).is_some()
        || has_no_sender(message)
        || AUTOMATIC_HEADERS
            .iter()
            .any(|name| has_header(message, name))
        || AUTOMATIC_SUBJECTS
            .iter()
            .any(|start| subject.starts_with(start))
}

/// Goes by the Action fields of RFC 3464 if the report has any, and otherwise by its subject.
fn is_only_delayed(message: &Message, subject: &str) -> bool {
    let body = lowercase_body(message);
    let mut actions = body
        .lines()
        .filter_map(|line| line.strip_prefix("action:"))
        .peekable();
    if actions.peek().is_some() {
        return actions.all(|action| HARMLESS_ACTIONS.contains(&action.trim()));
    }
    subject.starts_with("warning")
        || subject.contains("(delay")
        || subject.starts_with("delayed mail")
}

/// `None` unless the message is a `multipart/report`.
fn report_type(message: &Message) -> Option<String> {
    if !message.is_content_type("multipart", "report") {
        return None;
    }
    let given = message.content_type()?.attribute("report-type");
    Some(given.unwrap_or_default().to_lowercase())
}

fn has_no_sender(message: &Message) -> bool {
    lowercase_header(message, "Return-Path").is_some_and(|path| path == "<>")
        || lowercase_header(message, "From").is_some_and(|from| from.ends_with("<>"))
}

fn mentions_failure(subject: &str) -> bool {
    FAILURE_WORDS.iter().any(|word| subject.contains(word))
}

fn mentions_address(text: &str, address: &str) -> bool {
    let is_in_address = |c: char| c.is_alphanumeric() || "@.+-_'".contains(c);
    text.split(|c| !is_in_address(c))
        .any(|word| word.trim_matches(['.', '\'']).eq_ignore_ascii_case(address))
}

fn has_header(message: &Message, name: &'static str) -> bool {
    message.headers().get(name).is_some()
}

fn lowercase_header(message: &Message, name: &'static str) -> Option<String> {
    let header = message.headers().get(name)?;
    Some(
        String::from_utf8_lossy(header.raw_value())
            .trim()
            .to_lowercase(),
    )
}

fn lowercase_subject(message: &Message) -> String {
    message.subject().unwrap_or_default().to_lowercase()
}

/// The start of each part, leaving out any mail that is enclosed.
fn lowercase_body(message: &Message) -> String {
    let parts = message
        .root()
        .parts()
        .filter(|part| !part.is_message() && !part.is_multipart());
    let mut text = String::new();
    for part in parts.take(MAX_PARTS) {
        let bytes = bytes_of(&part);
        let start = &bytes[..bytes.len().min(MAX_PART_BYTES)];
        text += &String::from_utf8_lossy(start).to_lowercase();
        text.push('\n');
    }
    text
}

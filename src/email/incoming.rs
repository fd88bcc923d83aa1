//! Opens one message: who sent it, whether a person did, and what it answers.

use jiff::Timestamp;
use mail_parser::{Message, MessageParser, MessagePart, PartKind};

use super::content::{Content, contents};
use super::token::Token;
use crate::dice::Digest;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Person,
    /// A server's word that a mail was not delivered.
    Bounce,
    /// An out-of-office reply, a read receipt, a warning of delay or a list.
    Robot,
    /// Our own mail, come back to the mailbox it was sent from.
    Ours,
}

pub struct Incoming<'a> {
    /// The same for every delivery of one message.
    pub id: Digest,
    pub from: Option<String>,
    /// The name that goes with that address.
    pub name: Option<String>,
    pub subject: String,
    pub message_id: Option<String>,
    /// The Message-IDs of the mail that it answers, and of those before.
    pub references: Vec<String>,
    pub date: Option<Timestamp>,
    pub nature: Nature,
    message: Message<'a>,
}

impl<'a> Incoming<'a> {
    /// `None` if it is not mail at all.
    pub fn parse(raw: &'a [u8]) -> Option<Self> {
        let message = MessageParser::default().parse(raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw))?;
        let from = message.from().and_then(|from| from.first()?.address()).map(str::to_lowercase);
        let (subject, message_id) =
            (message.subject().unwrap_or_default().to_owned(), message.message_id().map(str::to_owned));
        let date = message
            .date()
            .filter(|date| date.is_valid())
            .and_then(|date| Timestamp::from_second(date.to_timestamp()).ok());
        // Servers add headers, and mailboxes change line ends and escape "From", so none of that counts.
        let mut identity = format!("{from:?} {message_id:?} {date:?} {subject}").into_bytes();
        for part in message.root().parts() {
            identity.extend(contents(&part).iter().filter(|&&byte| !byte.is_ascii_whitespace() && byte != b'>'));
        }
        let name = message.from().and_then(|from| from.first()?.name()).map(str::to_owned);
        let references = [message.in_reply_to(), message.references()].into_iter().flatten();
        let references = references.flat_map(|ids| ids.iter()).map(str::to_owned).collect();
        let nature = nature(&message);
        Some(Self { id: Digest::of(identity), from, name, subject, message_id, references, date, nature, message })
    }

    /// The subject's key, or else that of the first mark. A bounce may have it only in the mail that it encloses.
    pub fn token(&self) -> Option<Token> {
        let in_part = |part: MessagePart| {
            if let PartKind::Message(inner) = part.kind() {
                return Token::in_subject(inner.subject()?);
            }
            let text = part.text()?;
            let marked = Token::in_marks(&text).map(|(token, _)| token);
            marked.or_else(|| Token::in_subject(&text).filter(|_| self.nature != Nature::Person))
        };
        Token::in_subject(&self.subject).or_else(|| self.message.root().parts().find_map(in_part))
    }

    /// `None` if there is too much to read.
    pub fn content(&self) -> Option<Content> {
        Content::of(self.message.root())
    }

    /// The plain-text part, as it stands.
    pub fn plain_text(&self) -> String {
        self.message.body_text(0).unwrap_or_default().replace("\r\n", "\n")
    }

    /// Whether this is a bounce of some mail to that address, with nothing to show which mail it was.
    pub fn is_bare_bounce_for(&self, address: &str) -> bool {
        let text = body_in_lower_case(&self.message);
        let encloses_mail = self.message.parts().any(|part| part.is_message()) || text.contains("\nsubject:");
        let failed = header_in_lower_case(&self.message, "X-Failed-Recipients").unwrap_or_default();
        let is_in_address = |c: char| c.is_alphanumeric() || "@.+-_'".contains(c);
        let mut words = [&failed, &text].into_iter().flat_map(|text| text.split(|c| !is_in_address(c)));
        let is_named = words.any(|word| word.trim_matches(['.', '\'']).eq_ignore_ascii_case(address));
        let says_it_failed = !failed.is_empty() || text.contains("action: failed") || tells_of_failure(&self.subject);
        self.nature == Nature::Bounce && !encloses_mail && is_named && says_it_failed
    }
}

/// The start of each part, but for any mail that is enclosed.
fn body_in_lower_case(message: &Message) -> String {
    let mut text = String::new();
    for part in message.root().parts().filter(|part| !part.is_message() && !part.is_multipart()).take(10) {
        let bytes = contents(&part);
        text += &String::from_utf8_lossy(&bytes[..bytes.len().min(20_000)]).to_lowercase();
        text.push('\n');
    }
    text
}

fn header_in_lower_case(message: &Message, name: &'static str) -> Option<String> {
    Some(String::from_utf8_lossy(message.headers().get(name)?.raw_value()).trim().to_lowercase())
}

fn tells_of_failure(subject: &str) -> bool {
    ["undeliver", "returned", "failure", "failed"].iter().any(|word| subject.to_lowercase().contains(word))
}

fn nature(message: &Message) -> Nature {
    let header = |name: &'static str| header_in_lower_case(message, name);
    let subject = message.subject().unwrap_or_default().to_lowercase();
    let report = message
        .content_type()
        .filter(|_| message.is_content_type("multipart", "report"))
        .map(|kind| kind.attribute("report-type").unwrap_or_default().to_lowercase());
    // A daemon may have no address at all, as in "MAILER-DAEMON <>", or no domain.
    let from = header("From").unwrap_or_default();
    let is_daemon =
        ["mailer-daemon", "postmaster", "mail-daemon", "mail delivery s"].iter().any(|name| from.contains(name));
    let has_no_sender = header("Return-Path").is_some_and(|path| path == "<>") || from.ends_with("<>");
    let is_from_server = is_daemon
        || header("X-Failed-Recipients").is_some()
        || report.as_ref().is_some_and(|kind| kind != "disposition-notification")
        || (has_no_sender && tells_of_failure(&subject));

    let automatic_subjects = ["automatic reply:", "auto:", "autoreply", "auto reply", "auto-reply", "out of office"];
    if is_from_server {
        if is_only_delayed(message, &subject) { Nature::Robot } else { Nature::Bounce }
    } else if header(super::outgoing::OWN_HEADER).is_some() {
        Nature::Ours
    } else if report.is_some()
        || has_no_sender
        || header("Auto-Submitted").is_some_and(|value| !value.starts_with("no"))
        || header("Precedence").is_some_and(|value| ["bulk", "junk", "list", "auto_reply"].contains(&value.as_str()))
        || ["X-Autoreply", "X-Autorespond", "X-Auto-Reply"].into_iter().any(|name| header(name).is_some())
        || automatic_subjects.iter().any(|start| subject.starts_with(start))
    {
        Nature::Robot
    } else {
        Nature::Person
    }
}

/// By the Action fields of RFC 3464 if it has any, and otherwise by its subject.
fn is_only_delayed(message: &Message, subject: &str) -> bool {
    let text = body_in_lower_case(message);
    let mut actions = text.lines().filter_map(|line| line.strip_prefix("action:")).map(str::trim).peekable();
    if actions.peek().is_some() {
        return actions.all(|action| ["delayed", "delivered", "relayed", "expanded"].contains(&action));
    }
    subject.starts_with("warning") || subject.contains("(delay") || subject.starts_with("delayed mail")
}

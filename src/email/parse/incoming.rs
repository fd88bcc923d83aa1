//! One parsed message: who sent it, what it answers, and the reply key that it carries.

use jiff::Timestamp;
use mail_parser::{Message, MessageParser, MessagePart, PartKind};

use super::content::Content;
use super::mail_kind::{MailKind, is_bare_report_for};
use super::parts::bytes_of;
use crate::dice::Digest;
use crate::email::reply_key::{MailMark, ReplyKey};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Incoming<'a> {
    /// The same for every delivery of one message.
    pub id: Digest,
    /// The sender's address, in lower case.
    pub from: Option<String>,
    /// The name that goes with that address.
    pub name: Option<String>,
    pub subject: String,
    pub message_id: Option<String>,
    /// The Message-IDs of the mail that it answers, and of those before.
    pub references: Vec<String>,
    pub date: Option<Timestamp>,
    pub kind: MailKind,
    message: Message<'a>,
}

impl<'a> Incoming<'a> {
    /// `None` if it is not mail at all.
    pub fn parse(raw: &'a [u8]) -> Option<Self> {
        let raw = raw.strip_prefix(BYTE_ORDER_MARK).unwrap_or(raw);
        let message = MessageParser::default().parse(raw)?;
        let from = message
            .from()
            .and_then(|from| from.first()?.address())
            .map(str::to_lowercase);
        let name = message
            .from()
            .and_then(|from| from.first()?.name())
            .map(str::to_owned);
        let subject = message.subject().unwrap_or_default().to_owned();
        let message_id = message.message_id().map(str::to_owned);
        let date = date_of(&message);
        let stable_headers = format!("{from:?} {message_id:?} {date:?} {subject}");
        Some(Self {
            id: hash_of(stable_headers, &message),
            from,
            name,
            subject,
            message_id,
            references: references_of(&message),
            date,
            kind: MailKind::of(&message),
            message,
        })
    }

    /// The subject's key, or else that of the first mark.
    pub fn reply_key(&self) -> Option<ReplyKey> {
        if let Some(reply_key) = ReplyKey::in_subject(&self.subject) {
            return Some(reply_key);
        }
        self.message
            .root()
            .parts()
            .find_map(|part| self.token_in(&part))
    }

    /// A bounce may have the key only in the mail that it encloses, or in a subject that it quotes.
    fn token_in(&self, part: &MessagePart) -> Option<ReplyKey> {
        if let PartKind::Message(enclosed) = part.kind() {
            return ReplyKey::in_subject(enclosed.subject()?);
        }
        let text = part.text()?;
        if let Some(mark) = MailMark::first_in(&text) {
            return Some(mark.reply_key);
        }
        if self.kind == MailKind::Person {
            return None;
        }
        ReplyKey::in_subject(&text)
    }

    /// `None` if there is too much to read.
    pub fn content(&self) -> Option<Content> {
        Content::of(self.message.root())
    }

    /// The plain-text part, as it stands.
    pub fn plain_text(&self) -> String {
        self.message
            .body_text(0)
            .unwrap_or_default()
            .replace("\r\n", "\n")
    }

    /// Whether this is a bounce of some mail to that address, with nothing to show which mail.
    pub fn is_bare_bounce_for(&self, address: &str) -> bool {
        self.kind == MailKind::Bounce && is_bare_report_for(&self.message, address)
    }
}

/// Servers add headers, and mailboxes change line ends and escape "From", so none of that counts.
fn hash_of(stable_headers: String, message: &Message) -> Digest {
    let is_stable = |byte: &&u8| !byte.is_ascii_whitespace() && **byte != b'>';
    let mut bytes = stable_headers.into_bytes();
    for part in message.root().parts() {
        bytes.extend(bytes_of(&part).iter().filter(is_stable));
    }
    Digest::of(bytes)
}

fn date_of(message: &Message) -> Option<Timestamp> {
    let date = message.date().filter(|date| date.is_valid())?;
    Timestamp::from_second(date.to_timestamp()).ok()
}

fn references_of(message: &Message) -> Vec<String> {
    let headers = [message.in_reply_to(), message.references()];
    headers
        .into_iter()
        .flatten()
        .flat_map(|ids| ids.iter())
        .map(str::to_owned)
        .collect()
}

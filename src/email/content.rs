//! What a message says: its text, and that of whatever is attached.

use std::borrow::Cow;

use mail_parser::{MessageParser, MessagePart, MessageRef, PartKind};

use super::html::html_to_text;
use super::smime::signed_content;
use crate::store::decode;

/// Past this many tags or bytes, HTML is not a reply to anything of ours, and could take long to parse.
const MAX_TAGS: usize = 20_000;
const MAX_TEXT: usize = 3 << 20;
/// How many times a message may be wrapped in a signature, or attached to another.
const MAX_DEPTH: usize = 3;

#[derive(Default)]
pub struct Content {
    pub text: String,
    /// Whether the client may have broken long lines without saying where.
    pub may_be_wrapped: bool,
    pub attached: Vec<Attached>,
    pub unreadable: Vec<Unreadable>,
}

pub struct Attached {
    pub text: String,
    /// Whether it is a whole mail, and so not newly written.
    pub is_mail: bool,
}

/// A part of a message that might hold orders, but cannot be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unreadable {
    /// Outlook's `winmail.dat`.
    RichText,
    /// It is encrypted, or signed in a way that cannot be opened.
    Sealed,
    File(String),
}

/// What a part holds: text as UTF-8, an enclosed mail as it came, and anything else as its bytes.
pub(super) fn contents<'a>(part: &MessagePart<'a>) -> Cow<'a, [u8]> {
    match (part.kind(), part.text()) {
        (PartKind::Multipart, _) => Cow::Borrowed(&[]),
        (PartKind::Message(inner), _) => inner.raw().into(),
        (_, Some(Cow::Borrowed(text))) => text.as_bytes().into(),
        (_, Some(Cow::Owned(text))) => text.into_bytes().into(),
        (_, None) => part.decoded(),
    }
}

fn is_moderate(part: &MessagePart) -> bool {
    let is_html = matches!(part.kind(), PartKind::Html);
    part.decoded_len() <= MAX_TEXT && (!is_html || memchr::memchr_iter(b'<', &contents(part)).count() <= MAX_TAGS)
}

fn has_attribute(part: &MessagePart, name: &str, value: &str) -> bool {
    part.content_type().and_then(|kind| kind.attribute(name)).is_some_and(|given| given.eq_ignore_ascii_case(value))
}

impl Content {
    /// `None` if there is too much to read.
    pub(super) fn of(message: MessageRef) -> Option<Self> {
        let mut content = Self::default();
        content.add_message(message, 0)?;
        let attached: usize = content.attached.iter().map(|attached| attached.text.len()).sum();
        (attached <= MAX_TEXT).then_some(content)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [self.text.as_str()].into_iter().chain(self.attached.iter().map(|attached| attached.text.as_str()))
    }

    pub fn lines(&self) -> usize {
        self.texts().map(|text| text.lines().count()).sum()
    }

    fn add_message(&mut self, message: MessageRef, depth: usize) -> Option<()> {
        let html: Vec<MessagePart> = message.html_body().filter(MessagePart::is_text).collect();
        let plain: Vec<MessagePart> = message.text_body().filter(MessagePart::is_text).collect();
        let is_readable = |parts: &Vec<MessagePart>| {
            parts.iter().all(is_moderate) && parts.iter().map(MessagePart::decoded_len).sum::<usize>() <= MAX_TEXT
        };
        // HTML is preferred, because clients do not wrap it.
        for part in [html, plain].into_iter().find(is_readable)? {
            let text = part.text().unwrap_or_default();
            if part.attachment_name().is_some() {
                self.add_attachment(&part, depth)?;
            } else if matches!(part.kind(), PartKind::Html) {
                self.text += &html_to_text(&text);
            } else if text.trim_start().starts_with("-----BEGIN PGP MESSAGE") {
                self.unreadable.push(Unreadable::Sealed);
            } else if has_attribute(&part, "format", "flowed") {
                self.text += &unflowed(&text, has_attribute(&part, "delsp", "yes"));
            } else {
                self.may_be_wrapped = true;
                self.text += &(text.replace("\r\n", "\n") + "\n");
            }
        }
        for part in message.attachments().filter(|part| !part.in_html_body() && !part.in_text_body()) {
            self.add_attachment(&part, depth)?;
        }
        Some(())
    }

    fn add_attachment(&mut self, part: &MessagePart, depth: usize) -> Option<()> {
        let name = part.attachment_name().unwrap_or_default();
        let lower = name.to_lowercase();
        let is = |kind, subtype| part.is_content_type(kind, subtype);
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| lower.ends_with(ending));
        let file = || Unreadable::File(format!("{:.100}", if name.is_empty() { "an attachment" } else { name }));

        if let Some(inner) = part.nested().filter(|_| depth < MAX_DEPTH) {
            let mut enclosed = Self::default();
            enclosed.add_message(inner, depth + 1)?;
            self.attached.extend(enclosed.texts().map(|text| Attached { text: text.to_owned(), is_mail: true }));
        } else if is("application", "pkcs7-mime") || is("application", "x-pkcs7-mime") || ends_in(&[".p7m"]) {
            let signed = signed_content(&part.decoded()).filter(|_| depth < MAX_DEPTH);
            match signed.as_ref().and_then(|bytes| MessageParser::default().parse(bytes)) {
                Some(inner) => self.add_message(inner.root(), depth + 1)?,
                None => self.unreadable.push(Unreadable::Sealed),
            }
        } else if is("application", "pgp-encrypted") {
            self.unreadable.push(Unreadable::Sealed);
        } else if is("application", "ms-tnef") || lower == "winmail.dat" {
            self.unreadable.push(Unreadable::RichText);
        } else if matches!(part.kind(), PartKind::Html) {
            if is_moderate(part) {
                self.attached.push(Attached { text: html_to_text(&part.text().unwrap_or_default()), is_mail: false });
            } else {
                self.unreadable.push(file());
            }
        } else if ends_in(&[".p7s", ".asc", ".sig", ".vcf", ".ics"])
            || (part.content_id().is_some() && matches!(part.kind(), PartKind::Binary | PartKind::InlineBinary))
        {
            // Signatures, cards and the pictures in the text hold no orders.
        } else if is("text", "plain") || ends_in(&[".txt", ".orders"]) {
            match text_of_file(part) {
                Some(text) => self.attached.push(Attached { text, is_mail: false }),
                None => self.unreadable.push(file()),
            }
        } else if !name.is_empty() {
            self.unreadable.push(file());
        }
        Some(())
    }
}

/// A file from Notepad may be UTF-16 and not say so, which only its own bytes show.
fn text_of_file(part: &MessagePart) -> Option<String> {
    let bytes = part.decoded();
    let is_marked = encoding_rs::Encoding::for_bom(&bytes).is_some();
    decode(&if is_marked { bytes } else { contents(part) }, "").ok()
}

/// Joins the lines of `format=flowed` text (RFC 3676).
fn unflowed(text: &str, deletes_space: bool) -> String {
    let (mut whole, mut open) = (String::new(), None);
    for line in text.lines() {
        let rest = line.trim_start_matches('>');
        let (depth, rest) = (line.len() - rest.len(), rest.strip_prefix(' ').unwrap_or(rest));
        if open != Some(depth) || rest == "-- " {
            whole += if open.is_some() { "\n" } else { "" };
            whole += &"> ".repeat(depth);
        }
        open = (rest.ends_with(' ') && rest != "-- ").then_some(depth);
        whole += if open.is_some() && deletes_space { &rest[..rest.len() - 1] } else { rest };
        whole += if open.is_some() { "" } else { "\n" };
    }
    whole + "\n"
}

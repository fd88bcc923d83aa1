//! Gathers what a message says: the text of its body, and that of whatever is attached.

use mail_parser::{MessageParser, MessagePart, MessageRef, PartKind};

use super::flowed::{TrailingSpace, join_flowed_lines};
use super::html::html_to_text;
use super::parts::{bytes_of, has_attribute, is_html};
use super::smime::signed_content;
use crate::store::decode;

/// Past this many tags or bytes, it is not a reply to anything of ours, and could be slow to parse.
const MAX_TAGS: usize = 20_000;
const MAX_TEXT_BYTES: usize = 3 * 1024 * 1024;
/// How many times a message may be wrapped in a signature, or attached to another.
const MAX_DEPTH: usize = 3;
/// The most characters of a file's name that are repeated.
const MAX_FILE_NAME: usize = 100;
/// Signatures, contact cards and invitations.
const IGNORED_EXTENSIONS: &[&str] = &[".p7s", ".asc", ".sig", ".vcf", ".ics"];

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
    /// Any other file, with its name.
    File(String),
}

/// There is too much text to read.
struct TooMuchText;

impl Content {
    /// `None` if there is too much to read.
    pub(super) fn of(message: MessageRef) -> Option<Self> {
        let mut content = Self::default();
        content.add_message(message, 0).ok()?;
        let attached_bytes: usize = content
            .attached
            .iter()
            .map(|attached| attached.text.len())
            .sum();
        if attached_bytes > MAX_TEXT_BYTES {
            return None;
        }
        Some(content)
    }

    /// The body, and then each attachment.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let attached = self.attached.iter().map(|attached| attached.text.as_str());
        std::iter::once(self.text.as_str()).chain(attached)
    }

    pub fn lines(&self) -> usize {
        self.texts().map(|text| text.lines().count()).sum()
    }

    fn add_message(&mut self, message: MessageRef, depth: usize) -> Result<(), TooMuchText> {
        let html: Vec<MessagePart> = message.html_body().filter(MessagePart::is_text).collect();
        let plain: Vec<MessagePart> = message.text_body().filter(MessagePart::is_text).collect();
        // HTML is preferred, because clients do not wrap it.
        let body = if are_within_limits(&html) {
            html
        } else if are_within_limits(&plain) {
            plain
        } else {
            return Err(TooMuchText);
        };
        for part in body {
            if part.attachment_name().is_some() {
                self.add_attachment(&part, depth)?;
            } else {
                self.add_body_text(&part);
            }
        }
        for part in message.attachments() {
            if !part.in_html_body() && !part.in_text_body() {
                self.add_attachment(&part, depth)?;
            }
        }
        Ok(())
    }

    fn add_body_text(&mut self, part: &MessagePart) {
        let text = part.text().unwrap_or_default();
        if is_html(part) {
            self.text += &html_to_text(&text);
        } else if text.trim_start().starts_with("-----BEGIN PGP MESSAGE") {
            self.unreadable.push(Unreadable::Sealed);
        } else if has_attribute(part, "format", "flowed") {
            let trailing_space = if has_attribute(part, "delsp", "yes") {
                TrailingSpace::Delete
            } else {
                TrailingSpace::Keep
            };
            self.text += &join_flowed_lines(&text, trailing_space);
        } else {
            self.may_be_wrapped = true;
            self.text += &text.replace("\r\n", "\n");
            self.text.push('\n');
        }
    }

    fn add_attachment(&mut self, part: &MessagePart, depth: usize) -> Result<(), TooMuchText> {
        if depth < MAX_DEPTH
            && let Some(enclosed) = part.nested()
        {
            return self.add_enclosed_mail(enclosed, depth);
        }
        match AttachmentKind::of(part) {
            AttachmentKind::Smime => self.add_signed_mail(part, depth)?,
            AttachmentKind::Pgp => self.unreadable.push(Unreadable::Sealed),
            AttachmentKind::RichText => self.unreadable.push(Unreadable::RichText),
            AttachmentKind::Html => self.add_file(part, text_of_html_file(part)),
            AttachmentKind::Text => self.add_file(part, text_of_plain_file(part)),
            AttachmentKind::OtherFile => self.unreadable.push(unreadable_file(part)),
            AttachmentKind::Ignored => {}
        }
        Ok(())
    }

    fn add_enclosed_mail(&mut self, message: MessageRef, depth: usize) -> Result<(), TooMuchText> {
        let mut enclosed = Self::default();
        enclosed.add_message(message, depth + 1)?;
        for text in enclosed.texts() {
            self.attached.push(Attached {
                text: text.to_owned(),
                is_mail: true,
            });
        }
        Ok(())
    }

    fn add_signed_mail(&mut self, part: &MessagePart, depth: usize) -> Result<(), TooMuchText> {
        if depth < MAX_DEPTH
            && let Some(bytes) = signed_content(&part.decoded())
            && let Some(message) = MessageParser::default().parse(&bytes)
        {
            return self.add_message(message.root(), depth + 1);
        }
        self.unreadable.push(Unreadable::Sealed);
        Ok(())
    }

    fn add_file(&mut self, part: &MessagePart, text: Option<String>) {
        match text {
            Some(text) => self.attached.push(Attached {
                text,
                is_mail: false,
            }),
            None => self.unreadable.push(unreadable_file(part)),
        }
    }
}

enum AttachmentKind {
    Smime,
    Pgp,
    RichText,
    Html,
    Text,
    OtherFile,
    /// It holds no orders.
    Ignored,
}

impl AttachmentKind {
    fn of(part: &MessagePart) -> Self {
        let name = part.attachment_name().unwrap_or_default().to_lowercase();
        let is_application = |subtype| part.is_content_type("application", subtype);
        let ends_in =
            |extensions: &[&str]| extensions.iter().any(|extension| name.ends_with(extension));
        if is_application("pkcs7-mime") || is_application("x-pkcs7-mime") || ends_in(&[".p7m"]) {
            Self::Smime
        } else if is_application("pgp-encrypted") {
            Self::Pgp
        } else if is_application("ms-tnef") || name == "winmail.dat" {
            Self::RichText
        } else if is_html(part) {
            Self::Html
        } else if ends_in(IGNORED_EXTENSIONS) || is_inline_picture(part) {
            Self::Ignored
        } else if part.is_content_type("text", "plain") || ends_in(&[".txt", ".orders"]) {
            Self::Text
        } else if name.is_empty() {
            Self::Ignored
        } else {
            Self::OtherFile
        }
    }
}

fn is_inline_picture(part: &MessagePart) -> bool {
    part.content_id().is_some() && matches!(part.kind(), PartKind::Binary | PartKind::InlineBinary)
}

fn is_within_limits(part: &MessagePart) -> bool {
    if part.decoded_len() > MAX_TEXT_BYTES {
        return false;
    }
    !is_html(part) || memchr::memchr_iter(b'<', &bytes_of(part)).count() <= MAX_TAGS
}

fn are_within_limits(parts: &[MessagePart]) -> bool {
    if !parts.iter().all(is_within_limits) {
        return false;
    }
    let total_bytes: usize = parts.iter().map(MessagePart::decoded_len).sum();
    total_bytes <= MAX_TEXT_BYTES
}

fn unreadable_file(part: &MessagePart) -> Unreadable {
    let name = part
        .attachment_name()
        .filter(|name| !name.is_empty())
        .unwrap_or("an attachment");
    Unreadable::File(format!("{name:.MAX_FILE_NAME$}"))
}

fn text_of_html_file(part: &MessagePart) -> Option<String> {
    if !is_within_limits(part) {
        return None;
    }
    Some(html_to_text(&part.text().unwrap_or_default()))
}

/// A file from Notepad may be UTF-16 and not say so, which only its byte order mark shows.
fn text_of_plain_file(part: &MessagePart) -> Option<String> {
    let raw = part.decoded();
    let has_byte_order_mark = encoding_rs::Encoding::for_bom(&raw).is_some();
    let bytes = if has_byte_order_mark {
        raw
    } else {
        bytes_of(part)
    };
    decode(&bytes, "attachment").ok()
}

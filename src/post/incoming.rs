//! Opens one message: who sent it, whether a person did, and its text.

use jiff::Timestamp;
use mail_parser::{Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::token::Token;
use crate::dice::Digest;
use crate::store::decode;

/// Past this many tags or bytes, HTML is not a reply to anything of ours, and could take long to lay out.
const MAX_TAGS: usize = 20_000;
const MAX_TEXT: usize = 3 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Person,
    Bounce,
    /// An out-of-office reply, a read receipt or a list.
    Robot,
    /// Our own mail, come back to the mailbox it was sent from.
    Ours,
}

pub struct Incoming<'a> {
    /// The same for every delivery of one message.
    pub id: Digest,
    pub from: Option<String>,
    pub subject: String,
    pub message_id: Option<String>,
    pub date: Option<Timestamp>,
    pub nature: Nature,
    message: Message<'a>,
}

/// What a message says.
#[derive(Default)]
pub struct Content {
    pub text: String,
    /// Whether the client may have broken long lines without saying where.
    pub may_be_wrapped: bool,
    pub attached: Vec<String>,
    /// The names of attachments that might hold orders, but are not plain text.
    pub unreadable: Vec<String>,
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
        identity.extend(
            message
                .parts
                .iter()
                .flat_map(MessagePart::contents)
                .filter(|&&byte| !byte.is_ascii_whitespace() && byte != b'>'),
        );
        let nature = nature(&message, from.as_deref().unwrap_or_default());
        Some(Self { id: Digest::of(identity), from, subject, message_id, date, nature, message })
    }

    /// The subject's key, or else that of the first mark. A bounce may have it only in the mail that it encloses.
    pub fn token(&self) -> Option<Token> {
        let in_part = |part: &MessagePart| match &part.body {
            PartType::Message(inner) => Token::in_subject(inner.subject()?),
            PartType::Text(text) | PartType::Html(text) => Token::in_marks(text)
                .map(|(token, _)| token)
                .or_else(|| Token::in_subject(text).filter(|_| self.nature == Nature::Bounce)),
            _ => None,
        };
        Token::in_subject(&self.subject).or_else(|| self.message.parts.iter().find_map(in_part))
    }

    /// HTML is preferred, because clients do not wrap it. `None` if there is too much to read.
    pub fn content(&self) -> Option<Content> {
        let message = &self.message;
        let is_moderate = |part: &&MessagePart| {
            part.len() <= MAX_TEXT
                && (!part.is_text_html() || memchr::memchr_iter(b'<', part.contents()).count() <= MAX_TAGS)
        };
        let mut bodies = [&message.html_body, &message.text_body]
            .map(|body| body.iter().filter_map(|&part| message.part(part)).filter(|part| part.is_text()))
            .into_iter();
        let mut content = Content::default();
        for part in bodies.find(|parts| {
            parts.clone().all(|part| is_moderate(&part))
                && parts.clone().map(MessagePart::len).sum::<usize>() <= MAX_TEXT
        })? {
            let is = |name: &str, value: &str| {
                part.content_type()
                    .and_then(|kind| kind.attribute(name))
                    .is_some_and(|given| given.eq_ignore_ascii_case(value))
            };
            match &part.body {
                _ if part.attachment_name().is_some() => content.add_attachment(message, part),
                PartType::Html(html) => content.text += &html_to_text(html)?,
                PartType::Text(text) if is("format", "flowed") => content.text += &unflowed(text, is("delsp", "yes")),
                PartType::Text(text) => {
                    content.may_be_wrapped = true;
                    content.text += &(text.replace("\r\n", "\n") + "\n");
                }
                _ => {}
            }
        }
        let is_body = |part: &u32| message.html_body.contains(part) || message.text_body.contains(part);
        for part in message.attachments.iter().filter(|part| !is_body(part)).filter_map(|&part| message.part(part)) {
            content.add_attachment(message, part);
        }
        (content.attached.iter().map(String::len).sum::<usize>() <= MAX_TEXT).then_some(content)
    }
}

/// A line for each paragraph, however long, with `>` before what is in a blockquote.
pub fn html_to_text(html: &str) -> Option<String> {
    let layout = html2text::config::plain_no_decorate().raw_mode(true).link_footnotes(false).allow_width_overflow();
    // html2text marks what is struck out, but does not know the old tag that Gmail uses for it.
    let html = html.replace("<strike", "<s").replace("</strike", "</s");
    // Gmail's indent button makes a blockquote too, of text that is not quoted.
    let (own, quoted) = html.split_at(html.find("gmail_quote").unwrap_or(html.len()));
    let html = own.replace("<blockquote style=\"margin:0 0 0 40px;border:none", "<div style=\"") + quoted;
    layout.string_from_read(html.as_bytes(), 100_000).ok()
}

impl Content {
    pub fn lines(&self) -> usize {
        self.attached.iter().chain([&self.text]).map(|text| text.lines().count()).sum()
    }

    fn add_attachment(&mut self, message: &Message, part: &MessagePart) {
        let name = part.attachment_name().unwrap_or_default().to_lowercase();
        let is = |kind, subtype| part.is_content_type(kind, subtype);
        if is("text", "plain") || name.ends_with(".txt") || name.ends_with(".orders") {
            // A file from Notepad may be UTF-16 and not say so, which only its own bytes show.
            let raw = message.raw_message.get(part.offset_body as usize..part.offset_end as usize).unwrap_or_default();
            let bytes = (part.encoding == Encoding::Base64)
                .then(|| mail_parser::decoders::base64::base64_decode(raw))
                .flatten();
            let has_mark = bytes.as_ref().is_some_and(|bytes| encoding_rs::Encoding::for_bom(bytes).is_some());
            match decode(bytes.as_deref().filter(|_| has_mark).unwrap_or(part.contents()), &name) {
                Ok(text) => self.attached.push(text),
                Err(_) => self.unreadable.push(name),
            }
        } else if is("application", "ms-tnef") || name == "winmail.dat" {
            self.unreadable.push("winmail.dat".to_owned());
        } else if [".doc", ".docx", ".odt", ".rtf", ".pdf", ".pages", ".xls", ".xlsx", ".zip"]
            .iter()
            .any(|ending| name.ends_with(ending))
        {
            self.unreadable.push(name);
        }
    }
}

fn nature(message: &Message, from: &str) -> Nature {
    let header = |name: &'static str| message.header_raw(name).map(|value| value.trim().to_lowercase());
    let is_daemon =
        ["mailer-daemon", "postmaster", "mail-daemon"].contains(&from.split('@').next().unwrap_or_default());
    let report = message
        .content_type()
        .filter(|_| message.is_content_type("multipart", "report"))
        .map(|kind| kind.attribute("report-type"));
    let subject = message.subject().unwrap_or_default().to_lowercase();
    if is_daemon
        || header("X-Failed-Recipients").is_some()
        || report.is_some_and(|kind| kind != Some("disposition-notification"))
    {
        Nature::Bounce
    } else if header(super::outgoing::OWN_HEADER).is_some() {
        Nature::Ours
    } else if report.is_some()
        || header("Auto-Submitted").is_some_and(|value| !value.starts_with("no"))
        || header("Return-Path").is_some_and(|path| path == "<>")
        || header("Precedence").is_some_and(|value| ["bulk", "junk", "list", "auto_reply"].contains(&value.as_str()))
        || ["X-Autoreply", "X-Autorespond", "X-Auto-Reply"].into_iter().any(|name| header(name).is_some())
        || ["automatic reply:", "auto:", "autoreply", "auto reply", "auto-reply", "out of office"]
            .iter()
            .any(|start| subject.starts_with(start))
    {
        Nature::Robot
    } else {
        Nature::Person
    }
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

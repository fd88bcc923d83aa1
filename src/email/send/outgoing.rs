//! Builds one mail, with its headers, text, HTML, pictures and attachments, ready for `Sender`.

use jiff::Timestamp;
use lettre::Message;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Mailbox, MessageBuilder, MultiPart, SinglePart};

use crate::email::addresses::address;
use crate::error::{Error, Result};

/// Marks our own mail, which may come back to the mailbox that we read.
pub const OWN_HEADER: &str = "X-Galloper";
/// Someone else's Message-ID is repeated in our headers only if it is shorter than this.
const MESSAGE_ID_LIMIT: usize = 250;

#[derive(Default)]
pub struct Outgoing {
    pub to: String,
    pub subject: String,
    /// The part of the Message-ID before the @. A mail that is sent twice has the same one.
    pub id: String,
    /// The `id` of the first mail of the thread.
    pub thread: Option<String>,
    /// The whole Message-ID of the mail that this answers.
    pub answers: Option<String>,
    pub text: String,
    pub html: Option<String>,
    /// A PNG that the HTML shows by the content id `MAP`.
    pub map: Option<Vec<u8>>,
    /// A PNG that goes only with a map, and has the content id `CLOSE_UP`.
    pub close_up: Option<Vec<u8>>,
    /// The file name, media type and bytes of each. They go only with HTML.
    pub attachments: Vec<(String, &'static str, Vec<u8>)>,
}

impl Outgoing {
    pub const MAP: &str = "map@galloper";
    pub const CLOSE_UP: &str = "close-up@galloper";

    /// The mail, marked as automatic so that auto-responders leave it alone.
    pub fn message(self, from: &str, now: Timestamp) -> Result<Message> {
        let auto_submitted = if self.answers.is_some() {
            "auto-replied"
        } else {
            "auto-generated"
        };
        let builder = Message::builder()
            .from(Mailbox::new(Some("Galloper".to_owned()), address(from)?))
            .raw_header(header("Auto-Submitted", auto_submitted))
            .raw_header(header("X-Auto-Response-Suppress", "All"))
            .raw_header(header(OWN_HEADER, "1"));
        self.build(builder, from, now)
    }

    /// The mail without those marks, as a player's client would send it.
    pub fn as_from_a_person(self, from: &str, now: Timestamp) -> Result<Message> {
        let builder = Message::builder().from(address(from)?.into());
        self.build(builder, from, now)
    }

    fn build(self, builder: MessageBuilder, from: &str, now: Timestamp) -> Result<Message> {
        let builder = self.add_headers(builder, address(from)?.domain(), now)?;
        let text = SinglePart::plain(self.text);
        let Some(html) = self.html else {
            return builder.singlepart(text).map_err(Error::internal);
        };
        let html = SinglePart::html(html);
        let alternatives = MultiPart::alternative().singlepart(text);
        let mut body = match self.map {
            Some(map) => alternatives.multipart(with_maps(html, map, self.close_up)?),
            None => alternatives.singlepart(html),
        };
        if !self.attachments.is_empty() {
            body = MultiPart::mixed().multipart(body);
        }
        for (name, media_type, bytes) in self.attachments {
            body = body.singlepart(Attachment::new(name).body(bytes, content_type(media_type)?));
        }
        builder.multipart(body).map_err(Error::internal)
    }

    fn add_headers(
        &self,
        builder: MessageBuilder,
        domain: &str,
        now: Timestamp,
    ) -> Result<MessageBuilder> {
        let builder = builder
            .to(address(&self.to)?.into())
            .subject(&self.subject)
            .date(now.try_into().map_err(Error::internal)?)
            .message_id(Some(message_id(&self.id, domain)));
        let references = self.references(domain);
        let Some(parent) = references.last() else {
            return Ok(builder);
        };
        Ok(builder
            .in_reply_to(parent.clone())
            .references(references.join(" ")))
    }

    /// The Message-IDs of the mails that this one follows, oldest first.
    fn references(&self, domain: &str) -> Vec<String> {
        let mut references = Vec::new();
        if let Some(first) = &self.thread {
            references.push(message_id(first, domain));
        }
        if let Some(answered) = &self.answers
            && is_safe_message_id(answered)
        {
            references.push(format!("<{answered}>"));
        }
        references
    }
}

fn header(name: &'static str, value: &str) -> HeaderValue {
    HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned())
}

fn message_id(id: &str, domain: &str) -> String {
    format!("<{id}@{domain}>")
}

fn is_safe_message_id(id: &str) -> bool {
    id.len() < MESSAGE_ID_LIMIT
        && id
            .chars()
            .all(|c| c.is_ascii_graphic() && !"<>".contains(c))
}

fn content_type(media_type: &str) -> Result<ContentType> {
    ContentType::parse(media_type).map_err(Error::internal)
}

/// The HTML together with the pictures that it shows.
fn with_maps(html: SinglePart, map: Vec<u8>, close_up: Option<Vec<u8>>) -> Result<MultiPart> {
    let mut page = MultiPart::related().singlepart(html).singlepart(inline_png(
        Outgoing::MAP,
        "map.png",
        map,
    )?);
    if let Some(close_up) = close_up {
        page = page.singlepart(inline_png(Outgoing::CLOSE_UP, "close-up.png", close_up)?);
    }
    Ok(page)
}

fn inline_png(content_id: &str, name: &str, bytes: Vec<u8>) -> Result<SinglePart> {
    let attachment = Attachment::new_inline_with_name(content_id.to_owned(), name.to_owned());
    Ok(attachment.body(bytes, content_type("image/png")?))
}

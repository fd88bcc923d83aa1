//! Puts one mail together.

use jiff::Timestamp;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Mailbox, MessageBuilder, MultiPart, SinglePart};
use lettre::{Address, Message};

use crate::error::{Error, Result};

/// Marks our own mail, which may come back to the mailbox that we read.
pub(super) const OWN_HEADER: &str = "X-Galloper";

/// Checks an address, and takes it out of a form such as `Ann <ann@example.org>`.
pub fn address(text: &str) -> Result<Address> {
    let wrong = |_| Error::new(format!("\"{text}\" is not an email address"), "Write it like ann@example.org.");
    text.trim().parse::<Mailbox>().map(|mailbox| mailbox.email).map_err(wrong)
}

/// The mailbox to which an address is delivered, and the tag after its "+".
pub fn mailbox_and_tag(address: &str) -> Option<(String, Option<String>)> {
    let lower = address.to_lowercase();
    let (local, domain) = lower.rsplit_once('@')?;
    let (name, tag) = local.split_once('+').map_or((local, None), |(name, tag)| (name, Some(tag.to_owned())));
    let mailbox = match domain {
        "gmail.com" | "googlemail.com" => format!("{}@gmail.com", name.replace('.', "")),
        _ => format!("{name}@{domain}"),
    };
    Some((mailbox, tag))
}

/// Whether mail from `from` is from the player who is registered as `registered`. People sign up as
/// `ann+war@example.org`, and their client then answers as `ann@example.org`. Two different tags are two people.
pub fn is_same_person(from: &str, registered: &str) -> bool {
    match (mailbox_and_tag(from), mailbox_and_tag(registered)) {
        (Some((one, one_tag)), Some((other, other_tag))) => {
            one == other && (one_tag == other_tag || one_tag.is_none() || other_tag.is_none())
        }
        _ => false,
    }
}

#[derive(Default)]
pub struct Outgoing {
    pub to: String,
    pub subject: String,
    /// The part of the Message-ID before the @. A mail that is sent twice has the same one.
    pub id: String,
    /// The same for the first mail of the thread.
    pub thread: Option<String>,
    /// The whole Message-ID of the mail that this answers.
    pub answers: Option<String>,
    pub text: String,
    pub html: Option<String>,
    /// The HTML shows it by the content id `MAP`.
    pub map: Option<Vec<u8>>,
    /// It goes only with a map, and has the content id `CLOSE_UP`.
    pub close_up: Option<Vec<u8>>,
    /// Each with its file name and media type.
    pub attachments: Vec<(String, &'static str, Vec<u8>)>,
}

impl Outgoing {
    pub const MAP: &str = "map@galloper";
    pub const CLOSE_UP: &str = "close-up@galloper";

    /// Marked as automatic, so that robots leave it alone.
    pub fn message(self, from: &str, now: Timestamp) -> Result<Message> {
        let header = |name, value: &str| HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned());
        let builder = Message::builder()
            .from(Mailbox::new(Some("Galloper".to_owned()), address(from)?))
            .raw_header(header(
                "Auto-Submitted",
                if self.answers.is_some() { "auto-replied" } else { "auto-generated" },
            ))
            .raw_header(header("X-Auto-Response-Suppress", "All"))
            .raw_header(header(OWN_HEADER, "1"));
        self.build(builder, from, now)
    }

    pub fn as_from_a_person(self, from: &str, now: Timestamp) -> Result<Message> {
        self.build(Message::builder().from(address(from)?.into()), from, now)
    }

    fn build(self, builder: MessageBuilder, from: &str, now: Timestamp) -> Result<Message> {
        let from = address(from)?;
        let whole = |id: &str| format!("<{id}@{}>", from.domain());
        let is_sound = |id: &String| id.len() < 250 && id.chars().all(|c| c.is_ascii_graphic() && !"<>".contains(c));
        let answers = self.answers.filter(is_sound).map(|id| format!("<{id}>"));
        let mut builder = builder
            .to(address(&self.to)?.into())
            .subject(self.subject)
            .date(now.try_into().map_err(Error::internal)?)
            .message_id(Some(whole(&self.id)));
        let earlier: Vec<String> = self.thread.as_deref().map(whole).into_iter().chain(answers).collect();
        if let Some(parent) = earlier.last() {
            builder = builder.in_reply_to(parent.clone()).references(earlier.join(" "));
        }
        let kind = |name: &str| ContentType::parse(name).map_err(Error::internal);
        let Some(html) = self.html else {
            return builder.singlepart(SinglePart::plain(self.text)).map_err(Error::internal);
        };
        let body = MultiPart::alternative().singlepart(SinglePart::plain(self.text));
        let mut body = match self.map {
            None => body.singlepart(SinglePart::html(html)),
            Some(map) => {
                let png = kind("image/png")?;
                let inline = |id: &str, name: &str, bytes: Vec<u8>| {
                    Attachment::new_inline_with_name(id.to_owned(), name.to_owned()).body(bytes, png.clone())
                };
                let mut page = MultiPart::related().singlepart(SinglePart::html(html));
                page = page.singlepart(inline(Self::MAP, "map.png", map));
                if let Some(close_up) = self.close_up {
                    page = page.singlepart(inline(Self::CLOSE_UP, "close-up.png", close_up));
                }
                body.multipart(page)
            }
        };
        if !self.attachments.is_empty() {
            body = MultiPart::mixed().multipart(body);
        }
        for (name, media, bytes) in self.attachments {
            body = body.singlepart(Attachment::new(name).body(bytes, kind(media)?));
        }
        builder.multipart(body).map_err(Error::internal)
    }
}

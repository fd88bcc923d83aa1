//! Small questions about one MIME part, which the rest of this folder shares.

use std::borrow::Cow;

use mail_parser::{MessagePart, PartKind};

/// What a part holds: text as UTF-8, an enclosed mail as it came, and anything else as its bytes.
pub fn bytes_of<'a>(part: &MessagePart<'a>) -> Cow<'a, [u8]> {
    match part.kind() {
        PartKind::Multipart => Cow::Borrowed(&[]),
        PartKind::Message(inner) => inner.raw().into(),
        _ => match part.text() {
            Some(Cow::Borrowed(text)) => text.as_bytes().into(),
            Some(Cow::Owned(text)) => text.into_bytes().into(),
            None => part.decoded(),
        },
    }
}

pub fn is_html(part: &MessagePart) -> bool {
    matches!(part.kind(), PartKind::Html)
}

/// Whether the part's Content-Type has an attribute such as `format=flowed`.
pub fn has_attribute(part: &MessagePart, name: &str, value: &str) -> bool {
    let given = part
        .content_type()
        .and_then(|content_type| content_type.attribute(name));
    given.is_some_and(|given| given.eq_ignore_ascii_case(value))
}

//! The part of a letter that depends on its kind, and the layout of all kinds but the report.

use crate::email::Outgoing;
use crate::error::Result;
use crate::report::{Envelope, Note, Picture};

/// Gmail clips HTML at about 102 kB. A longer letter is abridged, with the whole of it attached.
pub const MAX_HTML_BYTES: usize = 80_000;

pub const HTML_TYPE: &str = "text/html; charset=utf-8";
const TEXT_TYPE: &str = "text/plain; charset=utf-8";

pub struct LetterBody {
    /// One word, for the name of the letter's file.
    pub kind: &'static str,
    /// What the subject says after the game's title.
    pub topic: String,
    /// The text, HTML and attachments. It is not addressed yet.
    pub mail: Outgoing,
    pub map_svg: Option<String>,
    pub close_up_svg: Option<String>,
}

impl LetterBody {
    pub fn new(kind: &'static str, topic: String) -> Self {
        Self {
            kind,
            topic,
            mail: Outgoing::default(),
            map_svg: None,
            close_up_svg: None,
        }
    }

    /// Fills in the text and HTML from a note. Any map must have been set already.
    pub fn with_note(mut self, mut note: Note, envelope: &Envelope) -> Result<Self> {
        let map = attached_picture(self.map_svg.as_deref(), Outgoing::MAP);
        self.mail.text = envelope.around(&note.text()?);
        let mut html = note.html(map, envelope)?;
        if html.len() > MAX_HTML_BYTES {
            let whole_text = self.mail.text.clone().into_bytes();
            self.mail
                .attachments
                .push(("read-back.txt".to_owned(), TEXT_TYPE, whole_text));
            if let Some(read_back) = &mut note.reading {
                read_back.abridge();
            }
            html = note.html(map, envelope)?;
        }
        self.mail.html = Some(html);
        Ok(self)
    }
}

/// How the HTML refers to a drawing, if there is one.
pub fn attached_picture(svg: Option<&str>, content_id: &'static str) -> Picture<'static> {
    match svg {
        Some(_) => Picture::Attached(content_id),
        None => Picture::None,
    }
}

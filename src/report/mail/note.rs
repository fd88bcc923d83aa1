//! Every mail to a player that is not a turn report, such as a reminder or the answer to orders.

use askama::Template;

use super::envelope::Envelope;
use crate::error::Result;
use crate::report::map;
use crate::report::picture::Picture;
use crate::report::read_back::ReadBack;
use crate::report::render::{rendered, wrapped};
use crate::report::text::names::reader_name;
use crate::report::text::stage::{in_hand, orders_due, stage};
use crate::text::capitalised;
use crate::view::View;

#[derive(Default)]
pub struct Note {
    pub title: String,
    /// The turn, and who the note is for.
    pub subtitle: String,
    pub paragraphs: Vec<String>,
    pub reading: Option<ReadBack>,
    /// The lines of the player's mail that were not taken for orders.
    pub passed_over: Vec<String>,
    pub closing: Vec<String>,
    pub receipt: String,
}

#[derive(Template)]
#[template(path = "note.txt")]
struct NoteText<'a> {
    note: &'a Note,
    read_back: Option<String>,
}

#[derive(Template)]
#[template(path = "note.html")]
struct NoteHtml<'a> {
    note: &'a Note,
    picture: Picture<'a>,
    envelope: Option<&'a Envelope>,
}

impl Note {
    pub fn new(view: &View, paragraphs: Vec<String>) -> Self {
        let turn = if view.call.is_some() {
            capitalised(&in_hand(view))
        } else {
            stage(view)
        };
        Self {
            title: view.settings.title.clone(),
            subtitle: format!("{turn} · {}", reader_name(view)),
            paragraphs,
            reading: None,
            passed_over: Vec::new(),
            closing: orders_due(view).into_iter().collect(),
            receipt: view.receipt.to_string(),
        }
    }

    pub fn text(&self) -> Result<String> {
        let read_back = self.reading.as_ref().map(ReadBack::text).transpose()?;
        rendered(&NoteText {
            note: self,
            read_back,
        })
    }

    pub fn html(&self, picture: Picture, envelope: &Envelope) -> Result<String> {
        rendered(&NoteHtml {
            note: self,
            picture,
            envelope: Some(envelope),
        })
    }
}

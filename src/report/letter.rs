//! Every mail to a player that is not a report.

use askama::Template;

use super::turn_report::{Picture, due, in_hand, stage};
use super::{ReadBack, map, rendered, wrapped};
use crate::error::Result;
use crate::view::View;

/// How the subject of a read-back of stored orders ends. The audit knows such mail by these, so they must not change.
pub const ORDERS_RECEIVED: &str = "orders received";
pub const SOME_NOT_READ: &str = "a line was NOT read";
/// The same holds for these words, in the answer to a resignation.
pub const RESIGNED: &str = "You have resigned.";

pub const HELP: [&str; 11] = [
    "Reply to any mail of the open turn, and type above or below the quoted text. Besides orders, a line can say:",
    "\"ready\": my orders will do, so run the turn as soon as everyone agrees.",
    "\"wait\": do not run the turn before the deadline.",
    "\"check\": read this mail's orders back, but do not store them.",
    "\"status\" for who is in, or \"resend\" for the latest report again.",
    "\"away until 5 March\" to put deadlines off, and \"back\" on an early return.",
    "\"time zone Europe/Paris\" to be told deadlines in your own time.",
    "\"to umpire: ...\" or \"to NAME: ...\" to send the rest of that line as a message.",
    "\"suggest\" for a draft of your orders, or \"deputy\" to have the computer play until you write again.",
    "\"withdraw the army\" to give this battle of a campaign up, and save the troops. You are asked to confirm it.",
    "\"resign\" to give the game up. You are asked to confirm that too.",
];

/// What makes a page into a mail that can be answered.
pub struct Envelope {
    pub marks: [String; 2],
    pub mailto: String,
}

#[derive(Default)]
pub struct Note {
    pub title: String,
    pub line: String,
    pub paragraphs: Vec<String>,
    pub reading: Option<ReadBack>,
    pub passed_over: Vec<String>,
    pub closing: Vec<String>,
    pub receipt: String,
}

#[derive(Template)]
#[template(path = "note.txt")]
struct Text<'a> {
    note: &'a Note,
    reading: Option<String>,
}

#[derive(Template)]
#[template(path = "note.html")]
struct Html<'a> {
    note: &'a Note,
    picture: Picture<'a>,
    envelope: Option<&'a Envelope>,
}

impl Note {
    pub fn new(view: &View, paragraphs: Vec<String>) -> Self {
        let reader = view.seat.as_ref().map_or("Umpire", |seat| &seat.name);
        let line = if view.call.is_some() {
            format!("{} · {reader}", crate::text::capitalised(&in_hand(view)))
        } else {
            format!("{} · {reader}", stage(view))
        };
        Self {
            title: view.settings.title.clone(),
            line,
            paragraphs,
            closing: due(view).into_iter().collect(),
            receipt: view.receipt.to_string(),
            ..Self::default()
        }
    }

    pub fn text(&self) -> Result<String> {
        rendered(&Text { note: self, reading: self.reading.as_ref().map(ReadBack::text).transpose()? })
    }

    pub fn html(&self, picture: Picture, envelope: &Envelope) -> Result<String> {
        rendered(&Html { note: self, picture, envelope: Some(envelope) })
    }
}

impl Envelope {
    pub fn around(&self, text: &str) -> String {
        format!(
            "{}\n\n{text}\nTo answer, just reply, or write to\n{}\n\n{}\n",
            self.marks[0], self.mailto, self.marks[1]
        )
    }
}

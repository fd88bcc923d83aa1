//! The body of a game's last letter, which carries its replay and its whole record.

use super::body::{HTML_TYPE, LetterBody};
use super::source::LetterSource;
use crate::error::Result;
use crate::export::{replay, zipped};
use crate::report::{Envelope, Note, headline};

/// Common servers refuse mail of more than 20 MB, and encoding adds a third.
const MAX_ATTACHED_BYTES: usize = 12 * 1024 * 1024;

const ABOUT_THE_REPLAY: &str = "Two files go with this mail. Save the replay and open it in a \
    browser: it shows every turn, as either side saw it, with all the orders and dice.";
const ABOUT_THE_RECORD: &str = "The other is the whole record. \
    \"galloper audit FILE --mail FOLDER\" checks every die and result in it, and holds it against \
    the mail that you were sent.";
const TOO_LARGE: &str = "They are too large to send by mail, so please ask the umpire for them.";

pub fn archive_body(source: &LetterSource, envelope: &Envelope) -> Result<LetterBody> {
    let mut body = LetterBody::new("archive", "the replay and the record".to_owned());
    let mut paragraphs = vec![
        headline(&source.view),
        ABOUT_THE_REPLAY.to_owned(),
        ABOUT_THE_RECORD.to_owned(),
    ];

    let name = &source.record.dir.name;
    let replay_page: Vec<u8> = replay(&source.state)?.into();
    let export: Vec<u8> = source.record.export(source.item.commit + 1)?.into();
    let size = replay_page.len() + export.len();
    let files = vec![
        (format!("{name}-replay.html"), HTML_TYPE, replay_page),
        (format!("{name}.jsonl"), "application/octet-stream", export),
    ];
    if size <= MAX_ATTACHED_BYTES {
        body.mail.attachments = files;
    } else {
        let zip = zipped(&files)?;
        if zip.len() <= MAX_ATTACHED_BYTES {
            body.mail.attachments = vec![(format!("{name}.zip"), "application/zip", zip)];
        } else {
            paragraphs.push(TOO_LARGE.to_owned());
        }
    }
    body.with_note(Note::new(&source.view, paragraphs), envelope)
}

//! Puts one letter together: its body, and round that its reply key, subject, address and ids.

use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::answer::answer_body;
use super::archive::archive_body;
use super::body::LetterBody;
use super::notes::{message_body, notice_body, reminder_body};
use super::report::{WHOLE_REPORT_FILE, report_body};
use super::source::LetterSource;
use crate::dice::Digest;
use crate::email::{Config, Outgoing, html_to_text};
use crate::error::Result;
use crate::game::Record;
use crate::history::{Letter, OutboxItem, State};
use crate::report::Envelope;
use crate::tick::identity::reply_token;

/// The characters that are escaped in a `mailto:` link.
const ESCAPED_IN_URL: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'@')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'/');

/// A letter that lacks only its maps, which are slow to turn into pictures.
pub struct ComposedLetter {
    pub mail: Outgoing,
    pub map_svg: Option<String>,
    pub close_up_svg: Option<String>,
    /// What it is called if it is written to the outbox folder.
    pub file_name: String,
}

/// Writes the letter that has this place in the outbox. `deadline` is the one that it is to give.
pub fn compose_letter(
    record: &Record,
    config: &Config,
    number: u32,
    deadline: Option<Timestamp>,
) -> Result<ComposedLetter> {
    let source = LetterSource::new(record, number, deadline)?;
    let reader = source.item.to;
    let reply_key = reply_token(record, &record.dir.secrets()?, reader, source.key_round());
    let key = format!("[{reply_key}]");
    let envelope = Envelope {
        marks: reply_key.marks(record.state.label_of(number)),
        mailto: mailto_link(config.address(), &key),
    };

    let body = write_body(&source, &envelope)?;
    let mail = Outgoing {
        to: record.state.player(reader).address.unwrap_or_default(),
        subject: format!("{}: {} {key}", source.view.settings.title, body.topic),
        id: message_id(record, number),
        thread: thread_id(record, number),
        ..body.mail
    };
    Ok(ComposedLetter {
        mail,
        map_svg: body.map_svg,
        close_up_svg: body.close_up_svg,
        file_name: format!("{}-{number:04}-{reader}-{}", record.dir.name, body.kind),
    })
}

fn write_body(source: &LetterSource, envelope: &Envelope) -> Result<LetterBody> {
    match &source.item.letter {
        Letter::Report | Letter::Copy | Letter::Correction | Letter::Briefing => {
            report_body(source, envelope)
        }
        Letter::Archive => archive_body(source, envelope),
        Letter::Answer { .. } => answer_body(source, envelope),
        Letter::Reminder => reminder_body(source, envelope),
        Letter::Message { from } => message_body(source, *from, envelope),
        Letter::Notice(text) => notice_body(source, text, envelope),
    }
}

fn mailto_link(address: &str, subject: &str) -> String {
    let address = utf8_percent_encode(address, ESCAPED_IN_URL);
    let subject = utf8_percent_encode(subject, ESCAPED_IN_URL);
    format!("mailto:{address}?subject={subject}")
}

/// The part of a letter's Message-ID before the @. It is the same each time that it is written.
fn message_id(record: &Record, number: u32) -> String {
    let item = &record.state.mail.outbox[number as usize];
    let hash = record.commits[item.commit].hash;
    let mut id = format!("galloper.{hash:.24}.{}", record.state.label_of(number));
    // One commit can owe letters to several, and under fog their labels may be the same.
    if record.state.battle().has_fog {
        id += &format!(".{:.8}", Digest::of(item.to.as_str()));
    }
    id
}

/// The id of the first letter to the same reader, unless this is that letter.
fn thread_id(record: &Record, number: u32) -> Option<String> {
    let outbox = &record.state.mail.outbox;
    let reader = outbox[number as usize].to;
    let first = (0..number).find(|&earlier| outbox[earlier as usize].to == reader)?;
    Some(message_id(record, first))
}

/// The deadline that a letter gives if it is sent now. A report starts the clock.
pub fn deadline_for(state: &State, item: &OutboxItem, now: Timestamp) -> Option<Timestamp> {
    let round = state.round.as_ref()?;
    let schedule = state.clock.schedule.as_ref()?;
    if round.opening.round != item.round || state.clock.pause.is_some() {
        return None;
    }
    let announced = state.deadline_of(item.to);
    if item.letter != Letter::Report {
        return announced;
    }
    let fresh = state.put_off(round, schedule.deadline(now));
    Some(announced.map_or(fresh, |announced| announced.max(fresh)))
}

/// The text of a letter in each form that a mail client might quote, for telling it from what the
/// player typed.
pub fn quotable_texts(record: &Record, config: &Config, number: u32) -> Vec<String> {
    let deadline = record.state.mail.outbox[number as usize].deadline;
    let Ok(ComposedLetter { mail, .. }) = compose_letter(record, config, number, deadline) else {
        return Vec::new();
    };
    let mut texts = Vec::new();
    if let Some(html) = &mail.html {
        texts.push(html_to_text(html));
    }
    for (name, _, bytes) in &mail.attachments {
        if name == WHOLE_REPORT_FILE {
            texts.push(html_to_text(&String::from_utf8_lossy(bytes)));
        }
    }
    texts.push(mail.text);
    texts
}

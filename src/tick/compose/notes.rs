//! The bodies of the short letters: a reminder, a message from another player, and a notice.

use super::body::LetterBody;
use super::source::LetterSource;
use crate::error::Result;
use crate::history::Recipient;
use crate::id::CommanderId;
use crate::report::{Envelope, Note, in_hand};

pub fn reminder_body(source: &LetterSource, envelope: &Envelope) -> Result<LetterBody> {
    let round = source.state.round.as_ref();
    let has_unread_line =
        round.is_some_and(|round| round.status_of(source.item.to).unread.is_some());
    let why = if has_unread_line {
        "A line of your last mail could not be read, so you are not yet in."
    } else {
        "Your orders have not come yet."
    };
    let text = format!(
        "{why} Reply with orders, or with \"ready\" if the standing ones will do. Otherwise they \
         carry on at the deadline."
    );
    let topic = format!("reminder for {}", in_hand(&source.view));
    let note = Note::new(&source.view, vec![text]);
    LetterBody::new("reminder", topic).with_note(note, envelope)
}

pub fn message_body(
    source: &LetterSource,
    from: CommanderId,
    envelope: &Envelope,
) -> Result<LetterBody> {
    let sender = source.state.table.name_of(from);
    let mut paragraphs = Vec::new();
    for (to, text) in &source.player_mail()?.messages {
        if *to == Recipient::Commander(source.item.to) {
            paragraphs.push(format!("{sender} writes: \"{text}\""));
        }
    }
    paragraphs.push(format!(
        "To write back, start a line with \"to {from}:\". Anything else in your reply is read as \
         usual."
    ));
    let note = Note::new(&source.view, paragraphs);
    LetterBody::new("message", format!("message from {sender}")).with_note(note, envelope)
}

pub fn notice_body(source: &LetterSource, text: &str, envelope: &Envelope) -> Result<LetterBody> {
    let note = Note::new(&source.view, vec![text.to_owned()]);
    LetterBody::new("notice", "news".to_owned()).with_note(note, envelope)
}

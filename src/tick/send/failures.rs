//! What becomes of a letter that a server will not take: it is tried again for some days, and then
//! given up, with word to whoever needs to know.

use jiff::{SignedDuration, Timestamp};

use crate::email::{Blame, SendFailure};
use crate::error::{Error, Result};
use crate::game::Record;
use crate::history::{AdminEvent, Letter, OutboxItem, State};
use crate::id::CommanderId;
use crate::tick::context::TickContext;

/// How long a letter that a server keeps putting off is tried for. RFC 5321, 4.5.4.1, asks for
/// four or five days.
const RETRY_FOR: SignedDuration = SignedDuration::from_hours(5 * 24);

/// The key of the umpire's note that a letter was put off. The note's time is that of the first
/// try.
fn retry_key(record: &Record, number: u32) -> String {
    let item = &record.state.mail.outbox[number as usize];
    let hash = record.commits[item.commit].hash;
    format!("put-off/{}/{hash:.16}/{number}", record.dir.name)
}

pub fn is_worth_retrying(
    context: &mut TickContext,
    record: &Record,
    number: u32,
    failure: &SendFailure,
    now: Timestamp,
) -> Result<bool> {
    let first_tried = context
        .mail_store
        .noted_at(&retry_key(record, number))?
        .unwrap_or(now);
    Ok(!failure.is_final && now.duration_since(first_tried) < RETRY_FOR)
}

/// Reports that a letter was put off: in every tick's tally, but only once in the digest.
pub fn note_for_retry(
    context: &mut TickContext,
    record: &Record,
    number: u32,
    error: Error,
    now: Timestamp,
) -> Result<()> {
    let key = retry_key(record, number);
    let name = &record.dir.name;
    context
        .mail_store
        .note_for_umpire(key, Some(name), error.in_words(), now)?;
    context.tally.troubles.push(error);
    Ok(())
}

/// Tells the umpire that a letter will not be tried again, and returns what the log is to record.
pub fn give_up(
    context: &mut TickContext,
    record: &Record,
    number: u32,
    failure: SendFailure,
) -> Result<Vec<AdminEvent>> {
    let state = &record.state;
    let name = &record.dir.name;
    let item = &state.mail.outbox[number as usize];
    let advice = if item.letter == Letter::Report && is_reader_missing(state, item) {
        cut_off_advice(name, item.to)
    } else {
        format!(
            "It is not tried again. `galloper umpire resend {name} {}` sends them the latest \
             report.",
            item.to
        )
    };
    let remedy = if failure.is_final {
        format!("{} {advice}", failure.error.remedy)
    } else {
        advice
    };
    let error = Error::new(failure.error.cause, remedy).on_page(
        "On the game's page you can send their report again, give the seat a new address, or \
         resolve without them.",
    );
    let key = format!("given-up/{}", retry_key(record, number));
    context.report_trouble_once(key, Some(name), error)?;

    let mut events = vec![AdminEvent::Undelivered { letter: number }];
    events.extend(notice_of_loss(state, item, failure.blame));
    Ok(events)
}

/// What the umpire is told when a player cannot be reached with the report of the open round.
pub fn cut_off_advice(game: &str, commander: CommanderId) -> String {
    format!(
        "They will not be timed out, and their report is tried again each day for a week. Use \
         `galloper umpire player {game} {commander} ADDRESS` for a new address, \
         `galloper umpire resend {game} {commander}` to try now, or \
         `galloper resolve {game} --force` to go on without them."
    )
}

/// Whether a letter's round is still open, and its reader is not in.
pub fn is_reader_missing(state: &State, item: &OutboxItem) -> bool {
    let Some(round) = &state.round else {
        return false;
    };
    round.opening.round == item.round && round.missing().contains(&item.to)
}

/// A short notice for the player who would otherwise never learn that a letter was lost. It has
/// none of their own words, which are what a server most often objects to.
fn notice_of_loss(state: &State, lost: &OutboxItem, blame: Blame) -> Option<AdminEvent> {
    match lost.letter {
        Letter::Message { from } => {
            let text = format!(
                "The mail server refused your message to {}, so they have not had it.",
                state.table.name_of(lost.to)
            );
            owe_notice(state, from, text)
        }
        // If their address was at fault, a notice would not reach them either.
        Letter::Answer { is_empty: false } if blame != Blame::Recipient => {
            let text = "Your mail was acted on, but the mail server refused the answer to it, \
                        perhaps for a link that it repeated. To have your orders read back, send \
                        them again with no link or signature.";
            owe_notice(state, lost.to, text.to_owned())
        }
        _ => None,
    }
}

/// `None` for a player who has no address.
fn owe_notice(state: &State, to: CommanderId, text: String) -> Option<AdminEvent> {
    let has_address = state.player(to).address.is_some();
    has_address.then_some(AdminEvent::Owed {
        to,
        letter: Letter::Notice(text),
    })
}

//! Takes one mail from a player through to the log: reads it, acts on it, and settles what answer
//! it is owed.

use jiff::SignedDuration;

use super::handling::Handling;
use super::reply_actions::act_on_reply;
use super::sleeper::is_written_in_sleep;
use super::thread::Correspondence;
use crate::email::{Content, Incoming};
use crate::error::Result;
use crate::game::{Game, MailEffects};
use crate::history::{Letter, Mail, State};
use crate::id::CommanderId;
use crate::orders::MAX_MEGABYTES;
use crate::tick::context::TickContext;
use crate::tick::mail_store::StoredMail;
use crate::tick::reply::{ReplyContext, SortedReply, note_unreadable_parts, sort_reply};

/// A mail with more lines than this is not a reply.
const MAX_LINES: usize = 30_000;
const MAX_ORDER_BYTES: u64 = MAX_MEGABYTES * 1024 * 1024;
/// The most characters of a note for the umpire.
const MAX_NOTE_LENGTH: usize = 2000;

/// The most answers that one player gets in a day.
const DAILY_ANSWERS: usize = 40;
/// Mail with nothing in it gets few, which ends any loop of automatic replies.
const DAILY_EMPTY_ANSWERS: usize = 3;
const DAY: SignedDuration = SignedDuration::from_hours(24);

const NO_KEY: &str = "Your mail had no reply key, so nothing in it was acted on. Reply to this \
                      mail instead, and leave its subject as it is.";
const TOO_LARGE: &str = "Your mail was too large, so nothing in it was read. Please send your \
                         orders again, with nothing attached.";
const TOO_LARGE_FOR_UMPIRE: &str =
    "it is too large to read, and its sender was asked to write again";

/// Who a mail is from, and so what it is allowed to do.
#[derive(Clone, Copy)]
pub struct Author {
    pub commander: CommanderId,
    /// The round whose reply key the mail has.
    pub key_round: Option<u32>,
}

impl Author {
    fn has_key_of_open_round(self, state: &State) -> bool {
        match (&state.round, self.key_round) {
            (Some(round), Some(key_round)) => !round.is_locked && round.takes_key_of(key_round),
            _ => false,
        }
    }
}

/// What is to become of a stored mail.
pub enum Disposal {
    Done,
    /// The umpire must look at it, for this reason.
    Hold(String),
}

/// Acts on a mail, unless the log has it already.
pub fn handle_mail(
    context: &mut TickContext,
    game: &mut Game,
    incoming: &Incoming,
    stored: &StoredMail,
    author: Author,
) -> Result<Disposal> {
    let state = game.state();
    if state.mail.received.contains(&incoming.id) {
        return Ok(Disposal::Done);
    }
    let now = context.now();
    let view = state.view(Some(author.commander));
    let known = view.roster();
    let content = incoming.content();
    let texts: Vec<&str> = content.iter().flat_map(|content| content.texts()).collect();
    let roster = known.with_groups_made_in(texts.iter().flat_map(|text| text.lines()));
    let thread = Correspondence::new(context, game.record(), &roster, author.commander, incoming);
    let reply_context = ReplyContext {
        roster: &roster,
        scenario: state.scenario(),
        thread: &thread,
    };
    let reply = content
        .as_ref()
        .and_then(|content| read_unless_too_large(content, stored, &reply_context));
    let disposal = match reply {
        Some(_) => Disposal::Done,
        None => Disposal::Hold(TOO_LARGE_FOR_UMPIRE.to_owned()),
    };

    let is_written_in_sleep = author
        .key_round
        .is_some_and(|round| is_written_in_sleep(state, author.commander, round));
    let mut handling = Handling {
        state,
        view: &view,
        roster: &known,
        is_written_in_sleep,
        now,
        is_for_open_round: is_written_in_sleep || author.has_key_of_open_round(state),
        is_empty: true,
        mail: blank_record_of(incoming, author),
        delivery: MailEffects {
            written: stored.written,
            ..MailEffects::default()
        },
        for_umpire: Vec::new(),
    };
    if author.key_round.is_none() {
        handling.say(NO_KEY);
    } else if let Some(reply) = reply {
        act_on_reply(&mut handling, reply, stored.arrived)?;
    } else {
        handling.say(TOO_LARGE);
    }
    owe_answer(&mut handling);
    pass_on_notes(context, &handling, stored)?;

    game.take_mail(handling.mail, handling.delivery, now)?;
    context.tally.read += 1;
    Ok(disposal)
}

/// The log's record of a mail, before anything in it is read.
fn blank_record_of(incoming: &Incoming, author: Author) -> Mail {
    Mail {
        message_id: incoming.message_id.clone(),
        ..Mail::new(incoming.id, author.commander)
    }
}

fn read_unless_too_large(
    content: &Content,
    stored: &StoredMail,
    context: &ReplyContext,
) -> Option<SortedReply> {
    if stored.is_cut || content.lines() > MAX_LINES {
        return None;
    }
    let mut reply = sort_reply(content, context);
    let order_bytes: u64 = reply.orders.iter().map(|(_, line)| line.len() as u64).sum();
    if order_bytes > MAX_ORDER_BYTES {
        return None;
    }
    note_unreadable_parts(&mut reply, content, context.roster);
    Some(reply)
}

/// Owes the author an answer, unless they have had too many today. Orders are stored either way.
fn owe_answer(handling: &mut Handling) {
    let is_empty = handling.is_empty;
    let limit = if is_empty {
        DAILY_EMPTY_ANSWERS
    } else {
        DAILY_ANSWERS
    };
    if answers_today(handling) < limit {
        let answer = (handling.author(), Letter::Answer { is_empty });
        handling.delivery.letters.insert(0, answer);
    } else if !is_empty {
        // A report is never held back, since whoever it wakes is then waited for.
        handling
            .delivery
            .letters
            .retain(|(_, letter)| *letter == Letter::Report);
        handling.for_umpire.push(format!(
            "has sent more than {limit} mails in a day. Orders are still stored, but nothing is \
             answered or passed on."
        ));
    }
}

/// How many answers count against this mail's limit. For an empty mail, only empty ones do.
fn answers_today(handling: &Handling) -> usize {
    let latest_first = handling.state.mail.outbox.iter().rev();
    latest_first
        .take_while(|item| handling.now.duration_since(item.since) < DAY)
        .filter(|item| item.to == handling.author())
        .filter(|item| match item.letter {
            Letter::Answer { is_empty } => is_empty || !handling.is_empty,
            _ => false,
        })
        .count()
}

/// Puts what the mail had for the umpire in the digest.
fn pass_on_notes(
    context: &mut TickContext,
    handling: &Handling,
    stored: &StoredMail,
) -> Result<()> {
    let table = &handling.state.table;
    for (number, note) in handling.for_umpire.iter().enumerate() {
        let key = format!("mail/{}/{number}", stored.id);
        let text = format!(
            "{} {note:.MAX_NOTE_LENGTH$}",
            table.name_of(handling.author())
        );
        context
            .mail_store
            .note_for_umpire(key, Some(&table.start().game), text, handling.now)?;
    }
    Ok(())
}

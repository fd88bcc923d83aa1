//! The umpire's digest: all the notes in the mail journal that need a person, in one mail.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use crate::dice::Digest;
use crate::email::{Blame, Outgoing, SendFailure, Sender};
use crate::error::{Error, Result};
use crate::game::{Record, is_in_the_future};
use crate::report::wrapped;
use crate::store::{Home, stamp, write_synced};
use crate::text::count;
use crate::tick::context::TickContext;
use crate::tick::mail_store::{MailStore, UmpireNote};

/// The least time between two digests.
const INTERVAL: SignedDuration = SignedDuration::from_hours(1);
const MAX_NOTES: usize = 200;
/// Where the index keeps the journal's stamp, and when a digest was then due, if at all.
const INDEX_KEY: &str = "digest";

/// Puts in the digest what a form on a player's page had for the umpire.
pub fn pass_to_umpire(home: &Home, record: &Record, form: Digest, now: Timestamp) -> Result<()> {
    let mut mail_store = MailStore::new(home);
    let messages = record.messages_to_umpire();
    let in_form = messages.iter().filter(|message| message.mail == form);
    for (number, message) in in_form.enumerate() {
        let key = format!("page/{form}/{number}");
        let text = format!(
            "{} writes: {}",
            record.state.table.name_of(message.from),
            message.text
        );
        mail_store.note_for_umpire(key, Some(&record.dir.name), text, now)?;
    }
    Ok(())
}

/// Sends a digest, if there are new notes and the last was long enough ago.
pub fn send_digest(context: &mut TickContext, sender: &mut Sender) -> Result<()> {
    let now = context.now();
    let journal_path = context.mail_store.journal_path();
    if !journal_path.exists() || index_says_none_is_due(context, &journal_path, now) {
        return Ok(());
    }
    let journal = context.mail_store.journal()?;
    let mut next_due = None;
    if !journal.unsent_notes.is_empty() {
        let due = match journal.digest_times.last() {
            Some(last) => last.saturating_add(INTERVAL).unwrap_or(now),
            None => now,
        };
        if is_still_to_come(due, now) {
            next_due = Some(due);
        } else {
            let number = journal.digest_times.len() + 1;
            let digest = DigestMail::new(journal.unsent_notes.clone(), number, &journal_path);
            match deliver(context, sender, &digest)? {
                DigestOutcome::Done => context.mail_store.mark_digest_sent(now)?,
                DigestOutcome::TryAgain => next_due = Some(due),
            }
        }
    }
    context
        .index
        .set(INDEX_KEY, &(stamp(&journal_path), next_due));
    Ok(())
}

/// Spares most ticks from reading the journal.
fn index_says_none_is_due(context: &TickContext, journal_path: &Path, now: Timestamp) -> bool {
    let hint = context.index.get::<(String, Option<Timestamp>)>(INDEX_KEY);
    let Some((journal_stamp, due)) = hint else {
        return false;
    };
    journal_stamp == stamp(journal_path) && due.is_none_or(|due| is_still_to_come(due, now))
}

/// No digest is ever due further off than the interval, unless the clock has been wrong.
fn is_still_to_come(due: Timestamp, now: Timestamp) -> bool {
    due > now && !is_in_the_future(due, now)
}

struct DigestMail {
    /// For its Message-ID, and for any file that it is written to.
    name: String,
    subject: String,
    text: String,
}

impl DigestMail {
    fn new(notes: Vec<UmpireNote>, number: usize, journal_path: &Path) -> Self {
        Self {
            name: format!("digest-{number:04}"),
            subject: format!("Galloper: {} for the umpire", count(notes.len(), "note")),
            text: digest_text(notes, journal_path),
        }
    }
}

fn digest_text(mut notes: Vec<UmpireNote>, journal_path: &Path) -> String {
    // Stray mail comes last, so that it cannot crowd out a game's news.
    notes.sort_by_key(|note| (note.game.is_none(), note.game.clone()));
    let (shown, left_out) = notes.split_at(notes.len().min(MAX_NOTES));

    let mut text = String::new();
    for notes_of_game in shown.chunk_by(|one, next| one.game == next.game) {
        let heading = notes_of_game[0].game.as_deref().unwrap_or("Other mail");
        text += &format!("{heading}\n");
        for note in notes_of_game {
            text += &format!("{}\n", wrapped("- ", &note.text));
        }
        text += "\n";
    }
    if !left_out.is_empty() {
        text += &format!(
            "There are {} more in {}.\n\n",
            left_out.len(),
            journal_path.display()
        );
    }
    let advice = "`galloper status` lists held mail, and `galloper umpire accept ID` or \
                  `galloper umpire dismiss ID` deals with it.";
    text + &wrapped("", advice)
}

enum DigestOutcome {
    /// It was sent, or left in a file because the server will never take it.
    Done,
    TryAgain,
}

fn deliver(
    context: &mut TickContext,
    sender: &mut Sender,
    digest: &DigestMail,
) -> Result<DigestOutcome> {
    let Some(failure) = mail_umpire(context, sender, digest, &digest.text)? else {
        return Ok(DigestOutcome::Done);
    };
    if !failure.is_final {
        context.tally.troubles.push(failure.error);
        return Ok(DigestOutcome::TryAgain);
    }
    let file = context
        .mail_store
        .root()
        .join(format!("{}.txt", digest.name));
    write_synced(&file, &digest.text)?;
    let whereabouts = format!("The umpire's notes that it held are in {}.", file.display());
    if failure.blame == Blame::Content {
        // A mail without the notes may get through. If not, the trouble below still says this.
        let text = format!("The mail server refused a digest. {whereabouts}");
        mail_umpire(context, sender, digest, &text)?;
    }
    let remedy = format!("{} {whereabouts}", failure.error.remedy);
    context
        .tally
        .troubles
        .push(Error::new(failure.error.cause, remedy));
    Ok(DigestOutcome::Done)
}

/// Sends `text` under the digest's subject. Returns the failure, if the server did not take it.
fn mail_umpire(
    context: &mut TickContext,
    sender: &mut Sender,
    digest: &DigestMail,
    text: &str,
) -> Result<Option<SendFailure>> {
    let mail = Outgoing {
        to: context.config.umpire().to_owned(),
        subject: digest.subject.clone(),
        id: format!("galloper.{}.{:.24}", digest.name, Digest::of(text)),
        text: text.to_owned(),
        ..Outgoing::default()
    };
    let message = mail.message(context.config.address(), context.now())?;
    let sent = sender.send(&message, &digest.name);
    if sent.is_ok() {
        context.tally.sent += 1;
    }
    Ok(sent.err())
}

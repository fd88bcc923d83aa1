//! The umpire's digest: everything that needs a person, in one mail.

use jiff::{SignedDuration, Timestamp};

use super::Office;
use super::mail_store::MailStore;
use crate::dice::Digest;
use crate::email::{Blame, Failure, Outgoing, Sender};
use crate::error::{Error, Result};
use crate::game::{Record, is_in_the_future};
use crate::report::wrapped;
use crate::store::{Home, stamp, write_synced};
use crate::text::count;

/// The least time between two digests.
const INTERVAL: SignedDuration = SignedDuration::from_hours(1);
const MAX_NOTES: usize = 200;

/// Puts in the digest what a form on a player's page had for the umpire.
pub fn pass_to_umpire(home: &Home, record: &Record, form: Digest, now: Timestamp) -> Result<()> {
    let mut mail_store = MailStore::new(home);
    for (nth, message) in record.messages_to_umpire().iter().filter(|message| message.mail == form).enumerate() {
        let text = format!("{} writes: {}", record.state.table.name_of(message.from), message.text);
        mail_store.tell(format!("page/{form}/{nth}"), Some(&record.dir.name), text, now)?;
    }
    Ok(())
}

impl Office<'_> {
    pub(super) fn send_digest(&mut self, sender: &mut Sender) -> Result<()> {
        let (now, path) = ((self.clock)(), self.mail_store.journal_path());
        // No digest is ever due further off than the interval, unless the clock has been wrong.
        let is_waiting = |due: Timestamp| due > now && !is_in_the_future(due, now);
        let hint = self.index.get::<(String, Option<Timestamp>)>("digest").filter(|(known, _)| *known == stamp(&path));
        if !path.exists() || hint.is_some_and(|(_, due)| due.is_none_or(is_waiting)) {
            return Ok(());
        }
        let journal = self.mail_store.journal()?;
        let next = journal.digests.last().map_or(now, |last| last.saturating_add(INTERVAL).unwrap_or(now));
        let mut due = (!journal.notes.is_empty()).then_some(next);
        if due.is_some_and(|due| !is_waiting(due)) {
            let (notes, number) = (journal.notes.clone(), journal.digests.len() + 1);
            if self.deliver_digest(notes, number, sender)? {
                self.mail_store.mark_digested(now)?;
                due = None;
            }
        }
        self.index.set("digest", &(stamp(&path), due));
        Ok(())
    }

    /// Says whether it is done with. One that a server will never take is left in a file.
    fn deliver_digest(
        &mut self,
        notes: Vec<(Option<String>, String)>,
        number: usize,
        sender: &mut Sender,
    ) -> Result<bool> {
        let subject = format!("Galloper: {} for the umpire", count(notes.len(), "note"));
        let (text, name) = (self.digest_text(notes), format!("digest-{number:04}"));
        let Err(failure) = self.write_to_umpire(&subject, &text, &name, sender)? else { return Ok(true) };
        if !failure.is_final {
            self.tally.troubles.push(failure.error);
            return Ok(false);
        }
        let file = self.home.path("mail").join(format!("{name}.txt"));
        write_synced(&file, text)?;
        let whereabouts = format!("The umpire's notes that it held are in {}.", file.display());
        if failure.blame == Blame::Content {
            let _ = self.write_to_umpire(
                &subject,
                &format!("The mail server refused a digest. {whereabouts}"),
                &name,
                sender,
            )?;
        }
        self.tally.troubles.push(Error::new(failure.error.cause, format!("{} {whereabouts}", failure.error.remedy)));
        Ok(true)
    }

    fn write_to_umpire(
        &mut self,
        subject: &str,
        text: &str,
        name: &str,
        sender: &mut Sender,
    ) -> Result<Result<(), Failure>> {
        let mail = Outgoing {
            to: self.config.umpire().to_owned(),
            subject: subject.to_owned(),
            id: format!("galloper.{name}.{:.24}", Digest::of(text)),
            text: text.to_owned(),
            ..Outgoing::default()
        };
        let sent = sender.send(&mail.message(self.config.address(), (self.clock)())?, name);
        self.tally.sent += usize::from(sent.is_ok());
        Ok(sent)
    }

    fn digest_text(&self, mut notes: Vec<(Option<String>, String)>) -> String {
        // Stray mail comes last, so that it cannot crowd out a game's news.
        notes.sort_by_key(|(game, _)| (game.is_none(), game.clone()));
        let mut text = String::new();
        for pile in notes[..notes.len().min(MAX_NOTES)].chunk_by(|a, b| a.0 == b.0) {
            text += &format!("{}\n", pile[0].0.as_deref().unwrap_or("Other mail"));
            for (_, note) in pile {
                text += &format!("{}\n", wrapped("- ", note));
            }
            text += "\n";
        }
        if notes.len() > MAX_NOTES {
            text += &format!(
                "There are {} more in {}.\n\n",
                notes.len() - MAX_NOTES,
                self.mail_store.journal_path().display()
            );
        }
        let advice = "`galloper status` lists held mail, and `galloper umpire accept ID` or `galloper umpire dismiss ID` deals with it.";
        text + &wrapped("", advice)
    }
}

//! The umpire's digest: everything that needs a person, in one mail.

use jiff::{SignedDuration, Timestamp};

use super::Office;
use crate::dice::Digest;
use crate::error::Result;
use crate::post::{Failure, Outgoing, Sender};
use crate::report::wrapped;
use crate::store::stamp;
use crate::words::count;

/// The least time between two digests.
const INTERVAL: SignedDuration = SignedDuration::from_hours(1);
const MAX_NOTES: usize = 200;

impl Office<'_> {
    pub(super) fn send_digest(&mut self, sender: &mut Sender) -> Result<()> {
        let (now, path) = ((self.clock)(), self.mailroom.journal_path());
        let hint = self.index.get::<(String, Option<Timestamp>)>("digest").filter(|(known, _)| *known == stamp(&path));
        if !path.exists() || hint.is_some_and(|(_, due)| due.is_none_or(|due| due > now)) {
            return Ok(());
        }
        let journal = self.mailroom.journal()?;
        let next = journal.digests.last().map_or(now, |last| last.saturating_add(INTERVAL).unwrap_or(now));
        let mut due = (!journal.notes.is_empty()).then_some(next);
        if due.is_some_and(|due| due <= now) {
            let mut notes = journal.notes.clone();
            // Stray mail comes last, so that it cannot crowd out a game's news.
            notes.sort_by_key(|(game, _)| (game.is_none(), game.clone()));
            let mut text = String::new();
            for pile in notes[..notes.len().min(MAX_NOTES)].chunk_by(|a, b| a.0 == b.0) {
                text += &format!("{}\n", pile[0].0.as_deref().unwrap_or("Other mail"));
                pile.iter().for_each(|(_, note)| text += &format!("{}\n", wrapped("- ", note)));
                text += "\n";
            }
            if notes.len() > MAX_NOTES {
                text += &format!("There are {} more in {}.\n\n", notes.len() - MAX_NOTES, path.display());
            }
            text += &wrapped(
                "",
                "`galloper status` lists held mail, and `galloper umpire accept ID` or `galloper umpire dismiss ID` deals with it.",
            );
            let number = journal.digests.len() + 1;
            let (id, subject) = (
                format!("galloper.digest.{:.24}.{number}", Digest::of(&text)),
                format!("Galloper: {} for the umpire", count(notes.len(), "note")),
            );
            let mail = Outgoing { to: self.config.umpire().to_owned(), subject, id, text, ..Outgoing::default() };
            match sender.send(&mail.message(self.config.address(), now)?, &format!("digest-{number:04}")) {
                Ok(()) => {
                    self.mailroom.mark_digested(now)?;
                    (due, self.tally.sent) = (None, self.tally.sent + 1);
                }
                Err(Failure::Refused(error) | Failure::Down(error)) => self.tally.troubles.push(error),
            }
        }
        self.index.set("digest", &(stamp(&path), due));
        Ok(())
    }
}

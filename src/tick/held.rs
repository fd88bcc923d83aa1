//! Mail that is held for the umpire: reading it, accepting it and dismissing it.

use super::Office;
use super::authenticate::{Writer, holder_of};
use super::hints::seat_of;
use super::mail_store::{Held, MailStore, Shelf, held_mail};
use crate::email::{Incoming, Nature};
use crate::error::{Error, Result};
use crate::game::Record;
use crate::id::CommanderId;
use crate::store::Home;

/// What the umpire judges a held mail by.
#[derive(Default)]
pub struct Glance {
    /// Its subject, and the start of its text.
    pub text: String,
    /// The commander whose key or address it has, if a person wrote it.
    pub writer: Option<CommanderId>,
}

/// `record` is the game that the mail names, if there is one.
pub fn glance_at(home: &Home, held: &Held, record: Option<&Record>) -> Glance {
    let raw = std::fs::read(MailStore::new(home).path(Shelf::Held, &held.id)).unwrap_or_default();
    let Some(mail) = Incoming::parse(&raw) else { return Glance::default() };
    let text = mail.content().map(|content| content.text).unwrap_or_default();
    let record = record.filter(|_| mail.nature == Nature::Person);
    Glance {
        text: format!("{:.200}\n\n{text:.3000}", mail.subject),
        writer: record.and_then(|record| writer_of(record, &mail).ok()).flatten(),
    }
}

fn writer_of(record: &Record, mail: &Incoming) -> Result<Option<CommanderId>> {
    let keyed = mail.token().map(|token| holder_of(record, &token)).transpose()?.flatten();
    Ok(keyed.or(mail.from.as_deref().and_then(|from| seat_of(record, from))))
}

impl Office<'_> {
    fn one_held(&self, start: &str) -> Result<Held> {
        let held: Vec<Held> = held_mail(self.home)?.into_iter().filter(|held| held.id.starts_with(start)).collect();
        let wrong = |_| {
            Error::new(
                format!("\"{start}\" does not name one held mail"),
                "`galloper status` lists them with their ids.",
            )
            .on_page("It has been dealt with already.")
        };
        <[Held; 1]>::try_from(held).map(|[held]| held).map_err(wrong)
    }

    /// Acts on a held mail as if it had come from that commander, for the open round. Returns their name.
    pub fn accept(
        mut self,
        id: &str,
        game: Option<String>,
        commander: Option<String>,
        reason: Option<&str>,
    ) -> Result<String> {
        let _lock = self.home.lock_mail()?;
        let held = self.one_held(id)?;
        let name = game.or(held.game).ok_or_else(|| {
            Error::new("that mail names no game", "Say which with --game.")
                .on_page("Choose its commander from the list.")
        })?;
        let raw = self.raw(Shelf::Held, &held.id)?;
        let mut mail = Incoming::parse(&raw).ok_or_else(|| {
            Error::new("that is not a mail", "Set it aside with `galloper umpire dismiss`.").on_page("Dismiss it.")
        })?;
        // Its sender may have been told already that it was held, and that answer is on record under its own id.
        mail.id = mail.id.derive("accepted");
        let (item, _) = self.item(held.id, Some(&mail))?;
        let writer = self.change(&name, |office, game| {
            let round = game.state().open_round()?;
            if round.is_locked {
                return Err(Error::new(
                    "this turn is being played again, so its orders are closed",
                    "Restate them with `galloper umpire orders`.",
                )
                .on_page("Enter them yourself, on the game's page."));
            }
            let commander = match commander {
                Some(name) => Some(game.state().commander(&name)?.id),
                None => writer_of(game.record(), &mail)?,
            };
            let commander = commander.ok_or_else(|| {
                Error::new("nothing in that mail shows whose it is", "Say whose with --as.")
                    .on_page("Choose its commander from the list.")
            })?;
            let text =
                format!("The umpire accepted a held mail as coming from {}.", game.state().table.name_of(commander));
            game.note(&text, reason, (office.clock)())?;
            match office.answer(game, &mail, &item, Writer { commander, round: Some(game.state().last_round) })? {
                Some(reason) => Err(Error::new(
                    format!("that mail cannot be read: {reason}"),
                    "Enter its orders with `galloper submit`.",
                )
                .on_page("Enter its orders yourself, on the game's page.")),
                None => Ok(game.state().table.name_of(commander).to_owned()),
            }
        })?;
        self.mail_store.shelve(&item.id, Shelf::Held, Shelf::Read)?;
        Ok(writer)
    }

    /// Takes a held mail off the list. It stays in `mail/read`.
    pub fn dismiss(self, id: &str) -> Result<()> {
        let _lock = self.home.lock_mail()?;
        self.mail_store.shelve(&self.one_held(id)?.id, Shelf::Held, Shelf::Read)
    }
}

//! Decides whose each stored mail is, and whether it may be acted on.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::mailroom::{Held, Shelf, held_mail};
use super::{Office, Tally, letters, reply};
use crate::error::{AtPath, Error, Result};
use crate::game::{Game, Record};
use crate::id::Id;
use crate::post::{Incoming, Nature, Token};

/// One stored mail.
pub struct Item {
    pub id: String,
    /// When its sender wrote it, as far as that can be believed.
    pub written: Timestamp,
    pub is_cut: bool,
}

/// Who a mail is from, and what it is allowed to do.
#[derive(Clone, Copy)]
pub struct Writer {
    pub commander: Id,
    /// The round whose key it has.
    pub round: Option<u32>,
}

impl Office<'_> {
    fn raw(&self, shelf: Shelf, id: &str) -> Result<Vec<u8>> {
        let path = self.mailroom.path(shelf, id);
        std::fs::read(&path).at("read", &path)
    }

    fn item(&mut self, id: String, mail: Option<&Incoming>) -> Result<(Item, usize)> {
        let now = (self.clock)();
        let arrived = self.mailroom.journal()?.arrivals.get(&id).copied();
        let time = arrived.map_or(now, |arrived| arrived.time);
        let written = mail.and_then(|mail| mail.date).map_or(time, |date| date.min(time));
        Ok((
            Item { id, written, is_cut: arrived.is_some_and(|arrived| arrived.is_cut) },
            arrived.map_or(0, |arrived| arrived.serial),
        ))
    }

    /// Acts on all stored mail, each game's in the order written. Returns the games that still have some waiting.
    pub(super) fn take_waiting(&mut self) -> Result<BTreeSet<String>> {
        let mut piles: BTreeMap<String, Vec<(Item, usize)>> = BTreeMap::new();
        for id in self.mailroom.ids_on(Shelf::Waiting) {
            let raw = self.raw(Shelf::Waiting, &id)?;
            let mail = Incoming::parse(&raw);
            let (item, serial) = self.item(id, mail.as_ref())?;
            let token = mail.as_ref().and_then(Incoming::token);
            let game = token.as_ref().map(|token| token.game.clone()).or_else(|| self.keyless_game(mail.as_ref()?));
            let reason = match (&mail, game) {
                (_, Some(game)) if self.home.game(&game).is_ok() => {
                    piles.entry(game).or_default().push((item, serial));
                    continue;
                }
                _ if item.is_cut => format!("it is larger than {} MB", crate::post::MAX_MEGABYTES),
                (Some(Incoming { from: Some(_), .. }), Some(game)) => format!("there is no game called {game}"),
                (Some(Incoming { nature: Nature::Bounce, .. }), _) => "it is a bounce that names no game".to_owned(),
                (Some(Incoming { nature: Nature::Robot, .. }), _) => {
                    "it is an automatic message that names no game".to_owned()
                }
                (Some(Incoming { from: Some(_), .. }), _) => "it has no reply key".to_owned(),
                _ => "it cannot be read as a mail".to_owned(),
            };
            self.hold(&item, mail.as_ref(), None, reason)?;
        }
        let mut unapplied = BTreeSet::new();
        for (name, mut pile) in piles {
            pile.sort_by_key(|(item, serial)| (item.written, *serial));
            unapplied.insert(name.clone());
            self.attempt(&name, |office| {
                office.change(&name, |office, game| pile.iter().try_for_each(|(item, _)| office.take(game, item)))?;
                unapplied.remove(&name);
                Ok(())
            });
        }
        Ok(unapplied)
    }

    fn hold(&mut self, item: &Item, mail: Option<&Incoming>, game: Option<&str>, reason: String) -> Result<()> {
        let from = mail
            .and_then(|mail| mail.from.as_deref())
            .unwrap_or("an unknown sender")
            .chars()
            .filter(|c| !c.is_control())
            .take(100)
            .collect();
        self.tally.held += 1;
        self.mailroom.hold(Held { id: item.id.clone(), game: game.map(str::to_owned), from, reason }, (self.clock)())
    }

    /// The game that a mail with no key is meant for: its sender plays in it, and it has an order or request for it.
    pub(super) fn keyless_game(&self, mail: &Incoming) -> Option<String> {
        let from = mail.from.as_ref().filter(|_| mail.nature == Nature::Person)?;
        let mut theirs = self
            .games
            .iter()
            .filter(|(_, hint)| hint.in_play.as_ref().is_some_and(|(_, addresses)| addresses.contains(from)))
            .peekable();
        let content = theirs.peek().and_then(|_| mail.content())?;
        let is_for = |record: Record| {
            seat_of(&record, from)
                .is_some_and(|seat| reply::is_meant_for_game(&content, &record.state.view(Some(seat)).roster()))
        };
        theirs.map(|(name, _)| name).find(|name| Record::read(self.home, name).is_ok_and(is_for)).cloned()
    }

    fn take(&mut self, game: &mut Game, item: &Item) -> Result<()> {
        let raw = self.raw(Shelf::Waiting, &item.id)?;
        let mail = Incoming::parse(&raw).ok_or_else(|| Error::internal("a stored mail can no longer be read"))?;
        match self.screen(game, &mail, item)? {
            Some(reason) => self.hold(item, Some(&mail), Some(&game.dir.name), reason),
            None => self.mailroom.shelve(&item.id, Shelf::Waiting, Shelf::Read),
        }
    }

    /// Acts on a mail if it may be acted on. Returns the reason to hold it, if there is one.
    fn screen(&mut self, game: &mut Game, mail: &Incoming, item: &Item) -> Result<Option<String>> {
        let from = mail.from.as_deref().unwrap_or_default();
        let Some(token) = mail.token() else {
            if let Some(commander) = seat_of(game, from) {
                self.answer(game, mail, item, Writer { commander, round: None })?;
            }
            return Ok(Some("it has no reply key, so its sender was asked to answer the game's own mail".to_owned()));
        };
        let Some(commander) = holder_of(game, &token)? else {
            return Ok(Some("its reply key is not one of this game's".to_owned()));
        };
        let (name, address) =
            (game.state.name_of(commander).to_owned(), game.state.player(commander).address.unwrap_or_default());
        Ok(match mail.nature {
            Nature::Bounce => Some(format!("it is a bounce, so mail to {name} at {address} is not arriving")),
            Nature::Robot | Nature::Ours => Some(format!("it is an automatic reply to mail for {name}")),
            Nature::Person if from != address.to_lowercase() => {
                Some(format!("it has the key of {name}, who plays from {address}"))
            }
            Nature::Person if token.round > game.state.last_round => {
                let reason =
                    "a player has answered a turn that the log lacks, so an old backup must have been restored.";
                game.pause(reason, Some(token.round), (self.clock)())?;
                let name = &game.dir.name;
                Some(format!(
                    "it answers a round that the log lacks, so the game is paused. Restore a newer backup, or go on from this one with `galloper umpire resume {name}`"
                ))
            }
            Nature::Person => self.answer(game, mail, item, Writer { commander, round: Some(token.round) })?,
        })
    }

    fn one_held(&self, start: &str) -> Result<Held> {
        let held: Vec<Held> = held_mail(self.home)?.into_iter().filter(|held| held.id.starts_with(start)).collect();
        let wrong = |_| {
            Error::new(
                format!("\"{start}\" does not name one held mail"),
                "`galloper status` lists them with their ids.",
            )
        };
        <[Held; 1]>::try_from(held).map(|[held]| held).map_err(wrong)
    }

    /// Acts on a held mail as if it had come from that commander, for the open round.
    pub fn accept(
        mut self,
        id: &str,
        game: Option<String>,
        commander: Option<String>,
        reason: Option<&str>,
    ) -> Result<Tally> {
        let held = self.one_held(id)?;
        let name = game.or(held.game).ok_or_else(|| Error::new("that mail names no game", "Say which with --game."))?;
        let raw = self.raw(Shelf::Held, &held.id)?;
        let mut mail = Incoming::parse(&raw)
            .ok_or_else(|| Error::new("that is not a mail", "Set it aside with `galloper umpire dismiss`."))?;
        // Its sender may have been told already that it was held, and that answer is on record under its own id.
        mail.id = mail.id.derive("accepted");
        let (item, _) = self.item(held.id, Some(&mail))?;
        self.change(&name, |office, game| {
            let round = game.state.open_round()?;
            if round.is_locked {
                return Err(Error::new(
                    "this turn is being played again, so its orders are closed",
                    "Restate them with `galloper umpire orders`.",
                ));
            }
            let keyed = mail.token().map(|token| holder_of(game, &token)).transpose()?.flatten();
            let commander = match commander {
                Some(name) => Some(game.state.commander(&name)?.id),
                None => keyed.or(mail.from.as_deref().and_then(|from| seat_of(game, from))),
            };
            let commander = commander
                .ok_or_else(|| Error::new("nothing in that mail shows whose it is", "Say whose with --as."))?;
            let text = format!("The umpire accepted a held mail as coming from {}.", game.state.name_of(commander));
            game.note(&text, reason, (office.clock)())?;
            match office.answer(game, &mail, &item, Writer { commander, round: Some(game.state.last_round) })? {
                Some(reason) => Err(Error::new(
                    format!("that mail cannot be read: {reason}"),
                    "Enter its orders with `galloper submit`.",
                )),
                None => Ok(()),
            }
        })?;
        self.mailroom.shelve(&item.id, Shelf::Held, Shelf::Read)?;
        Ok(self.close())
    }

    /// Takes a held mail off the list. It stays in `mail/read`.
    pub fn dismiss(self, id: &str) -> Result<()> {
        self.mailroom.shelve(&self.one_held(id)?.id, Shelf::Held, Shelf::Read)
    }
}

fn seat_of(record: &Record, address: &str) -> Option<Id> {
    record
        .state
        .correspondents()
        .find(|&seat| record.state.player(seat).address.is_some_and(|own| own.to_lowercase() == address))
}

/// The commander whose key this is.
fn holder_of(record: &Record, token: &Token) -> Result<Option<Id>> {
    let secrets = record.dir.secrets()?;
    Ok(record.state.correspondents().find(|&seat| letters::token(record, &secrets, seat, token.round).key == token.key))
}

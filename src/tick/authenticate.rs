//! Decides whose each stored mail is, and whether it may be acted on.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::fetch::written;
use super::hints::{keyless_game, seat_of};
use super::mail_store::{Held, Shelf};
use super::send::cut_off_advice;
use super::{Office, compose};
use crate::email::{Incoming, Nature, Token, is_same_person};
use crate::error::{AtPath, Error, Result};
use crate::game::{Game, Record};
use crate::history::{AdminEvent, Entry, Letter};
use crate::id::CommanderId;

/// One stored mail.
pub struct Item {
    pub id: String,
    /// When its sender wrote it, as far as that can be believed.
    pub written: Timestamp,
    pub arrived: Timestamp,
    pub is_cut: bool,
}

/// Who a mail is from, and what it is allowed to do.
#[derive(Clone, Copy)]
pub struct Writer {
    pub commander: CommanderId,
    /// The round whose key it has.
    pub round: Option<u32>,
}

impl Office<'_> {
    pub(super) fn raw(&self, shelf: Shelf, id: &str) -> Result<Vec<u8>> {
        let path = self.mail_store.path(shelf, id);
        std::fs::read(&path).at("read", &path)
    }

    pub(super) fn item(&mut self, id: String, mail: Option<&Incoming>) -> Result<(Item, usize)> {
        let now = (self.clock)();
        let arrived = self.mail_store.journal()?.arrivals.get(&id).copied();
        let time = arrived.map_or(now, |arrived| arrived.time.min(now));
        let written = mail.map_or(time, |mail| written(mail, time));
        Ok((
            Item { id, written, arrived: time, is_cut: arrived.is_some_and(|arrived| arrived.is_cut) },
            arrived.map_or(0, |arrived| arrived.serial),
        ))
    }

    /// Acts on all stored mail, each game's in the order written. Returns the games that still have some waiting.
    pub(super) fn take_waiting(&mut self) -> Result<BTreeSet<String>> {
        let _lock = self.home.lock_mail()?;
        let mut piles: BTreeMap<String, Vec<(Item, usize)>> = BTreeMap::new();
        for id in self.mail_store.ids_on(Shelf::Waiting) {
            let raw = self.raw(Shelf::Waiting, &id)?;
            let mail = Incoming::parse(&raw);
            let (item, serial) = self.item(id, mail.as_ref())?;
            let token = mail.as_ref().and_then(Incoming::token);
            let game = token
                .as_ref()
                .map(|token| token.game.clone())
                .or_else(|| keyless_game(self.home, &self.games, mail.as_ref()?, item.written));
            let reason = match (&mail, game) {
                (_, Some(game)) if self.home.game(&game).is_ok() => {
                    piles.entry(game).or_default().push((item, serial));
                    continue;
                }
                _ if item.is_cut => format!("it is larger than {} MB", crate::email::MAX_MEGABYTES),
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
        self.mail_store.hold(Held { id: item.id.clone(), game: game.map(str::to_owned), from, reason }, (self.clock)())
    }

    /// Puts back in the queue the mail for a game's open round that has been read, but that its log knows nothing of.
    pub(super) fn recall_lost_mail(&mut self, name: &str) -> Result<()> {
        let state = Record::read(self.home, name)?.state;
        let Some(round) = &state.round else { return Ok(()) };
        for id in self.mail_store.ids_on(Shelf::Read) {
            let raw = self.raw(Shelf::Read, &id)?;
            let is_lost = Incoming::parse(&raw).is_some_and(|mail| {
                let is_for_round =
                    mail.token().is_some_and(|token| token.game == name && round.takes_key_of(token.round));
                is_for_round && !state.mail.received.contains(&mail.id)
            });
            if is_lost && !self.mail_store.was_held(&id)? {
                self.mail_store.shelve(&id, Shelf::Read, Shelf::Waiting)?;
            }
        }
        Ok(())
    }

    fn take(&mut self, game: &mut Game, item: &Item) -> Result<()> {
        let raw = self.raw(Shelf::Waiting, &item.id)?;
        let mail = Incoming::parse(&raw).ok_or_else(|| Error::internal("a stored mail can no longer be read"))?;
        match self.screen(game, &mail, item)? {
            Some(reason) => self.hold(item, Some(&mail), Some(&game.record().dir.name), reason),
            None => self.mail_store.shelve(&item.id, Shelf::Waiting, Shelf::Read),
        }
    }

    /// Acts on a mail if it may be acted on. Returns the reason to hold it, if there is one.
    fn screen(&mut self, game: &mut Game, mail: &Incoming, item: &Item) -> Result<Option<String>> {
        let from = mail.from.as_deref().unwrap_or_default();
        let Some(token) = mail.token() else {
            let has_bounced = |seat: &CommanderId| {
                game.state().player(*seat).address.is_some_and(|address| mail.is_bare_bounce_for(&address))
            };
            if let Some(commander) = game.state().correspondents().collect::<Vec<_>>().into_iter().find(has_bounced) {
                return self.take_bounce(game, commander, game.state().last_round).map(Some);
            }
            if let Some(commander) = seat_of(game.record(), from) {
                self.answer(game, mail, item, Writer { commander, round: None })?;
            }
            return Ok(Some("it has no reply key, so its sender was asked to answer the game's own mail".to_owned()));
        };
        let Some(commander) = holder_of(game.record(), &token)? else {
            return Ok(Some("its reply key is not one of this game's".to_owned()));
        };
        let (name, address) = (
            game.state().table.name_of(commander).to_owned(),
            game.state().player(commander).address.unwrap_or_default(),
        );
        let is_anothers =
            seat_of(game.record(), from).is_some_and(|seat| seat != commander) && !from.eq_ignore_ascii_case(&address);
        let is_from_holder = is_same_person(from, &address) && !is_anothers;
        Ok(match mail.nature {
            Nature::Bounce => Some(self.take_bounce(game, commander, token.round)?),
            Nature::Robot | Nature::Ours => Some(format!("it is an automatic reply to mail for {name}")),
            Nature::Person if !is_from_holder => Some(format!("it has the key of {name}, who plays from {address}")),
            Nature::Person if token.round > game.state().last_round => {
                let reason =
                    "a player has answered a turn that the log lacks, so an old backup must have been restored.";
                game.pause(reason, Some(token.round), (self.clock)())?;
                let name = &game.record().dir.name;
                Some(format!(
                    "it answers a round that the log lacks, so the game is paused. Restore a newer backup with `galloper restore FILE --game {name}`, or go on from this one with `galloper umpire resume {name}`"
                ))
            }
            Nature::Person if !has_had_round(game.record(), token.round) => {
                let text = format!(
                    "{name} has answered round {}, which was lost when the game was restored. A turn was played that the \
                     log lacks, and is being played again with new dice.",
                    token.round
                );
                self.mail_store.tell(
                    format!("lost/{}/{}", game.record().dir.name, token.round),
                    Some(&game.record().dir.name),
                    text,
                    (self.clock)(),
                )?;
                self.answer(game, mail, item, Writer { commander, round: Some(token.round) })?
            }
            Nature::Person => self.answer(game, mail, item, Writer { commander, round: Some(token.round) })?,
        })
    }

    /// Stops the clock for a player who has not written since mail of that round failed to reach them. Returns the reason to
    /// hold the bounce.
    fn take_bounce(&mut self, game: &mut Game, commander: CommanderId, round: u32) -> Result<String> {
        let (state, player) = (&game.state(), game.state().player(commander));
        let (name, address) = (state.table.name_of(commander), player.address.unwrap_or_default());
        let mut reason = format!("it is a bounce, so mail to {name} at {address} is not arriving");
        let latest = state.letters_to(commander).rfind(|(_, owing)| owing.letter == Letter::Report);
        let report = latest.filter(|(_, owing)| owing.is_delivered() && owing.round == state.last_round);
        if let Some((letter, _)) = report.filter(|_| state.round.is_some() && player.last_wrote < round) {
            reason += &format!(". {}", cut_off_advice(&game.record().dir.name, commander).trim_end_matches('.'));
            game.record_admin(vec![AdminEvent::Undelivered { letter }], (self.clock)())?;
        }
        Ok(reason)
    }
}

fn has_had_round(record: &Record, round: u32) -> bool {
    let mut entries = record.commits.iter().rev().flat_map(|commit| &commit.entries);
    entries.any(|entry| matches!(entry, Entry::Opened(opening) if opening.round == round))
}

/// The commander whose key this is.
pub(super) fn holder_of(record: &Record, token: &Token) -> Result<Option<CommanderId>> {
    let secrets = record.dir.secrets()?;
    Ok(record.state.correspondents().find(|&seat| compose::token(record, &secrets, seat, token.round).key == token.key))
}

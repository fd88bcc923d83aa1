//! Works through the waiting mail: sorts it by game, has each mail checked and acted on, and then
//! files it as read or held.

use std::collections::{BTreeMap, BTreeSet};

use super::sender::check_and_handle;
use crate::email::{Incoming, MAX_MEGABYTES, MailKind};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::tick::context::TickContext;
use crate::tick::handle::Disposal;
use crate::tick::keyless::game_of_keyless_mail;
use crate::tick::mail_store::{Held, MailFolder, StoredMail, UNKNOWN_SENDER};

/// The most characters of a sender's address that the umpire is shown.
const MAX_SENDER_LENGTH: usize = 100;

/// Acts on all waiting mail, each game's in the order written. Returns the games that still have
/// some waiting.
pub fn process_waiting_mail(context: &mut TickContext) -> Result<BTreeSet<String>> {
    let _lock = context.home.lock_mail()?;
    let mut unfinished = BTreeSet::new();
    for (name, mut queue) in sort_by_game(context)? {
        // Mail that the journal lacks ranks with the first to arrive.
        queue.sort_by_key(|stored| (stored.written, stored.serial.unwrap_or(0)));
        let result = context.change_game(&name, |context, game| {
            for stored in &queue {
                process_mail(context, game, stored)?;
            }
            Ok(())
        });
        if let Err(error) = result {
            context.report_game_trouble(&name, error);
            unfinished.insert(name);
        }
    }
    Ok(unfinished)
}

/// The waiting mail of each game, by the game's name. Mail that belongs to no game is held.
fn sort_by_game(context: &mut TickContext) -> Result<BTreeMap<String, Vec<StoredMail>>> {
    let mut queues: BTreeMap<String, Vec<StoredMail>> = BTreeMap::new();
    for id in context.mail_store.ids_in(MailFolder::Waiting) {
        let raw = context.mail_store.read(MailFolder::Waiting, &id)?;
        let parsed = Incoming::parse(&raw);
        let mail = parsed.as_ref();
        let now = context.now();
        let stored = context.mail_store.look_up(id, mail, now)?;
        match mail.and_then(|mail| game_named_by(context, mail, &stored)) {
            Some(game) if context.home.game(&game).is_ok() => {
                queues.entry(game).or_default().push(stored);
            }
            unknown_game => {
                let reason = why_no_game(&stored, mail, unknown_game.as_deref());
                hold(context, &stored, mail, None, reason)?;
            }
        }
    }
    Ok(queues)
}

/// The game that a mail says it is for, which may not exist.
fn game_named_by(context: &TickContext, mail: &Incoming, stored: &StoredMail) -> Option<String> {
    match mail.reply_key() {
        Some(reply_key) => Some(reply_key.game),
        None => game_of_keyless_mail(context.home, &context.hints, mail, stored.written),
    }
}

/// The reason to hold a mail that belongs to no game.
fn why_no_game(stored: &StoredMail, mail: Option<&Incoming>, named_game: Option<&str>) -> String {
    if stored.is_cut {
        return format!("it is larger than {MAX_MEGABYTES} MB");
    }
    let has_sender = mail.is_some_and(|mail| mail.from.is_some());
    if has_sender && let Some(game) = named_game {
        return format!("there is no game called {game}");
    }
    let reason = match mail.map(|mail| mail.kind) {
        Some(MailKind::Bounce) => "it is a bounce that names no game",
        Some(MailKind::Robot) => "it is an automatic message that names no game",
        Some(MailKind::Person | MailKind::Ours) if has_sender => "it has no reply key",
        _ => "it cannot be read as a mail",
    };
    reason.to_owned()
}

fn process_mail(context: &mut TickContext, game: &mut Game, stored: &StoredMail) -> Result<()> {
    let raw = context.mail_store.read(MailFolder::Waiting, &stored.id)?;
    let Some(mail) = Incoming::parse(&raw) else {
        return Err(Error::internal("a stored mail can no longer be read"));
    };
    match check_and_handle(context, game, &mail, stored)? {
        Disposal::Done => {
            let store = &context.mail_store;
            store.move_mail(&stored.id, MailFolder::Waiting, MailFolder::Read)
        }
        Disposal::Hold(reason) => {
            let name = &game.record().dir.name;
            hold(context, stored, Some(&mail), Some(name), reason)
        }
    }
}

fn hold(
    context: &mut TickContext,
    stored: &StoredMail,
    mail: Option<&Incoming>,
    game: Option<&str>,
    reason: String,
) -> Result<()> {
    let address = mail.and_then(|mail| mail.from.as_deref());
    let from = address
        .unwrap_or(UNKNOWN_SENDER)
        .chars()
        .filter(|c| !c.is_control())
        .take(MAX_SENDER_LENGTH)
        .collect();
    let held = Held {
        id: stored.id.clone(),
        game: game.map(str::to_owned),
        from,
        reason,
    };
    context.tally.held += 1;
    let now = context.now();
    context.mail_store.hold(held, now)
}

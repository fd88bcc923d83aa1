//! What the umpire can do with held mail: read it, accept it or dismiss it.

use super::context::TickContext;
use super::handle::{Author, Disposal, handle_mail};
use super::identity::{commander_with_address, commander_with_key};
use super::mail_store::{Held, MailFolder, MailStore, held_mail};
use crate::email::{Incoming, MailKind};
use crate::error::{Error, Result};
use crate::game::Record;
use crate::history::State;
use crate::id::CommanderId;
use crate::store::Home;

/// How many characters of a held mail the umpire is shown.
const SUBJECT_SHOWN: usize = 200;
const TEXT_SHOWN: usize = 3000;

/// What the umpire judges a held mail by.
#[derive(Default)]
pub struct HeldMailPreview {
    /// Its subject, and the start of its text.
    pub text: String,
    /// The commander whose key or address it has, if a person wrote it.
    pub writer: Option<CommanderId>,
}

/// `record` is the game that the mail names, if there is one.
pub fn preview_held_mail(home: &Home, held: &Held, record: Option<&Record>) -> HeldMailPreview {
    let raw = MailStore::new(home)
        .read(MailFolder::Held, &held.id)
        .unwrap_or_default();
    let Some(mail) = Incoming::parse(&raw) else {
        return HeldMailPreview::default();
    };
    let text = mail
        .content()
        .map(|content| content.text)
        .unwrap_or_default();
    let writer = match record {
        Some(record) if mail.kind == MailKind::Person => {
            likely_author(record, &mail).unwrap_or(None)
        }
        _ => None,
    };
    HeldMailPreview {
        text: format!("{:.SUBJECT_SHOWN$}\n\n{text:.TEXT_SHOWN$}", mail.subject),
        writer,
    }
}

/// The commander whose key a mail has, or else the one whose address it came from.
fn likely_author(record: &Record, mail: &Incoming) -> Result<Option<CommanderId>> {
    if let Some(reply_key) = mail.reply_key()
        && let Some(commander) = commander_with_key(record, &reply_key)?
    {
        return Ok(Some(commander));
    }
    let from = mail.from.as_deref();
    Ok(from.and_then(|from| commander_with_address(record, from)))
}

/// Acts on a held mail as if it had come from a commander, for the open round. Returns their name.
/// The game and the commander, if not given, are taken from the mail.
pub fn accept(
    context: &mut TickContext,
    id: &str,
    game_name: Option<String>,
    commander_name: Option<&str>,
    reason: Option<&str>,
) -> Result<String> {
    let _lock = context.home.lock_mail()?;
    let held = find_held(context.home, id)?;
    let Some(game_name) = game_name.or(held.game) else {
        return Err(
            Error::new("that mail names no game", "Say which with --game.")
                .on_page("Choose its commander from the list."),
        );
    };
    let raw = context.mail_store.read(MailFolder::Held, &held.id)?;
    let Some(mut mail) = Incoming::parse(&raw) else {
        let remedy = "Set it aside with `galloper umpire dismiss`.";
        return Err(Error::new("that is not a mail", remedy).on_page("Dismiss it."));
    };
    // Its sender may have been told already that it was held, and that answer is on record under
    // the mail's own id.
    mail.id = mail.id.derive("accepted");
    let now = context.now();
    let stored = context.mail_store.look_up(held.id, Some(&mail), now)?;

    let author_name = context.change_game(&game_name, |context, game| {
        check_takes_orders(game.state())?;
        let commander = choose_author(game.record(), &mail, commander_name)?;
        let name = game.state().table.name_of(commander).to_owned();
        let notice = format!("The umpire accepted a held mail as coming from {name}.");
        game.note(&notice, reason, context.now())?;

        let author = Author {
            commander,
            key_round: Some(game.state().last_round),
        };
        match handle_mail(context, game, &mail, &stored, author)? {
            Disposal::Done => Ok(name),
            Disposal::Hold(why) => Err(cannot_be_read(&why)),
        }
    })?;
    context
        .mail_store
        .move_mail(&stored.id, MailFolder::Held, MailFolder::Read)?;
    Ok(author_name)
}

/// Files a held mail as read, without acting on it.
pub fn dismiss(context: &TickContext, id: &str) -> Result<()> {
    let _lock = context.home.lock_mail()?;
    let held = find_held(context.home, id)?;
    context
        .mail_store
        .move_mail(&held.id, MailFolder::Held, MailFolder::Read)
}

/// The only held mail whose id starts so.
fn find_held(home: &Home, prefix: &str) -> Result<Held> {
    let mut matching = held_mail(home)?;
    matching.retain(|held| held.id.starts_with(prefix));
    if matching.len() != 1 {
        let cause = format!("\"{prefix}\" does not name one held mail");
        return Err(
            Error::new(cause, "`galloper status` lists them with their ids.")
                .on_page("It has been dealt with already."),
        );
    }
    Ok(matching.remove(0))
}

fn check_takes_orders(state: &State) -> Result<()> {
    if state.open_round()?.is_locked {
        let cause = "this turn is being played again, so its orders are closed";
        return Err(
            Error::new(cause, "Restate them with `galloper umpire orders`.")
                .on_page("Enter them yourself, on the game's page."),
        );
    }
    Ok(())
}

/// The commander that the umpire named, or else the one that the mail suggests.
fn choose_author(record: &Record, mail: &Incoming, named: Option<&str>) -> Result<CommanderId> {
    if let Some(name) = named {
        return Ok(record.state.commander(name)?.id);
    }
    likely_author(record, mail)?.ok_or_else(|| {
        Error::new(
            "nothing in that mail shows whose it is",
            "Say whose with --as.",
        )
        .on_page("Choose its commander from the list.")
    })
}

fn cannot_be_read(why: &str) -> Error {
    let cause = format!("that mail cannot be read: {why}");
    Error::new(cause, "Enter its orders with `galloper submit`.")
        .on_page("Enter its orders yourself, on the game's page.")
}

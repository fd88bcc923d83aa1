//! Checks who sent one mail. Orders are taken only from a person who has both a commander's reply
//! key and that commander's address.

use crate::email::{Incoming, MailKind, is_same_person};
use crate::error::Result;
use crate::game::{Game, Record};
use crate::history::{AdminEvent, Entry, Letter, State};
use crate::id::CommanderId;
use crate::tick::context::TickContext;
use crate::tick::handle::{Author, Disposal, handle_mail};
use crate::tick::identity::{commander_with_address, commander_with_key, find_by_address};
use crate::tick::mail_store::StoredMail;
use crate::tick::send::cut_off_advice;

/// Acts on a mail if it may be acted on.
pub fn check_and_handle(
    context: &mut TickContext,
    game: &mut Game,
    mail: &Incoming,
    stored: &StoredMail,
) -> Result<Disposal> {
    let Some(reply_key) = mail.reply_key() else {
        return handle_keyless(context, game, mail, stored);
    };
    let Some(commander) = commander_with_key(game.record(), &reply_key)? else {
        return Ok(Disposal::Hold(
            "its reply key is not one of this game's".to_owned(),
        ));
    };
    let name = game.state().table.name_of(commander);
    match mail.kind {
        MailKind::Bounce => return handle_bounce(context, game, commander, reply_key.round),
        MailKind::Robot | MailKind::Ours => {
            let reason = format!("it is an automatic reply to mail for {name}");
            return Ok(Disposal::Hold(reason));
        }
        MailKind::Person => {}
    }
    if !is_from(game.record(), mail, commander) {
        let address = game.state().player(commander).address.unwrap_or_default();
        let reason = format!("it has the key of {name}, who plays from {address}");
        return Ok(Disposal::Hold(reason));
    }
    if reply_key.round > game.state().last_round {
        return pause_for_missing_round(context, game, reply_key.round);
    }
    if !has_had_round(game.record(), reply_key.round) {
        note_lost_round(context, game.record(), commander, reply_key.round)?;
    }
    let author = Author {
        commander,
        key_round: Some(reply_key.round),
    };
    handle_mail(context, game, mail, stored, author)
}

/// A mail with no key is always held. If a player sent it, they are told how to write instead.
fn handle_keyless(
    context: &mut TickContext,
    game: &mut Game,
    mail: &Incoming,
    stored: &StoredMail,
) -> Result<Disposal> {
    let bounced = find_by_address(game.record(), |address| mail.is_bare_bounce_for(address));
    if let Some(commander) = bounced {
        let round = game.state().last_round;
        return handle_bounce(context, game, commander, round);
    }
    if let Some(from) = &mail.from
        && let Some(commander) = commander_with_address(game.record(), from)
    {
        let author = Author {
            commander,
            key_round: None,
        };
        handle_mail(context, game, mail, stored, author)?;
    }
    let reason = "it has no reply key, so its sender was asked to answer the game's own mail";
    Ok(Disposal::Hold(reason.to_owned()))
}

/// Whether the mail came from that commander's address, or from a form of it that is not another
/// player's.
fn is_from(record: &Record, mail: &Incoming, commander: CommanderId) -> bool {
    let Some(from) = &mail.from else {
        return false;
    };
    let Some(address) = record.state.player(commander).address else {
        return false;
    };
    let is_another_players = !from.eq_ignore_ascii_case(&address)
        && commander_with_address(record, from).is_some_and(|sender| sender != commander);
    is_same_person(from, &address) && !is_another_players
}

fn has_had_round(record: &Record, round: u32) -> bool {
    let mut entries = record
        .commits
        .iter()
        .rev()
        .flat_map(|commit| &commit.entries);
    entries.any(|entry| matches!(entry, Entry::Opened(opening) if opening.round == round))
}

/// A good key for a round beyond the log's last shows that the log has lost turns.
fn pause_for_missing_round(context: &TickContext, game: &mut Game, round: u32) -> Result<Disposal> {
    let why = "a player has answered a turn that the log lacks, so an old backup must have been \
               restored.";
    game.pause(why, Some(round), context.now())?;
    let name = &game.record().dir.name;
    Ok(Disposal::Hold(format!(
        "it answers a round that the log lacks, so the game is paused. Restore a newer backup \
         with `galloper restore FILE --game {name}`, or go on from this one with \
         `galloper umpire resume {name}`"
    )))
}

fn note_lost_round(
    context: &mut TickContext,
    record: &Record,
    commander: CommanderId,
    round: u32,
) -> Result<()> {
    let game = &record.dir.name;
    let text = format!(
        "{} has answered round {round}, which was lost when the game was restored. A turn was \
         played that the log lacks, and is being played again with new dice.",
        record.state.table.name_of(commander)
    );
    let key = format!("lost/{game}/{round}");
    let now = context.now();
    context
        .mail_store
        .note_for_umpire(key, Some(game), text, now)
}

/// Holds a bounce of mail that was sent in that round, and stops the clock for a player who seems
/// not to have their report.
fn handle_bounce(
    context: &TickContext,
    game: &mut Game,
    commander: CommanderId,
    round: u32,
) -> Result<Disposal> {
    let state = game.state();
    let name = state.table.name_of(commander);
    let address = state.player(commander).address.unwrap_or_default();
    let mut reason = format!("it is a bounce, so mail to {name} at {address} is not arriving");
    if let Some(letter) = bounced_report(state, commander, round) {
        let advice = cut_off_advice(&game.record().dir.name, commander);
        reason += &format!(". {}", advice.trim_end_matches('.'));
        game.record_admin(vec![AdminEvent::Undelivered { letter }], context.now())?;
    }
    Ok(Disposal::Hold(reason))
}

/// The number of the open round's report, if it was thought delivered and the player has not
/// written since the round whose mail bounced.
fn bounced_report(state: &State, commander: CommanderId, bounced_round: u32) -> Option<u32> {
    if state.round.is_none() || state.player(commander).last_wrote >= bounced_round {
        return None;
    }
    let mut letters = state.letters_to(commander);
    let (number, report) = letters.rfind(|(_, item)| item.letter == Letter::Report)?;
    (report.is_delivered() && report.round == state.last_round).then_some(number)
}

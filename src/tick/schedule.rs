//! Step 4 of a tick: does what has fallen due in a game. That is to resolve its round, or else to
//! chase those who are not in. `due_times` says when.

use jiff::{SignedDuration, Timestamp};

use super::context::TickContext;
use super::due_times::{referrals, reminders, resends, runs_at};
use super::fetch::AwaitedMail;
use super::identity::mail_from;
use crate::email::is_same_person;
use crate::error::{Error, Result};
use crate::game::{Game, Record};
use crate::history::{AdminEvent, Letter, Round, State};
use crate::id::CommanderId;

/// A deadline that is missed by this much is more likely a wrong clock than a silent player.
const IMPLAUSIBLE_DELAY: SignedDuration = SignedDuration::from_hours(90 * 24);
/// The most unread lines of one commander that the umpire is shown.
const MAX_LINES_REFERRED: usize = 5;

/// Does what was due in a game when this tick's fetch began. `awaited` is the mail that the fetch
/// could not get.
pub fn do_what_is_due(
    context: &mut TickContext,
    name: &str,
    fetch_began: Timestamp,
    awaited: &[AwaitedMail],
) {
    let result = context.change_game(name, |context, game| {
        advance(context, game, fetch_began, awaited)
    });
    if let Err(error) = result {
        context.report_game_trouble(name, error);
    }
}

/// Tells the umpire, once a day, that a game is due but must wait for a fetch that works.
pub fn note_fetch_failed(
    context: &mut TickContext,
    name: &str,
    fetch_began: Timestamp,
    error: &Error,
) -> Result<()> {
    let key = format!("unfetched/{name}/{}", fetch_began.strftime("%F"));
    let text = format!("The game is waiting, because its mail cannot be fetched: {error}");
    context
        .mail_store
        .note_for_umpire(key, Some(name), text, fetch_began)
}

fn advance(
    context: &mut TickContext,
    game: &mut Game,
    fetch_began: Timestamp,
    awaited: &[AwaitedMail],
) -> Result<()> {
    let now = context.now().max(fetch_began);
    let Some(round) = game.state().round.clone() else {
        // A campaign is between battles.
        game.open_next_battle(now)?;
        game.record().write_reports()?;
        return Ok(());
    };
    let is_round_due = runs_at(game.state()).is_some_and(|time| time <= fetch_began)
        && !awaited.iter().any(|mail| mail.holds_up(game.record()));
    if !is_round_due {
        return chase_players(context, game, &round, fetch_began, now);
    }
    if is_implausibly_late(game.state(), &round, fetch_began) {
        return reset_deadline(context, game, now);
    }
    resolve_round(context, game, &round, now)
}

/// Refers unread lines to the umpire, and owes the reminders and repeated reports that are due.
fn chase_players(
    context: &mut TickContext,
    game: &mut Game,
    round: &Round,
    fetch_began: Timestamp,
    now: Timestamp,
) -> Result<()> {
    let mut events = Vec::new();
    for due in referrals(round) {
        if due.time <= fetch_began {
            note_unread_lines(context, game.record(), due.commander, now)?;
            events.push(AdminEvent::Referred {
                commander: due.commander,
            });
        }
    }
    for due in reminders(game.state(), round) {
        if due.time <= fetch_began {
            events.push(AdminEvent::Owed {
                to: due.commander,
                letter: Letter::Reminder,
            });
        }
    }
    for due in resends(game.state(), round) {
        if due.time <= fetch_began {
            events.push(AdminEvent::Owed {
                to: due.commander,
                letter: Letter::Report,
            });
        }
    }
    if events.is_empty() {
        return Ok(());
    }
    game.record_admin(events, now)
}

fn is_implausibly_late(state: &State, round: &Round, now: Timestamp) -> bool {
    let is_long_past = |deadline| now.duration_since(deadline) > IMPLAUSIBLE_DELAY;
    !round.missing().is_empty() && state.deadline().is_some_and(is_long_past)
}

fn reset_deadline(context: &mut TickContext, game: &mut Game, now: Timestamp) -> Result<()> {
    let why = "The host has been off for months, or its clock is wrong, so the deadline has been \
               set afresh.";
    let name = &game.record().dir.name;
    let key = format!("leap/{name}/{}", game.state().receipt);
    context
        .mail_store
        .note_for_umpire(key, Some(name), why.to_owned(), now)?;
    game.reschedule(Vec::new(), why, now)
}

/// Plays the round, and tells the umpire of what it was played without.
fn resolve_round(
    context: &mut TickContext,
    game: &mut Game,
    round: &Round,
    now: Timestamp,
) -> Result<()> {
    let name = game.record().dir.name.clone();
    let number = round.opening.round;
    let turn = game.state().battle().track.turn_in_hand();
    for due in referrals(round) {
        note_unread_lines(context, game.record(), due.commander, now)?;
    }
    for commander in round.missing() {
        let key = format!("silent/{name}/{number}/{commander}");
        let text = format!(
            "{} was not in by the deadline of turn {turn}, so their standing orders carried on \
             or the deputy took over.",
            game.state().table.name_of(commander)
        );
        context
            .mail_store
            .note_for_umpire(key, Some(&name), text, now)?;
    }

    game.run_round(false, now)?;

    if game.state().mail.unapproved.is_some() {
        let key = format!("unapproved/{name}/{number}");
        let text = format!(
            "Turn {turn} is resolved. Its reports wait for `galloper umpire approve {name}`; \
             `galloper report {name}` shows it."
        );
        context
            .mail_store
            .note_for_umpire(key, Some(&name), text, now)?;
    }
    context
        .tally
        .resolved
        .push((name, game.record().headline()));
    game.record().write_reports()?;
    Ok(())
}

/// Shows the umpire the lines that could not be read in a commander's latest faulty mail.
fn note_unread_lines(
    context: &mut TickContext,
    record: &Record,
    commander: CommanderId,
    now: Timestamp,
) -> Result<()> {
    let state = &record.state;
    // An umpire who also plays must not be shown the other side's words.
    if is_playing(state, context.config.umpire()) {
        return Ok(());
    }
    let mut text = format!(
        "{} has a line still unread in turn {}.",
        state.table.name_of(commander),
        state.battle().track.turn_in_hand()
    );
    let mut mails = mail_from(record, commander);
    if let Some(mail) = mails.find(|mail| !mail.is_trial && !mail.sheet.faults.is_empty()) {
        for fault in mail.sheet.faults.iter().take(MAX_LINES_REFERRED) {
            text += &format!(" \"{}\" ({}).", fault.excerpt, fault.cause);
        }
    }
    let name = &record.dir.name;
    let key = format!("unread/{name}/{commander}/{}", state.receipt);
    context
        .mail_store
        .note_for_umpire(key, Some(name), text, now)
}

fn is_playing(state: &State, address: &str) -> bool {
    let players = state.seats.players.values();
    let mut addresses = players.filter_map(|player| player.address.as_deref());
    addresses.any(|registered| is_same_person(address, registered))
}

//! Finds the game that a mail with no reply key is meant for. `fetch` asks so as to keep the mail,
//! and `authenticate` so as to answer it.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::hints::{Hint, Hints};
use super::identity::commander_with_address;
use super::reply::MailCommand;
use crate::email::{Content, Incoming, MailKind};
use crate::game::Record;
use crate::orders::Roster;
use crate::store::Home;

/// How many lines of a mail are searched for an order or a command.
const MAX_LINES_SEARCHED: usize = 200;

/// Either the mail's sender plays in the game, and it has an order or a command for it; or it is
/// a bounce of mail to one of the game's players.
pub fn game_of_keyless_mail(
    home: &Home,
    hints: &Hints,
    mail: &Incoming,
    written: Timestamp,
) -> Option<String> {
    match mail.kind {
        MailKind::Bounce => game_of_bounce(hints, mail, written),
        MailKind::Person => game_of_sender(home, hints, mail, written),
        MailKind::Robot | MailKind::Ours => None,
    }
}

fn game_of_bounce(hints: &Hints, bounce: &Incoming, written: Timestamp) -> Option<String> {
    for (name, hint) in hints {
        if hint.had_begun(written)
            && hint.is_in_play
            && hint
                .addresses
                .iter()
                .any(|address| bounce.is_bare_bounce_for(address))
        {
            return Some(name.clone());
        }
    }
    None
}

fn game_of_sender(
    home: &Home,
    hints: &Hints,
    mail: &Incoming,
    written: Timestamp,
) -> Option<String> {
    let from = mail.from.as_deref()?;
    let mut their_games: Vec<(&String, &Hint)> = hints
        .iter()
        .filter(|(_, hint)| hint.had_begun(written) && hint.has_player(from))
        .collect();
    if their_games.is_empty() {
        return None;
    }
    // Games in play come first, and then the most recently active.
    their_games.sort_by_key(|(_, hint)| Reverse((hint.is_in_play, hint.latest)));

    let content = mail.content()?;
    for (name, _) in their_games {
        if let Ok(record) = Record::read(home, name)
            && is_meant_for_game(&content, roster_of_sender(&record, from).as_ref())
        {
            return Some(name.clone());
        }
    }
    None
}

/// The units that the sender can order. `None` if no round is open.
fn roster_of_sender(record: &Record, from: &str) -> Option<Roster> {
    let commander = commander_with_address(record, from)?;
    let state = &record.state;
    state
        .round
        .is_some()
        .then(|| state.view(Some(commander)).roster())
}

/// Whether the mail has an order for these units, or a command that any game can answer.
fn is_meant_for_game(content: &Content, roster: Option<&Roster>) -> bool {
    let lines = content
        .texts()
        .flat_map(str::lines)
        .take(MAX_LINES_SEARCHED);
    let mut unquoted_lines = lines.filter(|line| !line.starts_with('>'));
    unquoted_lines.any(|line| match MailCommand::parse(line) {
        Some(MailCommand::Help | MailCommand::Status | MailCommand::Resend) => true,
        Some(MailCommand::Message(message)) => message.is_for_umpire(),
        _ => roster.is_some_and(|roster| roster.is_order(line)),
    })
}

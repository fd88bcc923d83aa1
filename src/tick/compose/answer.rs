//! The body of the answer to a player's mail: the remarks that `handle` made, the read-back of any
//! orders, and who is in.

use super::body::LetterBody;
use super::source::LetterSource;
use crate::error::Result;
use crate::game::read_back;
use crate::history::{Mail, Round, State};
use crate::id::CommanderId;
use crate::orders::Signal;
use crate::report::{Envelope, HELP, Note, ORDERS_RECEIVED, SOME_NOT_READ, in_hand, map};
use crate::text::listed;

pub fn answer_body(source: &LetterSource, envelope: &Envelope) -> Result<LetterBody> {
    // The orders were read against the game as it stood before their own commit.
    let commit_before = source.item.commit.saturating_sub(1);
    let view_before = source
        .record
        .state_at(commit_before)?
        .view(Some(source.item.to));
    let mail = source.player_mail()?;
    let mut body = LetterBody::new("answer", topic(source, mail));
    body.mail.answers.clone_from(&mail.message_id);

    let mut note = Note::new(&source.view, mail.remarks.clone());
    note.passed_over.clone_from(&mail.passed_over);
    if mail.wants_help {
        note.paragraphs.extend(HELP.map(str::to_owned));
    }
    if !mail.sheet.is_blank() {
        let read_back = read_back(&view_before, &mail.sheet)?;
        if !read_back.units.is_empty() {
            body.map_svg = Some(map::plan_svg(&view_before, &read_back.forecasts)?);
        }
        note.reading = Some(read_back);
    }
    if let Some(round) = &source.state.round {
        let own = own_status(round, mail.from);
        let others = others_status(&source.state, round, mail.from);
        let deadline = note.closing.concat();
        note.closing = vec![format!("{own} {others} {deadline}")];
    }
    body.with_note(note, envelope)
}

/// What the subject says came of the mail.
fn topic(source: &LetterSource, mail: &Mail) -> String {
    let Some(round) = &source.state.round else {
        return "the game is over".to_owned();
    };
    let turn = in_hand(&source.view);
    if mail.is_trial {
        format!("{turn} orders checked")
    } else if mail
        .unconfirmed
        .as_ref()
        .is_some_and(|lines| !lines.is_empty())
    {
        format!("{turn}, please confirm")
    } else if !mail.sheet.faults.is_empty() {
        format!("{turn}, {SOME_NOT_READ}")
    } else if !mail.sheet.is_blank() {
        format!("{turn} {ORDERS_RECEIVED}")
    } else if round.status_of(mail.from).asked.is_some() {
        format!("{turn}, please confirm")
    } else if mail.wants_status || mail.wants_help {
        turn
    } else {
        format!("{turn}, no orders taken")
    }
}

/// Tells the reader whether they are in.
fn own_status(round: &Round, reader: CommanderId) -> &'static str {
    let status = round.status_of(reader);
    if !round.opening.owing.contains(&reader) {
        "Nothing is needed from you."
    } else if status.asked.is_some() {
        "The turn waits for your answer, but not beyond its deadline."
    } else if status.signal == Some(Signal::Withdraw) {
        "You are in, and your army is to withdraw. To stay, say \"cancel\"."
    } else if status.is_in() {
        "You are in."
    } else if round.deputised.contains(&reader) {
        "The deputy will give your orders."
    } else if status.offers.has_open() {
        "You are NOT in: take an offer with \"yes\" and its number, send all the lines of each such \
         unit again, mended, or say \"ready\" to go on without them."
    } else if status.unread.is_some() {
        "You are NOT in: send all the lines of each such unit again, mended, or say \"ready\" to \
         go on without them."
    } else {
        "You are not in yet."
    }
}

/// Tells the reader who else the round is waiting for, or when it runs.
fn others_status(state: &State, round: &Round, reader: CommanderId) -> String {
    if let Some(reason) = &state.clock.pause {
        return format!("The game is paused: {reason}");
    }
    let is_fogged = state.table.is_fogged();
    let mut missing = round.missing();
    // Under fog nobody is told which enemies are in, since a sleeper who wakes has seen something.
    missing.retain(|&commander| !is_fogged || state.scenario().are_allies(commander, reader));
    let others_missing: Vec<&str> = missing
        .iter()
        .filter(|&&commander| commander != reader)
        .map(|&commander| state.table.name_of(commander))
        .collect();
    if !others_missing.is_empty() {
        return format!("Not yet in: {}.", listed(&others_missing, "and"));
    }
    let words = if is_fogged {
        "The turn runs about an hour after everyone is in, or at once if all have said \"ready\". Under fog you are not told whether the enemy is in."
    } else if missing.is_empty() && round.is_kept_open {
        "Everyone is in. The turn runs at the deadline, or at once if all have said \"ready\"."
    } else if missing.is_empty() && round.status_of(reader).asked.is_none() {
        "Everyone is in. The turn runs in about an hour, or at once if all have said \"ready\", \
         unless someone has said \"wait\"."
    } else {
        "Everyone else is in."
    };
    words.to_owned()
}

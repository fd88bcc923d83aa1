//! Applies an `AdminEvent`, or the private part of a commit, to a state. The seats, the mail, the
//! clock and the open round each apply their own part. What spans two of them is done here.

use super::admin_event::AdminEvent;
use super::entry::Commit;
use super::fold_error::FoldError;
use super::notices::{Addressees, Expiry};
use super::outbox::EventContext;
use super::private::{Private, Recipient};
use super::state::State;
use crate::id::CommanderId;
use crate::model::WakeReason;

pub(super) fn apply_private(state: &mut State, private: &Private) {
    state.seats.apply_private(private, state.last_round);
    let Some(mail) = &private.mail else {
        return;
    };
    state.mail.received.insert(mail.id);
    if let Some(lines) = &mail.unconfirmed {
        state.sleepers.keep_unconfirmed(mail.from, lines);
    }
    if let Some(round) = &mut state.round
        && !mail.messages.is_empty()
    {
        let status = round.status_mut(mail.from);
        status.messages.extend(mail.messages.iter().cloned());
    }
}

pub(super) fn apply_admin(
    state: &mut State,
    event: &AdminEvent,
    commit: &Commit,
) -> Result<(), FoldError> {
    let context = EventContext {
        time: commit.time,
        commit_number: state.commits,
        last_round: state.last_round,
        open_round: state.round.as_ref().map(|round| round.opening.round),
    };
    // The round goes before the clock, so that it sees the time that the clock is set back from.
    apply_to_round(state, event, commit)?;
    state.clock.apply(event, commit.time);
    state.mail.apply(event, context)?;
    state.seats.apply(event, commit.private.as_ref());
    apply_to_notices(state, event, commit);
    apply_to_sleepers(state, event);
    if let Some(commander) = event.changed_seat() {
        // One who takes their command back may be going to sleep in the same breath.
        if !matches!(event, AdminEvent::Returned { .. }) {
            end_sleep(state, commander);
        }
        follow_seat_change(state, commander);
    }
    Ok(())
}

fn apply_to_round(state: &mut State, event: &AdminEvent, commit: &Commit) -> Result<(), FoldError> {
    let Some(round) = &mut state.round else {
        if event.needs_open_round() {
            return Err(FoldError::RoundNotOpen);
        }
        return Ok(());
    };
    match event {
        AdminEvent::Sent {
            letter,
            deadline: Some(_),
        } if state.mail.is_report(*letter) => {
            round.deadline_set = Some(commit.time);
        }
        AdminEvent::ClockSetBack => round.set_back_from = Some(state.clock.latest_time),
        _ => {}
    }
    round.apply(event, commit.time, state.commits)
}

fn apply_to_sleepers(state: &mut State, event: &AdminEvent) {
    match *event {
        AdminEvent::Woken { commander, why } => state.sleepers.wake(commander, why),
        AdminEvent::Dispatched { from, to, due } if state.scenario().are_allies(from, to) => {
            state.sleepers.expect_letter(to, due)
        }
        _ => {}
    }
}

fn apply_to_notices(state: &mut State, event: &AdminEvent, commit: &Commit) {
    match *event {
        AdminEvent::Resumed => state.notices.end_pause(),
        AdminEvent::Dispatched { from, to, due } => {
            let turn = state.battle().track.turn_in_hand();
            let sender = state.table.name_of(from);
            let reader = state.table.name_of(to);
            for message in messages_to(commit, to) {
                let text =
                    format!("{sender} to {reader}, written before turn {turn}: \"{message}\"");
                if due < turn {
                    state
                        .notices
                        .announce(text, Addressees::Only(vec![to]), Expiry::Never);
                } else {
                    state.notices.send_by_courier(text, to, due);
                }
            }
        }
        _ => {}
    }
}

/// The messages for that commander in a commit's mail. An export has none.
fn messages_to(commit: &Commit, commander: CommanderId) -> impl Iterator<Item = &str> {
    let mail = commit
        .private
        .as_ref()
        .and_then(|private| private.mail.as_ref());
    mail.into_iter()
        .flat_map(|mail| &mail.messages)
        .filter(move |(recipient, _)| *recipient == Recipient::Commander(commander))
        .map(|(_, text)| text.as_str())
}

/// Brings the open round up to date with who has that commander's seat.
fn follow_seat_change(state: &mut State, commander: CommanderId) {
    let Some(round) = &mut state.round else {
        return;
    };
    round.deputised = state.seats.deputised();
    if !state.seats.has_resigned(commander) && state.table.battle().owing().contains(&commander) {
        round.call_on(commander);
    }
}

fn end_sleep(state: &mut State, commander: CommanderId) {
    if state.sleepers.is_asleep(commander)
        && let Some(round) = &mut state.round
    {
        round.status_mut(commander).wake();
    }
    state.sleepers.wake(commander, WakeReason::Ruling);
}

//! Mail from a player who has slept through turns. It wakes them, and any orders in it wait to be
//! confirmed, since they were written without the report.

use super::handling::Handling;
use crate::error::Result;
use crate::game::wake_now;
use crate::history::State;
use crate::id::{CommanderId, UnitId};
use crate::model::WakeReason;
use crate::orders::is_sequel;
use crate::rules;
use crate::tick::reply::{MailCommand, SortedReply};

/// Whether the mail answers a letter from before turns that its writer has slept through. The key of
/// such a letter holds.
pub fn is_written_in_sleep(state: &State, commander: CommanderId, key_round: u32) -> bool {
    let (Some(sleep), Some(round)) = (state.sleepers.sleep_of(commander), &state.round) else {
        return false;
    };
    let may_have_seen_report = sleep.woken.is_some() && round.takes_key_of(key_round);
    !sleep.rounds.is_empty()
        && !round.is_locked
        && key_round >= sleep.round
        && !may_have_seen_report
}

pub fn wake_writer(handling: &mut Handling) {
    let events = wake_now(handling.state, handling.author(), WakeReason::Wrote);
    if !events.is_empty() {
        handling.is_empty = false;
        handling.say("You were asleep, and this has woken you. The report of the turns that you slept through follows.");
    }
    for event in events {
        handling.record_or_owe(event);
    }
}

/// Keeps the orders of a mail that was written in its writer's sleep, and stores nothing.
pub fn ask_to_confirm(handling: &mut Handling, reply: &mut SortedReply) {
    handling.say(
        "These orders are NOT stored, because you wrote them before you saw your latest report. Read it, and \
         then reply to it or to this mail with the one word \"confirm\", or with new orders.",
    );
    // They are neither ready nor asleep until they have confirmed it.
    handling.mail.sheet.signal = None;
    handling.mail.sheet.alarm = None;
    handling.mail.unconfirmed = Some(std::mem::take(&mut reply.orders));
}

/// Acts on the answer to `ask_to_confirm`. Orders that are confirmed go before any in this mail.
pub fn settle_unconfirmed(handling: &mut Handling, reply: &mut SortedReply) -> Result<()> {
    let state = handling.state;
    let waiting = state.sleepers.unconfirmed(handling.author());
    let is_asked_to_surrender = state
        .round
        .as_ref()
        .is_some_and(|round| round.status_of(handling.author()).asked.is_some());
    if waiting.is_empty() || is_asked_to_surrender {
        return Ok(());
    }
    if reply.has_command(&MailCommand::Confirm) {
        reply
            .commands
            .retain(|command| *command != MailCommand::Confirm);
        add_waiting_orders(handling, reply)?;
    } else if !handling.mail.is_trial
        && (reply.has_orders() || reply.has_command(&MailCommand::Cancel))
    {
        handling.say(
            "The orders that you wrote while you were asleep were not confirmed, and are dropped.",
        );
        handling.mail.unconfirmed = Some(Vec::new());
    }
    Ok(())
}

/// Puts the orders that wait to be confirmed before this mail's, but for those that it replaces.
pub fn add_waiting_orders(handling: &Handling, reply: &mut SortedReply) -> Result<()> {
    let waiting = handling.state.sleepers.unconfirmed(handling.author());
    let Some(&(last_number, _)) = waiting.last() else {
        return Ok(());
    };
    let read = |lines: &[(usize, String)]| {
        let lines = lines.iter().map(|(number, line)| (*number, line.as_str()));
        rules::read_orders(handling.view, handling.roster, lines)
    };
    let newer = read(&reply.orders)?.orders;
    let is_replaced = |unit: &UnitId| newer.get(unit).is_some_and(|orders| !orders.is_amendment);
    let mut lines = Vec::new();
    let mut is_dropped = false;
    for line in waiting {
        let own = read(std::slice::from_ref(line))?.orders;
        if own.is_empty() {
            // A line such as "then face south" goes with the one before it.
            is_dropped = is_dropped && is_sequel(&line.1);
        } else {
            is_dropped = own.keys().all(is_replaced);
        }
        if !is_dropped {
            lines.push(line.clone());
        }
    }
    // The gap keeps the last of them from joining the first of this mail's.
    for (number, _) in &mut reply.orders {
        *number += last_number + 1;
    }
    reply.orders.splice(0..0, lines);
    Ok(())
}

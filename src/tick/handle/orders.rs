//! Reads the orders in a mail and has them stored, or says why it is too late for them.

use super::handling::Handling;
use super::sleeper::ask_to_confirm;
use crate::error::Result;
use crate::id::UnitId;
use crate::orders::{Sheet, Signal};
use crate::rules;
use crate::text::listed;
use crate::tick::reply::SortedReply;

/// For a mail with the key of the open round.
pub fn take_orders(handling: &mut Handling, reply: &mut SortedReply) -> Result<()> {
    let mut sheet = read_sheet(handling, reply)?;
    if goes_on_despite_known_faults(handling, &sheet, reply) {
        pass_over_faults(&sheet, reply);
        sheet = read_sheet(handling, reply)?;
    }
    handling.delivery.has_stray = !reply.misplaced_orders.is_empty();
    sheet.faults.append(&mut reply.misplaced_orders);
    // A blank sheet has no read-back to list them.
    if sheet.is_blank() {
        reply.passed_over.append(&mut sheet.passed_over);
    }
    handling.mail.sheet = sheet;
    if handling.mail.is_trial {
        handling.say("This was only a check: nothing was stored.");
        return Ok(());
    }
    if handling.is_written_in_sleep {
        if !handling.mail.sheet.is_blank() {
            ask_to_confirm(handling, reply);
        }
        return Ok(());
    }
    yield_to_later_mail(handling)?;
    handling.delivery.lines = Some(std::mem::take(&mut reply.orders));
    Ok(())
}

/// For a mail that has orders, but not the key of a round that takes them.
pub fn refuse_orders(handling: &mut Handling) {
    handling.say(match &handling.state.round {
        None => "The game is over, so your orders were not read.",
        Some(round) if round.is_locked => {
            "The umpire is playing a turn again with the orders that it had, so yours were not \
             read. Send them again when its report comes."
        }
        Some(_) => {
            "You answered the mail of an earlier round, which is closed, so your orders were not \
             read. If they are for the round that is open now, send them again in reply to this \
             mail."
        }
    });
}

fn read_sheet(handling: &Handling, reply: &SortedReply) -> Result<Sheet> {
    let lines = reply
        .orders
        .iter()
        .map(|(number, line)| (*number, line.as_str()));
    rules::read_orders(handling.view, handling.roster, lines)
}

/// Whether the mail says `ready`, or withdraws, and its only faults are lines that its author has
/// been told of before. A signature that reads as an order must not stop `ready` from ever
/// counting.
fn goes_on_despite_known_faults(handling: &Handling, sheet: &Sheet, reply: &SortedReply) -> bool {
    let is_final = sheet.signal.is_some_and(Signal::is_final);
    let has_faults = !sheet.faults.is_empty() || !reply.misplaced_orders.is_empty();
    if !is_final || !has_faults {
        return false;
    }
    let known = handling.state.player(handling.author()).told_unread;
    let mut faults = sheet.faults.iter().chain(&reply.misplaced_orders);
    faults.all(|fault| known.contains(&fault.excerpt))
}

/// Moves every line that could not be read to those that are passed over.
fn pass_over_faults(sheet: &Sheet, reply: &mut SortedReply) {
    let is_faulty = |number: usize| sheet.faults.iter().any(|fault| fault.line == number);
    let faulty = reply
        .orders
        .extract_if(.., |(number, _)| is_faulty(*number))
        .map(|(_, line)| line);
    let misplaced_orders = reply.misplaced_orders.drain(..).map(|fault| fault.excerpt);
    for line in faulty.chain(misplaced_orders) {
        reply.passed_over.push(format!("(still not read) {line}"));
    }
}

/// Tells the author of whatever `SubmissionStatus::reconcile_with_earlier` drops for a mail that they wrote later.
fn yield_to_later_mail(handling: &mut Handling) -> Result<()> {
    let status = handling.state.open_round()?.status_of(handling.author());
    let sheet = &mut handling.mail.sheet;
    let had_signal = sheet.signal.is_some();
    let overruled_units = status.reconcile_with_earlier(sheet, Some(handling.delivery.written));
    let has_lost_signal = had_signal && sheet.signal.is_none();

    let was_amended_later = |unit: &&UnitId| {
        status
            .ordered
            .get(unit)
            .is_some_and(|&latest| latest > handling.delivery.written)
    };
    let amended_units: Vec<UnitId> = sheet
        .orders
        .keys()
        .filter(was_amended_later)
        .copied()
        .collect();

    if !amended_units.is_empty() {
        handling.say(format!(
            "A mail that you wrote later came first, and amended the orders of {}. This mail's orders now stand WITHOUT that change, so send it again.",
            listed(amended_units, "and")
        ));
    }
    if !overruled_units.is_empty() {
        handling.say(format!(
            "A mail that you wrote later came first, so its orders stand for {}.",
            listed(overruled_units, "and")
        ));
    }
    if has_lost_signal {
        handling.say(
            "A mail that you wrote later came first, so what this one says of the turn as a \
             whole does not count.",
        );
    }
    Ok(())
}

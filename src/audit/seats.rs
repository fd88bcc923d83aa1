//! Checks that orders came from someone who could give them, and that seats changed hands openly.
//!
//! Each check fails if Galloper could not have written the entry. Otherwise it returns what players
//! should be told of it, if anything.

use super::findings::forgery;
use crate::error::Result;
use crate::history::{AdminEvent, Commit, Entry, Letter, Round, State, Submission, Surrender};
use crate::id::{CommanderId, UnitId};
use crate::orders::Signal;

/// The first log format in which giving up by mail has to be confirmed.
const CONFIRMS_SURRENDER: u32 = 3;

pub fn check_submitter(
    state: &State,
    commit: &Commit,
    submission: &Submission,
) -> Result<Option<String>> {
    check_commands_units(state, submission)?;
    // With no round open, the submission is refused when it is applied.
    let Some(round) = &state.round else {
        return Ok(None);
    };
    if submission.by_deputy {
        check_deputy(state, commit, round, submission)?;
        return Ok(None);
    }
    let commander = submission.commander;
    if round.is_locked {
        if !has_announcement(commit) {
            return Err(forgery(format!(
                "{commander}'s orders are changed unannounced, after the dice were known"
            )));
        }
        let name = state.table.name_of(commander);
        return Ok(Some(format!(
            "The orders of {name} were changed after the dice were known."
        )));
    }
    if submission.written.is_some() {
        check_mailed_orders(state, commit, round, submission)?;
    }
    Ok(remark_on_orders(state, commit, commander))
}

fn check_commands_units(state: &State, submission: &Submission) -> Result<()> {
    let commander = submission.commander;
    if !state
        .scenario()
        .commanders
        .iter()
        .any(|known| known.id == commander)
    {
        return Err(forgery(format!("there is no commander {commander}")));
    }
    let is_theirs = |id: &UnitId| {
        let unit = state.battle().unit(*id);
        unit.is_some_and(|unit| unit.piece.spec.commander == commander)
    };
    if !submission.orders.keys().all(is_theirs) {
        return Err(forgery(format!(
            "{commander} orders a unit that is not theirs"
        )));
    }
    Ok(())
}

/// The deputy writes only for an empty seat, as the round is played, and always says `ready`.
fn check_deputy(
    state: &State,
    commit: &Commit,
    round: &Round,
    submission: &Submission,
) -> Result<()> {
    let commander = submission.commander;
    let has_seat = state.deputised().contains(&commander);
    if !has_seat || round.is_locked || round.status_of(commander).is_in() {
        return Err(forgery(format!(
            "the deputy writes for {commander}, whose seat it did not have"
        )));
    }
    let plays_round = commit
        .entries
        .iter()
        .any(|entry| matches!(entry, Entry::Resolved(_)));
    if !plays_round || submission.signal != Some(Signal::Ready) || submission.written.is_some() {
        return Err(forgery(format!(
            "the deputy does for {commander} what it never does"
        )));
    }
    Ok(())
}

fn check_mailed_orders(
    state: &State,
    commit: &Commit,
    round: &Round,
    submission: &Submission,
) -> Result<()> {
    let commander = submission.commander;
    if !gets_mail(state, commander) {
        return Err(forgery(format!(
            "these orders came by mail from {commander}, who does not play by mail"
        )));
    }
    let is_new_withdrawal = submission.signal == Some(Signal::Withdraw)
        && round.status_of(commander).signal != Some(Signal::Withdraw);
    if is_new_withdrawal && !is_confirmed(state, commit, commander, Surrender::Withdraw) {
        return Err(forgery(format!(
            "{commander} withdraws without having been asked to confirm it"
        )));
    }
    Ok(())
}

/// Points out orders that someone other than the player could have given without their knowing.
fn remark_on_orders(state: &State, commit: &Commit, commander: CommanderId) -> Option<String> {
    if has_announcement(commit) {
        return None;
    }
    let name = state.table.name_of(commander);
    if state.deputised().contains(&commander) {
        return Some(format!(
            "Someone gave orders for {name}, whose seat the deputy had."
        ));
    }
    if gets_mail(state, commander) && !owes_read_back(commit, commander) {
        return Some(format!(
            "Orders of {name} were stored with no read-back by mail, as from their page."
        ));
    }
    None
}

pub fn check_seat_change(
    state: &State,
    commit: &Commit,
    event: &AdminEvent,
) -> Result<Option<String>> {
    match *event {
        AdminEvent::Resigned { commander } => {
            if !is_confirmed(state, commit, commander, Surrender::Resign) {
                return Err(forgery(format!(
                    "{commander} resigns without having been asked to confirm it"
                )));
            }
            Ok(Some(format!(
                "{} resigned.",
                state.table.name_of(commander)
            )))
        }
        AdminEvent::Seated { commander } => {
            check_handover(state, commit, commander, "changed hands")
        }
        AdminEvent::Deputised { commander, .. } => {
            check_handover(state, commit, commander, "went to the deputy")
        }
        _ => Ok(None),
    }
}

/// Seats are first given out on the log's first line. Any later change must be announced.
fn check_handover(
    state: &State,
    commit: &Commit,
    commander: CommanderId,
    what_happened: &str,
) -> Result<Option<String>> {
    if state.commits == 0 {
        return Ok(None);
    }
    if !has_announcement(commit) {
        return Err(forgery(format!(
            "the seat of {commander} changes hands unannounced"
        )));
    }
    let name = state.table.name_of(commander);
    Ok(Some(format!("The seat of {name} {what_happened}.")))
}

fn has_announcement(commit: &Commit) -> bool {
    commit
        .entries
        .iter()
        .any(|entry| matches!(entry, Entry::Announced(_)))
}

/// Goes by the outbox, since an export has no addresses.
fn gets_mail(state: &State, commander: CommanderId) -> bool {
    state.letters_to(commander).next().is_some()
}

fn owes_read_back(commit: &Commit, commander: CommanderId) -> bool {
    commit.entries.iter().any(|entry| match entry {
        Entry::Admin(AdminEvent::Owed { to, letter }) => {
            *to == commander && matches!(letter, Letter::Answer { .. })
        }
        _ => false,
    })
}

/// Whether an earlier commit asked the commander to confirm this surrender, or none had to.
fn is_confirmed(
    state: &State,
    commit: &Commit,
    commander: CommanderId,
    surrender: Surrender,
) -> bool {
    if commit.format < CONFIRMS_SURRENDER {
        return true;
    }
    let question = state
        .round
        .as_ref()
        .and_then(|round| round.status_of(commander).asked);
    question.is_some_and(|(about, asked_in)| about == surrender && asked_in < state.commits)
}

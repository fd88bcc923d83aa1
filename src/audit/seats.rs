//! Who may speak for a seat.

use super::findings::demand;
use crate::error::Result;
use crate::history::{AdminEvent, Commit, Entry, Letter, State, Submission, Surrender};
use crate::id::{CommanderId, UnitId};
use crate::orders::Signal;

/// The first log format in which giving up by mail has to be confirmed.
const CONFIRMS_SURRENDER: u32 = 3;

fn is_announced(commit: &Commit) -> bool {
    commit.entries.iter().any(|entry| matches!(entry, Entry::Announced(_)))
}

/// Whether the commit owes that commander a read-back.
fn is_answered(commit: &Commit, commander: CommanderId) -> bool {
    let is_answer = |entry: &Entry| matches!(entry, Entry::Admin(AdminEvent::Owed { to, letter: Letter::Answer { .. } }) if *to == commander);
    commit.entries.iter().any(is_answer)
}

fn was_asked(state: &State, commander: CommanderId, about: Surrender) -> bool {
    let asked = state.round.as_ref().and_then(|round| round.desk(commander).asked);
    asked.is_some_and(|(asked, commit)| asked == about && commit < state.commits)
}

/// Fails if nobody could have made this submission. Returns what an auditor should be told of it, if anything.
pub fn check_speaker(state: &State, commit: &Commit, submission: &Submission) -> Result<Option<String>> {
    let (by, name) = (submission.commander, state.table.name_of(submission.commander));
    demand(state.scenario().commanders.iter().any(|seat| seat.id == by), || format!("there is no commander {by}"))?;
    let is_theirs = |unit: &UnitId| state.battle().unit(*unit).is_some_and(|unit| unit.piece.spec.commander == by);
    demand(submission.orders.keys().all(is_theirs), || format!("{by} orders a unit that is not theirs"))?;
    let Some(round) = &state.round else { return Ok(None) };
    let is_deputised = state.deputised().contains(&by);

    if submission.by_deputy {
        let is_wanted = is_deputised && !round.is_locked && !round.desk(by).is_in();
        demand(is_wanted, || format!("the deputy writes for {by}, whose seat it did not have"))?;
        let resolves = commit.entries.iter().any(|entry| matches!(entry, Entry::Resolved(_)));
        let is_usual = resolves && submission.signal == Some(Signal::Ready) && submission.written.is_none();
        demand(is_usual, || format!("the deputy does for {by} what it never does"))?;
        return Ok(None);
    }
    if round.is_locked {
        demand(is_announced(commit), || format!("{by}'s orders are changed unannounced, after the dice were known"))?;
        return Ok(Some(format!("The orders of {name} were changed after the dice were known.")));
    }
    let gets_mail = state.mail.outbox.iter().any(|owing| owing.to == by);
    if submission.written.is_some() {
        demand(gets_mail, || format!("these orders came by mail from {by}, who does not play by mail"))?;
        let withdraws = submission.signal == Some(Signal::Withdraw) && round.desk(by).signal != Some(Signal::Withdraw);
        let is_confirmed = commit.format < CONFIRMS_SURRENDER || was_asked(state, by, Surrender::Withdraw);
        demand(!withdraws || is_confirmed, || format!("{by} withdraws without having been asked to confirm it"))?;
    }
    Ok(if is_announced(commit) {
        None
    } else if is_deputised {
        Some(format!("Someone gave orders for {name}, whose seat the deputy had."))
    } else if gets_mail && !is_answered(commit, by) {
        Some(format!("Orders of {name} were stored with no read-back by mail, as from their page."))
    } else {
        None
    })
}

/// The same for a change in who has a seat.
pub fn check_seating(state: &State, commit: &Commit, admin: &AdminEvent) -> Result<Option<String>> {
    let is_first_line = state.commits == 0;
    match admin {
        AdminEvent::Resigned { commander } => {
            let is_confirmed = commit.format < CONFIRMS_SURRENDER || was_asked(state, *commander, Surrender::Resign);
            demand(is_confirmed, || format!("{commander} resigns without having been asked to confirm it"))?;
            Ok(Some(format!("{} resigned.", state.table.name_of(*commander))))
        }
        AdminEvent::Seated { commander } | AdminEvent::Deputised { commander, .. } if !is_first_line => {
            demand(is_announced(commit), || format!("the seat of {commander} changes hands unannounced"))?;
            let to = if matches!(admin, AdminEvent::Seated { .. }) { "changed hands" } else { "went to the deputy" };
            Ok(Some(format!("The seat of {} {to}.", state.table.name_of(*commander))))
        }
        _ => Ok(None),
    }
}

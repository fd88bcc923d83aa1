//! Checks the entries that open and end a round: that it called on the right commanders, ran when
//! it might, and used the dice that were promised.

use std::sync::Arc;

use jiff::Timestamp;

use super::auditor::Auditor;
use super::claims::{LogClaim, RoundClaim};
use super::findings::{FindingKind, forgery};
use crate::dice::Digest;
use crate::error::Result;
use crate::game::why_round_wakes;
use crate::history::{Opening, Resolution, Round, State};
use crate::id::SideId;
use crate::model::{Event, Outcome};
use crate::text::listed;

pub fn check_opening(auditor: &mut Auditor, state: &State, opening: &Opening) -> Result<()> {
    let number = opening.round;
    let mut owing = state.battle().owing();
    owing.retain(|&commander| !state.seats.has_resigned(commander));
    if opening.owing != owing {
        return Err(forgery(format!(
            "round {number} does not call on the right commanders"
        )));
    }
    if let Some(secrets) = auditor.secrets
        && secrets.of_round(&opening.nonce).commitment() != opening.commitment
    {
        return Err(forgery(format!(
            "the dice promised for round {number} do not come from this game's secret"
        )));
    }
    if let Some(open) = &state.round {
        let replaced = open.opening.round;
        let text = format!("Round {replaced} was replaced by round {number}, with new dice.");
        auditor.note_intervention(state, FindingKind::Reopened, text);
    } else if number != state.last_round + 1 {
        return Err(forgery(format!(
            "round {number} follows round {}",
            state.last_round
        )));
    }
    Ok(())
}

pub fn check_resolution(
    auditor: &mut Auditor,
    state: &State,
    resolution: &Arc<Resolution>,
) -> Result<()> {
    let number = resolution.round;
    let round = match &state.round {
        Some(round) if round.opening.round == number => round,
        _ => {
            return Err(forgery(format!(
                "round {number} is resolved here, but it is not open"
            )));
        }
    };
    check_may_be_played(state, round, resolution, auditor.commit.time)?;
    let secret = checked_secret(auditor, state, round, resolution)?;
    if resolution.forced {
        auditor.note_intervention(state, FindingKind::Forced, forced_words(state, resolution));
    }
    let settings = &state.battle().settings;
    let what = format!("Round {number}");
    let has_same_rules = auditor.check_revision(state, settings, &what, resolution.revision)?;

    if has_same_rules {
        check_sleepers(state, number)?;
    }
    // These totals are shown only if the claim holds.
    let findings = &mut auditor.findings;
    if secret.is_some() {
        findings.rolls += resolution.events.iter().flat_map(Event::rolls).count();
        if has_same_rules {
            findings.verified_rounds += 1;
        }
    } else {
        findings.sealed_rounds.push(number);
    }
    let claim = RoundClaim {
        before: state.battle().clone(),
        resolution: resolution.clone(),
        secret,
        has_same_rules,
    };
    auditor.queue_claim(state, LogClaim::Round(claim));
    Ok(())
}

/// Fails if the round is played while someone sleeps whom the round before should have woken.
fn check_sleepers(state: &State, number: u32) -> Result<()> {
    for (commander, sleep) in state.sleepers.asleep() {
        if why_round_wakes(state, commander, sleep)?.is_some() {
            return Err(forgery(format!(
                "round {number} is played without waking {commander}"
            )));
        }
    }
    Ok(())
}

/// Fails unless the round could be played at `time`, without those whom it says were missing.
fn check_may_be_played(
    state: &State,
    round: &Round,
    resolution: &Resolution,
    time: Timestamp,
) -> Result<()> {
    let number = resolution.round;
    if round.withdrawal(state.scenario()).is_some() {
        return Err(forgery(format!(
            "round {number} is fought, though an army had withdrawn"
        )));
    }
    if resolution.missing != round.missing() {
        return Err(forgery(format!(
            "round {number} is wrong about who was not in"
        )));
    }
    let needs_deadline = !resolution.missing.is_empty() && !resolution.forced && !round.is_locked;
    if needs_deadline
        && state
            .deadline_given(round)
            .is_none_or(|deadline| deadline > time)
    {
        return Err(forgery(format!(
            "round {number} is played before its deadline without everyone, and not marked as \
             forced"
        )));
    }
    Ok(())
}

/// The round's secret, from the log or else from the game's secret file. `None` if fog keeps it.
/// Fails if it is not the secret that was promised.
fn checked_secret(
    auditor: &Auditor,
    state: &State,
    round: &Round,
    resolution: &Resolution,
) -> Result<Option<Digest>> {
    let number = resolution.round;
    if resolution.secret.is_none() && !state.battle().has_fog {
        return Err(forgery(format!("round {number} does not show its secret")));
    }
    let secret = resolution
        .secret
        .or_else(|| auditor.revealed.get(&number).copied())
        .or_else(|| {
            auditor
                .secrets
                .map(|secrets| secrets.of_round(&round.opening.nonce))
        });
    if secret.is_some_and(|secret| secret.commitment() != round.opening.commitment) {
        return Err(forgery(format!(
            "the secret of round {number} is not the one that was promised"
        )));
    }
    Ok(secret)
}

fn forced_words(state: &State, resolution: &Resolution) -> String {
    let number = resolution.round;
    let missing = state.table.names_of(&resolution.missing);
    if missing.is_empty() {
        format!("The umpire forced round {number}.")
    } else {
        format!("The umpire forced round {number}, without {missing}.")
    }
}

/// A battle may be closed between rounds only because an army has withdrawn or a side resigned.
pub fn check_closing(auditor: &mut Auditor, state: &State, events: &[Event]) -> Result<()> {
    if let Some(round) = &state.round
        && let Some(outcome) = round.withdrawal(state.scenario())
    {
        let text = format!(
            "The army of {} withdrew.",
            listed(&outcome.withdrawn, "and")
        );
        auditor.note_intervention(state, FindingKind::Withdrawal, text);
        if events == [Event::Over(outcome)] {
            return Ok(());
        }
    }
    for side in &state.battle().settings.sides {
        if have_all_resigned(state, side.id) && events == [concession(state, side.id)] {
            return Ok(());
        }
    }
    Err(forgery(
        "the battle is closed here, though the loser had neither resigned nor withdrawn",
    ))
}

fn have_all_resigned(state: &State, side: SideId) -> bool {
    let commanders = state.scenario().commanders.iter();
    commanders
        .filter(|commander| commander.side == side)
        .all(|commander| state.seats.has_resigned(commander.id))
}

/// The event by which `loser` concedes.
fn concession(state: &State, loser: SideId) -> Event {
    Event::Over(Outcome {
        winner: Some(state.battle().settings.enemy_of(loser).id),
        conceded: true,
        ..Outcome::default()
    })
}

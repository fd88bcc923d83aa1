//! Checks one entry of a log against the state just before it. Those that open and end rounds are
//! checked in `rounds.rs`.

use std::sync::Arc;

use super::auditor::Auditor;
use super::claims::LogClaim;
use super::findings::{FindingKind, forgery};
use super::rounds::{check_closing, check_opening, check_resolution};
use super::seats::{check_seat_change, check_submitter};
use super::submissions::SubmissionClaim;
use crate::campaign::CampaignPosition;
use crate::error::Result;
use crate::history::{AdminEvent, Entry, Ruling, Start, State, Submission};

pub fn check_entry(auditor: &mut Auditor, state: &State, entry: &Entry) -> Result<()> {
    match entry {
        Entry::Started(start) => check_start(auditor, state, start)?,
        Entry::Opened(opening) => check_opening(auditor, state, opening)?,
        Entry::Submitted(submission) => check_submission(auditor, state, submission)?,
        Entry::Resolved(resolution) => check_resolution(auditor, state, resolution)?,
        Entry::Closed { events } => check_closing(auditor, state, events)?,
        Entry::Ruled(ruling) => check_ruling(auditor, state, ruling)?,
        Entry::RolledBack { round, reason } => {
            let text = format!("Round {round} and all after it were taken back. Reason: {reason}");
            auditor.note_intervention(state, FindingKind::Rollback, text);
        }
        Entry::Announced(text) => {
            auditor.note_intervention(state, FindingKind::Announcement, text.clone());
        }
        Entry::Admin(AdminEvent::Restored) => {
            let text = "The log was restored from a backup.".to_owned();
            auditor.note_intervention(state, FindingKind::Restored, text);
        }
        Entry::Admin(event) => {
            if let Some(text) = check_seat_change(state, auditor.commit, event)? {
                auditor.note_intervention(state, FindingKind::Seat, text);
            }
        }
        // Each secret is checked with its round.
        Entry::Revealed(_) => {}
    }
    Ok(())
}

fn check_start(auditor: &mut Auditor, state: &State, start: &Arc<Start>) -> Result<()> {
    let settings = &start.scenario.settings;
    if !auditor.check_revision(state, settings, "The opening position", start.revision)? {
        return Ok(());
    }
    if !follows_campaign(state, start) {
        return Err(forgery(
            "this battle, or the strength of a unit in it, does not follow from the campaign \
             so far",
        ));
    }
    auditor.queue_claim(state, LogClaim::Start(start.clone()));
    Ok(())
}

/// Whether this is the battle that the campaign has come to. Outside a campaign, any is.
fn follows_campaign(state: &State, start: &Start) -> bool {
    let Some(campaign) = &state.table.campaign else {
        return true;
    };
    let Some(last_position) = &state.table.start().campaign_position else {
        return true;
    };
    let expected = if state.timeline.is_empty() {
        Some(CampaignPosition::first(campaign))
    } else {
        last_position.next(campaign, state.battle())
    };
    let Some(expected) = expected else {
        return false;
    };
    start.campaign_position.as_ref() == Some(&expected)
        && start.scenario == expected.scenario(campaign)
}

fn check_submission(
    auditor: &mut Auditor,
    state: &State,
    submission: &Arc<Submission>,
) -> Result<()> {
    if let Some(text) = check_submitter(state, auditor.commit, submission)? {
        auditor.note_intervention(state, FindingKind::Orders, text);
    }
    auditor.findings.unit_orders += submission.orders.len();
    let status = state
        .round
        .as_ref()
        .map(|round| round.status_of(submission.commander));
    let claim = SubmissionClaim {
        submission: submission.clone(),
        view: state.table.table_for(submission.commander),
        status: status.unwrap_or_default(),
        format: auditor.commit.format,
        release: auditor.commit.release.clone(),
    };
    auditor.queue_claim(state, LogClaim::Submission(Box::new(claim)));
    Ok(())
}

fn check_ruling(auditor: &mut Auditor, state: &State, ruling: &Arc<Ruling>) -> Result<()> {
    let battle = state.battle();
    let told = state.table.names_of(&ruling.told);
    let text = format!("{} (Told to {told}.)", ruling.words(battle));
    auditor.note_intervention(state, FindingKind::Ruling, text);
    if auditor.check_revision(state, &battle.settings, "A ruling", ruling.revision)? {
        let claim = LogClaim::Ruling {
            before: battle.clone(),
            ruling: ruling.clone(),
        };
        auditor.queue_claim(state, claim);
    }
    Ok(())
}

//! Goes through a log whose chain of hashes is whole, and checks every promise, roll and result.
//!
//! Each entry is checked against the state just before it. Whatever needs the rules to be run again
//! is queued as a claim, and the claims are tested in parallel, a batch at a time.

use super::auditor::Auditor;
use super::entries::check_entry;
use super::findings::{Findings, forgery};
use crate::error::Result;
use crate::history::{Commit, State};
use crate::store::GameDir;
use crate::store::chain::damaged;

/// Each claim holds a copy of the battle, so a batch is tested once it holds about so many units.
const UNITS_PER_BATCH: usize = 20_000;

const OLDEST_FORMAT: u32 = 1;

/// Fails with the first thing that is wrong. With the game's own secret file, it also tests the
/// dice that fog still keeps.
pub fn audit(dir: &GameDir, commits: &[Commit]) -> Result<Findings> {
    let log = dir.log();
    let secrets = dir.secrets().ok();
    let mut state = State::before(commits).map_err(|error| damaged(&log, 1, error))?;
    let mut auditor = Auditor::new(commits, secrets.as_ref());
    for (line, commit) in (1..).zip(commits) {
        let checked = check_line(&mut auditor, &mut state, line, commit);
        let is_last = checked.is_err() || line == commits.len();
        // A queued claim may be false too, and the earliest fault is the one to report.
        if is_last || auditor.queued_claims() * state.battle().units.len() > UNITS_PER_BATCH {
            auditor
                .test_claims()
                .map_err(|fault| damaged(&log, fault.line, fault.error))?;
        }
        checked.map_err(|error| damaged(&log, line, error))?;
    }
    let mut findings = auditor.findings;
    findings.not_rederived.sort_by_key(|finding| finding.line);
    Ok(Findings {
        game: state.table.start().game.clone(),
        commits: commits.len(),
        receipt: state.receipt,
        over: state.table.is_over(),
        seeded: state.table.start().seeded,
        ..findings
    })
}

/// Moves the auditor on to the next line, checks its commit, and applies that to the state.
fn check_line<'a>(
    auditor: &mut Auditor<'a>,
    state: &mut State,
    line: usize,
    commit: &'a Commit,
) -> Result<()> {
    let previous_format = auditor.commit.format;
    auditor.line = line;
    auditor.commit = commit;
    // No release can open a log that a later one has written to.
    if commit.format < previous_format.max(OLDEST_FORMAT) {
        return Err(forgery(
            "this line is in an older format than the one before",
        ));
    }
    state.apply_watched(commit, |state, entry| check_entry(auditor, state, entry))?;

    let is_battle_over = state.battle().outcome.is_some();
    if !is_battle_over && state.round.is_none() {
        return Err(forgery(
            "this leaves the game neither over nor open for orders",
        ));
    }
    if is_battle_over && !state.unrevealed.is_empty() {
        return Err(forgery(
            "the battle ends here without its secrets being shown",
        ));
    }
    Ok(())
}

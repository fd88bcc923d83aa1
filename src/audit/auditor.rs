//! What an audit keeps as it goes through a log: its findings so far, and the claims that it has
//! still to test.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::claims::LogClaim;
use super::findings::{ClaimResult, Finding, FindingKind, Findings, forgery, who_can_check};
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::history::{Commit, Entry, State};
use crate::rules;
use crate::scenario::Settings;
use crate::store::Secrets;

pub struct Auditor<'a> {
    pub findings: Findings,
    /// The number of the line that is being checked, from 1.
    pub line: usize,
    /// The commit on that line.
    pub commit: &'a Commit,
    /// The secrets that are revealed anywhere in the log, by round.
    pub revealed: BTreeMap<u32, Digest>,
    /// The game's own secret file, which only its host has.
    pub secrets: Option<&'a Secrets>,
    queue: Vec<QueuedClaim>,
}

struct QueuedClaim {
    line: usize,
    turn: u32,
    claim: LogClaim,
}

/// A fault, and the line that it is on.
pub struct LineFault {
    pub line: usize,
    pub error: Error,
}

impl QueuedClaim {
    /// Returns a finding if this release cannot check the claim.
    fn test(self) -> Result<Option<Finding>, LineFault> {
        let Self { line, turn, claim } = self;
        match claim.test() {
            Ok(ClaimResult::Holds) => Ok(None),
            Ok(ClaimResult::Unchecked(text)) => Ok(Some(Finding {
                line,
                turn,
                kind: FindingKind::Orders,
                text,
            })),
            Ok(ClaimResult::False(cause)) => Err(LineFault {
                line,
                error: forgery(cause),
            }),
            Err(error) => Err(LineFault { line, error }),
        }
    }
}

impl<'a> Auditor<'a> {
    /// An auditor at the first line of a log, which must have one.
    pub fn new(commits: &'a [Commit], secrets: Option<&'a Secrets>) -> Self {
        Self {
            findings: Findings::default(),
            line: 1,
            commit: &commits[0],
            revealed: revealed_secrets(commits),
            secrets,
            queue: Vec::new(),
        }
    }

    /// Keeps a claim of the current line, to be tested later with others.
    pub fn queue_claim(&mut self, state: &State, claim: LogClaim) {
        self.queue.push(QueuedClaim {
            line: self.line,
            turn: state.battle().track.turn_in_hand(),
            claim,
        });
    }

    pub fn queued_claims(&self) -> usize {
        self.queue.len()
    }

    /// Tests the queued claims in parallel, and fails with the earliest that is false.
    pub fn test_claims(&mut self) -> Result<(), LineFault> {
        let results: Vec<_> = self.queue.par_drain(..).map(QueuedClaim::test).collect();
        for result in results {
            if let Some(unchecked) = result? {
                self.findings.not_rederived.push(unchecked);
            }
        }
        Ok(())
    }

    /// Notes something on the current line that is allowed, but that players should know of.
    pub fn note_intervention(&mut self, state: &State, kind: FindingKind, text: String) {
        let finding = self.finding(state, kind, text);
        self.findings.interventions.push(finding);
    }

    /// Whether this release has that revision of the rules. If not, `what` is noted as unchecked.
    pub fn check_revision(
        &mut self,
        state: &State,
        settings: &Settings,
        what: &str,
        revision: u32,
    ) -> Result<bool> {
        let current = rules::rule_set(settings)?.revision;
        if revision == 0 {
            return Err(forgery(format!(
                "{what} names a revision of the rules that never was"
            )));
        }
        if revision == current {
            return Ok(true);
        }
        let text = format!(
            "{what} was settled by revision {revision} of the rules, and this release has \
             {current}. {}",
            who_can_check(&self.commit.release)
        );
        let finding = self.finding(state, FindingKind::Revision, text);
        self.findings.not_rederived.push(finding);
        Ok(false)
    }

    fn finding(&self, state: &State, kind: FindingKind, text: String) -> Finding {
        Finding {
            line: self.line,
            turn: state.battle().track.turn_in_hand(),
            kind,
            text,
        }
    }
}

fn revealed_secrets(commits: &[Commit]) -> BTreeMap<u32, Digest> {
    let mut revealed = BTreeMap::new();
    for entry in commits.iter().flat_map(|commit| &commit.entries) {
        if let Entry::Revealed(secrets) = entry {
            revealed.extend(secrets.iter().copied());
        }
    }
    revealed
}

//! The audit: every commitment, roll and result of a log whose chain is whole.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::derive::Claim;
use super::findings::{Findings, Intervention, Tested, demand, forgery, who_can_check};
use super::seats::{check_seating, check_speaker};
use super::submissions::Stored;
use crate::campaign::CampaignPosition;
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::history::{AdminEvent, Commit, Entry, Resolution, State};
use crate::model::{Event, Outcome};
use crate::rules;
use crate::scenario::Settings;
use crate::store::chain::damaged;
use crate::store::{GameDir, Secrets};
use crate::text::listed;

/// Claims are tested side by side, in batches of about so many units.
const BATCH: usize = 20_000;

struct Auditor<'a> {
    findings: Findings,
    line: usize,
    commit: &'a Commit,
    /// Each with its line and turn.
    claims: Vec<(usize, u32, Claim)>,
    revealed: BTreeMap<u32, Digest>,
    secrets: Option<&'a Secrets>,
}

/// Fails with the first thing that is wrong. With the game's own secret file, it also tests what fog still keeps.
pub fn audit(dir: &GameDir, commits: &[Commit]) -> Result<Findings> {
    let (path, secrets) = (dir.log(), dir.secrets().ok());
    let entries = commits.iter().flat_map(|commit| &commit.entries);
    let revealed = entries.filter_map(|entry| if let Entry::Revealed(secrets) = entry { Some(secrets) } else { None });
    let revealed = revealed.flatten().copied().collect();
    let mut state = State::before(commits).map_err(|error| damaged(&path, 1, error))?;
    let mut auditor = Auditor {
        findings: Findings::default(),
        line: 0,
        commit: &commits[0],
        claims: Vec::new(),
        revealed,
        secrets: secrets.as_ref(),
    };
    for (line, commit) in (1..).zip(commits) {
        auditor.line = line;
        let folded = auditor.fold(&mut state, commit);
        if folded.is_err() || line == commits.len() || auditor.claims.len() * state.battle().units.len() > BATCH {
            auditor.test_claims().map_err(|(line, error)| damaged(&path, line, error))?;
        }
        folded.map_err(|error| damaged(&path, line, error))?;
    }
    auditor.findings.not_rederived.sort_by_key(|note| note.line);
    let (game, over, seeded) = (state.table.start().game.clone(), state.table.is_over(), state.table.start().seeded);
    Ok(Findings { game, over, seeded, commits: commits.len(), receipt: state.receipt, ..auditor.findings })
}

impl<'a> Auditor<'a> {
    fn fold(&mut self, state: &mut State, commit: &'a Commit) -> Result<()> {
        // No release can open a log that a later one has written to.
        demand(commit.format >= self.commit.format.max(1), || {
            "this line is in an older format than the one before".to_owned()
        })?;
        self.commit = commit;
        state.apply_watched(commit, |state, entry| self.examine(state, entry))?;
        let is_over = state.battle().outcome.is_some();
        demand(is_over || state.round.is_some(), || {
            "this leaves the game neither over nor open for orders".to_owned()
        })?;
        demand(!is_over || state.sealed.is_empty(), || {
            "the battle ends here without its secrets being shown".to_owned()
        })
    }

    /// An error comes with its line.
    fn test_claims(&mut self) -> Result<(), (usize, Error)> {
        let tested: Vec<_> = self.claims.par_drain(..).map(|(line, turn, claim)| (line, turn, claim.test())).collect();
        for (line, turn, outcome) in tested {
            match outcome.map_err(|error| (line, error))? {
                Tested::Holds => {}
                Tested::False(cause) => return Err((line, forgery(cause))),
                Tested::Unchecked(text) => {
                    self.findings.not_rederived.push(Intervention { line, turn, kind: "orders", text });
                }
            }
        }
        Ok(())
    }

    fn note(&self, state: &State, kind: &'static str, text: String) -> Intervention {
        Intervention { line: self.line, turn: state.battle().track.turn_in_hand(), kind, text }
    }

    fn list(&mut self, state: &State, kind: &'static str, text: String) {
        let note = self.note(state, kind, text);
        self.findings.interventions.push(note);
    }

    /// Whether today's rules decided it. If not, it is listed.
    fn is_current(&mut self, settings: &Settings, state: &State, what: &str, revision: u32) -> Result<bool> {
        let current = rules::rule_set(settings)?.revision;
        demand(revision > 0, || format!("{what} names a revision of the rules that never was"))?;
        if revision != current {
            let note = self.note(
                state,
                "revision",
                format!(
                    "{what} was settled by revision {revision} of the rules, and this release has {current}. {}",
                    who_can_check(&self.commit.release)
                ),
            );
            self.findings.not_rederived.push(note);
        }
        Ok(revision == current)
    }

    fn examine(&mut self, state: &State, entry: &Entry) -> Result<()> {
        let before = || state.battle().clone();
        let claim = match entry {
            Entry::Started(start) => {
                let is_current =
                    self.is_current(&start.scenario.settings, state, "The opening position", start.revision)?;
                if let Some((campaign, eve)) =
                    state.table.campaign.as_ref().zip(state.table.start().eve.as_ref()).filter(|_| is_current)
                {
                    let due = if state.timeline.is_empty() {
                        Some(CampaignPosition::first(campaign))
                    } else {
                        eve.next(campaign, &state.battle())
                    };
                    let follows = due == start.eve && due.is_some_and(|eve| eve.scenario(campaign) == start.scenario);
                    demand(follows, || {
                        "this battle, or the strength of a unit in it, does not follow from the campaign so far"
                            .to_owned()
                    })?;
                }
                is_current.then(|| Claim::Start(start.clone()))
            }
            Entry::Opened(opening) => {
                let round = opening.round;
                let owing: Vec<_> =
                    state.battle().owing().into_iter().filter(|id| !state.resigned().contains(id)).collect();
                demand(opening.owing == owing, || format!("round {round} does not call on the right commanders"))?;
                let is_promised = self
                    .secrets
                    .is_none_or(|secrets| secrets.of_round(&opening.nonce).commitment() == opening.commitment);
                demand(is_promised, || {
                    format!("the dice promised for round {round} do not come from this game's secret")
                })?;
                if let Some(open) = &state.round {
                    self.list(
                        state,
                        "reopened",
                        format!("Round {} was replaced by round {round}, with new dice.", open.opening.round),
                    );
                } else {
                    demand(round == state.last_round + 1, || {
                        format!("round {round} follows round {}", state.last_round)
                    })?;
                }
                None
            }
            Entry::Submitted(submission) => {
                if let Some(text) = check_speaker(state, self.commit, submission)? {
                    self.list(state, "orders", text);
                }
                self.findings.unit_orders += submission.orders.len();
                Some(Claim::Orders(Box::new(Stored {
                    view: state.table.table_for(submission.commander),
                    desk: state.round.as_ref().map(|round| round.desk(submission.commander)).unwrap_or_default(),
                    submission: submission.clone(),
                    format: self.commit.format,
                    release: self.commit.release.clone(),
                })))
            }
            Entry::Resolved(resolution) => self.examine_round(state, resolution)?,
            Entry::Closed { events } => {
                let settings = &state.battle().settings;
                let has_given_up = |side| {
                    state
                        .scenario()
                        .commanders
                        .iter()
                        .all(|seat| seat.side != side || state.player(seat.id).has_resigned)
                };
                let concedes = |side| {
                    Event::Over(Outcome {
                        winner: Some(settings.enemy_of(side).id),
                        conceded: true,
                        ..Outcome::default()
                    })
                };
                let is_due = settings.sides.iter().any(|side| has_given_up(side.id) && *events == [concedes(side.id)]);
                let withdrawal = state.round.as_ref().and_then(|round| round.withdrawal(state.scenario()));
                if let Some(outcome) = &withdrawal {
                    self.list(
                        state,
                        "withdrawal",
                        format!("The army of {} withdrew.", listed(&outcome.withdrawn, "and")),
                    );
                }
                let is_due = is_due || withdrawal.is_some_and(|outcome| *events == [Event::Over(outcome)]);
                demand(is_due, || {
                    "the battle is closed here, though the loser had neither resigned nor withdrawn".to_owned()
                })?;
                None
            }
            Entry::Ruled(ruling) => {
                let told = listed(ruling.told.iter().map(|&id| state.table.name_of(id)), "and");
                self.list(state, "ruling", format!("{} (Told to {told}.)", ruling.words(&state.battle())));
                self.is_current(&state.battle().settings, state, "A ruling", ruling.revision)?
                    .then(|| Claim::Ruling { before: before(), ruling: ruling.clone() })
            }
            Entry::RolledBack { round, reason } => {
                self.list(
                    state,
                    "rollback",
                    format!("Round {round} and all after it were taken back. Reason: {reason}"),
                );
                None
            }
            Entry::Announced(text) => {
                self.list(state, "announcement", text.clone());
                None
            }
            Entry::Admin(AdminEvent::Restored) => {
                self.list(state, "restored", "The log was restored from a backup.".to_owned());
                None
            }
            Entry::Admin(admin) => {
                if let Some(text) = check_seating(state, self.commit, admin)? {
                    self.list(state, "seat", text);
                }
                None
            }
            Entry::Revealed(_) => None,
        };
        self.claims.extend(claim.map(|claim| (self.line, state.battle().track.turn_in_hand(), claim)));
        Ok(())
    }

    fn examine_round(&mut self, state: &State, resolution: &std::sync::Arc<Resolution>) -> Result<Option<Claim>> {
        let number = resolution.round;
        let Some(round) = state.round.as_ref().filter(|round| round.opening.round == number) else {
            return Err(forgery(format!("round {number} is resolved here, but it is not open")));
        };
        demand(round.withdrawal(state.scenario()).is_none(), || {
            format!("round {number} is fought, though an army had withdrawn")
        })?;
        demand(resolution.missing == round.missing(), || format!("round {number} is wrong about who was not in"))?;
        let is_early =
            !resolution.missing.is_empty() && state.deadline_given(round).is_none_or(|due| due > self.commit.time);
        demand(resolution.forced || round.is_locked || !is_early, || {
            format!("round {number} is played before its deadline without everyone, and not marked as forced")
        })?;
        demand(resolution.secret.is_some() || state.battle().has_fog, || {
            format!("round {number} does not show its secret")
        })?;
        let shown = resolution.secret.or(self.revealed.get(&number).copied());
        let secret = shown.or(self.secrets.map(|secrets| secrets.of_round(&round.opening.nonce)));
        let is_promised = secret.is_none_or(|secret| secret.commitment() == round.opening.commitment);
        demand(is_promised, || format!("the secret of round {number} is not the one that was promised"))?;
        if resolution.forced {
            let missing = listed(resolution.missing.iter().map(|&id| state.table.name_of(id)), "and");
            let without = if missing.is_empty() { String::new() } else { format!(", without {missing}") };
            self.list(state, "forced", format!("The umpire forced round {number}{without}."));
        }
        let derives =
            self.is_current(&state.battle().settings, state, &format!("Round {number}"), resolution.revision)?;
        match secret {
            Some(_) => {
                self.findings.rolls += resolution.events.iter().map(|event| event.rolls().len()).sum::<usize>();
                self.findings.verified_rounds += usize::from(derives);
            }
            None => self.findings.sealed_rounds.push(number),
        }
        Ok(Some(Claim::Round { before: state.battle().clone(), resolution: resolution.clone(), secret, derives }))
    }
}

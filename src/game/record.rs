//! A game's log and the state that it folds to, for reading. To change a game, lock it as a `Game`.

use std::path::Path;

use crate::error::{Error, Result};
use crate::history::{Commit, Mail, State};
use crate::store::chain::{Chain, damaged};
use crate::store::{GameDir, HighWater, Home, stamp};

/// A game as it stood when its log was read.
pub struct Record {
    pub dir: GameDir,
    pub commits: Vec<Commit>,
    pub state: State,
    pub(super) chain: Chain,
    /// The log file's stamp, from no later than when it was read. A record that holds only part of
    /// its log has none.
    pub(super) stamp: Option<String>,
    /// How far the log had ever got when it was read.
    pub(super) high_water: Option<HighWater>,
}

impl Record {
    /// Reads a game, or an export that lies anywhere.
    pub fn at(dir: GameDir) -> Result<Self> {
        let log = dir.log();
        let stamp = Some(stamp(&log));
        let high_water = dir.high_water();
        let (chain, commits) = Chain::read(&log)?;
        let state = fold(&commits, &log)?;
        Ok(Self {
            dir,
            commits,
            state,
            chain,
            stamp,
            high_water,
        })
    }

    /// Takes no lock: a commit that is being written meanwhile looks torn, and is skipped.
    pub fn read(home: &Home, name: &str) -> Result<Self> {
        Self::at(home.game(name)?)
    }

    /// If this changes, so has the log.
    pub fn stamp(&self) -> &str {
        self.stamp.as_deref().unwrap_or_default()
    }

    /// Whether nobody has written to the log since it was read.
    pub(super) fn is_current(&self) -> bool {
        !self.chain.is_torn() && self.stamp == Some(stamp(&self.dir.log()))
    }

    /// The game as it was before the turn that waits for the umpire's approval, if one does.
    pub fn approved(&self) -> Result<Option<Self>> {
        let Some(held) = self.state.mail.unapproved else {
            return Ok(None);
        };
        let state = self.state_at(held.saturating_sub(1))?;
        Ok(Some(Self {
            dir: self.dir.clone(),
            commits: self.commits[..held].to_vec(),
            state,
            chain: self.chain.clone(),
            stamp: None,
            high_water: None,
        }))
    }

    /// The state just after the commit of that number, from 0.
    pub fn state_at(&self, commit: usize) -> Result<State> {
        if commit + 1 >= self.commits.len() {
            return Ok(self.state.clone());
        }
        fold(&self.commits[..=commit], &self.dir.log())
    }

    /// The state as a report shows it, with any corrections. `None` is the latest turn, or the
    /// latest battle of a campaign.
    pub fn state_after(&self, battle: Option<usize>, turn: Option<u32>) -> Result<State> {
        self.state_at(self.commit_of_report(battle, turn)?)
    }

    /// The number of the commit after which that report was last written.
    pub(super) fn commit_of_report(
        &self,
        battle: Option<usize>,
        turn: Option<u32>,
    ) -> Result<usize> {
        let latest_battle = self.state.table.stage().battle + 1;
        let battle = battle.unwrap_or(latest_battle);
        let mut reports = self
            .state
            .editions
            .iter()
            .filter(|(stage, _)| stage.battle + 1 == battle);
        let Some((last_stage, &last_commit)) = reports.clone().next_back() else {
            return Err(Error::new(
                format!("there has been no battle {battle}"),
                format!("Give a number from 1 to {latest_battle}."),
            ));
        };
        let Some(turn) = turn else {
            return Ok(last_commit);
        };
        match reports.rfind(|(stage, _)| stage.track.turn_shown() == turn) {
            Some((_, &commit)) => Ok(commit),
            None => Err(Error::new(
                format!("turn {turn} has not been played"),
                format!("Give a turn from 0 to {}.", last_stage.track.turn),
            )),
        }
    }

    /// Checks that the game's `secret` file can be read, and is its own.
    pub(crate) fn check_secret(&self) -> Result<()> {
        let secrets = self.dir.secrets()?;
        let Some(round) = &self.state.round else {
            return Ok(());
        };
        if secrets.of_round(&round.opening.nonce).commitment() == round.opening.commitment {
            return Ok(());
        }
        let cause = format!(
            "the secret in {} is not the one that this round's dice were promised from",
            self.dir.path.display()
        );
        let remedy = format!(
            "`galloper restore BACKUP --game {}` brings back its own.",
            self.dir.name
        );
        Err(Error::new(cause, remedy).on_page(
            "On the desk, restore your latest backup. \
             That mends the game, and keeps all of it that is still whole.",
        ))
    }
}

/// The state after these commits. An error names the line of `log` that is at fault.
fn fold(commits: &[Commit], log: &Path) -> Result<State> {
    State::fold(commits).map_err(|(number, error)| damaged(log, number + 1, error))
}

/// The player's mail or form that a commit records, if any.
pub(super) fn mail_in(commit: &Commit) -> Option<&Mail> {
    commit.private.as_ref()?.mail.as_ref()
}

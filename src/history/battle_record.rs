//! One battle of a game: how it started, how it stands, and what its next report has to tell.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entry::{Start, Submission};
use super::fold_error::FoldError;
use super::ruling::Ruling;
use super::timeline::PlayedRound;
use crate::campaign::FoughtBattle;
use crate::engine::Battle;
use crate::id::UnitId;
use crate::model::{Event, Phase};

/// Some events, and the units that their enemy saw as they began.
#[derive(Debug, Clone, PartialEq)]
pub struct Witnessed<T> {
    pub record: T,
    pub in_sight: BTreeSet<UnitId>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct BattleRecord {
    pub start: Arc<Start>,
    pub battle: Battle,
    /// The rounds of the latest turn.
    pub latest_rounds: Vec<Witnessed<Arc<PlayedRound>>>,
    /// The losses that the umpire has dealt or made good since.
    pub ruled_losses: Vec<Witnessed<Vec<Event>>>,
}

impl BattleRecord {
    /// The battle before any event, even those of the start itself.
    pub(super) fn new(start: &Arc<Start>) -> Self {
        Self {
            start: start.clone(),
            battle: Battle::new(&start.scenario),
            latest_rounds: Vec::new(),
            ruled_losses: Vec::new(),
        }
    }

    /// `None` unless it is part of a campaign, and is over.
    pub(super) fn campaign_result(&self) -> Option<FoughtBattle> {
        Some(FoughtBattle {
            battle_index: self.start.campaign_position.as_ref()?.battle_index,
            winner: self.battle.outcome.as_ref()?.winner,
        })
    }

    pub(super) fn apply_events(&mut self, events: &[Event]) -> Result<(), FoldError> {
        for event in events {
            if let Event::Joined(unit) = event
                && !self.start.scenario.admits(unit)
            {
                return Err(FoldError::UnsoundUnit);
            }
            self.battle.apply(event).ok_or(FoldError::ImpossibleEvent)?;
        }
        Ok(())
    }

    pub(super) fn apply_orders(&mut self, submission: &Submission) -> Result<(), FoldError> {
        for (unit, orders) in &submission.orders {
            self.battle
                .order(*unit, orders.clone())
                .ok_or(FoldError::UnknownUnit)?;
        }
        for group in &submission.groups {
            self.battle.name_group(submission.commander, group);
        }
        Ok(())
    }

    pub(super) fn apply_round(&mut self, played: &Arc<PlayedRound>) -> Result<(), FoldError> {
        if !self.battle.track.is_midway() {
            self.latest_rounds.clear();
        }
        self.ruled_losses.clear();
        self.latest_rounds.push(Witnessed {
            record: played.clone(),
            in_sight: self.battle.in_sight(),
        });
        self.apply_events(&played.resolution.events)
    }

    pub(super) fn apply_ruling(&mut self, ruling: &Ruling) -> Result<(), FoldError> {
        let mut losses = ruling.losses();
        if !losses.is_empty() {
            losses.insert(0, Event::Phase(Phase::Rulings));
            self.ruled_losses.push(Witnessed {
                record: losses,
                in_sight: self.battle.in_sight(),
            });
        }
        self.apply_events(&ruling.events)
    }
}

//! All that is on the table: the part of a game that a rollback takes back.

use std::sync::Arc;

use super::battle_record::BattleRecord;
use super::entry::Start;
use super::fold_error::FoldError;
use super::timeline::TimelineEntry;
use crate::campaign;
use crate::engine::Battle;
use crate::id::{CommanderId, SideId};
use crate::model::TurnTrack;
use crate::scenario::{Campaign, Scenario};
use crate::text::listed;
use crate::view::Standings;

/// The point in a game that a report is about. Later ones are greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReportStage {
    /// How many battles of a campaign came before.
    pub battle: usize,
    pub track: TurnTrack,
}

/// Every battle of a game, and the campaign that joins them. It knows nothing of rounds, seats or
/// mail, so one round can serve any number of battles.
#[derive(Debug, Clone, PartialEq)]
pub struct TableState {
    /// In the order begun. There is always one. Those that are not changing are shared by copies.
    battles: Vec<Arc<BattleRecord>>,
    pub campaign: Option<Arc<Campaign>>,
}

impl TableState {
    /// The table before any entry of the timeline, even the start's own.
    pub fn new(start: &Arc<Start>) -> Self {
        Self {
            battles: vec![Arc::new(BattleRecord::new(start))],
            campaign: start.campaign.clone(),
        }
    }

    /// The battle that was begun last. In a linked campaign, all the others are over.
    pub fn current(&self) -> &BattleRecord {
        self.battles.last().expect("a game has a battle")
    }

    pub fn current_mut(&mut self) -> &mut BattleRecord {
        Arc::make_mut(self.battles.last_mut().expect("a game has a battle"))
    }

    /// How many battles came before the current one.
    pub fn earlier_battles(&self) -> usize {
        self.battles.len() - 1
    }

    pub fn battle(&self) -> &Battle {
        &self.current().battle
    }

    pub fn start(&self) -> &Arc<Start> {
        &self.current().start
    }

    pub fn scenario(&self) -> &Scenario {
        &self.start().scenario
    }

    pub fn stage(&self) -> ReportStage {
        ReportStage {
            battle: self.earlier_battles(),
            track: self.battle().track,
        }
    }

    /// Applies the next entry of a state's timeline, to go through the game again.
    pub fn advance(&mut self, entry: &TimelineEntry) {
        // An entry joins a timeline only once it has been applied without an error.
        let _ = self.try_advance(entry);
    }

    /// Applies an entry that is new, and so may not follow from those before.
    pub(super) fn try_advance(&mut self, entry: &TimelineEntry) -> Result<(), FoldError> {
        match entry {
            TimelineEntry::Started(start) => self.begin_battle(start),
            TimelineEntry::Ordered(submission) => self.current_mut().apply_orders(submission),
            TimelineEntry::Played(played) => self.current_mut().apply_round(played),
            TimelineEntry::Ruled(ruling) => self.current_mut().apply_ruling(ruling),
            TimelineEntry::Closed(events) => self.current_mut().apply_events(events),
        }
    }

    fn begin_battle(&mut self, start: &Arc<Start>) -> Result<(), FoldError> {
        let battles = self
            .campaign
            .as_ref()
            .map_or(0, |campaign| campaign.battles.len());
        let is_sound = match &start.campaign_position {
            Some(position) => position.is_sound(battles),
            None => battles == 0,
        };
        if !is_sound {
            return Err(FoldError::UnsoundCampaignPosition);
        }
        let sides = &start.scenario.settings.sides;
        if let Some(campaign) = &self.campaign
            && !sides.iter().all(|side| campaign.sides().contains(&side.id))
        {
            return Err(FoldError::UnsoundCampaignPosition);
        }
        // The first battle is on the table from the beginning.
        if self.battle().outcome.is_some() {
            let battle_index = start
                .campaign_position
                .as_ref()
                .map(|position| position.battle_index);
            if battle_index.is_none() || battle_index != self.next_battle() {
                return Err(FoldError::WrongNextBattle);
            }
            self.battles.push(Arc::new(BattleRecord::new(start)));
        }
        self.current_mut().apply_events(&start.events)
    }

    pub fn name_of(&self, commander: CommanderId) -> &str {
        let commanders = &self.scenario().commanders;
        match commanders.iter().find(|known| known.id == commander) {
            Some(known) => &known.name,
            None => "someone",
        }
    }

    /// Their names, as a list for a sentence: "Blücher and Ney".
    pub fn names_of(&self, commanders: &[CommanderId]) -> String {
        listed(commanders.iter().map(|&id| self.name_of(id)), "and")
    }

    /// What the next round is: "turn 4", or "the deployment".
    pub fn in_hand(&self) -> String {
        let track = self.battle().track;
        if track.is_deploying() {
            "the deployment".to_owned()
        } else if track.is_midway() {
            format!("the counter-move round of turn {}", track.turn_in_hand())
        } else {
            format!("turn {}", track.turn_in_hand())
        }
    }

    /// The title of the campaign, or else of the only battle.
    pub fn title(&self) -> String {
        match &self.campaign {
            Some(campaign) => campaign.title.clone(),
            None => self.battle().settings.title.clone(),
        }
    }

    /// Which of the campaign's battles follows, if the current one is over and any does.
    fn next_battle(&self) -> Option<usize> {
        let campaign = self.campaign.as_ref()?;
        let position = self.start().campaign_position.as_ref()?;
        let outcome = self.battle().outcome.as_ref()?;
        if outcome.ends_campaign {
            return None;
        }
        campaign.next_battle(position.battle_index, outcome.winner)
    }

    /// Whether the whole game is over.
    pub fn is_over(&self) -> bool {
        match &self.battle().outcome {
            Some(outcome) => outcome.conceded || self.next_battle().is_none(),
            None => false,
        }
    }

    /// Who has won the whole game, once it is over. A campaign goes by points, unless it was
    /// conceded.
    pub fn winner(&self) -> Option<SideId> {
        let outcome = self.battle().outcome.as_ref()?;
        match self.standings(None) {
            Some(standings) => standings.winner(&self.battle().settings, Some(outcome)),
            None => outcome.winner,
        }
    }

    /// How the campaign stands, if this is one, with the veterans of `side` or else of both.
    pub fn standings(&self, side: Option<SideId>) -> Option<Standings> {
        let campaign = self.campaign.as_ref()?;
        let position = self.start().campaign_position.as_ref()?;
        let fought = self
            .battles
            .iter()
            .filter_map(|record| record.campaign_result());
        let current_battle = if self.is_over() {
            None
        } else if self.battle().outcome.is_some() {
            self.next_battle()
        } else {
            Some(position.battle_index)
        };
        let strengths = position.strengths_after(campaign, self.battle());
        Some(campaign::standings(
            campaign,
            fought,
            current_battle,
            &strengths,
            side,
        ))
    }
}

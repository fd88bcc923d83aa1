//! The course of the fighting: the part of a game that a rollback takes back.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entry::{Resolution, Ruling, Start, Submission};
use super::round::Round;
use crate::campaign::CampaignPosition;
use crate::engine::Battle;
use crate::id::Id;
use crate::model::{Event, Phase};
use crate::scenario::{Campaign, Scenario};
use crate::view::Standings;

/// One thing that changed the battle, and has not been taken back.
#[derive(Debug, Clone, PartialEq)]
pub enum TimelineEntry {
    Started(Arc<Start>),
    Ordered(Arc<Submission>),
    Played(Arc<PlayedRound>),
    Ruled(Arc<Ruling>),
    Closed(Vec<Event>),
}

/// A round as it stood when it was resolved, and its result.
#[derive(Debug, PartialEq)]
pub struct PlayedRound {
    pub round: Round,
    pub resolution: Arc<Resolution>,
}

/// What a report is about. Later ones are greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReportStage {
    /// How many battles of a campaign came before.
    pub battle: usize,
    pub is_deployed: bool,
    pub turn: u32,
    pub midway: bool,
}

impl ReportStage {
    pub fn turn_shown(&self) -> u32 {
        self.turn + u32::from(self.midway)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Course {
    pub start: Arc<Start>,
    pub battle: Battle,
    /// The rounds of the latest turn, each with the units that their enemy saw as it began.
    pub latest: Vec<(Arc<PlayedRound>, BTreeSet<Id>)>,
    /// The losses that the umpire has dealt or made good since, in the same way.
    pub ruled: Vec<(Vec<Event>, BTreeSet<Id>)>,
    pub campaign: Option<Arc<Campaign>>,
    /// The campaign's earlier battles: each leg, and who won it.
    pub fought: Vec<(usize, Option<Id>)>,
}

impl Course {
    /// Before any beat, even the start's own.
    pub fn new(start: &Arc<Start>) -> Self {
        let (battle, campaign) = (Battle::new(&start.scenario), start.campaign.clone());
        Self { start: start.clone(), battle, latest: Vec::new(), ruled: Vec::new(), campaign, fought: Vec::new() }
    }

    /// `None` if the beat cannot follow from those before.
    pub fn advance(&mut self, beat: &TimelineEntry) -> Option<()> {
        let events = match beat {
            TimelineEntry::Started(start) => {
                let legs = self.campaign.as_ref().map_or(0, |campaign| campaign.legs.len());
                let is_sound =
                    |eve: &CampaignPosition| eve.leg < legs && eve.strengths.values().all(|&strength| strength <= 100);
                start.eve.as_ref().map_or(legs == 0, is_sound).then_some(())?;
                if let Some(outcome) = &self.battle.outcome {
                    start.eve.as_ref().filter(|eve| Some(eve.leg) == self.next_leg())?;
                    self.fought.push((self.start.eve.as_ref()?.leg, outcome.winner));
                    *self = Self {
                        campaign: self.campaign.take(),
                        fought: std::mem::take(&mut self.fought),
                        ..Self::new(start)
                    };
                }
                &start.events
            }
            TimelineEntry::Ordered(submission) => {
                return submission
                    .orders
                    .iter()
                    .try_for_each(|(unit, orders)| self.battle.order(*unit, orders.clone()));
            }
            TimelineEntry::Played(played) => {
                if !self.battle.midway {
                    self.latest.clear();
                }
                self.ruled.clear();
                self.latest.push((played.clone(), self.battle.in_sight()));
                &played.resolution.events
            }
            TimelineEntry::Ruled(ruling) => {
                let mut losses: Vec<Event> = ruling.events.iter().filter(|event| event.is_toll()).cloned().collect();
                if !losses.is_empty() {
                    losses.insert(0, Event::Phase(Phase::Rulings));
                    self.ruled.push((losses, self.battle.in_sight()));
                }
                &ruling.events
            }
            TimelineEntry::Closed(events) => events,
        };
        events.iter().try_for_each(|event| {
            let is_sound = if let Event::Joined(unit) = event { self.start.scenario.admits(unit) } else { true };
            is_sound.then(|| self.battle.apply(event))?
        })
    }

    pub fn scenario(&self) -> &Scenario {
        &self.start.scenario
    }

    pub fn name_of(&self, commander: Id) -> &str {
        self.scenario().commanders.iter().find(|known| known.id == commander).map_or("someone", |known| &known.name)
    }

    /// What the next round is: "turn 4", or "the deployment".
    pub fn in_hand(&self) -> String {
        if self.battle.is_deploying {
            "the deployment".to_owned()
        } else if self.battle.midway {
            format!("the counter-move round of turn {}", self.battle.turn_in_hand())
        } else {
            format!("turn {}", self.battle.turn_in_hand())
        }
    }

    pub fn stage(&self) -> ReportStage {
        let Battle { turn, midway, is_deploying, .. } = self.battle;
        ReportStage { battle: self.fought.len(), is_deployed: !is_deploying, turn, midway }
    }

    /// The leg of the campaign that is to begin, now that this battle is over.
    pub fn next_leg(&self) -> Option<usize> {
        let campaign = self.campaign.as_ref()?;
        let winner = self.battle.outcome.as_ref().filter(|outcome| !outcome.ends_campaign)?.winner;
        campaign.legs.get(self.start.eve.as_ref()?.leg)?.next[campaign.rank(winner)]
    }

    /// Whether the last battle is.
    pub fn is_over(&self) -> bool {
        self.battle.outcome.as_ref().is_some_and(|outcome| outcome.conceded || self.next_leg().is_none())
    }

    /// Who has won the whole game, once it is over: a campaign goes by points, unless it was conceded.
    pub fn winner(&self) -> Option<Id> {
        let outcome = self.battle.outcome.as_ref()?;
        match self.standings(None) {
            Some(standings) => standings.winner(&self.battle.settings, Some(outcome)),
            None => outcome.winner,
        }
    }

    pub fn title(&self) -> String {
        self.campaign.as_ref().map_or(&self.battle.settings.title, |campaign| &campaign.title).clone()
    }

    /// With the veterans of `side`, or of both.
    pub fn standings(&self, side: Option<Id>) -> Option<Standings> {
        let (campaign, eve) = (self.campaign.as_ref()?, self.start.eve.as_ref()?);
        let named =
            |leg: usize| Some((campaign.legs.get(leg)?.scenario.settings.title.clone(), campaign.legs[leg].points));
        let latest = self.battle.outcome.as_ref().map(|outcome| (eve.leg, outcome.winner));
        let fought = self
            .fought
            .iter()
            .copied()
            .chain(latest)
            .filter_map(|(leg, winner)| named(leg).map(|(title, points)| (title, winner, points)));
        let strengths = eve.worn(campaign, &self.battle);
        let army = campaign.units.iter().filter(|unit| side.is_none_or(|side| side == unit.side));
        Some(Standings {
            title: campaign.title.clone(),
            situation: campaign.situation.clone(),
            fought: fought.collect(),
            current: if latest.is_none() {
                named(eve.leg)
            } else {
                self.next_leg().filter(|_| !self.is_over()).and_then(named)
            },
            army: army.map(|unit| (unit.name.clone(), strengths.get(&unit.id).copied().unwrap_or(0))).collect(),
            recovery: [campaign.recovery, campaign.rout_recovery],
        })
    }
}

//! All that is on the table: the part of a game that a rollback takes back.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entry::{Resolution, Ruling, Start, Submission};
use super::round::Round;
use crate::engine::Battle;
use crate::id::{CommanderId, SideId, UnitId};
use crate::model::{Event, Phase, TurnTrack};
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
    pub track: TurnTrack,
}

/// Some events, and the units that their enemy saw as they began.
#[derive(Debug, Clone, PartialEq)]
pub struct Witnessed<T> {
    pub record: T,
    pub in_sight: BTreeSet<UnitId>,
}

/// One battle, with what its next report has to tell.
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
    /// Before any event, even those of the start itself.
    fn new(start: &Arc<Start>) -> Self {
        Self {
            start: start.clone(),
            battle: Battle::new(&start.scenario),
            latest_rounds: Vec::new(),
            ruled_losses: Vec::new(),
        }
    }

    /// `None` if an event cannot follow from those before.
    fn apply(&mut self, events: &[Event]) -> Option<()> {
        for event in events {
            if let Event::Joined(unit) = event
                && !self.start.scenario.admits(unit)
            {
                return None;
            }
            self.battle.apply(event)?;
        }
        Some(())
    }

    fn take_orders(&mut self, submission: &Submission) -> Option<()> {
        for (unit, orders) in &submission.orders {
            self.battle.order(*unit, orders.clone())?;
        }
        Some(())
    }

    fn take_round(&mut self, played: &Arc<PlayedRound>) -> Option<()> {
        if !self.battle.track.is_midway() {
            self.latest_rounds.clear();
        }
        self.ruled_losses.clear();
        self.latest_rounds.push(Witnessed { record: played.clone(), in_sight: self.battle.in_sight() });
        self.apply(&played.resolution.events)
    }

    fn take_ruling(&mut self, ruling: &Ruling) -> Option<()> {
        let mut losses: Vec<Event> = ruling.events.iter().filter(|event| event.changes_losses()).cloned().collect();
        if !losses.is_empty() {
            losses.insert(0, Event::Phase(Phase::Rulings));
            self.ruled_losses.push(Witnessed { record: losses, in_sight: self.battle.in_sight() });
        }
        self.apply(&ruling.events)
    }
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
    /// Before any entry of the timeline, even the start's own.
    pub fn new(start: &Arc<Start>) -> Self {
        Self { battles: vec![Arc::new(BattleRecord::new(start))], campaign: start.campaign.clone() }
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
        ReportStage { battle: self.earlier_battles(), track: self.battle().track }
    }

    /// `None` if the entry cannot follow from those before.
    pub fn advance(&mut self, entry: &TimelineEntry) -> Option<()> {
        match entry {
            TimelineEntry::Started(start) => self.begin_battle(start),
            TimelineEntry::Ordered(submission) => self.current_mut().take_orders(submission),
            TimelineEntry::Played(played) => self.current_mut().take_round(played),
            TimelineEntry::Ruled(ruling) => self.current_mut().take_ruling(ruling),
            TimelineEntry::Closed(events) => self.current_mut().apply(events),
        }
    }

    fn begin_battle(&mut self, start: &Arc<Start>) -> Option<()> {
        let legs = self.campaign.as_ref().map_or(0, |campaign| campaign.legs.len());
        let is_sound = match &start.eve {
            Some(position) => position.leg < legs && position.strengths.values().all(|&percent| percent <= 100),
            None => legs == 0,
        };
        if !is_sound {
            return None;
        }
        if self.battle().outcome.is_some() {
            if start.eve.as_ref()?.leg != self.next_leg()? {
                return None;
            }
            self.battles.push(Arc::new(BattleRecord::new(start)));
        }
        self.current_mut().apply(&start.events)
    }

    pub fn name_of(&self, commander: CommanderId) -> &str {
        self.scenario().commanders.iter().find(|known| known.id == commander).map_or("someone", |known| &known.name)
    }

    /// What the next round is: "turn 4", or "the deployment".
    pub fn in_hand(&self) -> String {
        if self.battle().track.is_deploying() {
            "the deployment".to_owned()
        } else if self.battle().track.is_midway() {
            format!("the counter-move round of turn {}", self.battle().track.turn_in_hand())
        } else {
            format!("turn {}", self.battle().track.turn_in_hand())
        }
    }

    /// The leg of the campaign that is to begin, now that this battle is over.
    pub fn next_leg(&self) -> Option<usize> {
        let campaign = self.campaign.as_ref()?;
        let winner = self.battle().outcome.as_ref().filter(|outcome| !outcome.ends_campaign)?.winner;
        campaign.legs.get(self.start().eve.as_ref()?.leg)?.next[campaign.rank(winner)]
    }

    /// Whether the last battle is.
    pub fn is_over(&self) -> bool {
        self.battle().outcome.as_ref().is_some_and(|outcome| outcome.conceded || self.next_leg().is_none())
    }

    /// Who has won the whole game, once it is over: a campaign goes by points, unless it was conceded.
    pub fn winner(&self) -> Option<SideId> {
        let outcome = self.battle().outcome.as_ref()?;
        match self.standings(None) {
            Some(standings) => standings.winner(&self.battle().settings, Some(outcome)),
            None => outcome.winner,
        }
    }

    pub fn title(&self) -> String {
        self.campaign.as_ref().map_or(&self.battle().settings.title, |campaign| &campaign.title).clone()
    }

    /// With the veterans of `side`, or of both.
    pub fn standings(&self, side: Option<SideId>) -> Option<Standings> {
        let (campaign, eve) = (self.campaign.as_ref()?, self.start().eve.as_ref()?);
        let named =
            |leg: usize| Some((campaign.legs.get(leg)?.scenario.settings.title.clone(), campaign.legs[leg].points));
        let latest = self.battle().outcome.as_ref().map(|outcome| (eve.leg, outcome.winner));
        let ended = self
            .battles
            .iter()
            .filter_map(|record| Some((record.start.eve.as_ref()?.leg, record.battle.outcome.as_ref()?.winner)));
        let fought = ended.filter_map(|(leg, winner)| named(leg).map(|(title, points)| (title, winner, points)));
        let strengths = eve.worn(campaign, &self.battle());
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

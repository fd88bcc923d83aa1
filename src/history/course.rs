//! The course of the fighting: the part of a game that a rollback takes back.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::entry::{Resolution, Ruling, Start, Submission};
use super::round::Round;
use crate::id::Id;
use crate::rules::Battle;
use crate::scenario::Scenario;
use crate::view::Event;

/// One thing that changed the battle, and has not been taken back.
#[derive(Debug, Clone, PartialEq)]
pub enum Beat {
    Started(Arc<Start>),
    Ordered(Arc<Submission>),
    Played(Arc<Played>),
    Ruled(Arc<Ruling>),
    Closed(Vec<Event>),
}

/// A round as it stood when it was resolved, and its result.
#[derive(Debug, PartialEq)]
pub struct Played {
    pub round: Round,
    pub resolution: Arc<Resolution>,
}

/// What a report is about. Later ones are greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    pub turn: u32,
    pub midway: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Course {
    pub start: Arc<Start>,
    pub battle: Battle,
    /// The rounds of the latest turn, each with the units that their enemy saw as it began.
    pub latest: Vec<(Arc<Played>, BTreeSet<Id>)>,
}

impl Course {
    /// Before any beat, even the start's own.
    pub fn new(start: &Arc<Start>) -> Self {
        Self { start: start.clone(), battle: Battle::new(&start.scenario), latest: Vec::new() }
    }

    /// `None` if the beat cannot follow from those before.
    pub fn advance(&mut self, beat: &Beat) -> Option<()> {
        let events = match beat {
            Beat::Started(start) => &start.events,
            Beat::Ordered(submission) => {
                return submission
                    .orders
                    .iter()
                    .try_for_each(|(unit, orders)| self.battle.order(*unit, orders.clone()));
            }
            Beat::Played(played) => {
                if !self.battle.midway {
                    self.latest.clear();
                }
                self.latest.push((played.clone(), self.battle.in_sight()));
                &played.resolution.events
            }
            Beat::Ruled(ruling) => &ruling.events,
            Beat::Closed(events) => events,
        };
        events.iter().try_for_each(|event| self.battle.apply(event))
    }

    pub fn scenario(&self) -> &Scenario {
        &self.start.scenario
    }

    pub fn name_of(&self, commander: Id) -> &str {
        self.scenario().commanders.iter().find(|known| known.id == commander).map_or("someone", |known| &known.name)
    }

    pub fn stage(&self) -> Stage {
        Stage { turn: self.battle.turn, midway: self.battle.midway }
    }
}

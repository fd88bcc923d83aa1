//! The score of a linked campaign, and the state of one side's army in it.

use crate::id::SideId;
use crate::model::Outcome;
use crate::scenario::{Settings, SideIndex};

/// How a campaign stands.
#[derive(Debug, Clone)]
pub struct Standings {
    pub title: String,
    pub situation: String,
    /// Each battle that is over: its title, who won it, and what it was worth.
    pub fought: Vec<(String, Option<SideId>, u32)>,
    /// The title and worth of the battle that is being fought or comes next. With none, the
    /// campaign is over.
    pub current: Option<(String, u32)>,
    /// This side's veterans, with their strength as a percentage.
    pub army: Vec<(String, u32)>,
    /// The percentage of losses that is made good between battles, and after a rout.
    pub recovery: [u32; 2],
}

impl Standings {
    pub fn points(&self, side: SideId) -> u32 {
        let mut points = 0;
        for (_title, winner, worth) in &self.fought {
            if *winner == Some(side) {
                points += worth;
            }
        }
        points
    }

    /// The side that wins if the campaign ends here. `latest` is how its latest battle ended.
    pub fn winner(&self, settings: &Settings, latest: Option<&Outcome>) -> Option<SideId> {
        match latest {
            Some(outcome) if outcome.conceded => outcome.winner,
            _ => self.leader(settings),
        }
    }

    /// The side with more points.
    pub fn leader(&self, settings: &Settings) -> Option<SideId> {
        let points = settings.sides.each_ref().map(|side| self.points(side.id));
        let leader = SideIndex::with_more(points)?;
        Some(settings.sides[leader].id)
    }
}

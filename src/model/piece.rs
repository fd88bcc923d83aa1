//! A unit as anyone looking at the table would see it. Its orders are in `standing_orders`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::stragglers::{Mood, Stragglers};
use crate::geometry::{Block, Pose};
use crate::id::{SideId, UnitId};
use crate::scenario::{Base, Footprint, Formation, Kind, UnitSpec};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Piece {
    pub spec: Arc<UnitSpec>,
    pub pose: Pose,
    pub formation: Formation,
    pub prone: bool,
    /// Figures in the ranks.
    pub present: u32,
    pub lost: u32,
    /// Men who have left the ranks and may return.
    pub stragglers: Vec<Stragglers>,
    pub status: Status,
}

impl Piece {
    /// A unit as it starts the battle.
    pub fn new(spec: Arc<UnitSpec>) -> Self {
        let status = if spec.starts_on_table() {
            Status::Active
        } else {
            Status::Waiting
        };
        Self {
            pose: spec.start,
            formation: spec.formation,
            prone: spec.prone,
            present: spec.figures,
            lost: 0,
            stragglers: Vec::new(),
            status,
            spec,
        }
    }

    pub fn id(&self) -> UnitId {
        self.spec.id
    }

    pub fn side(&self) -> SideId {
        self.spec.side
    }

    pub fn kind(&self) -> Kind {
        self.spec.kind
    }

    pub fn survivors(&self) -> u32 {
        self.spec.figures.saturating_sub(self.lost)
    }

    pub fn bases(&self) -> u32 {
        self.spec.base.needed_for(self.survivors())
    }

    pub fn is_on_table(&self) -> bool {
        self.status == Status::Active
    }

    /// On the table with men in its ranks, so that it can move, fire, fight and be in the way.
    pub fn stands(&self) -> bool {
        self.is_on_table() && self.present > 0
    }

    /// On the table with nobody in its ranks.
    pub fn is_scattered(&self) -> bool {
        self.is_on_table() && self.present == 0
    }

    /// It has scattered, or left the battle.
    pub fn is_broken(&self) -> bool {
        self.is_scattered() || self.status.is_gone()
    }

    /// Every survivor is in flight.
    pub fn is_in_panic(&self) -> bool {
        self.is_scattered()
            && self
                .stragglers
                .iter()
                .all(|group| group.mood == Mood::Fleeing)
    }

    /// Guns that stand where they were in action, with no gunners at their posts.
    pub fn is_unmanned(&self) -> bool {
        self.is_scattered() && self.formation == Formation::Unlimbered
    }

    /// The same, with not even a gunner lying beside them.
    pub fn is_abandoned(&self) -> bool {
        let lies_beside_guns =
            |group: &Stragglers| group.mood.is_down() && group.at == self.pose.at;
        self.is_unmanned() && !self.stragglers.iter().any(lies_beside_guns)
    }

    /// Its largest group of stragglers. Of several as large, the earliest.
    pub fn largest_group(&self) -> Option<&Stragglers> {
        self.stragglers
            .iter()
            .rev()
            .max_by_key(|group| group.figures)
    }

    /// The ground it covers. The ranks keep the places of absent men, so there is always room for
    /// them to rejoin.
    pub fn block(&self) -> Block {
        // With nobody in the ranks, it is no larger than its largest group. Guns stay as they are.
        if self.present == 0
            && !self.is_unmanned()
            && let Some(group) = self.largest_group()
        {
            let bases = self.spec.base.needed_for(group.figures);
            return self
                .spec
                .base
                .block(self.pose, Formation::DoubleLine, bases);
        }
        self.block_as(self.pose, self.formation)
    }

    pub fn footprint(&self) -> Footprint {
        Footprint {
            block: self.block(),
            side: self.side(),
            formation: self.formation,
        }
    }

    /// The ground that it would cover there, in that formation.
    pub fn block_as(&self, pose: Pose, formation: Formation) -> Block {
        self.spec.base.block(pose, formation, self.bases())
    }

    /// The front of each base. Those present fill them in this order.
    pub fn fronts(&self) -> impl Iterator<Item = Pose> + use<> {
        self.spec
            .base
            .fronts(self.pose, self.formation, self.bases())
    }

    /// The bases that have men on them.
    pub fn manned_bases(&self) -> impl Iterator<Item = Block> + use<> {
        let Base { width, depth, .. } = self.spec.base;
        let manned = self.spec.base.needed_for(self.present) as usize;
        self.fronts()
            .take(manned)
            .map(move |front| Block::new(front, width, depth))
    }

    pub fn status_name(&self) -> &'static str {
        match self.status {
            Status::Active if self.present == 0 => "scattered",
            Status::Active => "active",
            Status::Waiting => "waiting",
            Status::Destroyed => "destroyed",
            Status::Captured => "captured",
            Status::Fled => "fled",
            Status::Withdrawn => "withdrawn",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// A reinforcement that has not come on.
    Waiting,
    /// On the table.
    Active,
    Destroyed,
    Captured,
    /// It ran off the table.
    Fled,
    /// Taken off the table by the umpire.
    Withdrawn,
}

impl Status {
    pub fn is_gone(self) -> bool {
        matches!(
            self,
            Self::Destroyed | Self::Captured | Self::Fled | Self::Withdrawn
        )
    }
}

/// A unit as the enemy last saw it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LastSeen {
    pub piece: Piece,
    pub turn: u32,
}

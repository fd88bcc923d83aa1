//! A unit as anyone looking at the table would see it, and the orders that only its commander sees.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::{Block, Facing, Point, Pose};
use crate::id::{SideId, UnitId};
use crate::orders::{Fire, Order, Orders, Step};
use crate::scenario::{Footprint, Formation, Kind, UnitSpec};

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
    pub fn new(spec: Arc<UnitSpec>) -> Self {
        let UnitSpec { start: pose, formation, prone, figures: present, .. } = *spec;
        let status = if spec.arrives > 0 { Status::Waiting } else { Status::Active };
        Self { spec, pose, formation, prone, present, lost: 0, stragglers: Vec::new(), status }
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

    /// Every survivor is in flight.
    pub fn is_in_panic(&self) -> bool {
        self.is_scattered() && self.stragglers.iter().all(|group| group.mood == Mood::Fleeing)
    }

    /// Guns that stand where they were in action, with no gunners at their posts.
    pub fn is_unmanned(&self) -> bool {
        self.is_scattered() && self.formation == Formation::Unlimbered
    }

    /// The same, with not even a gunner lying beside them.
    pub fn is_abandoned(&self) -> bool {
        self.is_unmanned() && !self.stragglers.iter().any(|group| group.mood.is_down() && group.at == self.pose.at)
    }

    /// The earliest of the largest.
    pub fn largest_group(&self) -> Option<&Stragglers> {
        self.stragglers.iter().rev().max_by_key(|group| group.figures)
    }

    /// The ground it covers. The ranks keep the places of absent men, so there is always room for them to rejoin.
    pub fn block(&self) -> Block {
        match self.largest_group() {
            Some(group) if self.present == 0 && !self.is_unmanned() => {
                self.spec.base.block(self.pose, Formation::DoubleLine, self.spec.base.needed_for(group.figures))
            }
            _ => self.block_as(self.pose, self.formation),
        }
    }

    pub fn footprint(&self) -> Footprint {
        Footprint { block: self.block(), side: self.side(), formation: self.formation }
    }

    pub fn block_as(&self, pose: Pose, formation: Formation) -> Block {
        self.spec.base.block(pose, formation, self.bases())
    }

    /// The front of each base. Those present fill them in this order.
    pub fn fronts(&self) -> impl Iterator<Item = Pose> + use<> {
        self.spec.base.fronts(self.pose, self.formation, self.bases())
    }

    /// The bases that have men on them.
    pub fn manned_bases(&self) -> impl Iterator<Item = Block> + use<> {
        let (width, depth) = (self.spec.base.width, self.spec.base.depth);
        let manned = self.spec.base.needed_for(self.present) as usize;
        self.fronts().take(manned).map(move |front| Block::new(front, width, depth))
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
    Active,
    Destroyed,
    Captured,
    Fled,
    /// Taken off the table by the umpire.
    Withdrawn,
}

impl Status {
    pub fn is_gone(self) -> bool {
        matches!(self, Self::Destroyed | Self::Captured | Self::Fled | Self::Withdrawn)
    }
}

/// A unit as the enemy last saw it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LastSeen {
    pub piece: Piece,
    pub turn: u32,
}

/// Men apart from their unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stragglers {
    /// Tells it from the unit's other groups.
    pub number: u32,
    pub figures: u32,
    pub at: Point,
    pub mood: Mood,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    GoneToGround,
    /// Gone to ground, but the unit has carried its objective: they rejoin next turn.
    Heartened,
    Fleeing,
    /// Marching back to the unit.
    Rallied,
}

impl Mood {
    pub fn is_down(self) -> bool {
        matches!(self, Self::GoneToGround | Self::Heartened)
    }
}

/// Where a step is taking a unit, and how it is to face there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Destination {
    pub at: Point,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facing: Option<Facing>,
}

/// How far a unit has got with an order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderProgress {
    /// The steps that are finished.
    pub done: usize,
    /// The end of the step in hand, fixed when it began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aim: Option<Destination>,
    /// The formation that it left to pass a gap, and takes up again when it arrives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resume: Option<Formation>,
}

impl OrderProgress {
    /// With the step in hand finished.
    pub fn next(self) -> Self {
        Self { done: self.done + 1, aim: None, ..self }
    }
}

/// A unit's orders, and where it has got to with them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StandingOrders {
    pub orders: Arc<Orders>,
    pub plain: OrderProgress,
    /// The `if` order that it is following instead.
    pub counter: Option<(usize, OrderProgress)>,
}

impl StandingOrders {
    /// The order in force.
    pub fn acting(&self) -> (&Order, OrderProgress) {
        let counter =
            self.counter.and_then(|(number, progress)| Some((&self.orders.counters.get(number)?.then, progress)));
        counter.unwrap_or((&self.orders.plain, self.plain))
    }

    /// The steps of the order in force that are still to do.
    pub fn steps(&self) -> &[Step] {
        let (order, progress) = self.acting();
        order.steps.get(progress.done..).unwrap_or_default()
    }

    /// The first of those steps that takes it somewhere.
    pub fn next_move(&self) -> Option<&Step> {
        self.steps().iter().find(|step| matches!(step, Step::Go(_) | Step::Charge(_)))
    }

    pub fn has_move_to_make(&self) -> bool {
        self.next_move().is_some()
    }

    /// The steps of the plain order that are still to do.
    pub fn plain_steps(&self) -> &[Step] {
        self.orders.plain.steps.get(self.plain.done..).unwrap_or_default()
    }

    /// An `if` order that says nothing of fire leaves the plain order's fire in force.
    pub fn fire(&self) -> Option<Fire> {
        self.acting().0.fire.or(self.orders.plain.fire)
    }
}

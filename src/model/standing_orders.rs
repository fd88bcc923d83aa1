//! A unit's orders and how far it has got with them, which only its commander sees.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::{Facing, Point};
use crate::orders::{Fire, Order, Orders, Step};
use crate::scenario::Formation;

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
    /// The end of the current step, fixed when it began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aim: Option<Destination>,
    /// The formation that it left to pass a gap, and takes up again when it arrives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resume: Option<Formation>,
}

impl OrderProgress {
    /// With the current step finished.
    pub fn next(self) -> Self {
        Self {
            done: self.done + 1,
            aim: None,
            ..self
        }
    }
}

/// A unit's orders, and where it has got to with them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StandingOrders {
    pub orders: Arc<Orders>,
    /// How far it has got with the order that has no `if`.
    pub plain: OrderProgress,
    /// The number of the `if` order that it is following instead, and how far it has got with that.
    pub counter: Option<(usize, OrderProgress)>,
}

impl StandingOrders {
    /// The order in force.
    pub fn acting(&self) -> (&Order, OrderProgress) {
        if let Some((number, progress)) = self.counter
            && let Some(counter) = self.orders.counters.get(number)
        {
            return (&counter.then, progress);
        }
        (&self.orders.plain, self.plain)
    }

    /// The steps of the order in force that are still to do.
    pub fn steps(&self) -> &[Step] {
        let (order, progress) = self.acting();
        order.steps.get(progress.done..).unwrap_or_default()
    }

    /// The first of those steps that takes it somewhere.
    pub fn next_move(&self) -> Option<&Step> {
        self.steps()
            .iter()
            .find(|step| matches!(step, Step::Go(_) | Step::Charge(_)))
    }

    pub fn has_move_to_make(&self) -> bool {
        self.next_move().is_some()
    }

    /// The steps of the plain order that are still to do.
    pub fn plain_steps(&self) -> &[Step] {
        self.orders
            .plain
            .steps
            .get(self.plain.done..)
            .unwrap_or_default()
    }

    /// An `if` order that says nothing of fire leaves the plain order's fire in force.
    pub fn fire(&self) -> Option<Fire> {
        let (order, _) = self.acting();
        order.fire.or(self.orders.plain.fire)
    }
}

//! A unit's orders and how far it has got with them, which only its commander sees.

use std::sync::Arc;

use super::choice::Choice;
use crate::geometry::{Grid, Inches, Point};
use crate::orders::{
    Condition, Extent, Fire, Goal, Limit, Order, OrderProgress, Orders, Place, Step,
};

/// A unit's orders, and where it has got to with them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StandingOrders {
    pub orders: Arc<Orders>,
    /// How far it has got with the order that has no `if`.
    pub plain: OrderProgress,
    /// The number of the `if` order that it is following instead, and how far it has got with that.
    pub counter: Option<(usize, OrderProgress)>,
    /// What it has made of its mission for this turn, and how far it has got with that.
    pub today: Option<(Arc<Choice>, OrderProgress)>,
    /// Whether what it was holding its fire for has come.
    pub is_fire_released: bool,
}

impl StandingOrders {
    pub fn new(orders: Arc<Orders>) -> Self {
        Self {
            plain: orders.begun,
            orders,
            ..Self::default()
        }
    }

    /// The commander's order that is in force: an `if` order, or else the plain one.
    pub fn in_force(&self) -> (&Order, OrderProgress) {
        if let Some((number, progress)) = self.counter
            && let Some(counter) = self.orders.counters.get(number)
        {
            return (&counter.then, progress);
        }
        (&self.orders.plain, self.plain)
    }

    pub fn progress_in_force_mut(&mut self) -> &mut OrderProgress {
        match &mut self.counter {
            Some((_, progress)) => progress,
            None => &mut self.plain,
        }
    }

    /// The steps of the order in force that are still to do, missions and waits included.
    pub fn steps_in_force(&self) -> &[Step] {
        let (order, progress) = self.in_force();
        order.steps.get(progress.done..).unwrap_or_default()
    }

    /// The order that the rules carry out: what the unit has made of its mission, if it has one.
    pub fn acting(&self) -> (&Order, OrderProgress) {
        match &self.today {
            Some((choice, progress)) => (&choice.order, *progress),
            None => self.in_force(),
        }
    }

    /// The steps of that order that are still to do, as far as the next mission or wait.
    pub fn steps(&self) -> &[Step] {
        let (order, progress) = self.acting();
        let steps = order.steps.get(progress.done..).unwrap_or_default();
        let plain = steps.iter().take_while(|step| step.is_plain()).count();
        &steps[..plain]
    }

    /// The first of those steps that takes it somewhere.
    pub fn next_move(&self) -> Option<&Step> {
        self.steps().iter().find(|step| step.is_move())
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

    /// How its commander has told it to fire. An `if` order that says nothing of fire leaves the
    /// plain order's fire in force.
    pub fn ordered_fire(&self) -> Option<Fire> {
        let (order, _) = self.in_force();
        order.fire.or(self.orders.plain.fire)
    }

    /// How it fires this turn.
    pub fn fire(&self) -> Option<Fire> {
        if self.fire_awaits().is_some() {
            return Some(Fire::Hold);
        }
        match &self.today {
            Some((choice, _)) => choice.order.fire,
            None => self.ordered_fire(),
        }
    }

    /// What it is holding its fire for, if anything.
    pub fn fire_awaits(&self) -> Option<&Condition> {
        if self.is_fire_released {
            return None;
        }
        self.limits().find_map(|limit| match limit {
            Limit::FireWhen(condition) => Some(condition),
            _ => None,
        })
    }

    /// The limits in force. An `if` order keeps the plain order's, except those that would undo it:
    /// one that says to charge or to fire means that.
    pub fn limits(&self) -> impl Iterator<Item = &Limit> {
        let counter = self
            .counter
            .and_then(|(number, _)| self.orders.counters.get(number));
        let counter = counter.map(|counter| &counter.then);
        let own = counter.into_iter().flat_map(|order| &order.limits);
        let inherited = self.orders.plain.limits.iter();
        own.chain(
            inherited.filter(move |limit| !counter.is_some_and(|order| overrides(order, limit))),
        )
    }

    /// Whether it has got to where its plain order sends it, for the present stage of that order.
    pub fn has_arrived(&self) -> bool {
        let steps = self.plain_steps();
        let mut stage = steps
            .iter()
            .take_while(|step| !matches!(step, Step::Until(_)));
        match stage.find(|step| step.is_move()) {
            Some(Step::Mission(mission)) => mission.task.is_endless() && self.plain.is_there,
            Some(_) => false,
            // One that waits before its first move has not set out.
            None => self.has_moved_under_order() || !steps.iter().any(Step::is_move),
        }
    }

    fn has_moved_under_order(&self) -> bool {
        let mut finished = self.orders.plain.steps.iter().take(self.plain.done);
        finished.any(Step::is_move)
    }

    /// The orders that would have a unit at `at` carry on just as it is.
    pub fn remaining(&self, grid: &Grid, at: Point) -> Orders {
        let mut orders = (*self.orders).clone();
        orders.plain.steps = self.plain_steps().to_vec();
        orders.begun = OrderProgress {
            done: 0,
            aim: None,
            ..self.plain
        };
        if self.is_fire_released {
            orders
                .plain
                .limits
                .retain(|limit| !matches!(limit, Limit::FireWhen(_)));
        }
        // These two goals would be reckoned afresh from where it has got to.
        if let Some(Step::Go(first)) = orders.plain.steps.first_mut()
            && let Some(aim) = self.plain.aim
        {
            match &mut first.goal {
                Goal::By(_, Extent::Length(length)) if grid.is_board() => {
                    *length = grid.steps(at, aim.at) * Grid::CELL
                }
                Goal::By(_, Extent::Length(length)) => {
                    *length = Inches::nearest_tenth(at.distance(aim.at))
                }
                Goal::Across(_) => first.goal = Goal::To(Place::Point(aim.at)),
                _ => {}
            }
        }
        orders
    }
}

/// Whether an `if` order sets aside one of the plain order's limits.
fn overrides(counter: &Order, limit: &Limit) -> bool {
    if limit.is_of_fire() {
        counter.fire.is_some()
    } else {
        !limit.is_of_ground() && counter.steps.iter().any(Step::goes_for_enemy)
    }
}

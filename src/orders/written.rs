//! Adds up what one submission tells one unit, and works out the orders that the unit then has.
//!
//! A move, a mission or "hold" replaces the unit's orders. Anything else amends them, and replaces
//! only its like.

use super::amending::{self, Check, add_limit, open_stage};
use super::grammar::instruction::{Haste, Instruction};
use super::refusal::Refusal;
use super::roster::RosterUnit;
use super::syntax::{
    Arrangement, Body, Ending, Extent, Fire, Goal, IfOrder, Limit, March, Mission, Move, Order,
    Orders, Place, Step, Task, Until, only_turn,
};
use crate::scenario::{Field, Kind};

const MAX_STEPS: usize = 40;
const MAX_COUNTERS: usize = 10;
const MAX_LIMITS: usize = 8;

/// What becomes of the orders that the unit had.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Earlier {
    /// They stand, but their steps have yet to be put among the new ones.
    #[default]
    Amended,
    /// They stand, and their steps are among the new ones.
    CarriedOn,
    Replaced,
}

#[derive(Clone)]
pub struct Written<'a> {
    unit: &'a RosterUnit,
    orders: Orders,
    earlier: Earlier,
    cancels_ifs: bool,
    cancels_limits: bool,
    is_rearranged: bool,
    pub is_rejoining: bool,
    /// How many units were given the order that its moves come from.
    pub ordered_among: Option<usize>,
}

impl<'a> Written<'a> {
    pub fn new(unit: &'a RosterUnit) -> Self {
        Self {
            unit,
            orders: Orders::default(),
            earlier: Earlier::default(),
            cancels_ifs: false,
            cancels_limits: false,
            is_rearranged: false,
            is_rejoining: false,
            ordered_among: None,
        }
    }

    pub fn body(&self) -> Option<&Body> {
        self.orders.plain.body.as_ref()
    }

    /// Takes back the steps that it has been given so far. It can rejoin any body that they were for.
    pub fn start_afresh(&mut self) {
        self.orders.plain.steps.clear();
        self.orders.left = self.orders.plain.body.take().or(self.orders.left.take());
        self.earlier = Earlier::Replaced;
    }

    /// Notes that it is left out of an order to a body, which it can rejoin.
    pub fn stay_out_of(&mut self, body: &Body) {
        self.orders.left = Some(body.clone());
    }

    pub fn add_counter(&mut self, counter: IfOrder) -> Result<(), Refusal> {
        if self.orders.counters.len() == MAX_COUNTERS {
            return Err(too_many("\"if\" orders", MAX_COUNTERS));
        }
        self.orders.counters.push(counter);
        Ok(())
    }

    /// Adds to the plain order. The rules have been asked already.
    pub fn add(
        &mut self,
        instruction: Instruction,
        body: Option<&Body>,
        check: Check,
    ) -> Result<(), Refusal> {
        match &instruction {
            Instruction::CarryOn(haste, otherwise) => {
                return self.carry_on(*haste, otherwise.as_ref(), body, check);
            }
            Instruction::Rejoin => self.is_rejoining = true,
            Instruction::CancelIfs => self.cancels_ifs = true,
            Instruction::CancelLimits => self.cancels_limits = true,
            Instruction::Arrange(arrangement) => return self.arrange(arrangement, body),
            Instruction::Hold => self.earlier = Earlier::Replaced,
            Instruction::Step(Step::Form(_) | Step::Deploy)
                if self.unit.kind != Kind::Artillery => {}
            Instruction::Step(_) | Instruction::When(_) if self.earlier == Earlier::Amended => {
                self.earlier = Earlier::Replaced
            }
            _ => {}
        }
        if body.is_some() && (instruction.step().is_some() || instruction.is_timing()) {
            self.orders.plain.body = body.cloned();
        }
        add_to(&mut self.orders.plain, instruction)
    }

    fn carry_on(
        &mut self,
        haste: Haste,
        otherwise: Option<&Step>,
        body: Option<&Body>,
        check: Check,
    ) -> Result<(), Refusal> {
        let has_new_move = self.orders.plain.steps.iter().any(Step::is_move);
        let had_move = self
            .standing()
            .is_some_and(|standing| standing.plain.steps.iter().any(Step::is_move));
        if let Some(step) = otherwise
            && (has_new_move || !had_move)
        {
            return self.add(Instruction::Step(step.clone()), body, check);
        }
        if !has_new_move {
            self.take_in_earlier_steps();
        }
        amending::set_pace(&mut self.orders.plain.steps, haste, self.unit.kind, check);
        check_size(&self.orders.plain)
    }

    /// With no march to arrange, a body forms up where it is.
    fn arrange(&mut self, arrangement: &Arrangement, body: Option<&Body>) -> Result<(), Refusal> {
        let is_in_this_body = self
            .standing()
            .is_some_and(|standing| standing.plain.body.as_ref() == body);
        if self.earlier == Earlier::Amended && is_in_this_body {
            self.take_in_earlier_steps();
        }
        self.is_rearranged = true;
        let steps = &mut self.orders.plain.steps;
        if amending::arrange(steps, arrangement) || steps.iter().any(Step::is_move) {
            return Ok(());
        }
        let facing =
            steps
                .pop_if(|step| matches!(step, Step::Face(_)))
                .and_then(|step| match step {
                    Step::Face(direction) => Some(direction),
                    _ => None,
                });
        let march = March {
            order: Move::forward(Extent::Length(0), None),
            facing,
        };
        let mission = Mission {
            arrangement: arrangement.clone(),
            ..Task::March(march).into()
        };
        steps.push(Step::Mission(Box::new(mission)));
        self.orders.plain.body = body.cloned();
        if self.earlier == Earlier::Amended {
            self.earlier = Earlier::Replaced;
        }
        check_size(&self.orders.plain)
    }

    fn standing(&self) -> Option<&'a Orders> {
        self.unit.orders.as_deref()
    }

    fn take_in_earlier_steps(&mut self) {
        if self.earlier == Earlier::CarriedOn {
            return;
        }
        self.earlier = Earlier::CarriedOn;
        let Some(standing) = self.standing() else {
            return;
        };
        let mut earlier = standing.plain.steps.clone();
        self.orders.begun = standing.begun;
        let steps = &mut self.orders.plain.steps;
        if steps
            .iter()
            .any(|step| matches!(step, Step::Form(_) | Step::Deploy))
        {
            amending::make_way_for_formation(&mut earlier);
            self.orders.begun.resume = None;
            self.is_rearranged = true;
        }
        if steps.iter().any(|step| !step.is_plain()) {
            self.orders.begun.since = None;
        }
        steps.extend(earlier);
        self.orders.plain.body = standing.plain.body.clone();
    }

    /// Gives it the order of the body that it rejoins.
    pub fn take_up(&mut self, steps: Vec<Step>, limits: &[Limit], body: Body) {
        let own_limits = std::mem::replace(&mut self.orders.plain.limits, limits.to_vec());
        for limit in own_limits {
            add_limit(&mut self.orders.plain.limits, limit);
        }
        self.orders.plain.steps = steps;
        self.orders.plain.body = Some(body);
        self.earlier = Earlier::Replaced;
    }

    /// The orders that the unit has once these are stored.
    pub fn resulting_orders(mut self, field: &Field) -> Orders {
        self.enter_ground_to_stay_in(field);
        if self.earlier == Earlier::Amended {
            // A new target takes the place of a mission to fire.
            let is_firing = |standing: &Orders| {
                standing
                    .plain
                    .steps
                    .first()
                    .and_then(Step::task)
                    .is_some_and(Task::is_fire)
            };
            let chooses_load = matches!(self.orders.plain.fire, Some(Fire::With(_, None)));
            if self.orders.plain.fire.is_none()
                || chooses_load
                || !self.standing().is_some_and(is_firing)
            {
                self.take_in_earlier_steps();
            }
        }
        self.orders.is_amendment = self.earlier != Earlier::Replaced;
        let Some(standing) = self.standing() else {
            return self.orders;
        };
        if self.earlier != Earlier::Replaced {
            self.keep_what_is_not_amended(standing);
        }
        let mut orders = self.orders;
        let left = standing.plain.body.as_ref().or(standing.left.as_ref());
        orders.left = orders
            .left
            .or(left.cloned())
            .filter(|left| Some(left) != orders.plain.body.as_ref());
        orders
    }

    /// "Stay in the wood" sends a unit there, if it is outside and has nowhere else to go.
    fn enter_ground_to_stay_in(&mut self, field: &Field) {
        let at = self.unit.pose.at;
        let order = &mut self.orders.plain;
        for limit in &order.limits {
            if let Limit::StayIn(area) = *limit
                && field.terrain[area].nearest(at) != at
                && !order.steps.iter().any(Step::is_move)
            {
                let goal = Goal::Occupy(Place::Feature(area));
                order.steps.insert(0, Step::Go(Move::to(goal, None)));
                self.earlier = Earlier::Replaced;
            }
        }
    }

    fn keep_what_is_not_amended(&mut self, standing: &Orders) {
        let plain = &mut self.orders.plain;
        let mut limits = if self.cancels_limits {
            Vec::new()
        } else {
            standing.plain.limits.clone()
        };
        let has_fire_limit = plain.limits.iter().any(Limit::is_of_fire);
        match plain.fire {
            Some(Fire::AtWill | Fire::Hold) => limits.retain(|limit| !limit.is_of_fire()),
            Some(_) => {}
            None => {
                plain.fire = standing
                    .plain
                    .fire
                    .filter(|&fire| fire != Fire::Hold || !has_fire_limit)
            }
        }
        for limit in std::mem::take(&mut plain.limits) {
            add_limit(&mut limits, limit);
        }
        // The read-back names any that this drops.
        plain.limits = limits.split_off(limits.len().saturating_sub(MAX_LIMITS));
        if self.orders.counters.is_empty() && !self.cancels_ifs {
            self.orders.counters.clone_from(&standing.counters);
        }
        if self.is_rearranged && !is_advance_by_distance(&standing.plain.steps) {
            self.orders.begun.post = None;
        }
    }
}

/// Whether a body's march is by some distance, which would start afresh if its posts were given again.
fn is_advance_by_distance(steps: &[Step]) -> bool {
    let task = steps.iter().find_map(Step::task);
    matches!(task, Some(Task::March(march)) if matches!(march.order.goal, Goal::By(_, Extent::Length(1..))))
}

/// Adds a step, a time, a limit or a fire order to any order, plain or `if`.
pub fn add_to(order: &mut Order, instruction: Instruction) -> Result<(), Refusal> {
    let steps = &mut order.steps;
    if let Instruction::When(ending) | Instruction::Step(Step::Until(Until { ending, .. })) =
        &instruction
    {
        check_turns_are_in_order(steps, ending)?;
    }
    match instruction {
        Instruction::Step(Step::Face(direction)) => match last_march(steps) {
            // A body faces as it is told when it takes its posts.
            Some(march) => march.facing = Some(direction),
            None => steps.push(Step::Face(direction)),
        },
        Instruction::Step(Step::Until(until)) => {
            // A mission with no end of its own lasts until the time comes.
            let is_endless = steps
                .last()
                .and_then(Step::task)
                .is_some_and(Task::is_endless);
            let covers = if is_endless && matches!(until.ending, Ending::When(_)) {
                until.covers.max(1)
            } else {
                until.covers
            };
            steps.push(Step::Until(Until {
                covers: covers.min(open_stage(steps)),
                ..until
            }));
        }
        Instruction::When(ending) => steps.push(Step::Until(Until {
            ending,
            covers: open_stage(steps),
        })),
        Instruction::Step(step) => steps.push(step),
        Instruction::Fire(fire) => order.fire = Some(fire),
        Instruction::Limit(limit) => add_limit(&mut order.limits, limit),
        Instruction::Arrange(arrangement) => {
            amending::arrange(steps, &arrangement);
        }
        Instruction::Hold
        | Instruction::CarryOn(..)
        | Instruction::Rejoin
        | Instruction::CancelIfs
        | Instruction::CancelLimits => {}
    }
    check_size(order)
}

fn check_turns_are_in_order(steps: &[Step], ending: &Ending) -> Result<(), Refusal> {
    let turn_of = |ending: &Ending| match ending {
        Ending::When(condition) => only_turn(condition),
        Ending::Turns(_) => None,
    };
    let earlier = steps.iter().filter_map(|step| match step {
        Step::Until(until) => turn_of(&until.ending),
        _ => None,
    });
    match (earlier.max(), turn_of(ending)) {
        (Some(earlier), Some(turn)) if turn < earlier => Err(Refusal::new(
            format!("this is for turn {turn}, but comes after a step for turn {earlier}"),
            "Give a unit's steps in the order that it is to take them.",
        )),
        _ => Ok(()),
    }
}

/// The march that `steps` end with, but for any change of formation, if it has no facing yet.
fn last_march(steps: &mut [Step]) -> Option<&mut March> {
    let last = steps
        .iter_mut()
        .rfind(|step| !matches!(step, Step::Form(_) | Step::Deploy))?;
    if let Step::Mission(mission) = last
        && let Task::March(march) = &mut mission.task
        && march.facing.is_none()
    {
        return Some(march);
    }
    None
}

fn check_size(order: &Order) -> Result<(), Refusal> {
    if order.steps.len() > MAX_STEPS {
        return Err(too_many("steps", MAX_STEPS));
    }
    if order.limits.len() > MAX_LIMITS {
        return Err(too_many("limits", MAX_LIMITS));
    }
    Ok(())
}

fn too_many(what: &str, most: usize) -> Refusal {
    Refusal::new(
        format!("a unit can have at most {most} {what}"),
        "Send the rest later.",
    )
}

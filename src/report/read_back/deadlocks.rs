//! Finds orders that wait for each other in a circle, or for something that can never happen.

use std::collections::{BTreeMap, BTreeSet};

use crate::id::UnitId;
use crate::model::{Event, Status};
use crate::orders::{
    Condition, Ending, Limit, Losses, Sign, Step, Target, Test, Until, current_until,
};
use crate::report::text::names::Narrator;
use crate::view::Forecast;

/// A commander's orders as they will stand, and what they come to.
pub struct Plans<'a> {
    narrator: &'a Narrator<'a>,
    forecasts: BTreeMap<UnitId, &'a Forecast>,
    /// The units that will move, or may, whatever the commander's other units do.
    free: BTreeSet<UnitId>,
}

impl<'a> Plans<'a> {
    pub fn new(narrator: &'a Narrator, forecasts: &'a [Forecast]) -> Self {
        let forecasts = forecasts
            .iter()
            .map(|forecast| (forecast.after.id(), forecast))
            .collect();
        let mut plans = Self {
            narrator,
            forecasts,
            free: BTreeSet::new(),
        };
        // A unit is free once any one thing that it waits for depends only on those who are.
        let mut unsettled: Vec<UnitId> = plans.forecasts.keys().copied().collect();
        loop {
            let freed: Vec<UnitId> = unsettled
                .extract_if(.., |unit| plans.awaited_by(*unit).is_none())
                .collect();
            if freed.is_empty() {
                return plans;
            }
            plans.free.extend(freed);
        }
    }

    fn steps_of(&self, unit: UnitId) -> &'a [Step] {
        self.forecasts
            .get(&unit)
            .map_or(&[], |forecast| forecast.orders_after.plain_steps())
    }

    /// A unit that this one cannot move without, and that is not known to be free.
    fn awaited_by(&self, unit: UnitId) -> Option<UnitId> {
        let is_held = |other: &UnitId| {
            *other != unit && self.forecasts.contains_key(other) && !self.free.contains(other)
        };
        match self.steps_of(unit).iter().find(|step| !step.is_drill())? {
            Step::Until(Until {
                ending: Ending::When(condition),
                ..
            }) => {
                let held_in =
                    |tests: &Vec<Test>| tests.iter().flat_map(movers_in).copied().find(is_held);
                let held: Option<Vec<UnitId>> = condition.iter().map(held_in).collect();
                held?.first().copied()
            }
            Step::Mission(mission) if mission.task.friends().iter().all(is_held) => {
                mission.task.friends().first().copied()
            }
            _ => None,
        }
    }

    /// The warnings for one unit.
    pub fn warnings(&self, unit: UnitId) -> Vec<String> {
        let mut warnings = Vec::new();
        if !self.free.contains(&unit)
            && let Some(other) = self.awaited_by(unit)
        {
            warnings.push(format!("These orders go in a circle: {unit} waits on {other}, which cannot go first. Give one of them a place or a turn to go by."));
        }
        let Some(forecast) = self.forecasts.get(&unit) else {
            return warnings;
        };
        let waits = self.steps_of(unit).iter().filter_map(|step| match step {
            Step::Until(Until {
                ending: Ending::When(condition),
                ..
            }) => Some(condition),
            _ => None,
        });
        for condition in waits.chain(forecast.orders_after.fire_awaits()) {
            warnings.extend(
                self.why_never(condition, Some(unit))
                    .map(|why| format!("It waits for what cannot happen as orders stand: {why}.")),
            );
        }
        if let Some(Step::Until(Until {
            ending: Ending::Turns(turns),
            ..
        })) = self
            .steps_of(unit)
            .iter()
            .find(|step| matches!(step, Step::Until(_)))
        {
            let settings = &self.narrator.view.settings;
            if *turns
                > settings
                    .turns
                    .saturating_sub(self.narrator.view.track.turn_in_hand())
            {
                warnings.push(format!(
                    "It waits for what cannot happen: the battle ends with turn {}.",
                    settings.turns
                ));
            }
        }
        warnings
    }

    /// Why a condition cannot come true, if none of its alternatives can. `waiter` is any unit that
    /// waits for it.
    pub fn why_never(&self, condition: &Condition, waiter: Option<UnitId>) -> Option<String> {
        let why_not = |tests: &Vec<Test>| {
            tests
                .iter()
                .find_map(|test| self.why_test_fails(test, waiter))
        };
        let reasons: Option<Vec<String>> = condition.iter().map(why_not).collect();
        reasons?.into_iter().next()
    }

    fn why_test_fails(&self, test: &Test, waiter: Option<UnitId>) -> Option<String> {
        let turns = self.narrator.view.settings.turns;
        match test {
            Test::Turn(turn) if *turn > turns => Some(format!("the battle ends with turn {turns}")),
            Test::Lost(losses) => self.why_not_lost(waiter?, *losses),
            Test::Seen(Target::Unit(unit), signs) => signs
                .iter()
                .find_map(|sign| self.why_never_shown(*unit, sign, waiter)),
            Test::Group(group, signs) => {
                let why_not = |sign: &Sign| {
                    let is_about_each = !matches!(sign, Sign::Lost(_) | Sign::Broken);
                    let reasons: Option<Vec<String>> = group
                        .units
                        .iter()
                        .map(|&unit| self.why_never_shown(unit, sign, waiter))
                        .collect();
                    reasons.filter(|_| is_about_each)?.into_iter().next()
                };
                signs.iter().find_map(why_not)
            }
            _ => None,
        }
    }

    fn why_not_lost(&self, unit: UnitId, losses: Losses) -> Option<String> {
        let spec = &self.narrator.piece(unit)?.spec;
        let is_too_many = match losses {
            Losses::Figures(figures) => figures > spec.figures,
            Losses::Bases(bases) => bases > spec.base.needed_for(spec.figures),
            Losses::Percent(percent) => percent > 100,
        };
        is_too_many.then(|| format!("{unit} has not so much to lose"))
    }

    fn why_never_shown(&self, unit: UnitId, sign: &Sign, waiter: Option<UnitId>) -> Option<String> {
        match sign {
            Sign::Lost(losses) => return self.why_not_lost(unit, *losses),
            Sign::Broken | Sign::Silenced => return None,
            _ if self.narrator.piece(unit)?.status.is_gone() => {
                return Some(format!("{unit} has left the battle"));
            }
            _ => {}
        }
        let forecast = self.forecasts.get(&unit)?;
        let orders = &forecast.orders_after.orders;
        if let Sign::Across(line, _) = sign
            && orders.plain.limits.contains(&Limit::NoCrossing(*line))
        {
            return Some(format!("{unit} is forbidden to cross"));
        }
        let is_of_ground = match sign {
            Sign::At(place, _) | Sign::Away(place) | Sign::Beyond(_, place) => !place.is_troops(),
            _ => matches!(sign, Sign::Across(..)),
        };
        let waits_on_itself = Some(unit) == waiter
            && matches!(self.steps_of(unit).first(), Some(Step::Until(_)))
            && !has_moved(forecast);
        if waits_on_itself && (is_of_ground || *sign == Sign::Arrived) {
            return Some(format!("{unit} is waiting for itself"));
        }
        let may_move = has_moved(forecast)
            || forecast.after.status == Status::Waiting
            || !orders.counters.is_empty()
            || self.steps_of(unit).iter().any(Step::is_move);
        // A wait that is true already would have ended in the forecast, unless it is for a later stage.
        let is_judged = waiter.is_some_and(|waiter| self.is_waiting_now(waiter));
        (is_of_ground && !may_move && is_judged).then(|| format!("{unit} has no order to move"))
    }

    /// Whether the unit has just one wait ahead of it, which this turn has found not to be over.
    fn is_waiting_now(&self, unit: UnitId) -> bool {
        let steps = self.steps_of(unit);
        current_until(steps).is_some()
            && steps
                .iter()
                .filter(|step| matches!(step, Step::Until(_)))
                .count()
                == 1
    }
}

fn has_moved(forecast: &Forecast) -> bool {
    forecast
        .events
        .iter()
        .any(|event| matches!(event, Event::Moved(_)))
}

/// The units that must move, for a test to come true.
fn movers_in(test: &Test) -> &[UnitId] {
    let needs_move = |signs: &[Sign]| {
        signs.iter().any(|sign| {
            matches!(
                sign,
                Sign::Arrived | Sign::Across(..) | Sign::Away(_) | Sign::Beyond(..) | Sign::At(..)
            )
        })
    };
    match test {
        Test::Seen(Target::Unit(unit), signs) if needs_move(signs) => std::slice::from_ref(unit),
        Test::Group(group, signs) if needs_move(signs) => &group.units,
        _ => &[],
    }
}

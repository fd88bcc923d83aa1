//! One unit's paragraph in a read-back: its order, what it will do this turn, and any warnings.

use super::cancellations::cancellations;
use super::later_turns::how_the_order_ends;
use crate::id::UnitId;
use crate::model::{CannotFire, Event, Hindrance, Piece, Status};
use crate::orders::{Ending, Fire, Order, Orders, Step, current_until};
use crate::report::shelter;
use crate::report::text::choices::{describe_reason, describe_staff_work};
use crate::report::text::conditions::describe_condition;
use crate::report::text::hindrances::{describe_hindrance, why_no_fire};
use crate::report::text::names::Narrator;
use crate::report::text::orders::{
    describe_counter, describe_order, describe_step, describe_whole, move_verb,
};
use crate::report::text::shots::describe_with_odds;
use crate::text::listed;
use crate::view::{FireForecast, Forecast, Tense, View};

pub struct UnitReadBack {
    pub id: UnitId,
    pub name: String,
    /// The plain order, as it was understood.
    pub order: String,
    /// Its `if` orders, and then what it is expected to do.
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
    /// A sentence for each earlier order that this one ends.
    pub cancellations: Vec<String>,
}

/// How a read-back starts a unit's paragraph, and the sentences in which it gives these orders.
/// The audit looks for them in the mail that was sent.
pub fn as_read_back(view: &View, unit: UnitId, orders: Option<&Orders>) -> (String, Vec<String>) {
    let narrator = Narrator::new(view);
    let label = format!("{}: ", narrator.full_name(unit));
    let mut sentences = Vec::new();
    if let Some(orders) = orders {
        let order = describe_whole(&narrator, &orders.plain.steps, &orders.plain);
        sentences.push(format!("{label}{order}."));
        sentences.extend(counter_sentences(&narrator, orders));
    }
    (label, sentences)
}

impl UnitReadBack {
    pub(super) fn new(narrator: &Narrator, orders: &Orders, forecast: &Forecast) -> Self {
        let id = forecast.after.id();
        let mut unit = Self {
            id,
            name: narrator.full_name(id),
            order: describe_whole(narrator, &orders.plain.steps, &orders.plain),
            lines: movement_lines(narrator, orders, forecast),
            warnings: movement_warnings(narrator, orders, forecast),
            cancellations: cancellations(narrator, id, orders),
        };
        unit.add_fire(narrator, orders, &forecast.fire);
        unit.warnings.dedup();
        unit
    }

    /// The warnings and the cancellations, which a mail shows alike.
    pub fn cautions(&self) -> impl Iterator<Item = &String> {
        self.warnings.iter().chain(&self.cancellations)
    }

    /// Says what it will fire at, and warns if that is not what it was told.
    fn add_fire(&mut self, narrator: &Narrator, orders: &Orders, forecast: &FireForecast) {
        let explain = |reason: CannotFire| why_no_fire(narrator, reason, Tense::Present);
        match forecast {
            FireForecast::Silent => {}
            FireForecast::Balked(reason) => {
                let why = explain(*reason);
                let is_told_to_fire = orders.plain.fire.is_some_and(|fire| fire != Fire::Hold);
                if is_told_to_fire {
                    self.warnings
                        .push(format!("No fire this turn, as things stand: {why}."));
                } else {
                    self.lines.push(format!("No fire: {why}."));
                }
            }
            FireForecast::Acts { action, balked } => {
                let odds =
                    narrator
                        .view
                        .wording
                        .describe_odds(action, balked.map(explain), narrator);
                self.lines.extend(odds.lines);
                self.warnings.extend(odds.warnings);
            }
            FireForecast::Fires {
                target,
                shots,
                balked,
            } => {
                if let Some(why) = balked.map(explain) {
                    self.warnings
                        .push(format!("It fires at {target} instead: {why}."));
                }
                let shots = describe_with_odds(narrator, shots);
                self.lines.push(format!("Fire on {target}, {shots}"));
            }
        }
    }
}

fn counter_sentences(narrator: &Narrator, orders: &Orders) -> Vec<String> {
    orders
        .counters
        .iter()
        .map(|counter| format!("But {}.", describe_counter(narrator, counter)))
        .collect()
}

/// Whether one of the unit's `if` orders is true as the enemy stands.
fn is_countering(forecast: &Forecast) -> bool {
    forecast.events.iter().any(|event| {
        matches!(
            event,
            Event::Countered {
                counter: Some(_),
                ..
            }
        )
    })
}

fn movement_lines(narrator: &Narrator, orders: &Orders, forecast: &Forecast) -> Vec<String> {
    let mut lines = counter_sentences(narrator, orders);
    if is_countering(forecast) {
        lines.push("As the enemy stands now, an \"if\" order is true.".to_owned());
    }
    for event in forecast.events.iter().filter(|event| !is_failure(event)) {
        lines.extend(describe_staff_work(narrator, event));
    }
    lines.push(this_turn(narrator, forecast));
    lines.extend(what_it_awaits(narrator, forecast));
    let makes_contact = forecast
        .events
        .iter()
        .any(|event| matches!(event, Event::Contact(_)));
    if !makes_contact {
        lines.extend(cover_afterwards(narrator, &forecast.after));
    }
    lines.extend(how_the_order_ends(narrator, orders, forecast));
    lines
}

/// Whether the event is of a mission that cannot be carried out, which is worth a warning.
fn is_failure(event: &Event) -> bool {
    matches!(event, Event::Decided { choice, .. } if choice.reason.is_failure())
}

/// What the order will be waiting for once this turn is over, if anything.
fn what_it_awaits(narrator: &Narrator, forecast: &Forecast) -> Option<String> {
    let steps = forecast.orders_after.plain_steps();
    let (position, until) = current_until(steps)?;
    let when = match &until.ending {
        Ending::When(condition) => format!("when {}", describe_condition(narrator, condition)),
        Ending::Turns(turns) => format!(
            "on turn {}",
            forecast.orders_after.plain.since?.saturating_add(*turns)
        ),
    };
    let later = &steps[position + 1..];
    let next_stage = later
        .split(|step| matches!(step, Step::Until(_)))
        .next()
        .unwrap_or_default();
    if next_stage.is_empty() {
        return None;
    }
    Some(format!(
        "It is waiting to {} {when}.",
        describe_order(narrator, next_stage, None)
    ))
}

/// A sentence on what the unit will do this turn, and where that leaves it.
fn this_turn(narrator: &Narrator, forecast: &Forecast) -> String {
    let after = &forecast.after;
    let place = narrator.exact_place(after.pose.at);
    let facing = after.pose.facing;
    let actions: Vec<String> = forecast
        .events
        .iter()
        .filter_map(|event| intention(narrator, event))
        .collect();
    if actions.is_empty() && after.status == Status::Waiting {
        let turn = after.spec.arrives;
        format!("It is due on turn {turn}, at {place}, and its orders wait for it.")
    } else if narrator.view.track.is_deploying() {
        let formation = after.formation.phrase();
        format!("It will stand at {place}, facing {facing}, {formation}.")
    } else if actions.is_empty() {
        format!("This turn it stays at {place}, facing {facing}.")
    } else {
        let actions = listed(actions, "and");
        format!("This turn it will {actions}, ending at {place}, facing {facing}.")
    }
}

/// A foreseen event, as it follows "it will".
fn intention(narrator: &Narrator, event: &Event) -> Option<String> {
    let words = match event {
        Event::Formed { formation, .. } => describe_step(narrator, &Step::Form(*formation)),
        Event::Lay { prone: true, .. } => describe_step(narrator, &Step::LieDown),
        Event::Lay { prone: false, .. } => describe_step(narrator, &Step::Rise),
        Event::Turned { .. } => "turn".to_owned(),
        Event::Moved(movement) => format!(
            "{} {}",
            move_verb(movement.pace),
            narrator.distance_moved(movement)
        ),
        Event::Contact(contact) if contact.is_charge => {
            format!("charge home on {}", contact.defender)
        }
        Event::SquaredUp { .. } => "square up".to_owned(),
        Event::Arrived { .. } => "come on".to_owned(),
        // These have sentences of their own.
        Event::Countered {
            counter: Some(_), ..
        }
        | Event::Contact(_)
        | Event::Hindered { .. } => return None,
        _ => narrator.view.wording.intention(event)?.to_owned(),
    };
    Some(words)
}

/// The cover that the unit ends in, or that it has given its cover up.
fn cover_afterwards(narrator: &Narrator, after: &Piece) -> Option<String> {
    if let Some(cover) = shelter::words(narrator.view, after) {
        return Some(format!("That leaves it {cover}."));
    }
    let before = narrator.piece(after.id())?;
    let had_cover = shelter::words(narrator.view, before).is_some();
    if had_cover {
        Some("That leaves it with no cover to its front.".to_owned())
    } else {
        None
    }
}

fn movement_warnings(narrator: &Narrator, orders: &Orders, forecast: &Forecast) -> Vec<String> {
    let view = narrator.view;
    let mut warnings: Vec<String> = forecast
        .events
        .iter()
        .filter_map(|event| event_warning(view, event))
        .collect();
    if let Some((enemy, shots)) = &forecast.defensive_fire {
        let shots = describe_with_odds(narrator, shots);
        warnings.push(format!("Before the melee, {enemy} can fire on it: {shots}"));
    }
    for hindrance in &forecast.later_hindrances {
        let warning = describe_hindrance(view, *hindrance);
        if !warnings.contains(&warning) {
            warnings.push(format!("Later: {warning}"));
        }
    }
    if forecast.after.is_scattered() {
        let warning = describe_hindrance(view, Hindrance::Scattered);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    if may_misjudge_scope_of_if(orders) && !is_countering(forecast) {
        let warning = "The \"if\" governs its whole line, so it does none of that until the \
                       condition is true.";
        warnings.push(warning.to_owned());
    }
    warnings
}

fn event_warning(view: &View, event: &Event) -> Option<String> {
    match event {
        Event::Contact(contact) if !contact.is_charge => Some(format!(
            "This brings it into contact with {}.",
            contact.defender
        )),
        Event::Hindered { by, .. } => Some(describe_hindrance(view, *by)),
        Event::Decided { choice, .. } if is_failure(event) => describe_reason(choice.reason),
        _ => None,
    }
}

/// Someone who writes only "advance, then charge if ..." may expect the unit to advance meanwhile.
fn may_misjudge_scope_of_if(orders: &Orders) -> bool {
    orders.plain.steps.is_empty()
        && orders
            .counters
            .iter()
            .any(|counter| has_several_parts(&counter.then))
}

fn has_several_parts(order: &Order) -> bool {
    match order.steps.len() {
        0 => false,
        1 => order.fire.is_some(),
        _ => true,
    }
}

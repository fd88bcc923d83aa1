//! Orders read back in words, with what they will come to.

use askama::Template;

use super::luck::chance;
use super::narrator::Narrator;
use super::phrases::fire_words;
use super::{rendered, shelter, wrapped};
use crate::error::{Fault, Result};
use crate::id::UnitId;
use crate::model::{Event, Hindrance, Shot, Status};
use crate::orders::{Fire, Goal, Move, Orders, Sheet, Signal, Step};
use crate::text::{count, listed};
use crate::view::{FireForecast, Forecast, Tense, View};

#[derive(Template)]
#[template(path = "readback.txt")]
pub struct ReadBack {
    pub heading: String,
    /// The file that the lines came from. Those of a mail have no numbers that its writer could see.
    pub source: Option<String>,
    pub faults: Vec<Fault>,
    pub units: Vec<Reading>,
    /// What the other units will do, and what was signalled.
    pub remarks: Vec<String>,
    pub forecasts: Vec<Forecast>,
}

pub struct Reading {
    pub id: UnitId,
    pub name: String,
    pub order: String,
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
    /// A sentence for each earlier order that this one ends.
    pub cancellations: Vec<String>,
}

impl Reading {
    pub fn cautions(&self) -> impl Iterator<Item = &String> {
        self.warnings.iter().chain(&self.cancellations)
    }
}

pub fn read_back_heading(view: &View) -> String {
    let name = view.seat.as_ref().map_or("", |seat| &seat.name);
    format!("{name}: {} for {}", if view.track.is_midway() { "counter-moves" } else { "orders" }, super::in_hand(view))
}

/// How a read-back starts a unit's paragraph, and the sentences in which it gives these orders.
pub fn as_read_back(view: &View, unit: UnitId, orders: Option<&Orders>) -> (String, Vec<String>) {
    let narrator = Narrator::new(view);
    let label = format!("{}: ", narrator.name(unit));
    let Some(orders) = orders else { return (label, Vec::new()) };
    let mut sentences = vec![format!("{label}{}.", narrator.order(&orders.plain.steps, orders.plain.fire))];
    sentences.extend(narrator.counter_sentences(orders));
    (label, sentences)
}

/// What the sheet says of the turn as a whole.
fn signal_remarks(view: &View, sheet: &Sheet) -> Vec<String> {
    let has_faults = !sheet.faults.is_empty();
    let mut remarks = Vec::new();
    remarks.extend(sheet.signal.map(|signal| match signal {
        Signal::Ready if has_faults => "\"Ready\" does not count beside a line that could not be read.",
        Signal::Ready => "You are ready: the turn may run as soon as everyone is.",
        Signal::Withdraw if has_faults => "Withdrawing does not count beside a line that could not be read.",
        Signal::Withdraw => {
            "Your army is to WITHDRAW: when the turn runs, it is not fought and the battle is lost. \
             To stay, send new orders."
        }
        Signal::Wait => "You asked for the turn to wait until the deadline.",
    }));
    let was_withdrawing = view.call.as_ref().is_some_and(|call| call.signal == Some(Signal::Withdraw));
    if was_withdrawing && !sheet.is_blank() && (has_faults || sheet.signal != Some(Signal::Withdraw)) {
        remarks.push("This takes back your withdrawal: the army STAYS, and will fight.");
    }
    remarks.into_iter().map(str::to_owned).collect()
}

impl ReadBack {
    /// `view` is from before the sheet was stored.
    pub fn new(view: &View, sheet: &Sheet, forecasts: Vec<Forecast>) -> Self {
        let narrator = Narrator::new(view);
        let (ordered, others): (Vec<_>, Vec<_>) =
            forecasts.iter().partition(|forecast| sheet.orders.contains_key(&forecast.after.id()));
        let standing = |forecast: &&Forecast| {
            narrator
                .known(forecast.after.id())
                .and_then(|known| known.command.as_ref())
                .filter(|command| !command.plain_steps().is_empty())
        };
        let mut remarks: Vec<String> = (others
            .iter()
            .filter_map(|forecast| Some((forecast.after.id(), standing(forecast)?))))
        .map(|(unit, command)| {
            format!("Standing order of {unit}: {}.", narrator.order(command.plain_steps(), command.orders.plain.fire))
        })
        .collect();
        let idle: Vec<_> =
            others.iter().filter(|forecast| standing(forecast).is_none()).map(|forecast| forecast.after.id()).collect();
        remarks.extend((!idle.is_empty()).then(|| format!("No move ordered for {}.", listed(idle, "or"))));
        remarks.extend(signal_remarks(view, sheet));
        Self {
            heading: read_back_heading(view),
            source: None,
            faults: sheet.faults.clone(),
            units: ordered.into_iter().map(|forecast| narrator.reading(sheet, forecast)).collect(),
            remarks,
            forecasts,
        }
    }

    /// Leaves out the long parts, for a mail that has the whole attached.
    pub fn abridge(&mut self) {
        self.remarks =
            vec![format!("Orders for {} were read. The whole read-back is attached.", count(self.units.len(), "unit"))];
        self.units.clear();
    }

    pub fn text(&self) -> Result<String> {
        rendered(self)
    }
}

impl Narrator<'_> {
    fn counter_sentences(&self, orders: &Orders) -> Vec<String> {
        orders.counters.iter().map(|counter| format!("But {}.", self.counter(counter))).collect()
    }

    /// Each part of a unit's stored orders that is still to be done, and that `orders` leave out.
    fn cancelled(&self, unit: UnitId, orders: &Orders) -> Vec<String> {
        let Some(earlier) = self.known(unit).and_then(|known| known.command.as_ref()) else { return Vec::new() };
        let mut cancelled = Vec::new();
        let steps = earlier.plain_steps();
        if !steps.iter().all(|step| orders.plain.steps.contains(step)) {
            cancelled.push(self.order(steps, None));
        }
        // One target in the place of another needs no warning.
        let is_aimed = |fire: Option<Fire>| fire.and_then(Fire::target).is_some();
        let (old, new) = (earlier.orders.plain.fire, orders.plain.fire);
        if old != new && !(is_aimed(old) && is_aimed(new)) {
            cancelled.extend(old.filter(|&fire| fire != Fire::AtWill).map(fire_words));
        }
        let counters = earlier.orders.counters.iter().filter(|counter| !orders.counters.contains(counter));
        cancelled.extend(counters.map(|counter| self.counter(counter)));
        cancelled
    }

    /// When and where an order that outlasts this turn will end.
    fn ending(&self, orders: &Orders, forecast: &Forecast) -> Option<String> {
        let end = *forecast.onward.last().unwrap_or(&forecast.after.pose.at);
        if let Some(turns) = forecast.turns {
            return (turns > 1)
                .then(|| format!("It all takes {}, ending at {}.", count(turns, "turn"), self.spot(end)));
        }
        let is_stop = |event: &Event| matches!(event, Event::Hindered { by: Hindrance::NoWay, .. } | Event::Contact(_));
        if forecast.events.iter().any(is_stop) || !forecast.after.stands() {
            return None;
        }
        let is_following = matches!(orders.plain.steps.last(), Some(Step::Go(Move { goal: Goal::Follow(_), .. })));
        let (turns_left, end) = (self.view.settings.turns.saturating_sub(self.view.track.turn), self.place(end));
        Some(match forecast.more_than {
            _ if is_following => format!("It follows until told otherwise, and as things stand gets as far as {end}."),
            Some(turns) if turns >= turns_left => format!("The battle ends first: it gets as far as {end}."),
            Some(turns) => format!("It takes more than {}, and by then gets as far as {end}.", count(turns, "turn")),
            None => format!("As things stand it cannot finish this order, and gets as far as {end}."),
        })
    }

    fn reading(&self, sheet: &Sheet, forecast: &Forecast) -> Reading {
        let (after, orders) = (&forecast.after, &sheet.orders[&forecast.after.id()]);
        let mut lines = self.counter_sentences(orders);
        let (mut deeds, mut warnings) = (Vec::new(), Vec::new());
        let mut is_countering = false;
        for event in &forecast.events {
            match event {
                Event::Countered { counter: Some(_), .. } => is_countering = true,
                Event::Formed { formation, .. } => deeds.push(self.order(&[Step::Form(*formation)], None)),
                Event::Lay { prone, .. } => deeds.push(if *prone { "lie down" } else { "rise" }.to_owned()),
                Event::Turned { .. } => deeds.push("turn".to_owned()),
                Event::Moved(movement) => deeds.push(format!(
                    "{} {}",
                    movement.pace.map_or("move", |pace| pace.name()),
                    self.distance(movement)
                )),
                Event::Contact(contact) if contact.is_charge => {
                    deeds.push(format!("charge home on {}", contact.defender))
                }
                Event::Contact(contact) => {
                    warnings.push(format!("This brings it into contact with {}.", contact.defender))
                }
                Event::SquaredUp { .. } => deeds.push("square up".to_owned()),
                Event::Arrived { .. } => deeds.push("come on".to_owned()),
                Event::Hindered { by, .. } => warnings.push(self.hindrance(*by)),
                _ => deeds.extend(self.view.wording.intention(event).map(str::to_owned)),
            }
        }
        if is_countering {
            lines.push("As the enemy stands now, an \"if\" order is true.".to_owned());
        }
        let (spot, facing) = (self.spot(after.pose.at), after.pose.facing);
        lines.push(match deeds.is_empty() {
            true if after.status == Status::Waiting => {
                format!("It is due on turn {}, at {spot}, and its orders wait for it.", after.spec.arrives)
            }
            _ if self.view.track.is_deploying() => {
                format!("It will stand at {spot}, facing {facing}, {}.", after.formation.phrase())
            }
            true => format!("This turn it stays at {spot}, facing {facing}."),
            false => format!("This turn it will {}, ending at {spot}, facing {facing}.", listed(deeds, "and")),
        });
        let is_in_contact = forecast.events.iter().any(|event| matches!(event, Event::Contact(_)));
        match shelter::words(self.view, after) {
            _ if is_in_contact => {}
            Some(words) => lines.push(format!("That leaves it {words}.")),
            None if self.piece(after.id()).is_some_and(|before| shelter::words(self.view, before).is_some()) => {
                lines.push("That leaves it with no cover to its front.".to_owned());
            }
            None => {}
        }
        lines.extend(self.ending(orders, forecast));
        if let Some((enemy, shots)) = &forecast.defence {
            let each: Vec<String> = shots.iter().map(|shot| self.shot(shot)).collect();
            warnings.push(format!("Before the melee, {enemy} can fire on it: {}. {}", each.join("; "), odds(shots)));
        }
        for snag in &forecast.snags {
            let words = self.hindrance(*snag);
            if !warnings.contains(&words) {
                warnings.push(format!("Later: {words}"));
            }
        }
        if after.is_scattered() && !warnings.contains(&self.hindrance(Hindrance::Scattered)) {
            warnings.push(self.hindrance(Hindrance::Scattered));
        }
        if orders.plain.steps.is_empty()
            && !is_countering
            && orders
                .counters
                .iter()
                .any(|counter| counter.then.steps.len() + usize::from(counter.then.fire.is_some()) > 1)
        {
            warnings.push(
                "The \"if\" governs its whole line, so it does none of that until the condition is true.".to_owned(),
            );
        }
        let was_told_to_fire = orders.plain.fire.is_some_and(|fire| fire != Fire::Hold);
        match &forecast.prospect {
            FireForecast::Silent => {}
            FireForecast::Balked(balk) if was_told_to_fire => {
                warnings.push(format!("No fire this turn, as things stand: {}.", self.balk(*balk, Tense::Present)))
            }
            FireForecast::Balked(balk) => lines.push(format!("No fire: {}.", self.balk(*balk, Tense::Present))),
            FireForecast::Acts { action, balked } => {
                let diverted = balked.map(|balk| self.balk(balk, Tense::Present));
                let odds = self.view.wording.odds(action, diverted, self);
                lines.extend(odds.lines);
                warnings.extend(odds.warnings);
            }
            FireForecast::Fires { target, shots, balked } => {
                warnings.extend(
                    balked.map(|balk| format!("It fires at {target} instead: {}.", self.balk(balk, Tense::Present))),
                );
                let each: Vec<String> = shots.iter().map(|shot| self.shot(shot)).collect();
                lines.push(format!("Fire on {target}, {}. {}", each.join("; "), odds(shots)));
            }
        }
        let cancelled = self.cancelled(after.id(), orders).into_iter();
        let cancellations = cancelled.map(|order| format!("This cancels its earlier order \"{order}\".")).collect();
        warnings.dedup();
        Reading {
            id: after.id(),
            name: self.name(after.id()),
            order: self.order(&orders.plain.steps, orders.plain.fire),
            lines,
            warnings,
            cancellations,
        }
    }
}

fn odds(shots: &[Shot]) -> String {
    let each = |shot: &Shot| chance(shot.needs) * shot.confirm.map_or(1.0, chance);
    let expected: f64 = shots.iter().map(|shot| each(shot) * f64::from(shot.dice)).sum();
    let none: f64 = shots.iter().map(|shot| (1.0 - each(shot)).powi(shot.dice as i32)).product();
    let percent = if none < 0.005 { "over 99".to_owned() } else { format!("{:.0}", 100.0 * (1.0 - none)) };
    format!("Expect {expected:.1} hits; the chance of at least one is {percent}%.")
}

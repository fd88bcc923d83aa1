//! The read-back of a whole sheet of orders: its faults, a paragraph for each unit that it orders,
//! and remarks on the rest of the army.

use askama::Template;

use super::bodies::describe_bodies;
use super::deadlocks::Plans;
use super::unit::UnitReadBack;
use crate::error::{Fault, Offer, Result};
use crate::id::UnitId;
use crate::orders::{Alarm, Group, Sheet, Signal};
use crate::report::render::{rendered, wrapped};
use crate::report::text::conditions::describe_until;
use crate::report::text::names::Narrator;
use crate::report::text::orders::describe_whole;
use crate::report::text::stage::read_back_heading;
use crate::text::{count, listed};
use crate::view::{Forecast, View};

#[derive(Template)]
#[template(path = "read_back.txt")]
pub struct ReadBack {
    pub heading: String,
    /// The file that the lines came from. Those of a mail have no numbers that its writer could
    /// see.
    pub source: Option<String>,
    pub faults: Vec<Fault>,
    /// How to take the offers that are open, if there are any.
    pub how_to_answer: Option<String>,
    /// A paragraph on each body of units.
    pub bodies: Vec<String>,
    pub units: Vec<UnitReadBack>,
    /// What the other units will do, and what was signalled.
    pub remarks: Vec<String>,
    pub forecasts: Vec<Forecast>,
}

impl ReadBack {
    /// `view` is from before the sheet was stored.
    pub fn new(view: &View, sheet: &Sheet, forecasts: Vec<Forecast>) -> Self {
        let narrator = Narrator::new(view);
        let plans = Plans::new(&narrator, &forecasts);
        let mut units = Vec::new();
        let mut unordered = Vec::new();
        for forecast in &forecasts {
            let unit = forecast.after.id();
            match sheet.orders.get(&unit) {
                Some(orders) => {
                    let mut read_back = UnitReadBack::new(&narrator, orders, forecast);
                    read_back.warnings.extend(plans.warnings(unit));
                    units.push(read_back);
                }
                None => unordered.push(unit),
            }
        }
        let mut remarks: Vec<String> = sheet.groups.iter().map(group_remark).collect();
        remarks.extend(remarks_on_wording(sheet));
        remarks.extend(remarks_on_unordered(&narrator, &unordered, &plans));
        if let Some(remark) = signal_remark(sheet) {
            remarks.push(remark.to_owned());
        }
        remarks.extend(sleep_remarks(&narrator, sheet, &plans));
        if takes_back_withdrawal(view, sheet) {
            remarks.push(
                "This takes back your withdrawal: the army STAYS, and will fight.".to_owned(),
            );
        }
        Self {
            heading: read_back_heading(view),
            source: None,
            faults: sheet.faults.clone(),
            how_to_answer: how_to_answer(sheet),
            bodies: describe_bodies(&narrator, sheet, &forecasts),
            units,
            remarks,
            forecasts,
        }
    }

    /// Leaves out the long parts, for a mail that has the whole attached.
    pub fn abridge(&mut self) {
        let units = count(self.units.len(), "unit");
        self.remarks = vec![format!(
            "Orders for {units} were read. The whole read-back is attached."
        )];
        self.units.clear();
        self.bodies.clear();
    }

    pub fn text(&self) -> Result<String> {
        rendered(self)
    }
}

fn how_to_answer(sheet: &Sheet) -> Option<String> {
    let firsts: Vec<String> = sheet
        .offers
        .open()
        .map(|line| line.offers[0].number.to_string())
        .collect();
    let example = firsts
        .iter()
        .take(2)
        .cloned()
        .collect::<Vec<_>>()
        .join(", ");
    if firsts.is_empty() {
        None
    } else if sheet.offers.open().all(|line| line.offers.len() == 1) && firsts.len() > 1 {
        Some(format!(
            "Nothing offered is stored yet. Send \"yes\" to take every offer, or \"yes {example}\" to take only some."
        ))
    } else {
        Some(format!(
            "Nothing offered is stored yet. To take an offer, send its number, as in \"yes {example}\"."
        ))
    }
}

/// What was kept as a note, what was passed over, and what is still on offer from before.
fn remarks_on_wording(sheet: &Sheet) -> Vec<String> {
    let quoted = |texts: &[String]| {
        let quoted: Vec<String> = texts.iter().map(|text| format!("\"{text}\"")).collect();
        quoted.join(", ")
    };
    let mut remarks = Vec::new();
    if !sheet.notes.is_empty() {
        remarks.push(format!(
            "Noted, but no part of any order: {}.",
            quoted(&sheet.notes)
        ));
    }
    if !sheet.passed_over.is_empty() {
        remarks.push(format!(
            "Passed over, as no order to your troops: {}.",
            quoted(&sheet.passed_over)
        ));
    }
    if !sheet.lapsed.is_empty() {
        remarks.push(format!(
            "Never stored, and no longer on offer: {}.",
            quoted(&sheet.lapsed)
        ));
    }
    let is_new = |offer: &&Offer| {
        sheet
            .faults
            .iter()
            .any(|fault| fault.offers.contains(offer))
    };
    for line in sheet.offers.open() {
        for offer in line.offers.iter().filter(|offer| !is_new(offer)) {
            remarks.push(format!(
                "Still on offer for \"{}\": {}. {}",
                line.words, offer.number, offer.words
            ));
        }
    }
    remarks
}

/// What the units that the sheet leaves out will do.
fn remarks_on_unordered(narrator: &Narrator, units: &[UnitId], plans: &Plans) -> Vec<String> {
    let mut remarks = Vec::new();
    let mut idle = Vec::new();
    for &unit in units {
        if let Some(visible) = narrator.visible_unit(unit)
            && let Some(standing) = &visible.command
            && !standing.plain_steps().is_empty()
        {
            let order = describe_whole(narrator, standing.plain_steps(), &standing.orders.plain);
            let sentences = [
                vec![format!("Standing order of {unit}: {order}.")],
                plans.warnings(unit),
            ];
            remarks.push(sentences.concat().join(" "));
        } else {
            idle.push(unit);
        }
    }
    if !idle.is_empty() {
        remarks.push(format!("No move ordered for {}.", listed(idle, "or")));
    }
    remarks
}

fn group_remark(group: &Group) -> String {
    if group.units.is_empty() {
        format!(
            "You no longer have a group called \"{}\". Its units keep their orders.",
            group.name
        )
    } else {
        format!(
            "From now on \"{}\" means {}.",
            group.name,
            listed(&group.units, "and")
        )
    }
}

/// Says until when the writer sleeps, or that they no longer do.
fn sleep_remarks(narrator: &Narrator, sheet: &Sheet, plans: &Plans) -> Vec<String> {
    let view = narrator.view;
    let Some(alarm) = sheet.alarm.as_ref().filter(|_| sheet.faults.is_empty()) else {
        let was_asleep = view.call.as_ref().is_some_and(|call| call.is_asleep);
        let remark = if sheet.alarm.is_some() {
            "You are NOT asleep: say \"wake me\" again with the mended lines."
        } else if was_asleep && !sheet.is_blank() {
            "You are awake. To sleep again, say \"wake me\" with these orders."
        } else {
            return Vec::new();
        };
        return vec![remark.to_owned()];
    };
    let until = match (alarm.on_contact, alarm.when.is_empty()) {
        (_, true) => "until contact".to_owned(),
        (true, false) => format!("{}, or contact", describe_until(narrator, &alarm.when)),
        (false, false) => describe_until(narrator, &alarm.when),
    };
    let most = Alarm::MAX_TURNS;
    let mut remarks = vec![format!(
        "You sleep {until}, for {most} turns at most. Meanwhile you are ready each turn, and then get one report. \
         New contact, a unit in trouble or a lost objective wakes you sooner, and so does writing."
    )];
    remarks.extend(
        plans
            .why_never(&alarm.when, None)
            .map(|why| format!("What you asked to be woken by cannot happen: {why}.")),
    );
    remarks
}

/// What the sheet says of the turn as a whole.
fn signal_remark(sheet: &Sheet) -> Option<&'static str> {
    let has_faults = !sheet.faults.is_empty();
    Some(match sheet.signal? {
        Signal::Ready if has_faults => {
            "\"Ready\" does not count beside a line that could not be read."
        }
        Signal::Ready => "You are ready: the turn may run as soon as everyone is.",
        Signal::Withdraw if has_faults => {
            "Withdrawing does not count beside a line that could not be read."
        }
        Signal::Withdraw => {
            "Your army is to WITHDRAW: when the turn runs, it is not fought and the battle is \
             lost. To stay, send new orders."
        }
        Signal::Wait => "You asked for the turn to wait until the deadline.",
    })
}

fn takes_back_withdrawal(view: &View, sheet: &Sheet) -> bool {
    let earlier_signal = view.call.as_ref().and_then(|call| call.signal);
    let still_withdraws = sheet.signal == Some(Signal::Withdraw) && sheet.faults.is_empty();
    earlier_signal == Some(Signal::Withdraw) && !sheet.is_blank() && !still_withdraws
}

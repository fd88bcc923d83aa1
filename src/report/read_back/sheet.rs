//! The read-back of a whole sheet of orders: its faults, a paragraph for each unit that it orders,
//! and remarks on the rest of the army.

use askama::Template;

use super::unit::UnitReadBack;
use crate::error::{Fault, Result};
use crate::id::UnitId;
use crate::orders::{Sheet, Signal};
use crate::report::render::{rendered, wrapped};
use crate::report::text::names::Narrator;
use crate::report::text::orders::describe_order;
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
    pub units: Vec<UnitReadBack>,
    /// What the other units will do, and what was signalled.
    pub remarks: Vec<String>,
    pub forecasts: Vec<Forecast>,
}

impl ReadBack {
    /// `view` is from before the sheet was stored.
    pub fn new(view: &View, sheet: &Sheet, forecasts: Vec<Forecast>) -> Self {
        let narrator = Narrator::new(view);
        let mut units = Vec::new();
        let mut unordered = Vec::new();
        for forecast in &forecasts {
            let unit = forecast.after.id();
            match sheet.orders.get(&unit) {
                Some(orders) => units.push(UnitReadBack::new(&narrator, orders, forecast)),
                None => unordered.push(unit),
            }
        }
        let mut remarks = remarks_on_unordered(&narrator, &unordered);
        if let Some(remark) = signal_remark(sheet) {
            remarks.push(remark.to_owned());
        }
        if takes_back_withdrawal(view, sheet) {
            remarks.push(
                "This takes back your withdrawal: the army STAYS, and will fight.".to_owned(),
            );
        }
        Self {
            heading: read_back_heading(view),
            source: None,
            faults: sheet.faults.clone(),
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
    }

    pub fn text(&self) -> Result<String> {
        rendered(self)
    }
}

/// What the units that the sheet leaves out will do.
fn remarks_on_unordered(narrator: &Narrator, units: &[UnitId]) -> Vec<String> {
    let mut remarks = Vec::new();
    let mut idle = Vec::new();
    for &unit in units {
        if let Some(visible) = narrator.visible_unit(unit)
            && let Some(standing) = &visible.command
            && !standing.plain_steps().is_empty()
        {
            let order =
                describe_order(narrator, standing.plain_steps(), standing.orders.plain.fire);
            remarks.push(format!("Standing order of {unit}: {order}."));
        } else {
            idle.push(unit);
        }
    }
    if !idle.is_empty() {
        remarks.push(format!("No move ordered for {}.", listed(idle, "or")));
    }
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

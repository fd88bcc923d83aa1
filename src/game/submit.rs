//! Takes a commander's orders.

use std::sync::Arc;

use jiff::Timestamp;

use super::postal::owed;
use super::{Game, Record};
use crate::dice::Digest;
use crate::error::Result;
use crate::history::{Entry, Letter, Mail, Private, Submission};
use crate::id::Id;
use crate::orders::{Line, Sheet};
use crate::report::ReadBack;
use crate::rules;
use crate::view::View;

pub fn numbered(text: &str) -> Vec<Line<'_>> {
    (1..).zip(text.lines()).collect()
}

/// What `sheet` would come to, for the commander whose view this is.
pub fn read_back(view: &View, sheet: &Sheet) -> Result<ReadBack> {
    Ok(ReadBack::new(view, sheet, rules::forecast(view, &sheet.orders)?))
}

impl Record {
    /// Reads orders, and stores nothing.
    pub fn check(&self, commander: Id, lines: &[Line]) -> Result<(View, Sheet)> {
        self.state.open_round()?;
        let view = self.state.view(Some(commander));
        let sheet = rules::read_orders(&view, &view.roster(), lines.iter().copied())?;
        Ok((view, sheet))
    }
}

impl Game {
    /// Reads orders and stores the good lines. The view is the one that they were read against.
    pub fn submit(&mut self, commander: Id, lines: &[Line], now: Timestamp) -> Result<(View, Sheet)> {
        let (view, sheet) = self.check(commander, lines)?;
        if !sheet.is_blank() {
            let mut private = Private::default();
            let submission = submission(self.state.last_round, commander, lines, &sheet);
            let mut entries = vec![Entry::Submitted(submission)];
            if self.state.player(commander).address.is_some() {
                let name = self.state.name_of(commander);
                let text = format!("The umpire entered orders on behalf of {name}.");
                let mail = Mail {
                    id: Digest::random(),
                    from: commander,
                    sheet: sheet.clone(),
                    remarks: vec![text.clone()],
                    ..Mail::default()
                };
                entries.extend([Entry::Announced(text), owed(commander, Letter::Answer { is_empty: false })]);
                private.mail = Some(mail);
            }
            self.commit(now, entries, private)?;
        }
        Ok((view, sheet))
    }
}

pub(super) fn submission(round: u32, commander: Id, lines: &[Line], sheet: &Sheet) -> Submission {
    let is_read =
        |(number, line): &&Line| !line.trim().is_empty() && sheet.faults.iter().all(|fault| fault.line != *number);
    Submission {
        round,
        commander,
        text: lines.iter().filter(is_read).map(|(_, line)| line.trim()).collect::<Vec<_>>().join("\n"),
        orders: sheet.orders.iter().map(|(unit, orders)| (*unit, Arc::new(orders.clone()))).collect(),
        signal: sheet.signal,
        written: None,
        unread: (!sheet.faults.is_empty()).then(|| sheet.unmended.clone()),
    }
}

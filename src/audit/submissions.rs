//! Reads each submission again, and compares it with what was stored.

use std::sync::Arc;

use super::derive::brief;
use super::findings::{Tested, who_can_check};
use crate::error::Result;
use crate::game::{draft, numbered};
use crate::history::{Submission, SubmissionStatus};
use crate::orders::{Sheet, Signal, is_sequel};
use crate::rules;
use crate::store::chain::RELEASE;
use crate::text::unspaced;
use crate::view::View;

/// The first log format that keeps the lines which the order reader refused.
const KEEPS_EVERY_LINE: u32 = 3;

pub struct Stored {
    /// What its commander knew, and had sent, before it.
    pub view: View,
    pub desk: SubmissionStatus,
    pub submission: Arc<Submission>,
    pub format: u32,
    pub release: String,
}

impl Stored {
    pub fn test(&self) -> Result<Tested> {
        let (view, submission) = (&self.view, &self.submission);
        let mut sheet = rules::read_orders(view, &view.roster(), numbered(&submission.text))?;
        self.desk.weigh(&mut sheet, submission.written);
        let misreading = self.misreading(&sheet);
        let Some(difference) = misreading.clone().or(self.not_the_deputys()?) else { return Ok(Tested::Holds) };
        let summary = difference.lines().map(str::trim).collect::<Vec<_>>().join("; ");
        Ok(if self.release == RELEASE {
            Tested::False(difference)
        } else if self.format >= KEEPS_EVERY_LINE {
            Tested::Unchecked(format!("As this release reads it, {summary}. {}", who_can_check(&self.release)))
        } else if submission.unread.is_some() || misreading.is_none() {
            let release = &self.release;
            Tested::Unchecked(format!(
                "It seems that {summary}. Galloper {release} kept too little for any release to be sure."
            ))
        } else if sheet.signal == Some(Signal::Withdraw) || submission.text.lines().any(runs_on) {
            Tested::Unchecked(format!("As this release reads it, {summary}. {}", who_can_check(&self.release)))
        } else {
            Tested::False(difference)
        })
    }

    /// How what was stored differs from what the text says.
    fn misreading(&self, sheet: &Sheet) -> Option<String> {
        let (submission, by) = (&self.submission, self.submission.commander);
        let stored = |unit| submission.orders.get(unit).map(|orders| &**orders);
        let mut units = sheet.orders.keys().chain(submission.orders.keys());
        if let Some(unit) = units.find(|unit| sheet.orders.get(unit) != stored(*unit)) {
            return Some(format!(
                "the orders stored for {unit} are not what {by} wrote\n    the log has:   {}\n    the text says: {}",
                brief(stored(unit)),
                brief(sheet.orders.get(unit))
            ));
        }
        if sheet.signal != submission.signal {
            return Some(format!("what is stored as {by}'s readiness is not what they wrote"));
        }
        let has_unread = !sheet.faults.is_empty() || submission.has_stray;
        let unread = has_unread.then_some(&sheet.unmended);
        if self.format >= KEEPS_EVERY_LINE && unread != submission.unread.as_ref() {
            return Some(format!("the log is wrong about which of {by}'s lines could not be read"));
        }
        None
    }

    /// The deputy always writes the same for the same view.
    fn not_the_deputys(&self) -> Result<Option<String>> {
        if !self.submission.by_deputy {
            return Ok(None);
        }
        let is_its_own = unspaced(&(draft(&self.view)? + "ready")) == unspaced(&self.submission.text);
        let by = self.submission.commander;
        Ok((!is_its_own).then(|| format!("these are not the orders that the deputy gives for {by}")))
    }
}

/// Whether the line is read with its neighbour, which releases have done in different ways.
fn runs_on(line: &str) -> bool {
    is_sequel(line) || line.ends_with(':')
}

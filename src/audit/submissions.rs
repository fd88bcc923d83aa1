//! Reads the text of a submission again, and compares it with the orders that were stored.

use std::sync::Arc;

use super::findings::{ClaimResult, short_json, who_can_check};
use crate::error::Result;
use crate::game::{draft, numbered};
use crate::history::{Submission, SubmissionStatus};
use crate::model::StandingOrders;
use crate::orders::{Orders, READER_REVISION, Sheet, Signal, Step, is_sequel};
use crate::rules;
use crate::store::chain::RELEASE;
use crate::text::unspaced;
use crate::view::View;

/// The first log format that keeps the lines which the order reader refused.
const KEEPS_EVERY_LINE: u32 = 3;
/// The first in which a submission records the revision of its reader.
const RECORDS_READER: u32 = 4;

/// The claim that a submission's orders are what its text says.
pub struct SubmissionClaim {
    pub submission: Arc<Submission>,
    /// What its commander knew before it.
    pub view: View,
    /// What its commander had sent before it.
    pub status: SubmissionStatus,
    /// The log format of its line.
    pub format: u32,
    /// The release of Galloper that wrote its line.
    pub release: String,
}

impl SubmissionClaim {
    pub fn test(&self) -> Result<ClaimResult> {
        if self.is_by_this_reader() && self.submission.reader != READER_REVISION {
            return Ok(ClaimResult::False(
                "the log is wrong about which order reader read this".to_owned(),
            ));
        }
        let lines = numbered(&self.submission.text);
        let mut roster = self.view.roster();
        roster.offers.clone_from(&self.status.offers);
        let mut sheet = rules::read_orders(&self.view, &roster, lines)?;
        self.status
            .reconcile_with_earlier(&mut sheet, self.submission.written);
        let unlike_deputy = self.difference_from_deputy()?;
        if let Some(difference) = self.difference_from_text(&sheet) {
            return Ok(self.judge_misreading(difference, &sheet));
        }
        match unlike_deputy {
            Some(difference) => Ok(self.judge_unlike_deputy(difference)),
            None => Ok(ClaimResult::Holds),
        }
    }

    /// Describes how what was stored differs from `sheet`, which is what the text says.
    fn difference_from_text(&self, sheet: &Sheet) -> Option<String> {
        let submission = &self.submission;
        let commander = submission.commander;
        for unit in sheet.orders.keys().chain(submission.orders.keys()) {
            let stored = submission.orders.get(unit).map(Arc::as_ref);
            let read = sheet.orders.get(unit);
            // The first reader did not mark amendments.
            let unmarked = read.filter(|_| submission.reader == 0).map(|read| Orders {
                is_amendment: false,
                ..read.clone()
            });
            if stored != unmarked.as_ref().or(read) {
                return Some(format!(
                    "the orders stored for {unit} are not what {commander} wrote\n    \
                     the log has:   {}\n    \
                     the text says: {}",
                    short_json(stored),
                    short_json(read)
                ));
            }
        }
        if sheet.signal != submission.signal {
            return Some(format!(
                "what is stored as {commander}'s readiness is not what they wrote"
            ));
        }
        if sheet.alarm != submission.alarm || sheet.groups != submission.groups {
            return Some(format!(
                "what is stored as {commander}'s sleep or groups is not what they wrote"
            ));
        }
        if submission.reader == READER_REVISION && sheet.offers != submission.offers {
            return Some(format!(
                "what is stored as offered to {commander} is not what their words come to"
            ));
        }
        let has_unread = !sheet.faults.is_empty() || submission.has_stray;
        let unread = if has_unread {
            Some(&sheet.unmended)
        } else {
            None
        };
        if self.format >= KEEPS_EVERY_LINE && unread != submission.unread.as_ref() {
            return Some(format!(
                "the log is wrong about which of {commander}'s lines could not be read"
            ));
        }
        None
    }

    /// The deputy always writes the same for the same view, so its submissions can be checked.
    fn difference_from_deputy(&self) -> Result<Option<String>> {
        if !self.submission.by_deputy {
            return Ok(None);
        }
        let expected = draft(&self.view)? + "ready";
        if unspaced(&expected) == unspaced(&self.submission.text) {
            return Ok(None);
        }
        let commander = self.submission.commander;
        Ok(Some(format!(
            "these are not the orders that the deputy gives for {commander}"
        )))
    }

    /// Decides whether orders that differ from their text are forged. Another release may have
    /// read the text in another way.
    fn judge_misreading(&self, difference: String, sheet: &Sheet) -> ClaimResult {
        if self.is_by_this_reader() {
            ClaimResult::False(difference)
        } else if self.format >= KEEPS_EVERY_LINE {
            self.left_to_its_release(&difference)
        } else if self.submission.unread.is_some() {
            self.beyond_any_release(&difference)
        } else if sheet.signal == Some(Signal::Withdraw)
            || self.has_run_on_line()
            || self.has_words_read_anew()
            || self.may_have_changed_meaning(sheet)
        {
            self.left_to_its_release(&difference)
        } else {
            // The releases that wrote the older formats read anything else as this one does.
            ClaimResult::False(difference)
        }
    }

    /// Decides whether orders unlike the deputy's are forged. Another release has another deputy.
    fn judge_unlike_deputy(&self, difference: String) -> ClaimResult {
        if self.is_by_this_reader() {
            ClaimResult::False(difference)
        } else if self.format >= KEEPS_EVERY_LINE {
            self.left_to_its_release(&difference)
        } else {
            self.beyond_any_release(&difference)
        }
    }

    /// A line in the present format always says which reader read it.
    fn is_by_this_reader(&self) -> bool {
        self.release == RELEASE
            && (self.submission.reader == READER_REVISION || self.format >= RECORDS_READER)
    }

    /// Whether the text is now read as a mission or a time, or could amend a unit's earlier orders.
    /// Readers before revision 1 had none of those.
    fn may_have_changed_meaning(&self, sheet: &Sheet) -> bool {
        sheet.orders.iter().any(|(&id, orders)| {
            let plain = &orders.plain;
            let mut all = orders
                .counters
                .iter()
                .map(|counter| &counter.then)
                .chain([plain]);
            let is_new = all.any(|order| {
                order.body.is_some()
                    || !order.limits.is_empty()
                    || !order.steps.iter().all(Step::is_plain)
            });
            let unit = self.view.units.iter().find(|unit| unit.piece.id() == id);
            let earlier = unit.and_then(|unit| unit.command.as_ref());
            is_new
                || (orders.is_amendment
                    && earlier.is_some_and(|earlier| keeps_any_of(orders, earlier)))
        })
    }

    /// Whether it has words that readers before revision 2 took in another way.
    fn has_words_read_anew(&self) -> bool {
        let text = self.submission.text.to_lowercase();
        ["and face the enemy", " moves", " turns"]
            .iter()
            .any(|words| text.contains(words))
    }

    /// Whether any line is read with its neighbour, which releases have done in different ways.
    fn has_run_on_line(&self) -> bool {
        self.submission
            .text
            .lines()
            .any(|line| is_sequel(line) || line.ends_with(':'))
    }

    fn left_to_its_release(&self, difference: &str) -> ClaimResult {
        ClaimResult::Unchecked(format!(
            "As this release reads it, {}. {}",
            on_one_line(difference),
            who_can_check(&self.release)
        ))
    }

    fn beyond_any_release(&self, difference: &str) -> ClaimResult {
        ClaimResult::Unchecked(format!(
            "It seems that {}. Galloper {} kept too little for any release to be sure.",
            on_one_line(difference),
            self.release
        ))
    }
}

fn keeps_any_of(orders: &Orders, earlier: &StandingOrders) -> bool {
    let keeps_fire = orders.plain.fire.is_some() && orders.plain.fire == earlier.orders.plain.fire;
    let keeps_counters = !orders.counters.is_empty() && orders.counters == earlier.orders.counters;
    keeps_fire || keeps_counters || !earlier.plain_steps().is_empty()
}

fn on_one_line(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    lines.join("; ")
}

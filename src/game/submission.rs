//! Turns orders that have been read into the form in which the log stores them, whether they came
//! by mail, by file, from a page or from the deputy.

use std::sync::Arc;

use crate::history::{State, Submission};
use crate::id::CommanderId;
use crate::orders::{Line, READER_REVISION, Sheet, is_sequel};

/// `sheet` is what `lines` were read as.
pub(super) fn new_submission(
    state: &State,
    commander: CommanderId,
    lines: &[Line],
    sheet: &Sheet,
) -> Submission {
    let orders = sheet
        .orders
        .iter()
        .map(|(&unit, orders)| (unit, Arc::new(orders.clone())));
    Submission {
        // Rounds count from 1, so if none is open the commit is refused.
        round: state.round.as_ref().map_or(0, |round| round.opening.round),
        commander,
        text: stored_text(lines),
        orders: orders.collect(),
        signal: sheet.signal,
        alarm: sheet.alarm.clone(),
        groups: sheet.groups.clone(),
        reader: READER_REVISION,
        written: None,
        unread: if sheet.faults.is_empty() {
            None
        } else {
            Some(sheet.unmended.clone())
        },
        offers: sheet.offers.clone(),
        has_stray: false,
        by_deputy: false,
    }
}

/// The lines, trimmed, with only the blank lines that matter. A gap decides which order a lone
/// condition belongs to, so the audit must find it again.
fn stored_text(lines: &[Line]) -> String {
    let mut kept = Vec::new();
    let mut previous_number = None;
    for &(number, line) in lines {
        if line.trim().is_empty() {
            continue;
        }
        let follows_gap = previous_number.is_some_and(|previous| number > previous + 1);
        if follows_gap && is_sequel(line) {
            kept.push("");
        }
        kept.push(line.trim());
        previous_number = Some(number);
    }
    kept.join("\n")
}

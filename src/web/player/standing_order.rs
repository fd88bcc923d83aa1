//! Puts what is left of a unit's standing order back into words.
//!
//! A tap that only turns a unit, or has it lie down, would replace its orders. So it writes the
//! march again too.

use crate::game::numbered;
use crate::history::{State, TimelineEntry};
use crate::id::UnitId;
use crate::orders::{Draft, Order, Orders, Roster};
use crate::report::order_words;
use crate::rules;
use crate::view::{View, VisibleUnit};

/// The lines, in their writer's own words as far as may be. `None` unless they come to just what
/// the unit is doing.
pub fn standing_order(
    state: &State,
    view: &View,
    roster: &Roster,
    unit: &VisibleUnit,
) -> Option<String> {
    let id = unit.piece.id();
    let standing = unit.command.as_ref()?;
    let written = latest_text_that_ordered(state, id)?;
    let remaining = standing.remaining(&view.field.grid, unit.piece.pose.at);
    let draft = Draft::new(written, id, roster).left_after(standing.plain.done);
    // A clause that is partly done needs new words.
    let restated = draft.with_first_as(|count| first_steps_in_words(view, &remaining, count));
    for lines in [draft.whole(), restated] {
        if let Ok(sheet) = rules::read_orders(view, roster, numbered(&lines))
            && sheet.orders.get(&id).is_some_and(|read| {
                read.plain == remaining.plain && read.counters == remaining.counters
            })
        {
            return Some(lines);
        }
    }
    None
}

fn latest_text_that_ordered(state: &State, unit: UnitId) -> Option<&str> {
    for entry in state.timeline.iter().rev() {
        if let TimelineEntry::Ordered(submission) = entry
            && submission.orders.contains_key(&unit)
        {
            return Some(&submission.text);
        }
    }
    None
}

fn first_steps_in_words(view: &View, orders: &Orders, count: usize) -> String {
    let steps = orders.plain.steps.iter().take(count).cloned().collect();
    let first = Orders {
        plain: Order::of(steps, None),
        ..Orders::default()
    };
    order_words(view, &first).trim_end_matches('.').to_owned()
}

//! Warns of what a unit's new orders cancel, since they replace its earlier ones whole.

use crate::id::UnitId;
use crate::orders::{Fire, Orders};
use crate::report::text::names::Narrator;
use crate::report::text::orders::{describe_counter, describe_fire, describe_order};

/// A sentence for each part of a unit's stored orders that is still to be done, and that `new`
/// leaves out.
pub fn cancellations(narrator: &Narrator, unit: UnitId, new: &Orders) -> Vec<String> {
    let visible = narrator.visible_unit(unit);
    let Some(earlier) = visible.and_then(|visible| visible.command.as_ref()) else {
        return Vec::new();
    };
    let mut cancelled = Vec::new();
    let steps_left = earlier.plain_steps();
    if steps_left
        .iter()
        .any(|step| !new.plain.steps.contains(step))
    {
        cancelled.push(describe_order(narrator, steps_left, None));
    }
    if let Some(earlier_fire) = earlier.orders.plain.fire
        && is_fire_cancelled(earlier_fire, new.plain.fire)
    {
        cancelled.push(describe_fire(earlier_fire));
    }
    for counter in &earlier.orders.counters {
        if !new.counters.contains(counter) {
            cancelled.push(describe_counter(narrator, counter));
        }
    }
    cancelled
        .iter()
        .map(|order| format!("This cancels its earlier order \"{order}\"."))
        .collect()
}

fn is_fire_cancelled(earlier: Fire, new: Option<Fire>) -> bool {
    // Firing at will is what a unit does anyway.
    if earlier == Fire::AtWill || new == Some(earlier) {
        return false;
    }
    // One target in the place of another needs no warning.
    let changes_target = earlier.target().is_some() && new.and_then(Fire::target).is_some();
    !changes_target
}

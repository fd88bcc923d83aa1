//! Warns of what a unit's new orders cancel, whether they replace its earlier ones or amend them.

use crate::id::UnitId;
use crate::orders::{Fire, Orders, Step};
use crate::report::text::names::Narrator;
use crate::report::text::orders::{
    describe_body, describe_counter, describe_fire, describe_limit, describe_order,
};
use crate::view::VisibleUnit;

/// A sentence for each part of a unit's stored orders that is still to be done, and that `new`
/// leaves out.
pub fn cancellations(narrator: &Narrator, unit: UnitId, new: &Orders) -> Vec<String> {
    let Some(VisibleUnit {
        piece,
        command: Some(standing),
        ..
    }) = narrator.visible_unit(unit)
    else {
        return Vec::new();
    };
    let earlier = standing.remaining(&narrator.view.field.grid, piece.pose.at);
    let mut cancelled = Vec::new();
    let is_kept = |step: &Step| {
        new.plain
            .steps
            .iter()
            .any(|new_step| is_same_but_for_manner(step, new_step))
    };
    let dropped: Vec<Step> = earlier
        .plain
        .steps
        .iter()
        .filter(|step| !is_kept(step))
        .cloned()
        .collect();
    if !dropped.is_empty() {
        cancelled.push(describe_order(narrator, &dropped, None));
    }
    for limit in &earlier.plain.limits {
        if !new.plain.limits.contains(limit) {
            cancelled.push(describe_limit(narrator, limit));
        }
    }
    if let Some(earlier_fire) = earlier.plain.fire
        && is_fire_cancelled(earlier_fire, new.plain.fire)
    {
        cancelled.push(describe_fire(earlier_fire));
    }
    for counter in &earlier.counters {
        if !new.counters.contains(counter) {
            cancelled.push(describe_counter(narrator, counter));
        }
    }
    let mut sentences: Vec<String> = cancelled
        .iter()
        .map(|order| format!("This cancels its earlier order \"{order}\"."))
        .collect();
    if let Some(body) = &earlier.plain.body
        && new.plain.body.is_none()
        && !dropped.is_empty()
    {
        sentences.push(format!(
            "It no longer goes with {}. \"{unit}: rejoin\" would put it back.",
            describe_body(body)
        ));
    }
    sentences
}

/// Whether two steps differ only in their pace or arrangement.
fn is_same_but_for_manner(one: &Step, other: &Step) -> bool {
    match (one, other) {
        (Step::Go(one), Step::Go(other)) => one.goal == other.goal,
        (Step::Mission(one), Step::Mission(other)) => one.task == other.task,
        _ => one == other,
    }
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

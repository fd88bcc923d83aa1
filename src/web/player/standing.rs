//! Puts what is left of a unit's standing order back into words.
//!
//! New orders replace all of a unit's old ones. So a tap that only names a target must write its march again too.

use crate::game::numbered;
use crate::history::{Beat, State};
use crate::orders::{Draft, Extent, Goal, Move, Roster, Step};
use crate::rules;
use crate::view::{Known, View};

/// The lines, in their writer's own words. `None` unless they come to just what the unit is doing.
pub fn standing_order(state: &State, view: &View, roster: &Roster, unit: &Known) -> Option<String> {
    let (id, command) = (unit.piece.id, unit.command.as_ref()?);
    let written = state.timeline.iter().rev().find_map(|beat| match beat {
        Beat::Ordered(submission) if submission.orders.contains_key(&id) => Some(&submission.text),
        _ => None,
    })?;
    let lines = Draft::new(written, id, roster).left_after(command.plain.done);
    let sheet = rules::read_orders(view, roster, numbered(&lines)).ok()?;
    let (new, old) = (sheet.orders.get(&id)?, &command.orders);
    if new.plain.steps != command.plain_steps() || new.plain.fire != old.plain.fire || new.counters != old.counters {
        return None;
    }
    // "Advance 9" would start afresh from where it has got to, so it is given as the place where it was to end.
    let (
        Some(Step::Go(Move { goal: Goal::By(_, Extent::Length(_) | Extent::OneMove), pace, keeps_facing, .. })),
        Some(aim),
    ) = (new.plain.steps.first(), command.plain.aim)
    else {
        return Some(lines);
    };
    let moves = new.plain.steps.iter().filter(|step| matches!(step, Step::Go(_) | Step::Charge(_))).count();
    let grid = &view.field.grid;
    let place = if grid.is_board() { grid.cell(aim.at).to_string() } else { aim.at.to_string() };
    let verb = pace.map_or("move", |pace| pace.name());
    (moves == 1 && !keeps_facing).then(|| Draft::new(&lines, id, roster).with(&format!("{verb} to {place}")))
}

//! Puts what is left of a unit's standing order back into words.
//!
//! New orders replace all of a unit's old ones. So a tap that only names a target must write its march again too.

use crate::game::numbered;
use crate::geometry::{Grid, Inches};
use crate::history::{State, TimelineEntry};
use crate::model::{Piece, StandingOrders};
use crate::orders::{Draft, Extent, Goal, Order, Orders, Roster, Step};
use crate::report::order_words;
use crate::rules;
use crate::view::{View, VisibleUnit};

/// The orders that would have the unit carry on as it is.
fn remainder(view: &View, piece: &Piece, command: &StandingOrders) -> Orders {
    let mut steps = command.plain_steps().to_vec();
    // "Advance 9" would start afresh from where it has got to, so it becomes the distance that is left.
    if let (Some(Step::Go(first)), Some(aim)) = (steps.first_mut(), command.plain.aim)
        && let Goal::By(_, Extent::Length(length)) = &mut first.goal
    {
        let (grid, at) = (&view.field.grid, piece.pose.at);
        *length = if grid.is_board() {
            grid.steps(at, aim.at) * Grid::CELL
        } else {
            Inches::nearest_tenth(at.distance(aim.at))
        };
    }
    Orders { plain: Order { steps, fire: command.orders.plain.fire }, counters: command.orders.counters.clone() }
}

/// The lines, in their writer's own words as far as may be. `None` unless they come to just what the unit is doing.
pub fn standing_order(state: &State, view: &View, roster: &Roster, unit: &VisibleUnit) -> Option<String> {
    let (id, command) = (unit.piece.id(), unit.command.as_ref()?);
    let written = state.timeline.iter().rev().find_map(|beat| match beat {
        TimelineEntry::Ordered(submission) if submission.orders.contains_key(&id) => Some(&submission.text),
        _ => None,
    })?;
    let wanted = remainder(view, &unit.piece, command);
    let draft = Draft::new(written, id, roster).left_after(command.plain.done);
    // A clause that is partly done needs new words.
    let restated = draft.with_first_as(|steps| {
        let plain = Order { steps: wanted.plain.steps.iter().take(steps).cloned().collect(), fire: None };
        order_words(view, &Orders { plain, counters: Vec::new() }).trim_end_matches('.').to_owned()
    });
    let is_right = |lines: &String| {
        rules::read_orders(view, roster, numbered(lines)).is_ok_and(|sheet| sheet.orders.get(&id) == Some(&wanted))
    };
    [draft.whole(), restated].into_iter().find(is_right)
}

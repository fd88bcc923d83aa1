//! Puts what is left of a unit's standing order back into words.
//!
//! New orders replace all of a unit's old ones. So a tap that only names a target must write its
//! march again too.

use crate::game::numbered;
use crate::geometry::{Grid, Inches};
use crate::history::{State, TimelineEntry};
use crate::id::UnitId;
use crate::model::{Piece, StandingOrders};
use crate::orders::{Draft, Extent, Goal, Order, Orders, Roster, Step};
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
    let remaining = remaining_orders(view, &unit.piece, standing);
    let draft = Draft::new(written, id, roster).left_after(standing.plain.done);
    // A clause that is partly done needs new words.
    let restated = draft.with_first_as(|count| first_steps_in_words(view, &remaining, count));
    for lines in [draft.whole(), restated] {
        if let Ok(sheet) = rules::read_orders(view, roster, numbered(&lines))
            && sheet.orders.get(&id) == Some(&remaining)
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

/// The orders that would have the unit carry on as it is.
fn remaining_orders(view: &View, piece: &Piece, standing: &StandingOrders) -> Orders {
    let mut steps = standing.plain_steps().to_vec();
    // "Advance 9" would start afresh from where it has got to, so it becomes the distance that is
    // left.
    if let Some(Step::Go(first)) = steps.first_mut()
        && let Some(aim) = standing.plain.aim
        && let Goal::By(_, Extent::Length(length)) = &mut first.goal
    {
        let grid = &view.field.grid;
        let at = piece.pose.at;
        *length = if grid.is_board() {
            grid.steps(at, aim.at) * Grid::CELL
        } else {
            Inches::nearest_tenth(at.distance(aim.at))
        };
    }
    Orders {
        plain: Order {
            steps,
            fire: standing.orders.plain.fire,
        },
        counters: standing.orders.counters.clone(),
    }
}

fn first_steps_in_words(view: &View, orders: &Orders, count: usize) -> String {
    let steps = orders.plain.steps.iter().take(count).cloned().collect();
    let first = Orders {
        plain: Order { steps, fire: None },
        counters: Vec::new(),
    };
    order_words(view, &first).trim_end_matches('.').to_owned()
}

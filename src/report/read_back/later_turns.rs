//! Says when and where an order that outlasts this turn will end.

use crate::model::{Event, Hindrance};
use crate::orders::{Move, Orders, Step, Task};
use crate::report::text::names::Narrator;
use crate::text::count;
use crate::view::Forecast;

/// `None` if the order ends this turn, or the unit is stopped.
pub fn how_the_order_ends(
    narrator: &Narrator,
    orders: &Orders,
    forecast: &Forecast,
) -> Option<String> {
    let end = *forecast
        .later_path
        .last()
        .unwrap_or(&forecast.after.pose.at);
    let goes_on = orders
        .plain
        .steps
        .iter()
        .filter_map(Step::task)
        .next_back()
        .is_some_and(Task::is_endless);
    if let Some(turns) = forecast.turns {
        if goes_on && turns > 1 {
            return Some(format!(
                "As things stand it is in place in {}, at {}.",
                count(turns, "turn"),
                narrator.exact_place(end)
            ));
        }
        if turns <= 1 {
            return None;
        }
        let turns = count(turns, "turn");
        return Some(format!(
            "It all takes {turns}, ending at {}.",
            narrator.exact_place(end)
        ));
    }
    if forecast.events.iter().any(stops_the_unit) || !forecast.after.stands() {
        return None;
    }
    let end = narrator.place(end);
    // How a mission or a wait ends depends on the enemy.
    if !orders.plain.steps.iter().all(Step::is_plain) && forecast.unfinished_after.is_none() {
        return (!forecast.later_path.is_empty())
            .then(|| format!("If the enemy stands still, it gets as far as {end}."));
    }
    if ends_by_following(orders) {
        return Some(format!(
            "It follows until told otherwise, and as things stand gets as far as {end}."
        ));
    }
    let view = narrator.view;
    let turns_left = view.settings.turns.saturating_sub(view.track.turn);
    Some(match forecast.unfinished_after {
        Some(turns) if turns >= turns_left => {
            format!("The battle ends first: it gets as far as {end}.")
        }
        Some(turns) => {
            let turns = count(turns, "turn");
            format!("It takes more than {turns}, and by then gets as far as {end}.")
        }
        None => format!("As things stand it cannot finish this order, and gets as far as {end}."),
    })
}

fn stops_the_unit(event: &Event) -> bool {
    matches!(
        event,
        Event::Hindered {
            by: Hindrance::NoWay,
            ..
        } | Event::Contact(_)
    )
}

fn ends_by_following(orders: &Orders) -> bool {
    let Some(Step::Go(Move { goal, .. })) = orders.plain.steps.last() else {
        return false;
    };
    goal.followed().is_some()
}

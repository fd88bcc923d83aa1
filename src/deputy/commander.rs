//! Takes a side's units one at a time, so that each can allow for what the earlier ones will do.

use std::collections::HashMap;

use super::assignment::{Assignment, assign};
use super::decision::Decision;
use super::situation::{Friend, Situation};
use super::unit_context::UnitContext;
use super::{charge, guns, leader, manoeuvre, writing};
use crate::orders::Allegiance;
use crate::scenario::Kind;
use crate::view::{CombatEstimates, TerrainQueries, View};

/// Orders for each of the seat's units that can take them, each with its purpose as a comment.
pub fn orders(
    view: &View,
    estimates: &dyn CombatEstimates,
    terrain: &dyn TerrainQueries,
) -> String {
    let Some(side) = view.side() else {
        return String::new();
    };
    if view.track.is_deploying() {
        return String::new();
    }
    let mut situation = Situation::new(view, side, estimates, terrain);
    let assignments = assign(&situation);

    let mut lines = HashMap::new();
    for friend in order_of_deciding(&situation, &assignments) {
        let decision = decide(&situation, friend, &assignments[friend]);
        situation.record(friend, &decision);
        let id = situation.friends[friend].piece.id();
        lines.insert(id, writing::lines(&situation, friend, &decision));
    }

    let mut text = String::new();
    for piece in view.pieces() {
        if let Some(unit_lines) = lines.remove(&piece.id()) {
            text.push_str(&unit_lines);
        }
    }
    text
}

/// The friends that can take orders. Those in front choose their ground first, and leaders once
/// they know where the troops are going.
fn order_of_deciding(situation: &Situation, assignments: &[Assignment]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..situation.friends.len())
        .filter(|&friend| can_take_orders(situation.view, &situation.friends[friend]))
        .collect();
    order.sort_by_key(|&friend| {
        let unit = &situation.friends[friend];
        let still_to_go = unit.at().distance_squared(assignments[friend].at);
        (unit.is_leader(), still_to_go)
    });
    order
}

fn can_take_orders(view: &View, friend: &Friend) -> bool {
    view.allegiance_of(friend.piece) == Allegiance::Mine
        && !friend.is_pinned
        && (!view.track.is_midway() || friend.moves_second)
}

fn decide(situation: &Situation, friend: usize, assignment: &Assignment) -> Decision {
    let unit = UnitContext::new(situation, friend, assignment);
    match unit.piece.kind() {
        Kind::Leader => leader::decide(&unit),
        Kind::Artillery => guns::decide(&unit),
        Kind::Infantry | Kind::Cavalry => {
            charge::best_charge(&unit).unwrap_or_else(|| manoeuvre::decide(&unit))
        }
    }
}

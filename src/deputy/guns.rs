//! What artillery does. Guns fire from where they are if they can. Otherwise they look for a place
//! nearby, or follow the army.

use super::decision::{BestDecision, Decision, INERTIA, Motive, PlannedAction};
use super::exchange::Exchange;
use super::unit_context::{UnitContext, upright};
use crate::geometry::{INCH, Length, Point};
use crate::scenario::{Formation, Kind};

/// What staying is worth to guns that have a target, besides the fire itself.
const IN_ACTION_BONUS: i64 = 60;
/// The same for guns that have none.
const IDLE_BONUS: i64 = 10;
/// What it is worth to keep to the route of the guns' assignment.
const FOLLOWING_BONUS: i64 = 2 * INERTIA;
/// Guns stay in action until they take this many times what they deal.
const TOLERATED_LOSS_RATIO: i64 = 3;
/// Guns that are sited where they are wanted stay until they take this much.
const TOLERATED_WHEN_SITED: i64 = 150;
/// With fewer turns left than this, guns do not move.
const TURNS_TO_REDEPLOY: i64 = 4;
/// How many turns' march away guns look for a place.
const SEARCH_TURNS: i64 = 3;
/// How far guns keep behind their foremost infantry.
const BEHIND_INFANTRY: Length = 4 * INCH;

pub fn decide(unit: &UnitContext) -> Decision {
    let from = unit.at();
    let in_action = upright(Formation::Unlimbered);
    let here = unit.exchange(from, in_action);
    let stay = unit.decision(
        PlannedAction::Stand,
        from,
        in_action,
        here.target,
        Motive::Fire,
    );
    if should_stay(unit, here) {
        return stay;
    }
    let mut best = BestDecision {
        worth: worth_of_staying(here),
        decision: stay,
    };

    let stride = unit.brisk_stride();
    let onward = unit.along_route(stride);
    let nearest_allowed = nearest_allowed_to_front(unit);
    let around = (1..=SEARCH_TURNS).flat_map(|turns| unit.places_around(turns * stride));
    for to in around.chain([onward]) {
        if to == from || to.distance(unit.front()) < nearest_allowed {
            continue;
        }
        let there = unit.exchange(to, in_action);
        let cost_of_moving = INERTIA * to.distance(from) / stride.max(1);
        let mut worth = worth_of_new_site(there) - cost_of_moving;
        if to == onward {
            worth += FOLLOWING_BONUS;
        }
        if worth > best.worth && unit.situation.supporters(unit.friend, to).is_some() {
            best = BestDecision {
                worth,
                decision: move_to(unit, to, there),
            };
        }
    }
    best.decision
}

fn should_stay(unit: &UnitContext, here: Exchange) -> bool {
    // Guns that have been sited where they are wanted wait for the enemy to come to them.
    let is_sited = !unit.is_marching()
        && unit.piece.formation == Formation::Unlimbered
        && unit.assignment.is_defensive;
    here.dealt > here.taken / TOLERATED_LOSS_RATIO
        || unit.situation.turns_left < TURNS_TO_REDEPLOY
        || (is_sited && here.taken < TOLERATED_WHEN_SITED)
}

/// Guns that are in action count their fire double, and the enemy's half.
fn worth_of_staying(here: Exchange) -> i64 {
    if here.dealt > 0 {
        2 * here.dealt - here.taken / 2 + IN_ACTION_BONUS
    } else {
        IDLE_BONUS - here.taken
    }
}

/// Fire from a new site counts half as much again.
fn worth_of_new_site(there: Exchange) -> i64 {
    there.dealt * 3 / 2 - there.taken
}

/// Guns go forward only behind their infantry.
fn nearest_allowed_to_front(unit: &UnitContext) -> Length {
    let front = unit.front();
    let mut nearest = unit.at().distance(front);
    for friend in &unit.situation.friends {
        if friend.piece.kind() == Kind::Infantry {
            nearest = nearest.min(friend.destination.distance(front) + BEHIND_INFANTRY);
        }
    }
    nearest
}

/// The guns unlimber there only if they will have something to fire at.
fn move_to(unit: &UnitContext, to: Point, there: Exchange) -> Decision {
    let action = PlannedAction::Move(unit.capabilities.brisk);
    if there.dealt == 0 {
        let stance = upright(Formation::Limbered);
        unit.decision(action, to, stance, there.target, unit.assignment_motive())
    } else {
        let stance = upright(Formation::Unlimbered);
        unit.decision(action, to, stance, there.target, Motive::Fire)
    }
}

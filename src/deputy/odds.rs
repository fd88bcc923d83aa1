//! The chance that a friend's charge wins, counting the help that it can expect.

use super::situation::{Friend, Situation};
use crate::model::Aspect;

pub const EVEN_ODDS: i64 = 50;
const CERTAINTY: i64 = 100;
/// No help improves odds as bad as these.
const HOPELESS_ODDS: i64 = 10;
/// Friends who have not charged are counted on only at these odds or better.
const ODDS_WORTH_JOINING: i64 = 45;
/// What is added to the odds when a friend is charging or fighting the same foe.
const HELP_GIVEN: i64 = 20;
/// What is added when a friend is only placed to.
const HELP_AT_HAND: i64 = 10;

pub fn charge_odds(situation: &Situation, friend: usize, foe: usize) -> i64 {
    let piece = situation.friends[friend].piece;
    let enemy = &situation.foes[foe];
    let is_engaged = enemy.chargers > 0;

    // One who is being fought already has no front to spare.
    let worst_aspect = if is_engaged {
        Aspect::Flank
    } else {
        Aspect::Front
    };
    let aspect = situation
        .terrain
        .aspect(piece, enemy.piece)
        .max(worst_aspect);
    let stance = situation.stance_of(enemy, piece.pose.at);
    let odds = situation
        .estimates
        .charge_chance(piece, enemy.piece, aspect, stance);

    let is_help_at_hand = || {
        let mut allies = situation.other_friends(friend);
        allies.any(|ally| could_join(situation, ally, foe))
    };
    let help = if odds <= HOPELESS_ODDS {
        0
    } else if is_engaged {
        HELP_GIVEN
    } else if odds >= ODDS_WORTH_JOINING && is_help_at_hand() {
        HELP_AT_HAND
    } else {
        0
    };
    (odds + help).min(CERTAINTY)
}

fn could_join(situation: &Situation, ally: &Friend, foe: usize) -> bool {
    let Some(reach) = ally.capabilities.charge else {
        return false;
    };
    let is_free = ally.destination == ally.at() && !ally.is_pinned;
    is_free && situation.range(ally.destination, foe) <= reach
}

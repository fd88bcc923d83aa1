//! The chance that a friend's charge wins, counting the help that it can expect.

use super::situation::{Friend, Situation};
use crate::view::Help;

pub const EVEN_ODDS: i64 = 50;

pub fn charge_odds(situation: &Situation, friend: usize, foe: usize) -> i64 {
    let enemy = &situation.foes[foe];
    let mut allies = situation.other_friends(friend);
    let help = if enemy.chargers > 0 {
        Help::Engaged
    } else {
        Help::None
    };
    situation
        .judgement()
        .charge_odds(situation.friends[friend].piece, enemy.piece, help, || {
            allies.any(|ally| could_join(situation, ally, foe))
        })
}

fn could_join(situation: &Situation, ally: &Friend, foe: usize) -> bool {
    let Some(reach) = ally.capabilities.charge else {
        return false;
    };
    let is_free = ally.destination == ally.at() && !ally.is_pinned;
    is_free && situation.range(ally.destination, foe) <= reach
}

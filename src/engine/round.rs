//! Opens a battle, and plays one round of it: the outline of a turn under every rule set.

use super::battle::Battle;
use super::contract::{Half, Rules};
use super::deployment;
use super::missions;
use super::play::Play;
use crate::dice::{Dice, Digest};
use crate::model::Event;
use crate::scenario::{CounterMoves, Scenario};

/// The battle that a scenario starts with, and the events that settle its opening position.
pub fn open(rules: &dyn Rules, scenario: &Scenario) -> (Battle, Vec<Event>) {
    let mut no_dice = Digest::default();
    let mut play = Play::new(Battle::new(scenario), &mut no_dice);
    if !play.battle.track.is_deploying() {
        deployment::settle_opening_position(&mut play, rules);
    }
    (play.battle, play.events)
}

/// Plays one round: a whole turn or, where live counter-moves are owed, half of one.
pub fn play(rules: &dyn Rules, battle: Battle, dice: &mut dyn Dice) -> (Battle, Vec<Event>) {
    let mut play = Play::new(battle, dice);
    if play.battle.track.is_deploying() {
        deployment::deploy(&mut play, rules);
    } else {
        play_turn(&mut play, rules);
    }
    (play.battle, play.events)
}

/// Plays on until the turn ends, or has to wait for live counter-moves.
fn play_turn(play: &mut Play, rules: &dyn Rules) {
    if !play.battle.track.is_midway() {
        rules.resolve(play, Half::First);
        let is_live = play.battle.settings.counter_moves == CounterMoves::Live;
        if is_live && !play.battle.owing().is_empty() {
            return;
        }
    }
    rules.resolve(play, Half::Second);
    missions::review(play);
    let turn = play.battle.track.turn_in_hand();
    rules.victory().end_turn(play, turn);
}

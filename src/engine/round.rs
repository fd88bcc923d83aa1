//! Opens a battle, and plays one round of it.

use super::battle::Battle;
use super::contract::{Half, Rules};
use super::deployment;
use super::play::Play;
use crate::dice::{Dice, Digest};
use crate::model::Event;
use crate::scenario::{CounterMoves, Scenario};

/// The battle that a scenario starts with, and the events that settle what is already so.
pub fn open(rules: &dyn Rules, scenario: &Scenario) -> (Battle, Vec<Event>) {
    let mut no_dice = Digest::default();
    let mut play = Play::new(Battle::new(scenario), &mut no_dice);
    if !play.battle.track.is_deploying() {
        deployment::complete(&mut play, rules);
    }
    (play.battle, play.events)
}

/// Plays one round: a whole turn or, where live counter-moves are owed, half of one.
pub fn play(rules: &dyn Rules, battle: Battle, dice: &mut dyn Dice) -> (Battle, Vec<Event>) {
    let mut play = Play::new(battle, dice);
    if play.battle.track.is_deploying() {
        deployment::deploy(&mut play, rules);
        return (play.battle, play.events);
    }
    if !play.battle.track.is_midway() {
        rules.resolve(&mut play, Half::First);
        let is_live = play.battle.settings.counter_moves == CounterMoves::Live;
        if is_live && !play.battle.owing().is_empty() {
            return (play.battle, play.events);
        }
    }
    rules.resolve(&mut play, Half::Second);
    let turn = play.battle.track.turn_in_hand();
    rules.victory().reckon(&mut play, turn);
    (play.battle, play.events)
}

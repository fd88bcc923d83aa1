//! R16: the melee. Each side of a fight adds up its points and dice, and the loser runs.

use std::collections::BTreeSet;

use super::casualties;
use super::house::{House, Rifle};
use crate::engine::Battle;
use crate::engine::Play;
use crate::engine::Unit;
use crate::model::{Aspect, Cause, Event, Fighter, Piece};
use crate::scenario::{Kind, PerSide, SideIndex};

const DICE_PER_UNIT: u32 = 3;

pub fn resolve(rules: &Rifle, play: &mut Play) {
    play.end_contacts(|unit| !unit.stands());
    for units in fights(&play.battle) {
        fight(&rules.house, play, &units);
    }
}

/// The units of each fight: those who are joined by a chain of contacts.
fn fights(battle: &Battle) -> Vec<Vec<usize>> {
    let mut unplaced: BTreeSet<usize> = battle.numbers_where(Unit::is_pinned).into_iter().collect();
    let mut fights = Vec::new();
    while let Some(first) = unplaced.pop_first() {
        let mut fight = vec![first];
        let mut next = 0;
        while let Some(&number) = fight.get(next) {
            for &id in &battle.units[number].opponents {
                if let Some(opponent) = battle.find(id)
                    && unplaced.remove(&opponent)
                {
                    fight.push(opponent);
                }
            }
            next += 1;
        }
        fight.sort_unstable();
        fights.push(fight);
    }
    fights
}

fn fight(house: &House, play: &mut Play, units: &[usize]) {
    let mut parties: PerSide<Vec<usize>> = PerSide::default();
    for &number in units {
        let side = play
            .battle
            .settings
            .index_of(play.battle.units[number].side());
        parties[side].push(number);
    }
    let mut fighters: PerSide<Vec<Fighter>> = PerSide::default();
    let mut totals: PerSide<u32> = PerSide::default();
    for side in SideIndex::BOTH {
        for &number in &parties[side] {
            let fighter = roll_for(house, play, number);
            totals[side] += fighter.total();
            fighters[side].push(fighter);
        }
    }
    let winner = SideIndex::with_more(totals);
    let winner_id = winner.map(|side| play.battle.settings.sides[side].id);
    play.emit(Event::Fought {
        sides: fighters,
        winner: winner_id,
    });
    let Some(winner) = winner else { return };
    let loser = winner.other();

    let margin = totals[winner] - totals[loser];
    let losses = (margin / house.margin_per_loss.0).max(1);
    let loser_losses = share_out(&play.battle, &parties[loser], losses);
    let half_as_many = loser_losses.iter().sum::<u32>() / 2;
    let winner_losses = share_out(&play.battle, &parties[winner], half_as_many);
    for (&number, figures) in parties[winner].iter().zip(winner_losses) {
        casualties::credit_winner(play, play.battle.units[number].id());
        casualties::inflict(play, number, figures, Cause::Melee);
    }
    for (&number, figures) in parties[loser].iter().zip(loser_losses) {
        casualties::defeat(play, number, figures);
    }
}

fn roll_for(house: &House, play: &mut Play, number: usize) -> Fighter {
    let unit = &play.battle.units[number];
    let (bonus, aspect) = best_attack(&play.battle, unit);
    let points = points_per_figure(house, unit.kind()) * unit.piece.present;
    let unit = unit.id();
    let roll = play.roll("melee", unit, "fight", DICE_PER_UNIT, 6);
    Fighter {
        unit,
        points,
        aspect,
        bonus,
        roll,
    }
}

/// The largest bonus among the attacks that the unit made, and the aspect that earns it.
fn best_attack(battle: &Battle, unit: &Unit) -> (u32, Aspect) {
    let mut best = (0, Aspect::Front);
    for contact in &battle.contacts {
        if contact.attacker == unit.id()
            && let Some(defender) = battle.unit(contact.defender)
        {
            let bonus = aspect_bonus(contact.aspect, &defender.piece);
            best = best.max((bonus, contact.aspect));
        }
    }
    best
}

pub fn points_per_figure(house: &House, kind: Kind) -> u32 {
    match kind {
        Kind::Infantry => 1,
        Kind::Cavalry => 2,
        Kind::Artillery | Kind::Leader => house.gunner_points.0,
    }
}

/// The points for an attack on that side of `defender`.
pub fn aspect_bonus(aspect: Aspect, defender: &Piece) -> u32 {
    let per_base = match aspect {
        Aspect::Front => 0,
        Aspect::Flank => 2,
        Aspect::Rear => 4,
    };
    per_base * defender.spec.base.needed_for(defender.present)
}

/// Shares losses out a figure at a time, each to whichever unit then has most men.
fn share_out(battle: &Battle, units: &[usize], losses: u32) -> Vec<u32> {
    let mut shares = vec![0; units.len()];
    for _ in 0..losses {
        let men_left = |place: usize| battle.units[units[place]].piece.present - shares[place];
        // Reversed, so that the first of equals takes the loss.
        let strongest = (0..units.len()).rev().max_by_key(|&place| men_left(place));
        match strongest {
            Some(place) if men_left(place) > 0 => shares[place] += 1,
            _ => break,
        }
    }
    shares
}

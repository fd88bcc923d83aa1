//! Objectives, the score and the end of the battle (R19).

use serde::Deserialize;

use super::battle::{Battle, Play, Unit};
use super::house::{Margin, Number};
use super::layout::Layout;
use crate::geometry::{Bounds, Grid};
use crate::id::Id;
use crate::scenario::Kind;
use crate::view::{Event, Outcome, Phase, Score};

#[derive(Deserialize)]
pub struct Victory {
    pub break_percent: Number<1, 100>,
    pub hold_within: Margin,
    pub losses_per_point: Number<1, 1000>,
}

/// What a unit counts for: how much of it is lost, out of how much.
pub type Toll = fn(&Unit) -> (u32, u32);

pub fn by_figures(unit: &Unit) -> (u32, u32) {
    (unit.lost, unit.figures)
}

/// Leaders do not count.
pub fn by_units(unit: &Unit) -> (u32, u32) {
    (u32::from(unit.status.is_gone()), u32::from(unit.kind != Kind::Leader))
}

impl Victory {
    /// Ends turn `turn`; turn 0 is the opening position.
    pub fn reckon(&self, play: &mut Play, turn: u32, toll: Toll) {
        play.emit(Event::Phase(Phase::Reckoning));
        let terms = play.battle.terms.clone();
        let tolls = terms.sides.each_ref().map(|side| {
            let units = play.battle.units.iter().filter(|unit| unit.side == side.id);
            units.map(toll).fold((0, 0), |sum, (lost, all)| (sum.0 + lost, sum.1 + all))
        });
        let is_broken = tolls.map(|(lost, all)| lost > 0 && lost * 100 >= all * self.break_percent.0);
        let layout = Layout::of(&play.battle);
        for objective in 0..play.battle.holders.len() {
            let holder = self.holder(&play.battle, &layout, objective);
            // A broken army leaves the field, and what it held with it.
            let side = holder.filter(|&side| !is_broken[terms.rank(side)] || is_broken == [true; 2]);
            if side != play.battle.holders[objective] {
                play.emit(Event::Held { objective, side });
            }
        }
        let score = [0, 1].map(|rank| {
            let held = play.battle.field.objectives.iter().zip(&play.battle.holders);
            let held = held.filter(|(_, holder)| **holder == Some(terms.sides[rank].id));
            Score {
                objectives: held.map(|(objective, _)| objective.points).sum(),
                losses: tolls[1 - rank].0 / self.losses_per_point.0,
            }
        });
        play.emit(Event::Ended { turn, score });
        if turn >= terms.turns || is_broken.contains(&true) {
            let standing = [0, 1].map(|rank| (!is_broken[rank], score[rank].total()));
            let winner = (standing[0] != standing[1]).then(|| terms.sides[usize::from(standing[1] > standing[0])].id);
            let broken = (0..2).filter(|&rank| is_broken[rank]).map(|rank| terms.sides[rank].id).collect();
            play.emit(Event::Over(Outcome { winner, broken, conceded: false }));
        }
    }

    /// The side that alone has troops near an objective takes it, and keeps it until the other does.
    fn holder(&self, battle: &Battle, layout: &Layout, objective: usize) -> Option<Id> {
        let (at, reach) = (battle.field.objectives[objective].at, self.hold_within.0);
        let near = layout.near(Bounds::around([at]).grown(reach));
        let near = near
            .filter(|&unit| battle.units[unit].stands() && battle.field.grid.gap_to(&layout.blocks[unit], at) <= reach);
        let mut sides = near.map(|unit| battle.units[unit].side);
        sides.next().filter(|&first| sides.all(|side| side == first)).or(battle.holders[objective])
    }

    /// `noun` is what a side's strength is counted in.
    pub fn guide(&self, noun: &str, grid: &Grid) -> String {
        format!(
            "You take an objective by being the only side with troops within {} of it, and keep it until the enemy \
             does the same. You score its points, and a point for {} the enemy loses. A side that has lost {}% \
             of its {noun}s is beaten at once; otherwise the higher score wins after the last turn.",
            if grid.is_board() {
                crate::words::count(self.hold_within.0 / Grid::CELL, grid.noun())
            } else {
                self.hold_within.to_string()
            },
            crate::words::every(self.losses_per_point.0, noun),
            self.break_percent.0
        )
    }
}

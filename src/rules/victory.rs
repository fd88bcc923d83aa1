//! Objectives, the score and the end of the battle (R19).

use serde::Deserialize;

use super::battle::{Battle, Play, Unit};
use super::fog;
use super::house::{Margin, Number};
use super::layout::Layout;
use crate::geometry::{Bounds, Grid, Point};
use crate::scenario::Kind;
use crate::view::{Event, Outcome, Phase, Score, Status};

#[derive(Deserialize)]
pub struct Victory {
    pub break_percent: Number<1, 100>,
    pub hold_within: Margin,
    pub losses_per_point: Number<1, 1000>,
    /// Whether strength is counted in figures, and not in units.
    #[serde(skip)]
    pub counts_figures: bool,
}

impl Victory {
    /// What a unit counts for: how much of it is lost, out of how much.
    fn toll(&self, unit: &Unit) -> (u32, u32) {
        if self.counts_figures {
            return (unit.lost, unit.figures);
        }
        // Leaders do not count, and nor does a unit that the umpire took away.
        let counts = unit.kind != Kind::Leader && unit.status != Status::Withdrawn;
        (u32::from(counts && unit.status.is_gone()), u32::from(counts))
    }
    /// Ends turn `turn`; turn 0 is the opening position.
    pub fn reckon(&self, play: &mut Play, turn: u32) {
        let layout = Layout::of(&play.battle);
        let near: Vec<_> = play
            .battle
            .field
            .objectives
            .iter()
            .map(|objective| self.near(&play.battle, &layout, objective.at))
            .collect();
        // F5: troops who dispute an objective see each other.
        let is_disputed = |units: &&Vec<usize>| units.iter().any(|&unit| !layout.are_friends(unit, units[0]));
        fog::look_with(play, &near.iter().filter(is_disputed).flatten().copied().collect::<Vec<_>>());
        play.emit(Event::Phase(Phase::Reckoning));
        let terms = play.battle.terms.clone();
        let tolls = terms.sides.each_ref().map(|side| {
            let units = play.battle.units.iter().filter(|unit| unit.side == side.id);
            units.map(|unit| self.toll(unit)).fold((0, 0), |sum, (lost, all)| (sum.0 + lost, sum.1 + all))
        });
        let is_broken = tolls.map(|(lost, all)| lost > 0 && lost * 100 >= all * self.break_percent.0);
        for (objective, near) in near.iter().enumerate() {
            // The side that alone has troops near an objective takes it, and keeps it until the other does.
            let mut sides = near.iter().map(|&unit| play.battle.units[unit].side);
            let holder =
                sides.next().filter(|&first| sides.all(|side| side == first)).or(play.battle.holders[objective]);
            // A broken army leaves the field, and what it held with it.
            let side = holder.filter(|&side| !is_broken[terms.rank(side)] || is_broken == [true; 2]);
            if side != play.battle.holders[objective] {
                play.emit(Event::Held { objective, side });
            }
            for (rank, watcher) in terms.sides.iter().enumerate() {
                let battle = &play.battle;
                let can_tell =
                    near.iter().any(|&unit| battle.units[unit].side == watcher.id || battle.units[unit].is_seen);
                if battle.has_fog && can_tell && battle.beliefs[rank][objective] != side {
                    play.emit(Event::Learned { side: watcher.id, objective, holder: side });
                }
            }
        }
        let score = [0, 1].map(|rank| Score {
            objectives: play.battle.field.points_held(&play.battle.holders, terms.sides[rank].id),
            losses: tolls[1 - rank].0 / self.losses_per_point.0,
        });
        play.emit(Event::Ended { turn, score });
        if turn >= terms.turns || is_broken.contains(&true) {
            let standing = [0, 1].map(|rank| (!is_broken[rank], score[rank].total()));
            let winner = (standing[0] != standing[1]).then(|| terms.sides[usize::from(standing[1] > standing[0])].id);
            let broken = (0..2).filter(|&rank| is_broken[rank]).map(|rank| terms.sides[rank].id).collect();
            play.emit(Event::Over(Outcome { winner, broken, ..Outcome::default() }));
        }
    }

    /// The troops near enough to an objective to hold it.
    fn near(&self, battle: &Battle, layout: &Layout, at: Point) -> Vec<usize> {
        let reach = self.hold_within.0;
        let near = layout.near(Bounds::around([at]).grown(reach));
        near.filter(|&unit| battle.units[unit].stands() && battle.field.grid.gap_to(&layout.blocks[unit], at) <= reach)
            .collect()
    }

    pub fn guide(&self, grid: &Grid) -> String {
        let noun = if self.counts_figures { "figure" } else { "unit" };
        format!(
            "You take an objective by being the only side with troops within {} of it, and keep it until the enemy \
             does the same. You score its points, and a point for {} the enemy loses. A side that has lost {}% \
             of its {noun}s is beaten at once; otherwise the higher score wins after the last turn.",
            grid.span(self.hold_within.0),
            crate::words::every(self.losses_per_point.0, noun),
            self.break_percent.0
        )
    }
}

//! Objectives, the score and the end of the battle (R19).

use serde::Deserialize;

use super::battle::Battle;
use super::fog;
use super::house::{Margin, Number};
use super::play::Play;
use super::spatial_index::SpatialIndex;
use crate::geometry::{Bounds, Grid, Point};
use crate::model::{Event, Outcome, Phase, Piece, Score, Status};
use crate::scenario::Kind;
use crate::view::ArmyLosses;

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
    fn toll(&self, piece: &Piece) -> (u32, u32) {
        let is_withdrawn = piece.status == Status::Withdrawn;
        if self.counts_figures {
            // The dead of a unit that the umpire took away stay dead, and the living are no longer in the army.
            return (piece.lost, if is_withdrawn { piece.lost } else { piece.spec.figures });
        }
        let counts = piece.kind() != Kind::Leader && !is_withdrawn;
        (u32::from(counts && piece.status.is_gone()), u32::from(counts))
    }

    /// How near to breaking an army of these units is.
    pub fn strain<'a>(&self, pieces: impl Iterator<Item = &'a Piece>) -> ArmyLosses {
        let (mut lost, mut all, mut had_troops, mut has_troops) = (0, 0, false, false);
        for piece in pieces.filter(|piece| piece.kind() != Kind::Leader) {
            let toll = self.toll(piece);
            (lost, all) = (lost + toll.0, all + toll.1);
            had_troops = true;
            has_troops |= !piece.status.is_gone();
        }
        let limit = if had_troops && !has_troops { lost } else { (all * self.break_percent.0).div_ceil(100).max(1) };
        let noun = if self.counts_figures { "figure" } else { "unit" };
        ArmyLosses { lost, all, limit, percent: self.break_percent.0, noun, is_known: true }
    }

    fn strains(&self, battle: &Battle) -> [ArmyLosses; 2] {
        let pieces = || battle.units.iter().map(|unit| &unit.piece);
        battle.settings.sides.each_ref().map(|side| self.strain(pieces().filter(|piece| piece.side() == side.id)))
    }

    pub fn score(&self, battle: &Battle) -> [Score; 2] {
        let strains = self.strains(battle);
        [0, 1].map(|rank| Score {
            objectives: battle.field.points_held(&battle.holders, battle.settings.sides[rank].id),
            losses: strains[1 - rank].lost / self.losses_per_point.0,
        })
    }

    /// How the battle would end if it ended now.
    pub fn outcome(&self, battle: &Battle) -> Outcome {
        let (is_broken, sides) = (self.strains(battle).map(ArmyLosses::is_broken), &battle.settings.sides);
        let standing = [0, 1].map(|rank| (!is_broken[rank], battle.score[rank].total()));
        let winner = (standing[0] != standing[1]).then(|| sides[usize::from(standing[1] > standing[0])].id);
        let broken = (0..2).filter(|&rank| is_broken[rank]).map(|rank| sides[rank].id).collect();
        Outcome { winner, broken, ..Outcome::default() }
    }

    /// Ends turn `turn`; turn 0 is the opening position.
    pub fn reckon(&self, play: &mut Play, turn: u32) {
        self.settle_objectives(play);
        play.emit(Event::Ended { turn, score: self.score(&play.battle) });
        let outcome = self.outcome(&play.battle);
        if turn >= play.battle.settings.turns || !outcome.broken.is_empty() {
            play.emit(Event::Over(outcome));
        }
    }

    pub fn settle_objectives(&self, play: &mut Play) {
        let index = SpatialIndex::of(&play.battle);
        let objectives = play.battle.field.objectives.iter();
        let near: Vec<_> = objectives.map(|objective| self.near(&play.battle, &index, objective.at)).collect();
        // F5: troops who dispute an objective see each other.
        let is_disputed = |units: &&Vec<usize>| units.iter().any(|&unit| !index.are_friends(unit, units[0]));
        fog::look_with(play, &near.iter().filter(is_disputed).flatten().copied().collect::<Vec<_>>());
        play.emit(Event::Phase(Phase::Reckoning));
        let settings = play.battle.settings.clone();
        let is_broken = self.strains(&play.battle).map(ArmyLosses::is_broken);
        for (objective, near) in near.iter().enumerate() {
            // The side that alone has troops near an objective takes it, and keeps it until the other does.
            let mut sides = near.iter().map(|&unit| play.battle.units[unit].side());
            let holder =
                sides.next().filter(|&first| sides.all(|side| side == first)).or(play.battle.holders[objective]);
            // A broken army leaves the field, and what it held with it.
            let side = holder.filter(|&side| !is_broken[settings.rank(side)] || is_broken == [true; 2]);
            if side != play.battle.holders[objective] {
                play.emit(Event::Held { objective, side });
            }
            for (rank, watcher) in settings.sides.iter().enumerate() {
                let battle = &play.battle;
                let can_tell =
                    near.iter().any(|&unit| battle.units[unit].side() == watcher.id || battle.units[unit].is_seen);
                if battle.has_fog && can_tell && battle.beliefs[rank][objective] != side {
                    play.emit(Event::Learned { side: watcher.id, objective, holder: side });
                }
            }
        }
    }

    /// The troops near enough to an objective to hold it.
    fn near(&self, battle: &Battle, index: &SpatialIndex, at: Point) -> Vec<usize> {
        let reach = self.hold_within.0;
        let near = index.near(Bounds::around([at]).grown(reach));
        near.filter(|&unit| battle.units[unit].stands() && battle.field.grid.gap_to(&index.blocks[unit], at) <= reach)
            .collect()
    }

    pub fn guide(&self, grid: &Grid) -> String {
        let noun = if self.counts_figures { "figure" } else { "unit" };
        format!(
            "You take an objective by being the only side with troops within {} of it, and keep it until the enemy \
             does the same. You score its points, and a point for {} the enemy loses. A side that has lost {}% \
             of its {noun}s is beaten at once; otherwise the higher score wins after the last turn.",
            grid.span(self.hold_within.0),
            crate::text::every(self.losses_per_point.0, noun),
            self.break_percent.0
        )
    }
}

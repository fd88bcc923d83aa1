//! Objectives, the score and the end of the battle (R19). Every rule set ends a turn in this way.

use serde::Deserialize;

use super::battle::Battle;
use super::fog;
use super::house::{Margin, Number};
use super::play::Play;
use super::spatial_index::SpatialIndex;
use crate::geometry::{Bounds, Grid, Point};
use crate::id::SideId;
use crate::model::{Event, Outcome, Phase, Piece, Score, Status};
use crate::scenario::{Kind, PerSide, SideIndex};
use crate::text::every;
use crate::view::ArmyLosses;

/// The house values that decide who wins.
#[derive(Deserialize)]
pub struct Victory {
    /// An army breaks when it has lost this share of its strength.
    pub break_percent: Number<1, 100>,
    /// How near troops must be to an objective to hold it.
    pub hold_within: Margin,
    pub losses_per_point: Number<1, 1000>,
    /// Whether strength is counted in figures, and not in units.
    #[serde(skip)]
    pub counts_figures: bool,
}

/// What one unit adds to its army's count.
struct UnitLosses {
    lost: u32,
    out_of: u32,
}

/// How well a side has done. The better compares greater, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SideResult {
    is_unbroken: bool,
    points: u32,
}

impl Victory {
    /// Settles the objectives and the score, and ends the battle if it is over. Turn 0 is the
    /// opening position.
    pub fn end_turn(&self, play: &mut Play, turn: u32) {
        self.settle_objectives(play);
        let score = self.score(&play.battle);
        play.emit(Event::Ended { turn, score });
        let outcome = self.outcome(&play.battle);
        if turn >= play.battle.settings.turns || !outcome.broken.is_empty() {
            play.emit(Event::Over(outcome));
        }
    }

    pub fn score(&self, battle: &Battle) -> PerSide<Score> {
        let losses = self.losses_by_side(battle);
        SideIndex::BOTH.map(|side| Score {
            objectives: battle
                .field
                .points_held(&battle.holders, battle.settings.sides[side].id),
            losses: losses[side.other()].lost / self.losses_per_point.0,
        })
    }

    /// How the battle would end if it ended now.
    pub fn outcome(&self, battle: &Battle) -> Outcome {
        let id_of = |side: SideIndex| battle.settings.sides[side].id;
        let is_broken = self.losses_by_side(battle).map(ArmyLosses::is_broken);
        let results = SideIndex::BOTH.map(|side| SideResult {
            is_unbroken: !is_broken[side],
            points: battle.score[side].total(),
        });
        let broken = SideIndex::BOTH.into_iter().filter(|&side| is_broken[side]);
        Outcome {
            winner: SideIndex::with_more(results).map(id_of),
            broken: broken.map(id_of).collect(),
            ..Outcome::default()
        }
    }

    /// How near to breaking an army of these units is.
    pub fn army_losses<'a>(&self, pieces: impl Iterator<Item = &'a Piece>) -> ArmyLosses {
        let mut lost = 0;
        let mut all = 0;
        let mut had_troops = false;
        let mut has_troops = false;
        for piece in pieces.filter(|piece| piece.kind() != Kind::Leader) {
            let losses = self.unit_losses(piece);
            lost += losses.lost;
            all += losses.out_of;
            had_troops = true;
            if !piece.status.is_gone() {
                has_troops = true;
            }
        }
        let percent = self.break_percent.0;
        // An army with nobody left is broken, however few of them were lost in the fighting.
        let limit = if had_troops && !has_troops {
            lost
        } else {
            (all * percent).div_ceil(100).max(1)
        };
        ArmyLosses {
            lost,
            all,
            limit,
            percent,
            noun: self.noun(),
            is_known: true,
        }
    }

    fn unit_losses(&self, piece: &Piece) -> UnitLosses {
        let is_withdrawn = piece.status == Status::Withdrawn;
        if self.counts_figures {
            // The dead of a unit that the umpire took away stay dead, and the living are no longer
            // in the army.
            let out_of = if is_withdrawn {
                piece.lost
            } else {
                piece.spec.figures
            };
            UnitLosses {
                lost: piece.lost,
                out_of,
            }
        } else if is_withdrawn {
            UnitLosses { lost: 0, out_of: 0 }
        } else if piece.status.is_gone() {
            UnitLosses { lost: 1, out_of: 1 }
        } else {
            UnitLosses { lost: 0, out_of: 1 }
        }
    }

    fn losses_by_side(&self, battle: &Battle) -> PerSide<ArmyLosses> {
        battle.settings.sides.each_ref().map(|side| {
            let pieces = battle.units.iter().map(|unit| &unit.piece);
            self.army_losses(pieces.filter(|piece| piece.side() == side.id))
        })
    }

    /// What strength is counted in.
    fn noun(&self) -> &'static str {
        if self.counts_figures {
            "figure"
        } else {
            "unit"
        }
    }

    /// Settles who holds each objective, and under fog who knows it.
    pub fn settle_objectives(&self, play: &mut Play) {
        let battle = &play.battle;
        let index = SpatialIndex::of(battle);
        let objectives = battle.field.objectives.iter();
        let troops_by_objective: Vec<Vec<usize>> = objectives
            .map(|objective| self.troops_near(battle, &index, objective.at))
            .collect();

        // F5: troops who dispute an objective see each other.
        let mut disputing = Vec::new();
        for troops in &troops_by_objective {
            if troops
                .iter()
                .any(|&unit| !index.are_friends(unit, troops[0]))
            {
                disputing.extend_from_slice(troops);
            }
        }
        fog::look_revealing(play, &disputing);

        play.emit(Event::Phase(Phase::Reckoning));
        let is_broken = self.losses_by_side(&play.battle).map(ArmyLosses::is_broken);
        for (objective, troops) in troops_by_objective.iter().enumerate() {
            let holder = new_holder(&play.battle, objective, troops, is_broken);
            if holder != play.battle.holders[objective] {
                play.emit(Event::Held {
                    objective,
                    side: holder,
                });
            }
            if play.battle.has_fog {
                update_beliefs(play, objective, troops, holder);
            }
        }
    }

    /// The troops near enough to an objective to hold it.
    fn troops_near(&self, battle: &Battle, index: &SpatialIndex, at: Point) -> Vec<usize> {
        let reach = self.hold_within.0;
        let can_hold = |&unit: &usize| {
            battle.units[unit].stands()
                && battle.field.grid.gap_to(&index.blocks[unit], at) <= reach
        };
        index
            .near(Bounds::around([at]).grown(reach))
            .filter(can_hold)
            .collect()
    }

    /// The paragraph on winning, for a briefing.
    pub fn guide(&self, grid: &Grid) -> String {
        let noun = self.noun();
        format!(
            "You take an objective by being the only side with troops within {} of it, and keep \
             it until the enemy does the same. You score its points, and a point for {} the enemy \
             loses. A side that has lost {}% of its {noun}s is beaten at once; otherwise the \
             higher score wins after the last turn.",
            grid.span(self.hold_within.0),
            every(self.losses_per_point.0, noun),
            self.break_percent.0
        )
    }
}

/// The side that alone has troops near an objective takes it, and keeps it until the other does.
fn new_holder(
    battle: &Battle,
    objective: usize,
    troops: &[usize],
    is_broken: PerSide<bool>,
) -> Option<SideId> {
    let holder = only_side_among(battle, troops).or(battle.holders[objective])?;
    // A broken army leaves the field, and what it held with it, unless its enemy is broken too.
    let side = battle.settings.index_of(holder);
    if is_broken[side] && !is_broken[side.other()] {
        return None;
    }
    Some(holder)
}

fn only_side_among(battle: &Battle, troops: &[usize]) -> Option<SideId> {
    let mut sides = troops.iter().map(|&unit| battle.units[unit].side());
    let first = sides.next()?;
    sides.all(|side| side == first).then_some(first)
}

/// F5: a side learns who holds an objective if it has troops there, or sees the enemy's.
fn update_beliefs(play: &mut Play, objective: usize, troops: &[usize], holder: Option<SideId>) {
    for side_index in SideIndex::BOTH {
        let battle = &play.battle;
        let side = battle.settings.sides[side_index].id;
        let can_tell = troops.iter().any(|&number| {
            let unit = &battle.units[number];
            unit.side() == side || unit.is_seen
        });
        if can_tell && battle.beliefs[side_index][objective] != holder {
            play.emit(Event::Learned {
                side,
                objective,
                holder,
            });
        }
    }
}

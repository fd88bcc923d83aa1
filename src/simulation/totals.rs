//! What many simulated battles add up to: who won, how long they took and where the losses fell.

use std::collections::BTreeMap;

use crate::engine::Battle;
use crate::geometry::Point;
use crate::id::UnitId;
use crate::model::Event;
use crate::scenario::{Kind, PerSide, SideIndex};

#[derive(Debug, Default, PartialEq)]
pub struct SimulationTotals {
    pub games: u32,
    pub wins: PerSide<u32>,
    pub draws: u32,
    /// The battles in which each side was broken.
    pub broken: PerSide<u32>,
    /// How many battles lasted each number of turns.
    pub lengths: BTreeMap<u32, u32>,
    /// The figures that each side put in the field, over all battles.
    figures: PerSide<u64>,
    /// Those of them that were lost or left play.
    figures_lost: PerSide<u64>,
    /// The losses in each cell, by its centre.
    pub losses_by_cell: BTreeMap<Point, u32>,
}

impl SimulationTotals {
    /// Notes where a round's losses fell. `battle` is as the round left it.
    pub(super) fn count_round(&mut self, battle: &Battle, events: &[Event]) {
        let grid = &battle.field.grid;
        // Those who were hit may have run since, so what counts is where they stood at the time.
        let mut positions: BTreeMap<UnitId, Point> = BTreeMap::new();
        for event in events {
            if let Event::Moved(movement) = event
                && let Some(&end) = movement.path.last()
            {
                positions.insert(movement.unit, end);
            }
            if let Event::Lost { figures, .. } = event
                && let Some(unit) = event.unit().and_then(|id| battle.unit(id))
            {
                let at = positions
                    .get(&unit.id())
                    .copied()
                    .unwrap_or(unit.now.start.at);
                *self
                    .losses_by_cell
                    .entry(grid.centre(grid.cell(at)))
                    .or_default() += figures;
            }
        }
    }

    /// Counts a battle that is over.
    pub(super) fn count_result(&mut self, battle: &Battle) {
        let settings = &battle.settings;
        let outcome = battle.outcome.clone().unwrap_or_default();
        self.games += 1;
        match outcome.winner {
            Some(side) => self.wins[settings.index_of(side)] += 1,
            None => self.draws += 1,
        }
        for side in outcome.broken {
            self.broken[settings.index_of(side)] += 1;
        }
        *self.lengths.entry(battle.track.turn).or_default() += 1;
        for unit in battle
            .units
            .iter()
            .filter(|unit| unit.kind() != Kind::Leader)
        {
            let side = settings.index_of(unit.side());
            let piece = &unit.piece;
            let lost = if piece.status.is_gone() {
                piece.spec.figures
            } else {
                piece.lost
            };
            self.figures_lost[side] += u64::from(lost);
            self.figures[side] += u64::from(piece.spec.figures);
        }
    }

    pub(super) fn plus(mut self, other: Self) -> Self {
        self.games += other.games;
        self.draws += other.draws;
        for side in SideIndex::BOTH {
            self.wins[side] += other.wins[side];
            self.broken[side] += other.broken[side];
            self.figures[side] += other.figures[side];
            self.figures_lost[side] += other.figures_lost[side];
        }
        for (turns, games) in other.lengths {
            *self.lengths.entry(turns).or_default() += games;
        }
        for (cell, losses) in other.losses_by_cell {
            *self.losses_by_cell.entry(cell).or_default() += losses;
        }
        self
    }

    pub fn mean_turns(&self) -> f64 {
        let lengths = self.lengths.iter();
        let turns: f64 = lengths
            .map(|(&turns, &games)| f64::from(turns) * f64::from(games))
            .sum();
        turns / f64::from(self.games.max(1))
    }

    /// The share of that side's troops that an average battle cost it.
    pub fn loss_rate(&self, side: SideIndex) -> f64 {
        self.figures_lost[side] as f64 / self.figures[side].max(1) as f64
    }
}

/// Wilson's 95% interval for a rate, which holds up near 0 and 1 where the usual one does not.
pub fn interval(successes: u32, trials: u32) -> [f64; 2] {
    /// How many standard deviations to each side take in 95% of a normal distribution.
    const Z: f64 = 1.96;
    let trials = f64::from(trials.max(1));
    let rate = f64::from(successes) / trials;
    let middle = rate + Z * Z / (2.0 * trials);
    let spread = Z * (rate * (1.0 - rate) / trials + Z * Z / (4.0 * trials * trials)).sqrt();
    let scale = 1.0 + Z * Z / trials;
    [middle - spread, middle + spread].map(|end| (end / scale).clamp(0.0, 1.0))
}

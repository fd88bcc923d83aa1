//! What many battles add up to.

use std::collections::BTreeMap;

use crate::engine::Battle;
use crate::geometry::Point;
use crate::model::Event;
use crate::scenario::Kind;

#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub games: u32,
    /// For each side, and then the draws.
    pub wins: [u32; 3],
    /// For each side: the battles in which it was broken.
    pub broken: [u32; 2],
    /// How many battles lasted each number of turns.
    pub lengths: BTreeMap<u32, u32>,
    /// For each side, over all battles: its figures that were lost or left play, and all its figures.
    pub losses: [[u64; 2]; 2],
    /// The losses in each cell, by its centre.
    pub fallen: BTreeMap<Point, u32>,
}

impl Tally {
    pub(super) fn note_round(&mut self, battle: &Battle, events: &[Event]) {
        // Those who were hit may have run since, so it is where they stood before that which counts.
        let mut stood: BTreeMap<_, Point> = BTreeMap::new();
        for event in events {
            let (grid, unit) = (&battle.field.grid, event.unit().and_then(|unit| battle.unit(unit)));
            match (event, unit) {
                (Event::Moved(movement), _) => stood.extend(movement.path.last().map(|&at| (movement.unit, at))),
                (Event::Lost { figures, .. }, Some(unit)) => {
                    let at = stood.get(&unit.id()).copied().unwrap_or(unit.now.start.at);
                    *self.fallen.entry(grid.centre(grid.cell(at))).or_default() += figures;
                }
                _ => {}
            }
        }
    }

    pub(super) fn note_end(&mut self, battle: &Battle) {
        let outcome = battle.outcome.clone().unwrap_or_default();
        self.games += 1;
        self.wins[outcome.winner.map_or(2, |side| battle.settings.rank(side))] += 1;
        outcome.broken.iter().for_each(|&side| self.broken[battle.settings.rank(side)] += 1);
        *self.lengths.entry(battle.track.turn).or_default() += 1;
        for unit in battle.units.iter().filter(|unit| unit.kind() != Kind::Leader) {
            let [lost, all] = &mut self.losses[battle.settings.rank(unit.side())];
            *lost += u64::from(if unit.piece.status.is_gone() { unit.piece.spec.figures } else { unit.piece.lost });
            *all += u64::from(unit.piece.spec.figures);
        }
    }

    pub(super) fn joined(mut self, other: Self) -> Self {
        self.games += other.games;
        let counts = self.wins.iter_mut().chain(&mut self.broken).zip(other.wins.iter().chain(&other.broken));
        counts.for_each(|(own, more)| *own += more);
        self.losses.as_flattened_mut().iter_mut().zip(other.losses.as_flattened()).for_each(|(own, more)| *own += more);
        other.lengths.into_iter().for_each(|(turns, games)| *self.lengths.entry(turns).or_default() += games);
        other.fallen.into_iter().for_each(|(at, losses)| *self.fallen.entry(at).or_default() += losses);
        self
    }

    pub fn mean_turns(&self) -> f64 {
        self.lengths.iter().map(|(&turns, &games)| f64::from(turns) * f64::from(games)).sum::<f64>()
            / f64::from(self.games.max(1))
    }

    /// The share of that side's troops that an average battle cost it.
    pub fn loss_rate(&self, rank: usize) -> f64 {
        self.losses[rank][0] as f64 / self.losses[rank][1].max(1) as f64
    }
}

/// Wilson's 95% interval for a rate, which holds up near 0 and 1 where the usual one does not.
pub fn interval(successes: u32, trials: u32) -> [f64; 2] {
    let (z, trials) = (1.96_f64, f64::from(trials.max(1)));
    let rate = f64::from(successes) / trials;
    let (middle, spread) =
        (rate + z * z / (2.0 * trials), z * (rate * (1.0 - rate) / trials + z * z / (4.0 * trials * trials)).sqrt());
    [middle - spread, middle + spread].map(|end| (end / (1.0 + z * z / trials)).clamp(0.0, 1.0))
}

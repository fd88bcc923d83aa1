//! Each side's dice against what could be expected of them.

use crate::id::{SideId, UnitId};
use crate::model::{Event, Load, Trial};
use crate::view::View;

const KINDS: [&str; 4] = ["Hits scored", "Morale tests passed", "Pips on melee dice", "Rungs gained on the dice"];
/// With fewer dice than this, the bell curve is no guide.
const FEW: u32 = 30;

/// One kind of roll, added up.
#[derive(Clone, Copy, Default)]
struct Tally {
    dice: u32,
    got: f64,
    expected: f64,
    variance: f64,
}

impl Tally {
    fn add(&mut self, dice: usize, got: f64, mean: f64, variance: f64) {
        let many = dice as f64;
        *self = Self {
            dice: self.dice + dice as u32,
            got: self.got + got,
            expected: self.expected + many * mean,
            variance: self.variance + many * variance,
        };
    }

    fn add_chances(&mut self, dice: usize, successes: u32, chance: f64) {
        self.add(dice, successes.into(), chance, chance * (1.0 - chance));
    }
}

#[derive(Default)]
pub struct Luck([[Tally; 4]; 2]);

pub struct Fortune {
    /// What was rolled for, how many dice, what they gave, and what was expected.
    pub rows: Vec<(&'static str, u32, f64, f64)>,
    pub verdict: String,
}

pub(super) fn chance(needs: u8) -> f64 {
    f64::from(7 - needs.min(7)) / 6.0
}

impl Luck {
    /// `view` must be the umpire's.
    pub fn count(&mut self, view: &View, first_side: Option<SideId>) {
        let ranks: std::collections::HashMap<UnitId, usize> =
            view.pieces().map(|piece| (piece.id(), usize::from(Some(piece.side()) != first_side))).collect();
        let rank = |unit: &UnitId| ranks.get(unit).copied().unwrap_or(0);
        for event in &view.events {
            let [hits, tests, _, rungs] = &mut self.0[event.unit().as_ref().map_or(0, rank)];
            match event {
                Event::Fired { volleys, .. } => volleys.iter().for_each(|volley| {
                    let each = chance(volley.shot.needs) * volley.shot.confirm.map_or(1.0, chance);
                    hits.add_chances(volley.roll.dice.len(), volley.hits, each);
                }),
                Event::Struck { roll, hits: scored, .. } => hits.add_chances(roll.dice.len(), *scored, chance(6)),
                Event::Cannonade(shot) => {
                    let Load::Canister(rolls) = &shot.load else { continue };
                    for (_, needs, roll) in rolls.iter().filter(|(victim, ..)| rank(victim) != rank(&shot.unit)) {
                        hits.add_chances(roll.dice.len(), roll.successes(*needs), chance(*needs));
                    }
                }
                Event::Tested { trial, passed, .. } => {
                    let odds = match trial {
                        Trial::LongRange { .. } | Trial::Hits { .. } => chance(4),
                        Trial::Charge { .. } => chance(6),
                        Trial::Nerve { .. } => f64::from(trial.morale().unwrap_or(0).clamp(0, 6)) / 6.0,
                    };
                    tests.add_chances(1, u32::from(*passed), odds);
                }
                // The difference of two d3.
                Event::Climbed(climb) => {
                    rungs.add(2, f64::from(climb.height() - climb.attempt.height()), 0.0, 2.0 / 3.0)
                }
                Event::Fought { sides, .. } => sides.iter().flatten().for_each(|fighter| {
                    self.0[rank(&fighter.unit)][2].add(
                        fighter.roll.dice.len(),
                        fighter.roll.total().into(),
                        3.5,
                        35.0 / 12.0,
                    );
                }),
                _ => {}
            }
        }
    }

    pub fn of(&self, rank: usize) -> Fortune {
        let rolled = KINDS.into_iter().zip(self.0[rank]).filter(|(_, tally)| tally.dice > 0);
        let uncertain = rolled.clone().map(|(_, tally)| tally).filter(|tally| tally.variance > 0.0);
        let dice: u32 = uncertain.clone().map(|tally| tally.dice).sum();
        // Each kind's standard score, weighted by the root of its dice, so that the sum is a standard score too.
        let weighted: f64 =
            uncertain.map(|tally| (tally.got - tally.expected) * (f64::from(tally.dice) / tally.variance).sqrt()).sum();
        let score = weighted / f64::from(dice.max(1)).sqrt();
        let way = if score > 0.0 { "lucky" } else { "unlucky" };
        let verdict = match score.abs() {
            _ if dice < FEW => "Too few dice to say anything about luck.".to_owned(),
            ..1.0 => "Ordinary dice. Two sides in three stay this close to the average.".to_owned(),
            ..1.645 => format!(
                "A little {way}, and nothing unusual: at least one side in ten strays this far, one way or the other."
            ),
            ..2.576 => {
                format!("Plainly {way}. Fair dice stray this far for between one side in ten and one in a hundred.")
            }
            _ => format!(
                "Unusually {way}: fair dice stray this far for fewer than one side in a hundred. An audit shows whether they were fair."
            ),
        };
        Fortune { rows: rolled.map(|(kind, tally)| (kind, tally.dice, tally.got, tally.expected)).collect(), verdict }
    }
}

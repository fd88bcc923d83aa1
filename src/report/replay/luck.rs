//! Compares each side's dice with what could be expected of them, for the foot of the replay.

use std::collections::BTreeMap;

use super::sides::ReplaySides;
use crate::id::UnitId;
use crate::model::Event;
use crate::report::text::names::Narrator;
use crate::report::text::shots::hit_chance;
use crate::scenario::{PerSide, SideIndex};
use crate::view::{DiceRolled, View};

const MELEE_HEADING: &str = "Pips on melee dice";

/// With fewer dice than this, the bell curve is no guide.
const ENOUGH_DICE: u32 = 30;

// The standard scores that fair dice exceed, one way or the other, as often as each name says.
const ONE_IN_THREE: f64 = 1.0;
const ONE_IN_TEN: f64 = 1.645;
const ONE_IN_A_HUNDRED: f64 = 2.576;

/// What one die is expected to be worth.
#[derive(Clone, Copy)]
struct DieStatistics {
    mean: f64,
    variance: f64,
}

impl DieStatistics {
    /// A six-sided die that is worth its pips.
    const PIPS: Self = Self {
        mean: 3.5,
        variance: 35.0 / 12.0,
    };

    /// A die that is worth 1 with that chance, and otherwise 0.
    fn of_chance(chance: f64) -> Self {
        Self {
            mean: chance,
            variance: chance * (1.0 - chance),
        }
    }

    /// A die whose faces are worth so much each.
    fn of_faces(faces: &[i32]) -> Self {
        let values = faces.iter().map(|&face| f64::from(face));
        let face_count = faces.len() as f64;
        let mean = values.clone().sum::<f64>() / face_count;
        let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / face_count;
        Self { mean, variance }
    }
}

/// One kind of roll, added up.
#[derive(Default)]
pub struct RollTotals {
    pub dice: u32,
    pub got: f64,
    pub expected: f64,
    variance: f64,
}

impl RollTotals {
    fn add(&mut self, dice: usize, got: f64, each_die: DieStatistics) {
        self.dice += dice as u32;
        self.got += got;
        self.expected += dice as f64 * each_die.mean;
        self.variance += dice as f64 * each_die.variance;
    }
}

#[derive(Default)]
pub struct Luck {
    /// By what the dice were rolled for.
    totals: PerSide<BTreeMap<&'static str, RollTotals>>,
}

impl Luck {
    /// Counts the dice in the events of `view`, which must be the umpire's.
    pub fn count(&mut self, view: &View, sides: &ReplaySides) {
        let narrator = Narrator::new(view);
        let side_of = |unit: UnitId| match narrator.piece(unit) {
            Some(piece) => sides.index_of(piece.side()),
            None => SideIndex::First,
        };
        for event in &view.events {
            match event {
                Event::Fired { unit, volleys, .. } => {
                    let totals = self.totals_for(side_of(*unit), DiceRolled::HITS);
                    for volley in volleys {
                        let each_die = DieStatistics::of_chance(hit_chance(&volley.shot));
                        totals.add(volley.roll.dice.len(), volley.hits.into(), each_die);
                    }
                }
                Event::Fought {
                    sides: fighters, ..
                } => {
                    for fighter in fighters.iter().flatten() {
                        let totals = self.totals_for(side_of(fighter.unit), MELEE_HEADING);
                        let roll = &fighter.roll;
                        totals.add(roll.dice.len(), roll.total().into(), DieStatistics::PIPS);
                    }
                }
                Event::Acted(action) => {
                    for rolled in view.wording.luck(action, &narrator) {
                        let totals = self.totals_for(side_of(action.unit), rolled.heading);
                        let each_die = DieStatistics::of_faces(&rolled.faces);
                        totals.add(rolled.dice, rolled.got as f64, each_die);
                    }
                }
                _ => {}
            }
        }
    }

    fn totals_for(&mut self, side: SideIndex, heading: &'static str) -> &mut RollTotals {
        self.totals[side].entry(heading).or_default()
    }

    /// Each thing that a side rolled for, with its totals.
    pub fn rows(&self, side: SideIndex) -> impl Iterator<Item = (&'static str, &RollTotals)> {
        let rows = self.totals[side]
            .iter()
            .map(|(heading, totals)| (*heading, totals));
        rows.filter(|(_, totals)| totals.dice > 0)
    }

    /// A sentence or two on how lucky a side was.
    pub fn verdict(&self, side: SideIndex) -> String {
        let Some(score) = self.standard_score(side) else {
            return "Too few dice to say anything about luck.".to_owned();
        };
        let lucky = if score > 0.0 { "lucky" } else { "unlucky" };
        if score.abs() < ONE_IN_THREE {
            "Ordinary dice. Two sides in three stay this close to the average.".to_owned()
        } else if score.abs() < ONE_IN_TEN {
            format!(
                "A little {lucky}, and nothing unusual: at least one side in ten strays this far, \
                 one way or the other."
            )
        } else if score.abs() < ONE_IN_A_HUNDRED {
            format!(
                "Plainly {lucky}. Fair dice stray this far for between one side in ten and one in \
                 a hundred."
            )
        } else {
            format!(
                "Unusually {lucky}: fair dice stray this far for fewer than one side in a \
                 hundred. An audit shows whether they were fair."
            )
        }
    }

    /// How many standard deviations above the average a side's dice were. `None` with too few.
    fn standard_score(&self, side: SideIndex) -> Option<f64> {
        let mut dice = 0;
        let mut weighted_sum = 0.0;
        for (_, totals) in self.rows(side) {
            // A roll whose result was certain says nothing of luck.
            if totals.variance > 0.0 {
                // Each kind's standard score is weighted by the root of its dice, so that the
                // result is a standard score too.
                let weight = (f64::from(totals.dice) / totals.variance).sqrt();
                weighted_sum += (totals.got - totals.expected) * weight;
                dice += totals.dice;
            }
        }
        if dice < ENOUGH_DICE {
            None
        } else {
            Some(weighted_sum / f64::from(dice).sqrt())
        }
    }
}

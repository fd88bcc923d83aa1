//! Each side's dice against what could be expected of them.

use super::narrator::Narrator;
use crate::id::{SideId, UnitId};
use crate::model::{Event, Fighter};
use crate::view::{DiceRolled, View};
use std::collections::BTreeMap;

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

    fn add_rolled(&mut self, rolled: &DiceRolled) {
        let faces = rolled.faces.iter().map(|&face| f64::from(face));
        let sides = rolled.faces.len() as f64;
        let mean = faces.clone().sum::<f64>() / sides;
        let variance = faces.map(|face| (face - mean).powi(2)).sum::<f64>() / sides;
        self.add(rolled.dice, rolled.got as f64, mean, variance);
    }

    fn add_chances(&mut self, dice: usize, successes: u32, chance: f64) {
        self.add(dice, successes.into(), chance, chance * (1.0 - chance));
    }
}

#[derive(Default)]
pub struct Luck([BTreeMap<&'static str, Tally>; 2]);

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
        let narrator = Narrator::new(view);
        let rank = |unit: UnitId| narrator.piece(unit).map_or(0, |piece| usize::from(Some(piece.side()) != first_side));
        for event in &view.events {
            match event {
                Event::Fired { unit, volleys, .. } => {
                    let hits = self.0[rank(*unit)].entry(DiceRolled::HITS).or_default();
                    for volley in volleys {
                        let each = chance(volley.shot.needs) * volley.shot.confirm.map_or(1.0, chance);
                        hits.add_chances(volley.roll.dice.len(), volley.hits, each);
                    }
                }
                Event::Fought { sides, .. } => {
                    for Fighter { unit, roll, .. } in sides.iter().flatten() {
                        let pips = self.0[rank(*unit)].entry("Pips on melee dice").or_default();
                        pips.add(roll.dice.len(), roll.total().into(), 3.5, 35.0 / 12.0);
                    }
                }
                Event::Acted(action) => {
                    for rolled in view.wording.luck(action, &narrator) {
                        self.0[rank(action.unit)].entry(rolled.heading).or_default().add_rolled(&rolled);
                    }
                }
                _ => {}
            }
        }
    }

    pub fn of(&self, rank: usize) -> Fortune {
        let rolled = self.0[rank].iter().map(|(heading, tally)| (*heading, *tally)).filter(|(_, tally)| tally.dice > 0);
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

//! The readings that a commander has been offered in this round, for lines that were in doubt, and the
//! `yes` that takes them.
//!
//! Numbers run on through the round, so that a `yes` to one read-back can never take an offer from
//! another. A unit's other lines are held beside its doubtful one and are read again with it, since a
//! move that is sent alone would replace them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::grammar::cursor::{Cursor, HUNDREDTHS};
use crate::error::{Mistake, Offer};
use crate::id::UnitId;
use crate::text::listed;

/// The most lines that are held. Past it, the oldest lapse.
const MAX_HELD_LINES: usize = 300;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offers {
    /// In the order that they were written.
    pub lines: Vec<HeldLine>,
    /// The highest number that has been given to an offer in this round.
    pub last_number: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeldLine {
    /// The units that it is for, less any that have had other orders since.
    pub units: BTreeSet<UnitId>,
    pub words: String,
    /// With none, the line was read, and is held only for the sake of another.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Offer>,
}

/// What a `yes` says.
pub enum Answer {
    /// With no number, it takes every offer.
    All,
    Numbers(Vec<u32>),
}

/// "Yes", "yes 2, 3", "yes please, 1 and 4", if that is the whole line.
pub fn answer(cursor: &mut Cursor) -> Option<Answer> {
    const BETWEEN: &str = "and|to|number|no|offer|option|please|pls|thanks|thank you";
    cursor.look_ahead(|cursor| {
        cursor.eat("yes").then_some(())?;
        let mut numbers = Vec::new();
        while !cursor.is_done() {
            if let Some(number) = cursor.number() {
                numbers.push(
                    u32::try_from(number / HUNDREDTHS)
                        .ok()
                        .filter(|_| number % HUNDREDTHS == 0)?,
                );
            } else if !cursor.eat_mark(",.:;&+")
                && !cursor.eat(BETWEEN)
                && !cursor.eat("yes|all|both")
            {
                return None;
            }
        }
        Some(if numbers.is_empty() {
            Answer::All
        } else {
            Answer::Numbers(numbers)
        })
    })
}

impl Offers {
    /// Whether there has never been one.
    pub fn is_unused(&self) -> bool {
        self.last_number == 0
    }

    /// The lines that wait for an answer.
    pub fn open(&self) -> impl Iterator<Item = &HeldLine> {
        self.lines.iter().filter(|line| !line.offers.is_empty())
    }

    /// Whether a line that waits for an answer is for that unit.
    pub(super) fn is_for(&self, unit: UnitId) -> bool {
        self.open().any(|line| line.units.contains(&unit))
    }

    /// The numbers that an answer takes. A mistake in it, which is blamed on `span`, takes none.
    pub(super) fn numbers_in(
        &self,
        answer: Answer,
        span: std::ops::Range<usize>,
    ) -> Result<Vec<u32>, Mistake> {
        let numbers_of = |line: &HeldLine| -> Vec<u32> {
            line.offers.iter().map(|offer| offer.number).collect()
        };
        let numbers = match answer {
            Answer::All => self.open().flat_map(numbers_of).collect(),
            Answer::Numbers(numbers) => numbers,
        };
        for line in self.open() {
            let mut taken = numbers_of(line);
            taken.retain(|number| numbers.contains(number));
            if taken.len() > 1 {
                let cause = format!(
                    "offers {} are readings of the same line",
                    listed(&taken, "and")
                );
                let remedy = format!("Say which to take, as in: yes {}", taken[0]);
                return Err(Mistake::new(span, cause, remedy));
            }
        }
        let is_open = |number: &u32| self.open().any(|line| numbers_of(line).contains(number));
        if let Some(number) = numbers.iter().find(|number| !is_open(number)) {
            let remedy = "Offers last until the round ends or their units get other orders, and a check makes none. Send the order in full.";
            return Err(Mistake::new(
                span,
                format!("no offer {number} is open"),
                remedy,
            ));
        }
        Ok(numbers)
    }

    /// Settles the lines that have one of those offers. Gives the orders that are now to be read.
    pub(super) fn take(&mut self, numbers: &[u32]) -> Vec<String> {
        let mut concerned = BTreeSet::new();
        let mut taken = BTreeSet::new();
        for (position, line) in self.lines.iter_mut().enumerate() {
            if let Some(offer) = line
                .offers
                .iter()
                .find(|offer| numbers.contains(&offer.number))
            {
                line.words = offer.words.clone();
                line.offers.clear();
                concerned.extend(line.units.iter().copied());
                taken.insert(position);
            }
        }
        let mut orders = Vec::new();
        for (position, line) in self.lines.iter().enumerate() {
            if line.offers.is_empty()
                && (taken.contains(&position) || !line.units.is_disjoint(&concerned))
            {
                orders.push(line.words.clone());
            }
        }
        orders
    }

    /// Gives numbers to some readings.
    pub(super) fn number(&mut self, readings: Vec<String>) -> Vec<Offer> {
        let mut offers = Vec::new();
        for words in readings {
            self.last_number += 1;
            offers.push(Offer {
                number: self.last_number,
                words,
            });
        }
        offers
    }

    /// Takes in the lines of a new submission. `written_to` are the units that it has orders for, good or bad.
    pub(super) fn follow_with(&mut self, new_lines: Vec<HeldLine>, written_to: &BTreeSet<UnitId>) {
        self.lines.retain_mut(|line| {
            let is_untouched = line.units.is_disjoint(written_to);
            line.units.retain(|unit| !written_to.contains(unit));
            is_untouched || (!line.offers.is_empty() && !line.units.is_empty())
        });
        self.lines.extend(new_lines);
        let waiting: BTreeSet<UnitId> = self
            .open()
            .flat_map(|line| line.units.iter().copied())
            .collect();
        self.lines
            .retain(|line| !line.offers.is_empty() || !line.units.is_disjoint(&waiting));
        let too_many = self.lines.len().saturating_sub(MAX_HELD_LINES);
        self.lines.drain(..too_many);
    }
}

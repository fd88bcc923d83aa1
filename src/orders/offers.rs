//! The readings that a commander has been offered in this round, for lines that were in doubt, and the
//! `yes` that takes them.
//!
//! Numbers run on through the round, so that a `yes` to one read-back can never take an offer from
//! another. A unit's other lines are held beside its doubtful one and are read again with it, since a
//! move that is sent alone would replace them.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Mistake, Offer};
use crate::id::UnitId;
use crate::text::listed;

/// The most lines that are held. Past it, every offer lapses, since it might undo a line that was let go.
const MAX_HELD_LINES: usize = 2000;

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

/// What a line says of the offers.
pub enum Answer {
    /// A `yes` with no number takes every offer, but for any that it refuses.
    AllBut(Vec<u32>),
    Numbers(Vec<u32>),
    /// It seems to be about them, but does not say plainly which to take.
    Unclear,
}

/// An order that is to be read again, now that an offer has been taken.
pub struct Revived {
    pub words: String,
    pub units: BTreeSet<UnitId>,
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

    pub fn has_open(&self) -> bool {
        self.open().next().is_some()
    }

    /// The numbers of the offers that can be taken.
    pub(super) fn open_numbers(&self) -> Vec<u32> {
        let offers = self.open().flat_map(|line| &line.offers);
        offers.map(|offer| offer.number).collect()
    }

    /// Whether those offers can be taken together. A mistake is blamed on `span`.
    pub(super) fn check_numbers(&self, numbers: &[u32], span: Range<usize>) -> Result<(), Mistake> {
        for line in self.open() {
            let mut taken: Vec<u32> = line.offers.iter().map(|offer| offer.number).collect();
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
        match numbers
            .iter()
            .find(|&&number| number == 0 || number > self.last_number)
        {
            Some(number) => {
                let remedy = "Offers last until the round ends, and a check makes none. Send the order in full.";
                Err(Mistake::new(
                    span,
                    format!("no offer {number} is open"),
                    remedy,
                ))
            }
            None => Ok(()),
        }
    }

    /// Settles the lines that have one of those offers. Gives the orders that are now to be read.
    pub(super) fn take(&mut self, numbers: &[u32]) -> Vec<Revived> {
        let mut concerned = BTreeSet::new();
        for line in &mut self.lines {
            if let Some(offer) = line
                .offers
                .iter()
                .find(|offer| numbers.contains(&offer.number))
            {
                line.words = offer.words.clone();
                line.offers.clear();
                concerned.extend(&line.units);
            }
        }
        let concerned = self.with_companions(concerned);
        let mut revived = Vec::new();
        for line in &self.lines {
            if line.offers.is_empty() && !line.units.is_disjoint(&concerned) {
                revived.push(Revived {
                    words: line.words.clone(),
                    units: line.units.clone(),
                });
            }
        }
        revived
    }

    /// Those units, and all that share a line with any of them. To read a line again for one unit is to
    /// read it for the others, whose other lines must then be read again too.
    fn with_companions(&self, mut units: BTreeSet<UnitId>) -> BTreeSet<UnitId> {
        loop {
            let count = units.len();
            for line in &self.lines {
                if line.offers.is_empty() && !line.units.is_disjoint(&units) {
                    units.extend(&line.units);
                }
            }
            if units.len() == count {
                return units;
            }
        }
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

    /// Takes those units out of every line, since they have other orders now. Gives the words of each
    /// doubtful line that is then for nobody.
    pub(super) fn release(&mut self, units: &BTreeSet<UnitId>) -> Vec<String> {
        let mut lapsed = Vec::new();
        self.lines.retain_mut(|line| {
            line.units.retain(|unit| !units.contains(unit));
            if line.units.is_empty() && !line.offers.is_empty() {
                lapsed.push(line.words.clone());
            }
            !line.units.is_empty()
        });
        lapsed
    }

    /// Takes in the lines of a new submission, and keeps only those that a `yes` may need.
    pub(super) fn add(&mut self, new_lines: Vec<HeldLine>) {
        self.lines.extend(new_lines);
        let waiting = self.open().flat_map(|line| &line.units).copied().collect();
        let needed = self.with_companions(waiting);
        self.lines.retain(|line| !line.units.is_disjoint(&needed));
        if self.lines.len() > MAX_HELD_LINES {
            self.lines.clear();
        }
    }
}

//! The rule that a unit's own `hold` undoes what it was told as one of a group: `all: advance 3`
//! and then `guns: hold` keeps the guns still. Sheets and drafts both follow it.

use std::collections::BTreeSet;

use super::grammar::instruction::Instruction;
use super::grammar::sentence::ParsedSentence;
use crate::id::UnitId;

/// What a sentence does to the steps that a unit already has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EarlierSteps {
    Kept,
    Cancelled,
}

/// The units that have been ordered as part of `all` or `everyone else`, and have had no plain
/// order of their own since.
#[derive(Default)]
pub struct Sweeps {
    swept: BTreeSet<UnitId>,
}

impl Sweeps {
    /// Notes that `sentence` is the next to apply to `unit`.
    pub fn record(&mut self, unit: UnitId, sentence: &ParsedSentence) -> EarlierSteps {
        if !sentence.subject.named.contains(&unit) {
            self.swept.insert(unit);
            return EarlierSteps::Kept;
        }
        if sentence.when.is_some() {
            return EarlierSteps::Kept;
        }
        let was_swept = self.swept.remove(&unit);
        let starts_with_hold = sentence
            .instructions
            .first()
            .is_some_and(|first| first.value == Instruction::Hold);
        if was_swept && starts_with_hold {
            EarlierSteps::Cancelled
        } else {
            EarlierSteps::Kept
        }
    }
}

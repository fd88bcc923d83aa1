//! A results ladder as the house values give it: its rungs, and what each does (L2).

use serde::Deserialize;

use super::troops::DPS_TO_REMOVE;
use crate::scenario::Kind;

const MOST_RUNGS: usize = 20;

/// Each rung holds from its number up to the next. The lowest also holds below it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<Rung>")]
pub struct Ladder(Vec<Rung>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rung {
    /// The height from which it holds.
    pub rung: i8,
    /// What happens to the unit that climbs.
    #[serde(default)]
    pub active: Effect,
    #[serde(default)]
    pub target: Effect,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    /// The DPs that are put on.
    pub dp: u8,
    pub retire: bool,
    pub prone: bool,
    pub removed: bool,
    pub rise: bool,
    /// The DPs that are taken off.
    pub recover: u8,
}

impl Effect {
    /// Removal counts as a whole unit's DPs.
    pub fn dps_inflicted(self) -> u32 {
        if self.removed {
            DPS_TO_REMOVE
        } else {
            self.dp.into()
        }
    }

    /// L5: cavalry also retire where infantry would go prone.
    pub fn retires(self, kind: Kind) -> bool {
        self.retire || (self.prone && kind == Kind::Cavalry)
    }
}

impl TryFrom<Vec<Rung>> for Ladder {
    type Error = String;

    fn try_from(rungs: Vec<Rung>) -> Result<Self, String> {
        if !(1..=MOST_RUNGS).contains(&rungs.len()) {
            return Err(format!("a ladder has 1 to {MOST_RUNGS} rungs"));
        }
        for [earlier, later] in rungs.array_windows() {
            if earlier.rung >= later.rung {
                return Err(format!(
                    "rung {} comes after rung {}, but they must go upward",
                    later.rung, earlier.rung
                ));
            }
        }
        Ok(Self(rungs))
    }
}

impl Ladder {
    pub fn rungs(&self) -> &[Rung] {
        &self.0
    }

    pub fn rung_at(&self, height: i64) -> Rung {
        self.0[self.place(height)]
    }

    /// The place among the rungs of the one that holds at this height.
    pub fn place(&self, height: i64) -> usize {
        self.0
            .iter()
            .rposition(|rung| i64::from(rung.rung) <= height)
            .unwrap_or(0)
    }
}

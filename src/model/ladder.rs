//! Results ladders, and the climbs that are made on them.

use serde::{Deserialize, Serialize};

use crate::dice::Roll;
use crate::id::{RuleNumber, UnitId};

/// Each rung holds from its number up to the next. The lowest also holds below it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<Rung>")]
pub struct Ladder(Vec<Rung>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rung {
    pub rung: i8,
    #[serde(default)]
    pub active: Effect,
    #[serde(default)]
    pub target: Effect,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effect {
    pub dp: u8,
    pub retire: bool,
    pub prone: bool,
    pub removed: bool,
    pub rise: bool,
    /// The DPs that are taken off.
    pub recover: u8,
}

impl TryFrom<Vec<Rung>> for Ladder {
    type Error = String;
    fn try_from(rungs: Vec<Rung>) -> Result<Self, String> {
        if !(1..=20).contains(&rungs.len()) {
            return Err("a ladder has 1 to 20 rungs".to_owned());
        }
        match rungs.windows(2).find(|pair| pair[0].rung >= pair[1].rung) {
            Some(pair) => {
                Err(format!("rung {} comes after rung {}, but they must go upward", pair[1].rung, pair[0].rung))
            }
            None => Ok(Self(rungs)),
        }
    }
}

impl Ladder {
    pub fn rungs(&self) -> &[Rung] {
        &self.0
    }

    /// The place among the rungs of the one that holds at this height.
    pub fn place(&self, height: i32) -> usize {
        self.0.iter().rposition(|rung| i32::from(rung.rung) <= height).unwrap_or(0)
    }
}

/// A try at a ladder, before the dice are rolled.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    pub unit: UnitId,
    pub target: Option<UnitId>,
    pub deed: Deed,
    /// Each with how many rungs it is worth.
    #[serde(deserialize_with = "few_rungs")]
    pub factors: Vec<(Factor, i32)>,
}

/// A log cannot give so many that their sum would overflow.
fn few_rungs<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<(Factor, i32)>, D::Error> {
    Ok(Vec::<(Factor, i16)>::deserialize(from)?
        .into_iter()
        .take(100)
        .map(|(factor, rungs)| (factor, rungs.into()))
        .collect())
}

impl Attempt {
    /// Where it stands if the dice cancel.
    pub fn height(&self) -> i32 {
        self.factors.iter().map(|(_, rungs)| rungs).sum()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Shooting,
    Melee,
    Rallying,
}

impl Deed {
    /// Also the key of its ladder among the house values.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shooting => "shooting",
            Self::Melee => "melee",
            Self::Rallying => "rallying",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Factor {
    Grade,
    Supports,
    Disruption,
    EnemyGrade,
    EnemySupports,
    EnemyDisruption,
    ExposedTarget,
    Skirmishers,
    LongRange,
    ProneTarget,
    Cover,
    Works,
    Flank,
    Rear,
    HorseOnOpenFoot,
    Uphill,
    SteadyFriend,
    EnemyNear,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Climb {
    pub attempt: Attempt,
    pub own: Roll,
    pub opposing: Roll,
    pub rule: RuleNumber,
}

impl Climb {
    pub fn height(&self) -> i32 {
        self.attempt.height() + self.own.total() as i32 - self.opposing.total() as i32
    }
}

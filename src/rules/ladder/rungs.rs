//! Results ladders.

use serde::Deserialize;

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
    pub fn place(&self, height: i64) -> usize {
        self.0.iter().rposition(|rung| i64::from(rung.rung) <= height).unwrap_or(0)
    }
}

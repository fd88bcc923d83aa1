//! The types of the house values by which a scenario adjusts its rule set. Each checks its range as
//! it is read.

use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};

use crate::geometry::{Inches, Length};
use crate::scenario::HouseValues;

/// Reads the values that `T` names.
pub fn read<T: DeserializeOwned>(house: &HouseValues) -> Result<T, String> {
    T::deserialize(house).map_err(|error| without_rust_types(&error.to_string()))
}

/// serde's messages name Rust's types, and it offers no way to reword them.
fn without_rust_types(message: &str) -> String {
    message
        .replace("i64", "a whole number")
        .replace("f64", "a number")
}

/// A whole number from `MIN` to `MAX`.
#[derive(Debug, Clone, Copy)]
pub struct Number<const MIN: u32, const MAX: u32>(pub u32);

pub type Percent = Number<0, 100>;
/// A score on one die.
pub type DieScore = Number<1, 6>;

impl DieScore {
    /// The least that the die must show.
    pub fn needs(self) -> u8 {
        self.0 as u8
    }
}

impl<'de, const MIN: u32, const MAX: u32> Deserialize<'de> for Number<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = i64::deserialize(deserializer)?;
        match u32::try_from(written) {
            Ok(number) if (MIN..=MAX).contains(&number) => Ok(Self(number)),
            _ => Err(D::Error::custom(format!("it must be from {MIN} to {MAX}"))),
        }
    }
}

/// A length, written in inches, from `MIN` to `MAX` hundredths.
#[derive(Debug, Clone, Copy, Default)]
pub struct Measure<const MIN: Length, const MAX: Length>(pub Length);

/// The side of a base.
pub type Size = Measure<50, 600>;
/// A turn's move. Longer ones could pass through a unit between two looks at the table.
pub type Stride = Measure<50, 3600>;
/// A short distance, which may be nothing.
pub type Margin = Measure<0, 2400>;
/// How far a weapon carries.
pub type Range = Measure<0, 50_000>;

impl<'de, const MIN: Length, const MAX: Length> Deserialize<'de> for Measure<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Inches(length) = Inches::deserialize(deserializer)?;
        if !(MIN..=MAX).contains(&length) {
            let message = format!("it must be from {} to {} inches", Inches(MIN), Inches(MAX));
            return Err(D::Error::custom(message));
        }
        Ok(Self(length))
    }
}

impl<const MIN: Length, const MAX: Length> std::fmt::Display for Measure<MIN, MAX> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}\"", Inches(self.0))
    }
}

//! Lengths, and how they are written in files and shown to players.

use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Serialize};

/// Hundredths of an inch.
pub type Length = i64;
pub const INCH: Length = 100;

/// A length as people write it: `3`, `1.5`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Inches(pub Length);

impl Inches {
    /// The longest length that a file or an order may give.
    pub const MAX: Length = 10_000 * INCH;

    pub fn nearest_tenth(length: Length) -> Length {
        (length + 5) / 10 * 10
    }

    /// Rounded up to a tenth, so that a range just past a band never reads as inside it.
    pub fn rough(length: Length) -> Self {
        Self((length + 9).div_euclid(10) * 10)
    }
}

impl fmt::Display for Inches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let whole = self.0.abs() / INCH;
        let hundredths = self.0.abs() % INCH;
        if hundredths == 0 {
            write!(f, "{sign}{whole}")
        } else if hundredths % 10 == 0 {
            write!(f, "{sign}{whole}.{}", hundredths / 10)
        } else {
            write!(f, "{sign}{whole}.{hundredths:02}")
        }
    }
}

impl<'de> Deserialize<'de> for Inches {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let hundredths = (f64::deserialize(deserializer)? * INCH as f64).round();
        if !(0.0..=Self::MAX as f64).contains(&hundredths) {
            let message = format!("a length must be from 0 to {} inches", Self(Self::MAX));
            return Err(D::Error::custom(message));
        }
        Ok(Self(hundredths as Length))
    }
}

impl Serialize for Inches {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % INCH == 0 {
            serializer.serialize_i64(self.0 / INCH)
        } else {
            serializer.serialize_f64(self.0 as f64 / INCH as f64)
        }
    }
}

/// Reads a number from a log, refusing one so large that sums of it could overflow.
pub fn bounded<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: Deserialize<'de> + Copy + Into<i64>,
{
    let number = T::deserialize(deserializer)?;
    if !(-Inches::MAX..=Inches::MAX).contains(&number.into()) {
        return Err(D::Error::custom("a number is absurdly large"));
    }
    Ok(number)
}

/// [`bounded`] for an optional length.
pub fn bounded_if_any<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Length>, D::Error> {
    #[derive(Deserialize)]
    struct Bounded(#[serde(deserialize_with = "bounded")] Length);

    let length = Option::<Bounded>::deserialize(deserializer)?;
    Ok(length.map(|Bounded(length)| length))
}

//! The cells of a map's grid, and their names, such as `D4`.

use std::fmt;

use serde::{Deserialize, Serialize};

const LETTERS: i64 = 26;

/// A column or row read from a log is cut down to this, so that sums cannot overflow. No table has
/// nearly so many.
const MAX_INDEX: u16 = 999;

/// A lettered cell. A1 is column 0, row 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    #[serde(deserialize_with = "capped_index")]
    pub column: i64,
    #[serde(deserialize_with = "capped_index")]
    pub row: i64,
}

fn capped_index<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
    let index = u16::deserialize(deserializer)?;
    Ok(index.min(MAX_INDEX).into())
}

impl Cell {
    /// Reads a name such as `D4` or `ab12`.
    pub fn parse(name: &str) -> Option<Self> {
        let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        if !(1..=2).contains(&letters.len())
            || !letters.bytes().all(|letter| letter.is_ascii_alphabetic())
        {
            return None;
        }
        // Names count from 1, and cells from 0.
        let mut column = 0;
        for letter in letters.bytes() {
            column = column * LETTERS + i64::from(letter.to_ascii_uppercase() - b'A') + 1;
        }
        let row = i64::from(digits.parse::<u16>().ok()?);
        Some(Self {
            column: column - 1,
            row: row - 1,
        })
    }

    /// A to Z, then AA, AB and so on.
    pub fn letters(column: i64) -> String {
        let letter = |index: i64| char::from(b'A' + index.rem_euclid(LETTERS) as u8);
        let mut letters = String::new();
        if column >= LETTERS {
            letters.push(letter(column / LETTERS - 1));
        }
        letters.push(letter(column));
        letters
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::letters(self.column), self.row + 1)
    }
}

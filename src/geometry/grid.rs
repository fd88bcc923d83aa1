//! The lettered grid that every map carries.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Bounds, INCH, Length, Point};

/// A lettered cell. A1 is column 0, row 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    pub column: i64,
    pub row: i64,
}

impl Cell {
    /// Reads a name such as `D4` or `ab12`.
    pub fn parse(name: &str) -> Option<Self> {
        let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        if !(1..=2).contains(&letters.len()) || !letters.bytes().all(|letter| letter.is_ascii_alphabetic()) {
            return None;
        }
        let column = letters.bytes().fold(0, |sum, letter| sum * 26 + i64::from(letter.to_ascii_uppercase() - b'@'));
        Some(Self { column: column - 1, row: i64::from(digits.parse::<u16>().ok()?) - 1 })
    }

    /// A to Z, then AA, AB and so on.
    pub fn letters(column: i64) -> String {
        let letter = |n: i64| char::from(b'A' + n.rem_euclid(26) as u8);
        (column >= 26).then(|| letter(column / 26 - 1)).into_iter().chain([letter(column)]).collect()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::letters(self.column), self.row + 1)
    }
}

/// The table and its cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    pub width: Length,
    pub depth: Length,
}

impl Grid {
    /// The distance across a cell.
    pub const CELL: Length = 6 * INCH;

    pub fn bounds(&self) -> Bounds {
        Bounds { min: Point::default(), max: Point::new(self.width, self.depth) }
    }

    /// The south-east cell.
    pub fn last(&self) -> Cell {
        Cell { column: (self.width - 1) / Self::CELL, row: (self.depth - 1) / Self::CELL }
    }

    pub fn has(&self, cell: Cell) -> bool {
        (0..=self.last().column).contains(&cell.column) && (0..=self.last().row).contains(&cell.row)
    }

    /// The cell of the table that holds `point`, or is nearest to it.
    pub fn cell(&self, point: Point) -> Cell {
        let last = self.last();
        Cell {
            column: (point.x / Self::CELL).min(last.column).max(0),
            row: (point.y / Self::CELL).min(last.row).max(0),
        }
    }

    pub fn centre(&self, cell: Cell) -> Point {
        let corner = Point::new(cell.column * Self::CELL, cell.row * Self::CELL);
        corner.midway(self.bounds().clamp(corner + Point::new(Self::CELL, Self::CELL)))
    }
}

//! How places and lengths on a grid are put into words for players.

use super::bounds::Bounds;
use super::grid::{Grid, GridKind};
use super::length::{INCH, Inches, Length};
use crate::text::count;

impl Grid {
    /// What a cell is called.
    pub fn noun(&self) -> &'static str {
        if self.lattice == GridKind::Hexes {
            "hex"
        } else {
            "square"
        }
    }

    /// "B1 to K2": the cells whose centres are in `area`.
    pub fn extent(&self, area: Bounds) -> String {
        let size = area.max - area.min;
        let margin = (Self::CELL / 2).min(size.x.min(size.y) / 2);
        let inner = area.grown(-margin);
        format!("{} to {}", self.cell(inner.min), self.cell(inner.max))
    }

    /// A length in words: inches, or on a board whole cells.
    pub fn span(&self, length: Length) -> String {
        if self.is_board() {
            count(length / Self::CELL, self.noun())
        } else {
            format!("{}\"", Inches(length))
        }
    }

    /// "a square such as G5 or inches such as 36,24".
    pub fn example_places(&self) -> String {
        let cell = format!("a {} such as {}", self.noun(), self.middle());
        if self.is_board() {
            return cell;
        }
        let east = self.width / 2 / INCH;
        let south = self.depth / 2 / INCH;
        format!("{cell} or inches such as {east},{south}")
    }
}

//! The lettered grid that every map carries. On a board of squares or hexes it is also where units
//! stand. This file converts between cells and points.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::cell::Cell;
use super::length::{INCH, Length};
use super::point::Point;

const HALF_CELL: Length = Grid::CELL / 2;
/// How far east of a hex's centre its north-east and south-east corners are.
const HEX_NEAR: Length = 173;
/// How far east of a hex's centre its east corner is.
const HEX_FAR: Length = 347;

/// From the centre, clockwise from the north-west.
const HEX_CORNERS: [Point; 6] = [
    Point::new(-HEX_NEAR, -HALF_CELL),
    Point::new(HEX_NEAR, -HALF_CELL),
    Point::new(HEX_FAR, 0),
    Point::new(HEX_NEAR, HALF_CELL),
    Point::new(-HEX_NEAR, HALF_CELL),
    Point::new(-HEX_FAR, 0),
];
const SQUARE_CORNERS: [Point; 4] = [
    Point::new(-HALF_CELL, -HALF_CELL),
    Point::new(HALF_CELL, -HALF_CELL),
    Point::new(HALF_CELL, HALF_CELL),
    Point::new(-HALF_CELL, HALF_CELL),
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GridKind {
    /// Units stand anywhere, and the squares only name places.
    #[default]
    Measured,
    Squares,
    /// Flat-topped, in columns. Columns B, D and so on are half a hex lower.
    Hexes,
}

/// The table and its cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    pub width: Length,
    pub depth: Length,
    pub lattice: GridKind,
}

impl Grid {
    /// The distance across a cell. On a board, each multiple of this length means one cell.
    pub const CELL: Length = 6 * INCH;

    pub fn board(lattice: GridKind, columns: i64, rows: i64) -> Self {
        match lattice {
            GridKind::Hexes => Self {
                width: columns * Self::pitch(lattice) + (HEX_FAR - HEX_NEAR),
                depth: rows * Self::CELL + HALF_CELL,
                lattice,
            },
            GridKind::Measured | GridKind::Squares => Self {
                width: columns * Self::CELL,
                depth: rows * Self::CELL,
                lattice,
            },
        }
    }

    /// From one column to the next.
    pub fn pitch(lattice: GridKind) -> Length {
        if lattice == GridKind::Hexes {
            HEX_NEAR + HEX_FAR
        } else {
            Self::CELL
        }
    }

    pub fn is_board(&self) -> bool {
        self.lattice != GridKind::Measured
    }

    pub fn bounds(&self) -> Bounds {
        Bounds {
            min: Point::default(),
            max: Point::new(self.width, self.depth),
        }
    }

    /// The cell in the middle of the table, which serves as an example of one.
    pub fn middle(&self) -> Cell {
        self.cell(Point::new(self.width / 2, self.depth / 2))
    }

    /// The south-east cell.
    pub fn last(&self) -> Cell {
        match self.lattice {
            GridKind::Hexes => Cell {
                column: self.width / Self::pitch(self.lattice) - 1,
                row: self.depth / Self::CELL - 1,
            },
            GridKind::Measured | GridKind::Squares => Cell {
                column: (self.width - 1) / Self::CELL,
                row: (self.depth - 1) / Self::CELL,
            },
        }
    }

    /// A cell's index among them all, counting row by row.
    pub fn number(&self, cell: Cell) -> usize {
        (cell.row * (self.last().column + 1) + cell.column) as usize
    }

    pub fn has(&self, cell: Cell) -> bool {
        let last = self.last();
        (0..=last.column).contains(&cell.column) && (0..=last.row).contains(&cell.row)
    }

    /// The cell of the table that holds `point`. If none does, it is one at the rim close by.
    pub fn cell(&self, point: Point) -> Cell {
        let last = self.last();
        let in_column = |column: i64| {
            let column = column.min(last.column).max(0);
            let row = (point.y - self.column_drop(column)) / Self::CELL;
            Cell {
                column,
                row: row.min(last.row).max(0),
            }
        };
        let column = point.x / Self::pitch(self.lattice);
        let here = in_column(column);
        if self.lattice != GridKind::Hexes {
            return here;
        }
        // The corners of the column to the west reach into this one.
        let west = in_column(column - 1);
        let distance = |cell: Cell| self.centre(cell).distance_squared(point);
        if distance(west) < distance(here) {
            west
        } else {
            here
        }
    }

    /// Like [`Self::cell`], but with a tie-break that favours neither side of the table. On a
    /// board, a point on the line between two cells is in the one nearer to the middle of the
    /// table, and then in the one to the left as seen from there.
    pub fn nearest_cell(&self, point: Point) -> Cell {
        let cell = self.cell(point);
        let from_centre = point - self.centre(cell);
        if !self.is_board() || from_centre.length_squared() < HALF_CELL * HALF_CELL {
            return cell;
        }
        let is_on_rim = self.is_on_rim(cell);
        let just_beyond = point + Point::new(from_centre.x.signum(), from_centre.y.signum());
        if !is_on_rim && self.cell(just_beyond) == cell {
            return cell;
        }
        // Beyond the notched rim of a hex board, the next nearest may be two columns off.
        let along_rim = [-2, 2]
            .into_iter()
            .map(|across| Cell {
                column: cell.column + across,
                ..cell
            })
            .filter(|&other| is_on_rim && self.has(other));
        let candidates = std::iter::once(cell)
            .chain(self.adjacent(cell))
            .chain(along_rim);
        candidates
            .min_by_key(|&candidate| self.rank_for(point, candidate))
            .unwrap_or(cell)
    }

    /// The order in which `nearest_cell` prefers cells for `point`, lowest first.
    fn rank_for(&self, point: Point, cell: Cell) -> impl Ord + use<> {
        // Doubled, since the middle of the table may fall between two hundredths.
        let from_middle = |point: Point| point + point - Point::new(self.width, self.depth);
        let centre = self.centre(cell);
        let outward = from_middle(centre);
        let to_the_right = from_middle(point).cross(outward);
        (
            centre.distance_squared(point),
            outward.length_squared(),
            to_the_right,
        )
    }

    fn is_on_rim(&self, cell: Cell) -> bool {
        let last = self.last();
        cell.column == 0 || cell.row == 0 || cell.column == last.column || cell.row == last.row
    }

    /// How much lower than the first this column is.
    fn column_drop(&self, column: i64) -> Length {
        if self.lattice == GridKind::Hexes {
            column.rem_euclid(2) * HALF_CELL
        } else {
            0
        }
    }

    pub fn centre(&self, cell: Cell) -> Point {
        let north_west = Point::new(
            cell.column * Self::pitch(self.lattice),
            cell.row * Self::CELL + self.column_drop(cell.column),
        );
        if self.lattice == GridKind::Hexes {
            return north_west + Point::new(HEX_FAR, HALF_CELL);
        }
        // The edge of a measured table may cut its last squares short.
        let south_east = north_west + Point::new(Self::CELL, Self::CELL);
        north_west.midway(self.bounds().clamp(south_east))
    }

    /// Clockwise.
    pub fn corners(&self, cell: Cell) -> Vec<Point> {
        let offsets: &[Point] = match self.lattice {
            GridKind::Hexes => &HEX_CORNERS,
            GridKind::Measured | GridKind::Squares => &SQUARE_CORNERS,
        };
        let centre = self.centre(cell);
        offsets.iter().map(|&offset| centre + offset).collect()
    }

    /// The corners of the patch that these cells make, if it is one patch with no holes.
    pub fn outline(&self, cells: &[Cell]) -> Option<Vec<Point>> {
        let mut sides = BTreeSet::new();
        for &cell in cells {
            let corners = self.corners(cell);
            for (index, &from) in corners.iter().enumerate() {
                sides.insert((from, corners[(index + 1) % corners.len()]));
            }
        }
        // A side that two cells share is there in both directions, and is no part of the edge.
        let mut next_corner = BTreeMap::new();
        for &(from, to) in &sides {
            if sides.contains(&(to, from)) {
                continue;
            }
            let edge_forks = next_corner.insert(from, to).is_some();
            if edge_forks {
                return None;
            }
        }
        let (&first, &second) = next_corner.first_key_value()?;
        let mut ring = vec![first];
        let mut corner = second;
        while corner != first && ring.len() < next_corner.len() {
            ring.push(corner);
            corner = *next_corner.get(&corner)?;
        }
        // Any corners left over belong to a hole or to another patch.
        if ring.len() < next_corner.len() {
            return None;
        }
        Some(ring)
    }

    /// Where a unit sent to `point` would stand.
    pub fn snap(&self, point: Point) -> Point {
        if self.is_board() {
            self.centre(self.nearest_cell(point))
        } else {
            point
        }
    }

    /// Where a unit stands that a scenario or the umpire puts at `point`: in the cell whose name
    /// players are given for that point.
    pub fn set_down(&self, point: Point) -> Point {
        if self.is_board() {
            self.centre(self.cell(point))
        } else {
            point
        }
    }

    /// The fewest steps between two cells. Squares that touch at a corner are adjacent.
    pub fn cells_apart(&self, a: Cell, b: Cell) -> i64 {
        let across = b.column - a.column;
        let down = b.row - a.row;
        if self.lattice != GridKind::Hexes {
            return across.abs().max(down.abs());
        }
        // In axial coordinates, rows slant down by one hex in every two columns.
        let slant = down - (b.column.div_euclid(2) - a.column.div_euclid(2));
        across.abs().max(slant.abs()).max((across + slant).abs())
    }

    /// The centres of the cells next to this point's.
    pub fn neighbours(&self, point: Point) -> impl Iterator<Item = Point> {
        self.adjacent(self.cell(point))
            .map(|cell| self.centre(cell))
    }

    fn adjacent(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let three_by_three = (-1..=1).flat_map(move |across| {
            (-1..=1).map(move |down| Cell {
                column: cell.column + across,
                row: cell.row + down,
            })
        });
        three_by_three.filter(move |&other| self.has(other) && self.cells_apart(cell, other) == 1)
    }
}

//! The lettered grid that every map carries, which on a board is also where units stand.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Block, Bounds, INCH, Length, Point, Segment};

/// A lettered cell. A1 is column 0, row 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    #[serde(deserialize_with = "small")]
    pub column: i64,
    #[serde(deserialize_with = "small")]
    pub row: i64,
}

/// No table has nearly so many cells as would overflow.
fn small<'de, D: serde::Deserializer<'de>>(from: D) -> Result<i64, D::Error> {
    u16::deserialize(from).map(|number| number.min(999).into())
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
    /// The distance across a cell. On a board, a length of so many of these means so many cells.
    pub const CELL: Length = 6 * INCH;
    const HALF: Length = Self::CELL / 2;
    /// From the centre of a hex, how far east its nearer and farther corners are.
    const HEX: (Length, Length) = (173, 347);

    pub fn board(lattice: GridKind, columns: i64, rows: i64) -> Self {
        match lattice {
            GridKind::Hexes => Self {
                width: columns * Self::pitch(lattice) + Self::HEX.0 + 1,
                depth: rows * Self::CELL + Self::HALF,
                lattice,
            },
            _ => Self { width: columns * Self::CELL, depth: rows * Self::CELL, lattice },
        }
    }

    /// From one column to the next.
    pub fn pitch(lattice: GridKind) -> Length {
        if lattice == GridKind::Hexes { Self::HEX.0 + Self::HEX.1 } else { Self::CELL }
    }

    pub fn is_board(&self) -> bool {
        self.lattice != GridKind::Measured
    }

    /// What a cell is called.
    pub fn noun(&self) -> &'static str {
        if self.lattice == GridKind::Hexes { "hex" } else { "square" }
    }

    /// "B1 to K2": the cells whose centres are in `area`.
    pub fn extent(&self, area: Bounds) -> String {
        let inner = area.grown(-(Self::CELL / 2).min((area.max.x - area.min.x).min(area.max.y - area.min.y) / 2));
        format!("{} to {}", self.cell(inner.min), self.cell(inner.max))
    }

    /// A length in words: inches, or on a board whole cells.
    pub fn span(&self, length: Length) -> String {
        if self.is_board() {
            crate::text::count(length / Self::CELL, self.noun())
        } else {
            format!("{}\"", super::Inches(length))
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: Point::default(), max: Point::new(self.width, self.depth) }
    }

    /// The cell in the middle of the table, which serves as an example of one.
    pub fn middle(&self) -> Cell {
        self.cell(Point::new(self.width / 2, self.depth / 2))
    }

    /// "a square such as G5 or inches such as 36,24".
    pub fn example_places(&self) -> String {
        let cell = format!("a {} such as {}", self.noun(), self.middle());
        if self.is_board() {
            cell
        } else {
            format!("{cell} or inches such as {},{}", self.width / 2 / INCH, self.depth / 2 / INCH)
        }
    }

    /// The south-east cell.
    pub fn last(&self) -> Cell {
        match self.lattice {
            GridKind::Hexes => {
                Cell { column: self.width / Self::pitch(self.lattice) - 1, row: self.depth / Self::CELL - 1 }
            }
            _ => Cell { column: (self.width - 1) / Self::CELL, row: (self.depth - 1) / Self::CELL },
        }
    }

    /// A cell's place among them all, row by row.
    pub fn number(&self, cell: Cell) -> usize {
        (cell.row * (self.last().column + 1) + cell.column) as usize
    }

    pub fn has(&self, cell: Cell) -> bool {
        (0..=self.last().column).contains(&cell.column) && (0..=self.last().row).contains(&cell.row)
    }

    /// The cell of the table that holds `point`, or is nearest to it.
    pub fn cell(&self, point: Point) -> Cell {
        let last = self.last();
        let in_column = |column: i64| {
            let column = column.min(last.column).max(0);
            Cell { column, row: ((point.y - self.drop(column)) / Self::CELL).min(last.row).max(0) }
        };
        let column = point.x / Self::pitch(self.lattice);
        if self.lattice != GridKind::Hexes {
            return in_column(column);
        }
        let (here, before) = (in_column(column), in_column(column - 1));
        let is_before = self.centre(before).distance_squared(point) < self.centre(here).distance_squared(point);
        if is_before { before } else { here }
    }

    /// The same as the rules see it. On a board, a point on the line between two cells is in the one nearer to the
    /// middle of the table, and then in the one to the left as seen from there.
    pub fn nearest_cell(&self, point: Point) -> Cell {
        let cell = self.cell(point);
        let way = point - self.centre(cell);
        if !self.is_board() || way.dot(way) < Self::HALF * Self::HALF {
            return cell;
        }
        let is_on_rim =
            cell.column == 0 || cell.row == 0 || cell.column == self.last().column || cell.row == self.last().row;
        if !is_on_rim && self.cell(point + Point::new(way.x.signum(), way.y.signum())) == cell {
            return cell;
        }
        let from_middle = |point: Point| point + point - Point::new(self.width, self.depth);
        let preference = |cell: &Cell| {
            let (centre, way) = (self.centre(*cell), from_middle(self.centre(*cell)));
            (centre.distance_squared(point), way.dot(way), from_middle(point).cross(way))
        };
        // Beyond the notched rim of a hex board, the next nearest may be two columns off.
        let along_rim = [-2, 2].map(|across| Cell { column: cell.column + across, ..cell });
        let others = self.around(cell).chain(along_rim.into_iter().filter(|&other| is_on_rim && self.has(other)));
        [cell].into_iter().chain(others).min_by_key(preference).unwrap_or(cell)
    }

    /// How much lower than the first this column is.
    fn drop(&self, column: i64) -> Length {
        if self.lattice == GridKind::Hexes { (column & 1) * Self::HALF } else { 0 }
    }

    pub fn centre(&self, cell: Cell) -> Point {
        let corner =
            Point::new(cell.column * Self::pitch(self.lattice), cell.row * Self::CELL + self.drop(cell.column));
        match self.lattice {
            GridKind::Hexes => corner + Point::new(Self::HEX.1, Self::HALF),
            _ => corner.midway(self.bounds().clamp(corner + Point::new(Self::CELL, Self::CELL))),
        }
    }

    /// Clockwise.
    pub fn corners(&self, cell: Cell) -> Vec<Point> {
        let ((near, far), half) = (Self::HEX, Self::HALF);
        let ways: &[(Length, Length)] = match self.lattice {
            GridKind::Hexes => &[(-near, -half), (near, -half), (far, 0), (near, half), (-near, half), (-far, 0)],
            _ => &[(-half, -half), (half, -half), (half, half), (-half, half)],
        };
        ways.iter().map(|&(x, y)| self.centre(cell) + Point::new(x, y)).collect()
    }

    /// The corners of the patch that these cells make, if it is one patch with no holes.
    pub fn outline(&self, cells: &[Cell]) -> Option<Vec<Point>> {
        let sides =
            |corners: Vec<Point>| (0..corners.len()).map(move |n| (corners[n], corners[(n + 1) % corners.len()]));
        let all: BTreeSet<(Point, Point)> = cells.iter().flat_map(|&cell| sides(self.corners(cell))).collect();
        let edge: Vec<(Point, Point)> = all.iter().copied().filter(|&(from, to)| !all.contains(&(to, from))).collect();
        let (next, first): (BTreeMap<Point, Point>, _) = (edge.iter().copied().collect(), edge.first()?.0);
        let ring =
            std::iter::successors(Some(first), |corner| next.get(corner).copied().filter(|&corner| corner != first));
        Some(ring.take(edge.len()).collect::<Vec<_>>())
            .filter(|ring| ring.len() == edge.len() && next.len() == edge.len())
    }

    /// Where a unit sent to `point` would stand.
    pub fn snap(&self, point: Point) -> Point {
        if self.is_board() { self.centre(self.nearest_cell(point)) } else { point }
    }

    /// Where a unit stands that a scenario or the umpire puts at `point`: in the cell that the point is named by.
    pub fn set_down(&self, point: Point) -> Point {
        if self.is_board() { self.centre(self.cell(point)) } else { point }
    }

    /// How many cells apart two points are. Squares that touch at a corner are adjacent.
    pub fn steps(&self, from: Point, to: Point) -> i64 {
        self.cells_apart(self.nearest_cell(from), self.nearest_cell(to))
    }

    pub fn cells_apart(&self, a: Cell, b: Cell) -> i64 {
        let (across, down) = (b.column - a.column, b.row - a.row);
        let slant = down - ((b.column >> 1) - (a.column >> 1));
        if self.lattice == GridKind::Hexes {
            across.abs().max(slant.abs()).max((across + slant).abs())
        } else {
            across.abs().max(down.abs())
        }
    }

    /// The centres of the cells next to this point's.
    pub fn neighbours(&self, point: Point) -> impl Iterator<Item = Point> {
        self.around(self.cell(point)).map(|cell| self.centre(cell))
    }

    fn around(&self, Cell { column, row }: Cell) -> impl Iterator<Item = Cell> {
        let nine = (-1..=1)
            .flat_map(move |across| (-1..=1).map(move |down| Cell { column: column + across, row: row + down }));
        nine.filter(move |&cell| self.has(cell) && self.cells_apart(Cell { column, row }, cell) == 1)
    }

    /// The cells between two centres, a step at a time. Where the line runs along an edge, a step has two.
    pub fn between(&self, line: Segment) -> impl Iterator<Item = [Point; 2]> {
        let (steps, aside) = (self.steps(line.from, line.to), line.bearing().turned(90).step(8));
        (1..steps)
            .map(move |step| line.from + line.way().scaled(step, steps))
            .map(move |point| [self.snap(point + aside), self.snap(point - aside)])
    }

    /// How far apart two units are: edge to edge, or on a board in whole cells.
    pub fn gap(&self, a: &Block, b: &Block) -> Length {
        if self.is_board() { self.steps(a.centre(), b.centre()) * Self::CELL } else { a.gap(b) }
    }

    pub fn is_within(&self, reach: Length, a: &Block, b: &Block) -> bool {
        a.bounds.grown(reach).meets(&b.bounds) && self.gap(a, b) <= reach
    }

    /// How far a point is from a unit.
    pub fn gap_to(&self, block: &Block, point: Point) -> Length {
        if self.is_board() {
            self.steps(block.centre(), point) * Self::CELL
        } else {
            block.nearest(point).distance(point)
        }
    }

    /// `measured`, or on a board one cell.
    pub fn or_cell(&self, measured: Length) -> Length {
        if self.is_board() { Self::CELL } else { measured }
    }

    /// The point `length` along `line`, which on a board is counted in cells.
    pub fn along(&self, line: Segment, length: Length) -> Point {
        if !self.is_board() {
            return line.from.toward(line.to, length);
        }
        let near = Segment::new(line.from, line.from.toward(line.to, (length * 2).min(self.width + self.depth)));
        let within = near
            .samples(INCH / 2)
            .take_while(|&point| self.bounds().contains(point) && self.steps(line.from, point) * Self::CELL <= length);
        self.snap(
            within
                .min_by_key(|&point| (-self.steps(line.from, point), self.snap(point).distance_squared(point)))
                .unwrap_or(line.from),
        )
    }
}

//! The map in characters, for the text report.

use std::collections::BTreeMap;

use super::{COLUMNS, wrapped};
use crate::geometry::{Bounds, Cell, Grid, GridKind, Length, Point, Segment};
use crate::model::Piece;
use crate::scenario::{Feature, Shape, Terrain};
use crate::view::View;

/// The characters to the left of the table: a row's number and the border.
const LEFT_MARGIN: usize = 4;
const MAX_ROWS: Length = 60;
/// The fewest characters from one lettered column to the next.
const MIN_MARK_SPACING: Length = 4;

const GRID_MARK: char = '.';
const OBJECTIVE: char = '*';
const LAST_SEEN: char = '?';
const STRAGGLERS: char = '!';

/// The ground, with a letter for each unit.
pub fn chart(view: &View) -> String {
    let mut map = TextMap::new(&view.field.grid);
    map.draw_ground(view);
    map.draw_stragglers(view);
    for (piece, letter) in view.pieces().zip(view.letters()) {
        if piece.is_on_table() {
            map.draw_unit(piece, letter);
        }
    }
    map.to_text(&key(view, "Letters are units, as listed below."))
}

/// The ground, with a digit from 1 to 9 on each cell for its share of the losses.
pub fn heat_chart(view: &View, fallen: &BTreeMap<Point, u32>) -> String {
    let mut map = TextMap::new(&view.field.grid);
    map.draw_ground(view);
    map.draw_losses(fallen);
    map.draw_stragglers(view);
    map.to_text(&key(
        view,
        "Digits are losses, with 9 for the bloodiest cell.",
    ))
}

fn symbol(terrain: Terrain) -> char {
    match terrain {
        Terrain::Hill => '^',
        Terrain::Wood => '%',
        Terrain::Village => '#',
        Terrain::Stream | Terrain::River => '~',
        Terrain::Road => ':',
        Terrain::Wall | Terrain::Hedge | Terrain::Trench => '_',
        Terrain::Ford | Terrain::Bridge => '=',
    }
}

/// The terrain in the order in which it is drawn.
fn features_by_kind(view: &View) -> Vec<&Feature> {
    let mut features: Vec<_> = view.field.terrain.iter().collect();
    features.sort_by_key(|feature| feature.kind as u8);
    features
}

fn key(view: &View, last_sentence: &str) -> String {
    // No-break spaces keep each entry on one line while the text is wrapped.
    let entry = |symbol: char, meaning: &str| format!("{symbol}\u{a0}{meaning}");
    let mut features = features_by_kind(view);
    features.dedup_by_key(|feature| feature.kind);
    let mut entries = Vec::new();
    for feature in features {
        entries.push(entry(symbol(feature.kind), feature.kind.name()));
    }
    entries.push(entry(OBJECTIVE, "objective"));
    if view.pieces().any(|piece| !piece.stragglers.is_empty()) {
        entries.push(entry(STRAGGLERS, "stragglers"));
    }
    if !view.last_seen.is_empty() {
        entries.push(entry(LAST_SEEN, "last\u{a0}seen"));
    }
    wrapped("    ", format!("{}. {last_sentence}", entries.join(", "))).replace('\u{a0}', " ")
}

/// The width of the ground that one character stands for. Where it can, a whole number of
/// characters spans a cell.
fn char_width(grid: &Grid) -> Length {
    let choices: &[Length] = if grid.lattice == GridKind::Hexes {
        &[104, 130, 260, 520]
    } else {
        &[100, 120, 150, 200, 300, 600]
    };
    let columns = (COLUMNS - LEFT_MARGIN - 1) as Length;
    let least = (grid.width / columns + 1).max(grid.depth / MAX_ROWS / 2);
    choices
        .iter()
        .copied()
        .find(|&width| width >= least)
        .unwrap_or(least)
}

/// A character is about twice as tall as it is wide. At the finest scales that is stretched, so
/// that a whole number of rows spans a cell.
fn char_height(grid: &Grid, char_width: Length) -> Length {
    if grid.lattice == GridKind::Hexes && char_width <= 130 {
        Grid::CELL / 2
    } else if char_width <= 120 {
        Grid::CELL / 3
    } else {
        char_width * 2
    }
}

struct TextMap<'a> {
    grid: &'a Grid,
    rows: Vec<Vec<char>>,
    /// The ground that one character stands for.
    char_width: Length,
    char_height: Length,
}

impl<'a> TextMap<'a> {
    fn new(grid: &'a Grid) -> Self {
        let char_width = char_width(grid);
        let char_height = char_height(grid, char_width);
        let columns = ((grid.width - 1) / char_width + 1) as usize;
        let rows = ((grid.depth - 1) / char_height + 1) as usize;
        Self {
            grid,
            rows: vec![vec![' '; columns]; rows],
            char_width,
            char_height,
        }
    }

    fn put(&mut self, at: Point, symbol: char) {
        let row = (at.y / self.char_height).clamp(0, self.rows.len() as Length - 1) as usize;
        let row = &mut self.rows[row];
        let column = (at.x / self.char_width).clamp(0, row.len() as Length - 1) as usize;
        row[column] = symbol;
    }

    fn stroke(&mut self, line: Segment, symbol: char) {
        for point in line.samples(self.char_width / 2) {
            self.put(point, symbol);
        }
    }

    /// Fills each character within `bounds` whose centre the shape contains.
    fn fill(&mut self, bounds: Bounds, symbol: char, contains: impl Fn(Point) -> bool) {
        let width = self.char_width;
        let height = self.char_height;
        for row in bounds.min.y / height..=bounds.max.y / height {
            for column in bounds.min.x / width..=bounds.max.x / width {
                let centre = Point::new(column * width + width / 2, row * height + height / 2);
                if contains(centre) {
                    self.put(centre, symbol);
                }
            }
        }
    }

    /// The grid's columns or rows, up to `last`, that there is room to mark.
    fn marked(&self, last: i64) -> impl Iterator<Item = i64> + use<> {
        let step = (MIN_MARK_SPACING * self.char_width - 1) / Grid::pitch(self.grid.lattice) + 1;
        (0..=last).step_by(step as usize)
    }

    /// The grid, the terrain, the objectives, and where enemies were last seen.
    fn draw_ground(&mut self, view: &View) {
        let last = self.grid.last();
        for row in self.marked(last.row) {
            for column in self.marked(last.column) {
                self.put(self.grid.centre(Cell { column, row }), GRID_MARK);
            }
        }
        for feature in features_by_kind(view) {
            self.draw_feature(feature);
        }
        for objective in &view.field.objectives {
            self.put(objective.at, OBJECTIVE);
        }
        for last_seen in &view.last_seen {
            self.put(last_seen.piece.pose.at, LAST_SEEN);
        }
    }

    fn draw_feature(&mut self, feature: &Feature) {
        let symbol = symbol(feature.kind);
        match &feature.shape {
            Shape::Outline(area) => {
                self.fill(area.edge().bounds(), symbol, |point| area.contains(point));
            }
            Shape::Path(path) => {
                for leg in path.legs() {
                    self.stroke(leg, symbol);
                }
            }
            Shape::At(at) => self.put(*at, symbol),
        }
    }

    fn draw_losses(&mut self, fallen: &BTreeMap<Point, u32>) {
        let Some(&most) = fallen.values().max() else {
            return;
        };
        let most = u64::from(most);
        for (&at, &losses) in fallen {
            let ninths = (u64::from(losses) * 9 + most / 2) / most;
            if ninths > 0 {
                self.put(at, char::from(b'0' + ninths as u8));
            }
        }
    }

    fn draw_stragglers(&mut self, view: &View) {
        for piece in view.pieces().filter(|piece| piece.is_on_table()) {
            for group in &piece.stragglers {
                self.put(group.at, STRAGGLERS);
            }
        }
    }

    fn draw_unit(&mut self, piece: &Piece, letter: char) {
        /// Keeps a unit's letters from spilling into the characters that it only touches.
        const INSET: Length = 20;
        if self.grid.is_board() {
            let one_char = Point::new(self.char_width, 0);
            self.stroke(
                Segment::new(piece.pose.at - one_char, piece.pose.at + one_char),
                letter,
            );
            return;
        }
        let block = piece.block().grown(-INSET);
        self.fill(block.bounds, letter, |point| block.contains(point));
        // A thin line may cover no character's centre, so its front is drawn too.
        let half_width = block.width / 2;
        let left = block.pose.offset(-half_width, block.lead);
        let right = block.pose.offset(half_width, block.lead);
        self.stroke(Segment::new(left, right), letter);
    }

    fn to_text(&self, key: &str) -> String {
        let mut lines = vec![self.column_letters()];
        for (index, row) in self.rows.iter().enumerate() {
            let number = self.row_number(index).map(|number| number.to_string());
            let row: String = row.iter().collect();
            lines.push(format!("{:>3}|{row}|", number.unwrap_or_default()));
        }
        lines.push(key.to_owned());
        lines.join("\n")
    }

    fn column_letters(&self) -> String {
        let mut line = String::new();
        for column in self.marked(self.grid.last().column) {
            let centre = self.grid.centre(Cell { column, row: 0 });
            let indent = LEFT_MARGIN + (centre.x / self.char_width) as usize;
            line = format!("{line:<indent$}{}", Cell::letters(column));
        }
        line.chars().take(COLUMNS).collect()
    }

    /// The number of the marked row of cells whose middle lies on this line of text, if one does.
    fn row_number(&self, line: usize) -> Option<i64> {
        let line_of = |row| self.grid.centre(Cell { column: 0, row }).y / self.char_height;
        let row = self
            .marked(self.grid.last().row)
            .find(|&row| line_of(row) == line as Length)?;
        Some(row + 1)
    }
}

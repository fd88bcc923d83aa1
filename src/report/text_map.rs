//! The map in characters, for the text report.

use std::collections::BTreeMap;

use super::COLUMNS;
use crate::geometry::{Bounds, Cell, Grid, GridKind, Length, Point, Segment};
use crate::scenario::{Shape, Terrain};
use crate::view::View;

const MARGIN: usize = 4;
const MAX_ROWS: Length = 60;

/// Each unit's letter, in the view's order: capitals for the first side, and small letters for the second.
pub fn letters(view: &View) -> impl Iterator<Item = char> {
    let mut counts = [0, 0];
    view.pieces().map(move |piece| {
        let rank = view.settings.rank(piece.side());
        counts[rank] = counts[rank] % 26 + 1;
        char::from(b"@`"[rank] + counts[rank])
    })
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

struct Chart {
    rows: Vec<Vec<char>>,
    /// The ground that one character stands for.
    across: Length,
    down: Length,
}

impl Chart {
    fn put(&mut self, at: Point, symbol: char) {
        let row = (at.y / self.down).clamp(0, self.rows.len() as Length - 1) as usize;
        let column = (at.x / self.across).clamp(0, self.rows[row].len() as Length - 1) as usize;
        self.rows[row][column] = symbol;
    }

    fn stroke(&mut self, line: Segment, symbol: char) {
        line.samples(self.across / 2).for_each(|point| self.put(point, symbol));
    }

    fn fill(&mut self, Bounds { min, max }: Bounds, symbol: char, contains: impl Fn(Point) -> bool) {
        for row in min.y / self.down..=max.y / self.down {
            for column in min.x / self.across..=max.x / self.across {
                let centre = Point::new(column * self.across + self.across / 2, row * self.down + self.down / 2);
                if contains(centre) {
                    self.put(centre, symbol);
                }
            }
        }
    }
}

pub fn chart(view: &View) -> String {
    draw(view, None)
}

/// The ground, with a digit from 1 to 9 on each cell for its share of the losses.
pub fn heat_chart(view: &View, fallen: &BTreeMap<Point, u32>) -> String {
    draw(view, Some(fallen))
}

fn draw(view: &View, fallen: Option<&BTreeMap<Point, u32>>) -> String {
    let grid = &view.field.grid;
    // A character is about twice as tall as it is wide. Where it can, a whole number of them spans a cell.
    let least = (grid.width / (COLUMNS - MARGIN - 1) as Length + 1).max(grid.depth / MAX_ROWS / 2);
    let spans =
        if grid.lattice == GridKind::Hexes { [104, 104, 130, 130, 260, 520] } else { [100, 120, 150, 200, 300, 600] };
    let across = spans.into_iter().find(|&across| across >= least).unwrap_or(least);
    let down = match across {
        ..=130 if grid.lattice == GridKind::Hexes => 300,
        ..=120 => 200,
        _ => across * 2,
    };
    let size = |length: Length, each: Length| ((length - 1) / each + 1) as usize;
    let mut chart = Chart { rows: vec![vec![' '; size(grid.width, across)]; size(grid.depth, down)], across, down };
    let every = (4 * across - 1) / Grid::pitch(grid.lattice) + 1;
    let marks = |last: Length| (0..=last).step_by(every as usize);
    let centre = |column, row| grid.centre(Cell { column, row });
    marks(grid.last().row)
        .for_each(|row| marks(grid.last().column).for_each(|column| chart.put(centre(column, row), '.')));
    let mut terrain: Vec<_> = view.field.terrain.iter().collect();
    terrain.sort_by_key(|feature| feature.kind as u8);
    for feature in &terrain {
        match &feature.shape {
            Shape::Outline(area) => {
                chart.fill(area.edge().bounds(), symbol(feature.kind), |point| area.contains(point))
            }
            Shape::Path(path) => path.legs().for_each(|leg| chart.stroke(leg, symbol(feature.kind))),
            Shape::At(at) => chart.put(*at, symbol(feature.kind)),
        }
    }
    view.field.objectives.iter().for_each(|objective| chart.put(objective.at, '*'));
    view.last_seen.iter().for_each(|trace| chart.put(trace.piece.pose.at, '?'));
    let most = fallen.and_then(|fallen| fallen.values().max()).map_or(1, |&most| u64::from(most));
    for (at, losses) in fallen.into_iter().flatten() {
        let ninths = char::from_digit(((u64::from(*losses) * 9 + most / 2) / most) as u32, 10);
        ninths.filter(|&digit| digit != '0').into_iter().for_each(|digit| chart.put(*at, digit));
    }
    view.pieces()
        .filter(|piece| piece.is_on_table())
        .flat_map(|piece| &piece.stragglers)
        .for_each(|group| chart.put(group.at, '!'));
    for (piece, letter) in view.pieces().zip(letters(view)).filter(|(piece, _)| piece.is_on_table() && fallen.is_none())
    {
        if grid.is_board() {
            chart.stroke(
                Segment::new(piece.pose.at - Point::new(across, 0), piece.pose.at + Point::new(across, 0)),
                letter,
            );
            continue;
        }
        let block = piece.block().grown(-20);
        chart.fill(block.bounds, letter, |point| block.contains(point));
        let half = block.width / 2;
        chart.stroke(Segment::new(block.pose.offset(-half, block.lead), block.pose.offset(half, block.lead)), letter);
    }
    let mut heading = String::new();
    for column in marks(grid.last().column) {
        heading = format!(
            "{heading:<width$}{}",
            Cell::letters(column),
            width = MARGIN + (centre(column, 0).x / across) as usize
        );
    }
    let mut lines = vec![heading.chars().take(COLUMNS).collect::<String>()];
    for (number, row) in chart.rows.iter().enumerate() {
        let label = marks(grid.last().row)
            .find(|&row| centre(0, row).y / down == number as Length)
            .map(|row| (row + 1).to_string());
        lines.push(format!("{:>3}|{}|", label.unwrap_or_default(), row.iter().collect::<String>()));
    }
    terrain.dedup_by_key(|feature| feature.kind);
    let key = terrain.iter().map(|feature| format!("{}\u{a0}{}", symbol(feature.kind), feature.kind.name()));
    let stragglers = view.pieces().any(|piece| !piece.stragglers.is_empty()).then(|| "!\u{a0}stragglers".to_owned());
    let key: Vec<String> = key
        .chain(["*\u{a0}objective".to_owned()])
        .chain(stragglers)
        .chain((!view.last_seen.is_empty()).then(|| "?\u{a0}last\u{a0}seen".to_owned()))
        .collect();
    let rest = if fallen.is_some() {
        "Digits are losses, with 9 for the bloodiest cell."
    } else {
        "Letters are units, as listed below."
    };
    lines.push(super::wrapped("    ", format!("{}. {rest}", key.join(", "))).replace('\u{a0}', " "));
    lines.join("\n")
}

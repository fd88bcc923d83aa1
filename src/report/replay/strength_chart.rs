//! The chart of how much of each army is left after each turn. `replay.html` draws it.

use super::sides::ReplaySides;
use crate::scenario::{Kind, PerSide, SideIndex};
use crate::view::View;

// The plot within the chart, in the SVG's units. `replay.html` draws its grid to match.
const LEFT: f64 = 44.0;
const WIDTH: f64 = 540.0;
const BOTTOM: u32 = 210;
const HEIGHT_OF_ONE_PERCENT: u32 = 2;

/// The most turns whose numbers fit under the chart.
const MOST_LABELS: usize = 14;

#[derive(Default)]
pub struct StrengthChart {
    /// One for each turn of each battle, from left to right.
    columns: Vec<TurnStrength>,
}

struct TurnStrength {
    turn: u32,
    percent_left: PerSide<u32>,
}

impl StrengthChart {
    pub fn start_battle(&mut self) {
        self.columns.push(TurnStrength {
            turn: 0,
            percent_left: [100; 2],
        });
    }

    /// Makes the umpire's view the last word on its turn, and returns the index of that column.
    pub fn record(&mut self, view: &View, sides: &ReplaySides) -> usize {
        let turn = view.track.turn;
        let percent_left = SideIndex::BOTH.map(|side| percent_left(view, sides, side));
        match self.columns.last_mut() {
            Some(last) if last.turn == turn => last.percent_left = percent_left,
            _ => self.columns.push(TurnStrength { turn, percent_left }),
        }
        self.columns.len() - 1
    }

    /// The points of a side's line, as SVG writes them.
    pub fn line(&self, side: SideIndex) -> String {
        let mut points = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            let y = BOTTOM - HEIGHT_OF_ONE_PERCENT * column.percent_left[side].min(100);
            points.push(format!("{:.0},{y}", self.x(index)));
        }
        points.join(" ")
    }

    /// The turns that are numbered under the chart, each after its x.
    pub fn labels(&self) -> impl Iterator<Item = (f64, u32)> {
        let spacing = self.columns.len().div_ceil(MOST_LABELS).max(1);
        let labelled = self.columns.iter().enumerate().step_by(spacing);
        labelled.map(|(index, column)| (self.x(index), column.turn))
    }

    /// The x of every column, for the line that marks the turn on show.
    pub fn column_positions(&self) -> Vec<f64> {
        (0..self.columns.len())
            .map(|index| self.x(index).round())
            .collect()
    }

    fn x(&self, column: usize) -> f64 {
        let gaps = self.columns.len().max(2) - 1;
        LEFT + WIDTH * column as f64 / gaps as f64
    }
}

/// The percentage of a side's troops that is neither lost nor gone. Leaders do not count.
fn percent_left(view: &View, sides: &ReplaySides, side: SideIndex) -> u32 {
    let mut left = 0;
    let mut all = 0;
    for piece in view.pieces() {
        if sides.index_of(piece.side()) != side || piece.kind() == Kind::Leader {
            continue;
        }
        all += piece.spec.figures;
        if !piece.status.is_gone() {
            left += piece.survivors();
        }
    }
    left * 100 / all.max(1)
}

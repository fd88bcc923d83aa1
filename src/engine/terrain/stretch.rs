//! Cuts a straight move on a measured table into stretches, by what slows the unit (R18).

use std::ops::Range;

use super::going::{Going, is_at_crossing};
use crate::geometry::{Length, Point, Segment};
use crate::scenario::{Field, Terrain};

/// How wide a unit is. One that is one base wide is not slowed while it is on a road.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    OneBase,
    Wider,
}

/// What it costs to cross a stream, wall, hedge or trench.
#[derive(Debug, Clone, Copy)]
pub enum CrossingCost {
    Length(Length),
    PercentOfMove(u32),
}

/// A part of a straight line over which the going does not change.
pub struct Stretch {
    /// How far along the line it ends.
    pub end: Length,
    pub slowed_by: Option<Terrain>,
    /// What must be crossed at its end.
    pub to_cross: Option<(Terrain, CrossingCost)>,
}

/// A part of a line that lies in a wood or village, measured from the line's start.
struct SlowSpan {
    span: Range<Length>,
    terrain: Terrain,
}

/// Cuts `line` wherever the going changes.
pub fn stretches(going: &Going, field: &Field, line: Segment, breadth: Breadth) -> Vec<Stretch> {
    let slow_spans = slow_spans(going, field, line, breadth);
    let ending_at = |end: Length, to_cross| {
        let slow = slow_spans
            .iter()
            .find(|slow| slow.span.contains(&(end - 1)));
        Stretch {
            end,
            slowed_by: slow.map(|slow| slow.terrain),
            to_cross,
        }
    };
    let mut stretches = Vec::new();
    for slow in &slow_spans {
        stretches.push(ending_at(slow.span.start, None));
        stretches.push(ending_at(slow.span.end, None));
    }
    for (number, path) in field.lines(|kind| kind == Terrain::Stream || kind.is_barrier()) {
        let terrain = field.terrain[number].kind;
        for at in path.crossings(line) {
            if let Some(cost) = crossing_cost(going, field, terrain, at) {
                stretches.push(ending_at(line.from.distance(at), Some((terrain, cost))));
            }
        }
    }
    stretches.push(ending_at(line.length(), None));
    stretches.sort_by_key(|stretch| stretch.end);
    stretches
}

fn slow_spans(going: &Going, field: &Field, line: Segment, breadth: Breadth) -> Vec<SlowSpan> {
    let mut spans = Vec::new();
    for (number, area) in field.areas(Terrain::is_close) {
        for part in area.stretches(line) {
            if breadth == Breadth::OneBase && going.keeps_to_road(field, part) {
                continue;
            }
            spans.push(SlowSpan {
                span: line.from.distance(part.from)..line.from.distance(part.to),
                terrain: field.terrain[number].kind,
            });
        }
    }
    spans
}

/// `None` where a ford, bridge or road makes it free.
fn crossing_cost(
    going: &Going,
    field: &Field,
    terrain: Terrain,
    at: Point,
) -> Option<CrossingCost> {
    if terrain == Terrain::Stream {
        if is_at_crossing(field, at) {
            return None;
        }
        return Some(CrossingCost::PercentOfMove(going.stream_cost_percent.0));
    }
    if going.is_on_road(field, at) {
        return None;
    }
    Some(CrossingCost::Length(going.barrier_cost.0))
}

//! What the roundshot stick and the canister cone share: sections laid on the table, and the
//! figures that lie under them (P3, P4).

use std::collections::BTreeMap;

use super::troops::HITS_PER_BASE;
use crate::engine::terrain::Sight;
use crate::geometry::{Block, Bounds, Length, Point, Pose, Segment, quads_overlap};
use crate::model::Piece;
use crate::scenario::Kind;

/// The corners of one section of a template.
pub type Corners = [Point; 4];

/// For each of a unit's figures that is under a template, the numbers of the sections over it.
pub type CoveredFigures = Vec<Vec<usize>>;

/// What a shot with a template may come to.
pub struct ShotOdds {
    /// How many equally likely outcomes are counted.
    pub outcomes: u64,
    /// The hits on the enemy, added up over all outcomes.
    pub enemy_hits: u64,
    /// The outcomes in which a friend is hit.
    pub mishaps: u64,
}

/// One end of a section.
pub struct SectionEnd {
    pub along: Length,
    pub half_width: Length,
}

/// The point so far along `line` from its start, and so far to its right.
pub fn point_beside(line: Segment, along: Length, right: Length) -> Point {
    let way = line.way();
    let offset = Point::new(way.x * along - way.y * right, way.y * along + way.x * right);
    line.from + offset.scaled(1, line.length().max(1))
}

/// The section that lies along `line` between those ends.
pub fn section(line: Segment, near: SectionEnd, far: SectionEnd) -> Corners {
    [
        point_beside(line, near.along, -near.half_width),
        point_beside(line, far.along, -far.half_width),
        point_beside(line, far.along, far.half_width),
        point_beside(line, near.along, near.half_width),
    ]
}

/// The figures under the template, for each unit that has any.
pub fn figures_under(sight: &Sight, sections: &[Corners]) -> BTreeMap<usize, CoveredFigures> {
    let bounds: Vec<Bounds> = sections
        .iter()
        .map(|&corners| Bounds::around(corners))
        .collect();
    let whole = bounds
        .iter()
        .copied()
        .reduce(Bounds::joined)
        .unwrap_or_default();
    let mut covered = BTreeMap::new();
    for number in sight.index.near(whole) {
        let piece = &sight.battle.units[number].piece;
        // P5: guns are not harmed by fire.
        if piece.kind() == Kind::Artillery {
            continue;
        }
        let block = &sight.index.blocks[number];
        let over_unit: Vec<usize> = (0..sections.len())
            .filter(|&section| bounds[section].meets(&block.bounds))
            .filter(|&section| quads_overlap(&sections[section], &block.corners))
            .collect();
        if over_unit.is_empty() {
            continue;
        }
        let figures = covered_figures(piece, sections, &over_unit);
        if !figures.is_empty() {
            covered.insert(number, figures);
        }
    }
    covered
}

/// `over_unit` has the numbers of the sections that touch the unit at all.
fn covered_figures(piece: &Piece, sections: &[Corners], over_unit: &[usize]) -> CoveredFigures {
    // A base keeps all of its figures until it is removed.
    let per_base = if piece.kind() == Kind::Infantry {
        Length::from(HITS_PER_BASE)
    } else {
        1
    };
    let width = piece.spec.base.width / per_base;
    let mut figures = Vec::new();
    for front in piece.fronts() {
        for place in 0..per_base {
            let right = (2 * place + 1 - per_base) * width / 2;
            let pose = Pose {
                at: front.offset(right, 0),
                ..front
            };
            let figure = Block::new(pose, width, piece.spec.base.depth);
            let over_figure: Vec<usize> = over_unit
                .iter()
                .copied()
                .filter(|&section| quads_overlap(&sections[section], &figure.corners))
                .collect();
            if !over_figure.is_empty() {
                figures.push(over_figure);
            }
        }
    }
    figures
}

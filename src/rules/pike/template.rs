//! The roundshot stick and the canister cone, and who lies under them (P3, P4).

use std::collections::BTreeMap;

use super::actions::{CONE, MISSED};
use super::{HITS_PER_BASE, Pike};
use crate::engine::terrain::Sight;
use crate::geometry::{Block, Bounds, Length, Point, Pose, Segment, quads_overlap};
use crate::model::{Patch, Piece};
use crate::scenario::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    Green,
    Red,
    White,
    Blue,
}

impl Colour {
    pub fn name(self) -> &'static str {
        match self {
            Self::Green => "green",
            Self::Red => "red",
            Self::White => "white",
            Self::Blue => "blue",
        }
    }
}

/// One part of a template.
pub struct Section {
    pub corners: [Point; 4],
    /// A section of the canister cone has none.
    pub colour: Option<Colour>,
    pub strikes: bool,
}

impl Section {
    /// As the log and the map have it.
    pub fn patch(&self) -> Patch {
        let style = match self.colour {
            None => CONE,
            Some(colour) if self.strikes => colour.name(),
            Some(_) => MISSED,
        };
        Patch { style: style.into(), corners: self.corners }
    }
}

/// P3: what the colour die gives.
pub const COLOURS: [Colour; 3] = [Colour::Red, Colour::White, Colour::Blue];

/// The point so far along `line` from its start, and so far to its right.
fn beside(line: Segment, along: Length, right: Length) -> Point {
    let (way, length) = (line.way(), line.length().max(1));
    line.from + Point::new(way.x * along - way.y * right, way.y * along + way.x * right).scaled(1, length)
}

/// The part of `line` from one distance to another, each with half the width there.
fn corners_of(line: Segment, near: (Length, Length), far: (Length, Length)) -> [Point; 4] {
    [
        beside(line, near.0, -near.1),
        beside(line, far.0, -far.1),
        beside(line, far.0, far.1),
        beside(line, near.0, near.1),
    ]
}

/// The ground that each figure stands on. A base keeps all of its figures until it is removed.
fn shares(piece: &Piece) -> impl Iterator<Item = [Point; 4]> {
    let figures = if piece.kind() == Kind::Infantry { Length::from(HITS_PER_BASE) } else { 1 };
    let (width, depth) = (piece.spec.base.width / figures, piece.spec.base.depth);
    let share = move |front: Pose, place: Length| {
        Block::new(Pose { at: front.offset((2 * place + 1 - figures) * width / 2, 0), ..front }, width, depth).corners
    };
    piece.fronts().flat_map(move |front| (0..figures).map(move |place| share(front, place)))
}

/// For each unit with figures under the template: for each such figure, the numbers of the patches over it.
pub fn under(sight: &Sight, template: &[Section]) -> BTreeMap<usize, Vec<Vec<usize>>> {
    let bounds: Vec<Bounds> = template.iter().map(|patch| Bounds::around(patch.corners)).collect();
    let near = sight.index.near(bounds.iter().copied().reduce(Bounds::joined).unwrap_or_default());
    // P5: guns are not harmed by fire.
    let troops = near.filter(|&unit| sight.battle.units[unit].kind() != Kind::Artillery);
    let covered = troops.filter_map(|unit| {
        let block = &sight.index.blocks[unit];
        let over: Vec<usize> = (0..template.len())
            .filter(|&n| bounds[n].meets(&block.bounds) && quads_overlap(&template[n].corners, &block.corners))
            .collect();
        let figures = (!over.is_empty()).then(|| shares(&sight.battle.units[unit].piece))?;
        let figures = figures.map(|share| {
            over.iter().copied().filter(|&n| quads_overlap(&template[n].corners, &share)).collect::<Vec<_>>()
        });
        Some((unit, figures.filter(|patches| !patches.is_empty()).collect::<Vec<_>>()))
            .filter(|(_, figures)| !figures.is_empty())
    });
    covered.collect()
}

impl Pike {
    /// How far to the right the far end of the stick swings on that roll.
    pub(super) fn swing(&self, die: u32) -> Length {
        let (near, far) = (self.house.near_mark.0, self.house.far_mark.0);
        [-far, -near, near, far].get(die as usize - 1).copied().unwrap_or(0)
    }

    /// The stick, laid along `aim` and swung `aside`. Only its green zone strikes until a colour is rolled.
    pub(super) fn stick(&self, aim: Segment, aside: Length) -> Vec<Section> {
        let (length, half) = (self.house.stick_length.0, self.house.stick_width.0 / 2);
        let (line, green) = (Segment::new(aim.from, beside(aim, length, aside)), self.house.green_length.0.min(length));
        let patch = |from: Length, to: Length, colour| Section {
            corners: corners_of(line, (from, half), (to, half)),
            colour: Some(colour),
            strikes: colour == Colour::Green,
        };
        let bands = (green..length).step_by(self.house.band_length.0 as usize).zip(COLOURS.into_iter().cycle());
        let bands = bands.map(|(from, colour)| patch(from, (from + self.house.band_length.0).min(length), colour));
        (green > 0).then(|| patch(0, green, Colour::Green)).into_iter().chain(bands).collect()
    }

    /// The near section, and then the far.
    pub(super) fn cone(&self, aim: Segment) -> Vec<Section> {
        let (length, half) = (self.house.cone_length.0, self.house.cone_width.0 / 2);
        let at = |along: Length| (along, half * along / length);
        let near = self.house.cone_near.0.min(length);
        [(0, near), (near, length)]
            .map(|(from, to)| Section { corners: corners_of(aim, at(from), at(to)), colour: None, strikes: true })
            .into()
    }
}

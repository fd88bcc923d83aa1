//! The bases that a unit's figures stand on, and where each base is in a formation.

use serde::{Deserialize, Serialize};

use super::formation::Formation;
use crate::geometry::{Block, Length, Pose};
use crate::id::Word;

/// What a unit's losses are counted in. The log has the noun.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LossUnit {
    #[default]
    Figure,
    /// Points of some kind, under the rule set's noun for one.
    #[serde(untagged)]
    Points(Word),
}

impl LossUnit {
    pub fn noun(&self) -> &str {
        match self {
            Self::Figure => "figure",
            Self::Points(noun) => noun.as_str(),
        }
    }
}

/// One base of a unit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Base {
    /// The losses that remove it.
    pub figures: u32,
    /// What those losses are counted in.
    #[serde(rename = "wound")]
    pub loss_unit: LossUnit,
    pub width: Length,
    pub depth: Length,
    /// The space between bases in open order.
    pub gap: Length,
    /// The most that stand abreast, where that does not depend on the formation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<u32>,
    /// Whether the unit stands about its position, as on a board, and not behind it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_centred: bool,
}

/// How some bases are drawn up.
struct Ranks {
    /// How many stand abreast.
    files: i64,
    /// From the middle of one file to the middle of the next.
    spacing: Length,
    /// Of all the ranks together.
    depth: Length,
    /// How far the front is ahead of the unit's position.
    lead: Length,
}

impl Base {
    /// The bases that so many figures stand on.
    pub fn needed_for(&self, figures: u32) -> u32 {
        figures.div_ceil(self.figures.max(1))
    }

    /// The ground that so many bases cover.
    pub fn block(&self, pose: Pose, formation: Formation, bases: u32) -> Block {
        let ranks = self.ranks(formation, bases);
        let width = self.width + (ranks.files - 1) * ranks.spacing;
        Block::leading(pose, width, ranks.depth, ranks.lead)
    }

    /// The front of each base: rank by rank, and from the middle of each outward.
    pub fn fronts(
        &self,
        pose: Pose,
        formation: Formation,
        bases: u32,
    ) -> impl Iterator<Item = Pose> + use<> {
        let Ranks {
            files,
            spacing,
            lead,
            ..
        } = self.ranks(formation, bases);
        let base_depth = self.depth;
        (0..i64::from(bases)).map(move |base| {
            let rank = base / files;
            let file = file_from_middle(base % files, files);
            let half_spacings_from_centre = 2 * file - (files - 1);
            let right = half_spacings_from_centre * spacing / 2;
            let ahead = lead - rank * base_depth;
            Pose {
                at: pose.offset(right, ahead),
                ..pose
            }
        })
    }

    fn ranks(&self, formation: Formation, bases: u32) -> Ranks {
        let files = match self.files {
            Some(most) => bases.min(most).max(1),
            None => formation.files(bases),
        };
        let ranks = bases.div_ceil(files).max(1);
        let depth = self.depth * Length::from(ranks);
        let gap = if formation.is_open() { self.gap } else { 0 };
        Ranks {
            files: files.into(),
            spacing: self.width + gap,
            depth,
            lead: if self.is_centred { depth / 2 } else { 0 },
        }
    }
}

/// The file, counted from the left, of the base that takes that `place` in its rank. The first
/// stands in the middle, and the rest go to its right and left by turns.
fn file_from_middle(place: i64, files: i64) -> i64 {
    let middle = (files - 1) / 2;
    if place % 2 == 1 {
        middle + (place + 1) / 2
    } else {
        middle - place / 2
    }
}

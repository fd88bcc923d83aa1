//! What a unit is, as opposed to how it is faring.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::geometry::{Block, Length, Pose};
use crate::id::Id;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Infantry,
    Cavalry,
    Artillery,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Infantry => "infantry",
            Self::Cavalry => "cavalry",
            Self::Artillery => "artillery",
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Formation {
    Line,
    #[serde(rename = "double line")]
    DoubleLine,
    Column,
    Skirmish,
    Foragers,
    Limbered,
    Unlimbered,
}

impl Formation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::DoubleLine => "double line",
            Self::Column => "column",
            Self::Skirmish => "skirmish",
            Self::Foragers => "foragers",
            Self::Limbered => "limbered",
            Self::Unlimbered => "unlimbered",
        }
    }

    /// The formation as it follows "is" or "are".
    pub fn phrase(self) -> String {
        match self {
            Self::Skirmish => "in skirmish order".to_owned(),
            Self::Foragers => "in open order as foragers".to_owned(),
            Self::Limbered | Self::Unlimbered => self.name().to_owned(),
            _ => format!("in {}", self.name()),
        }
    }

    /// Skirmishers and foragers, who leave gaps between their bases.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Skirmish | Self::Foragers)
    }

    pub fn is_line(self) -> bool {
        matches!(self, Self::Line | Self::DoubleLine)
    }

    /// How many bases stand abreast.
    pub fn files(self, bases: u32) -> u32 {
        match self {
            Self::Column | Self::Limbered => 1,
            Self::DoubleLine => bases.div_ceil(2).max(1),
            _ => bases.max(1),
        }
    }
}

/// One base of a unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Base {
    pub figures: u32,
    pub width: Length,
    pub depth: Length,
    /// The space between bases in open order.
    pub gap: Length,
}

impl Base {
    /// The bases that so many figures stand on.
    pub fn needed_for(&self, figures: u32) -> u32 {
        figures.div_ceil(self.figures.max(1))
    }

    fn pitch(&self, formation: Formation) -> Length {
        self.width + if formation.is_open() { self.gap } else { 0 }
    }

    /// The ground that so many bases cover.
    pub fn block(&self, pose: Pose, formation: Formation, bases: u32) -> Block {
        let files = formation.files(bases);
        let width = self.width + Length::from(files - 1) * self.pitch(formation);
        Block::new(pose, width, self.depth * Length::from(bases.div_ceil(files).max(1)))
    }

    /// The front of each base: rank by rank, and from the middle of each outward.
    pub fn fronts(&self, pose: Pose, formation: Formation, bases: u32) -> impl Iterator<Item = Pose> + use<> {
        let (files, pitch, depth) = (Length::from(formation.files(bases)), self.pitch(formation), self.depth);
        (0..Length::from(bases)).map(move |base| {
            let (rank, turn) = (base / files, base % files);
            let file = (files - 1) / 2 + if turn % 2 == 1 { (turn + 1) / 2 } else { -turn / 2 };
            Pose { at: pose.offset((2 * file - (files - 1)) * pitch / 2, -rank * depth), ..pose }
        })
    }
}

/// The facts about a unit that never change, and where it starts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub id: Id,
    pub side: Id,
    pub commander: Id,
    pub name: String,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weapon: Option<Id>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub marksmen: bool,
    pub figures: u32,
    pub base: Base,
    pub start: Pose,
    pub formation: Formation,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub prone: bool,
}

impl Profile {
    /// The formation that "deploy" means for this unit.
    pub fn deployed(&self) -> Formation {
        if self.kind == Kind::Artillery { Formation::Unlimbered } else { Formation::Line }
    }
}

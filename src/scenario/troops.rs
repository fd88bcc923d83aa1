//! What a unit is, as opposed to how it is faring.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::geometry::{Block, Length, Pose};
use crate::id::{CommanderId, SideId, UnitId, Word};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Infantry,
    Cavalry,
    Artillery,
    Leader,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Infantry => "infantry",
            Self::Cavalry => "cavalry",
            Self::Artillery => "artillery",
            Self::Leader => "leader",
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
    /// A leader.
    Alone,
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
            Self::Alone => "alone",
        }
    }

    /// The formation as it follows "is" or "are".
    pub fn phrase(self) -> String {
        match self {
            Self::Skirmish => "in skirmish order".to_owned(),
            Self::Foragers => "in open order as foragers".to_owned(),
            Self::Limbered | Self::Unlimbered | Self::Alone => self.name().to_owned(),
            _ => format!("in {}", self.name()),
        }
    }

    /// Those who leave gaps between their bases, and can slip through friends.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Skirmish | Self::Foragers | Self::Alone)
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
    pub wound: LossUnit,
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
        let (files, depth, lead) = self.ranks(formation, bases);
        Block::leading(pose, self.width + (files - 1) * self.pitch(formation), depth, lead)
    }

    /// How many bases stand abreast, how deep they all are, and how far their front is ahead of their position.
    fn ranks(&self, formation: Formation, bases: u32) -> (Length, Length, Length) {
        let files = self.files.map_or(formation.files(bases), |most| bases.min(most).max(1));
        let depth = self.depth * Length::from(bases.div_ceil(files).max(1));
        (files.into(), depth, if self.is_centred { depth / 2 } else { 0 })
    }

    /// The front of each base: rank by rank, and from the middle of each outward.
    pub fn fronts(&self, pose: Pose, formation: Formation, bases: u32) -> impl Iterator<Item = Pose> + use<> {
        let ((files, _, lead), pitch, depth) = (self.ranks(formation, bases), self.pitch(formation), self.depth);
        (0..Length::from(bases)).map(move |base| {
            let (rank, turn) = (base / files, base % files);
            let file = (files - 1) / 2 + if turn % 2 == 1 { (turn + 1) / 2 } else { -turn / 2 };
            Pose { at: pose.offset((2 * file - (files - 1)) * pitch / 2, lead - rank * depth), ..pose }
        })
    }
}

/// The facts about a unit that never change, and where it starts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitSpec {
    pub id: UnitId,
    pub side: SideId,
    pub commander: CommanderId,
    pub name: String,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weapon: Option<Word>,
    /// What sets it apart from others of its kind, in the rule set's own words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub traits: Vec<Word>,
    /// 1 to 3, where 2 is ordinary; 0 under rules that have no grades.
    pub grade: u8,
    /// The turn at whose start it comes on, or 0.
    pub arrives: u32,
    pub figures: u32,
    pub base: Base,
    pub start: Pose,
    pub formation: Formation,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub prone: bool,
}

impl UnitSpec {
    pub fn has_trait(&self, name: &str) -> bool {
        self.traits.iter().any(|own| *own == name)
    }

    /// The formation that "deploy" means for this unit.
    pub fn deployed(&self) -> Formation {
        match self.kind {
            Kind::Artillery => Formation::Unlimbered,
            Kind::Leader => Formation::Alone,
            Kind::Infantry | Kind::Cavalry => Formation::Line,
        }
    }
}

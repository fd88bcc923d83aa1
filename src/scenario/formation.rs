//! The ways in which a unit's bases can be drawn up. Each rule set allows some of them.

use serde::{Deserialize, Serialize};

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
            Self::Line | Self::DoubleLine | Self::Column => format!("in {}", self.name()),
        }
    }

    /// Whether it leaves gaps between its bases, and so can slip through friends.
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

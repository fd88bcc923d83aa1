//! What a unit is, as opposed to how it is faring, which is in `model::Piece`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::base::Base;
use super::formation::Formation;
use crate::geometry::Pose;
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
    /// 1 to 3, or `UNGRADED`, as the log stores it. See `given_grade`.
    pub grade: u8,
    /// A turn, or `PRESENT_FROM_START`, as the log stores it. See `arrival_turn`.
    pub arrives: u32,
    pub figures: u32,
    pub base: Base,
    pub start: Pose,
    pub formation: Formation,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub prone: bool,
    /// The scenario's groups that it is in, the smallest first. Each unit carries its own, so that
    /// fog hides a group along with its units.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupName>,
}

/// What a brigade, a wing or the like is called.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct GroupName {
    pub id: Word,
    pub name: String,
}

impl UnitSpec {
    /// The `grade` of troops who are neither better nor worse than most.
    pub const ORDINARY_GRADE: u8 = 2;
    /// The `grade` of a unit whose rules have no grades for its kind.
    pub const UNGRADED: u8 = 0;
    /// The `arrives` of a unit that is not a reinforcement.
    pub const PRESENT_FROM_START: u32 = 0;

    /// Its grade, if its rules have grades for its kind.
    pub fn given_grade(&self) -> Option<u8> {
        if self.grade == Self::UNGRADED {
            None
        } else {
            Some(self.grade)
        }
    }

    pub fn starts_on_table(&self) -> bool {
        self.arrives == Self::PRESENT_FROM_START
    }

    /// For a reinforcement: the turn at whose start it comes on.
    pub fn arrival_turn(&self) -> Option<u32> {
        if self.starts_on_table() {
            None
        } else {
            Some(self.arrives)
        }
    }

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

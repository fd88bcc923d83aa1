//! What an umpire's ruling does to the table, as the log records it. `ruling` carries one out.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::Pose;
use crate::id::{SideId, UnitId};
use crate::scenario::{Formation, UnitSpec};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RulingAct {
    Move {
        unit: UnitId,
        pose: Pose,
        formation: Formation,
    },
    Damage {
        unit: UnitId,
        losses: u32,
    },
    /// It gets back so many of its losses, and all its stragglers. One that had left play returns.
    Restore {
        unit: UnitId,
        losses: u32,
    },
    Add(Arc<UnitSpec>),
    Remove {
        unit: UnitId,
    },
    /// `losses` are taken first, as when a battle was fought on a real table.
    End {
        winner: Option<SideId>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        losses: BTreeMap<UnitId, u32>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        ends_campaign: bool,
    },
    /// Words only.
    Narrate,
}

impl RulingAct {
    /// The one unit that it is about, if there is one.
    pub fn unit(&self) -> Option<UnitId> {
        match self {
            Self::Move { unit, .. }
            | Self::Damage { unit, .. }
            | Self::Restore { unit, .. }
            | Self::Remove { unit } => Some(*unit),
            Self::Add(spec) => Some(spec.id),
            Self::End { .. } | Self::Narrate => None,
        }
    }

    /// Every unit that it touches.
    pub fn units(&self) -> Vec<UnitId> {
        match self {
            Self::End { losses, .. } => losses.keys().copied().collect(),
            _ => self.unit().into_iter().collect(),
        }
    }
}

//! The entries of the timeline: all that has changed the table, without what was rolled back.
//! Applying them again gives the table as it stood at any earlier point.

use std::sync::Arc;

use super::entry::{Resolution, Start, Submission};
use super::round::Round;
use super::ruling::Ruling;
use crate::model::Event;

/// One thing that changed the battle, and has not been taken back.
#[derive(Debug, Clone, PartialEq)]
pub enum TimelineEntry {
    Started(Arc<Start>),
    Ordered(Arc<Submission>),
    Played(Arc<PlayedRound>),
    Ruled(Arc<Ruling>),
    Closed(Vec<Event>),
}

impl TimelineEntry {
    pub(super) fn as_start(&self) -> Option<&Arc<Start>> {
        match self {
            Self::Started(start) => Some(start),
            _ => None,
        }
    }

    pub(super) fn as_played(&self) -> Option<&PlayedRound> {
        match self {
            Self::Played(played) => Some(played),
            _ => None,
        }
    }

    /// For a start or a round, the revision of the rules that settled it.
    pub(super) fn revision(&self) -> Option<u32> {
        match self {
            Self::Started(start) => Some(start.revision),
            Self::Played(played) => Some(played.resolution.revision),
            _ => None,
        }
    }
}

/// A round as it stood when it was resolved, and its result.
#[derive(Debug, PartialEq)]
pub struct PlayedRound {
    pub round: Round,
    pub resolution: Arc<Resolution>,
}

//! Where everyone is at one moment while plans are played out, and where each is about to be.
//! A mover is known by its number among the plans.

use super::context::MoveContext;
use super::neighbours::NearbyUnit;
use super::plan::{Keyframe, MoveEnd, MovePlan};
use crate::geometry::Block;

/// Where a mover's plan has it one moment on.
#[derive(Clone, Copy)]
pub struct NextPosition {
    pub time: i64,
    pub frame: Keyframe,
}

pub struct Moment<'a> {
    pub context: MoveContext<'a>,
    /// How far each mover has got.
    pub ends: Vec<MoveEnd>,
    /// `None` for a mover that has stopped, or must wait.
    pub next: Vec<Option<NextPosition>>,
}

impl<'a> Moment<'a> {
    pub fn at_start(context: MoveContext<'a>, plans: &[MovePlan]) -> Self {
        Self {
            context,
            ends: plans.iter().map(MoveEnd::not_begun).collect(),
            next: vec![None; plans.len()],
        }
    }

    pub fn next_frame(&self, mover: usize) -> Option<&Keyframe> {
        Some(&self.next[mover].as_ref()?.frame)
    }

    /// The ground that `other` is on.
    pub fn present(&self, other: NearbyUnit) -> &Block {
        match other.mover {
            Some(mover) => &self.ends[mover].frame.block,
            None => &self.context.index.blocks[other.unit],
        }
    }

    /// How `other` is about to stand. `None` if it stays as it is.
    pub fn coming(&self, other: NearbyUnit) -> Option<&Keyframe> {
        self.next_frame(other.mover?)
    }

    /// The ground that `other` will be on one moment on, whether or not it moves.
    pub fn upcoming(&self, other: NearbyUnit) -> &Block {
        match self.coming(other) {
            Some(frame) => &frame.block,
            None => self.present(other),
        }
    }

    pub fn is_in_open_order(&self, other: NearbyUnit) -> bool {
        let formation = match other.mover {
            Some(mover) => self.ends[mover].frame.formation,
            None => self.context.battle.units[other.unit].piece.formation,
        };
        formation.is_open()
    }
}

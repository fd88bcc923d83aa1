//! What the grammar makes of a clause.

use std::ops::Range;

use crate::orders::syntax::{Arrangement, Ending, Fire, Limit, Pace, Step};

/// One thing that a clause tells a unit. A clause may hold several: "march in column to D4".
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Instruction {
    Step(Step),
    Fire(Fire),
    Hold,
    Limit(Limit),
    /// How several units are to stand at the end of their latest move.
    Arrange(Arrangement),
    /// What follows waits for this, and whatever the unit is doing then is given up.
    When(Ending),
    /// Go on with the orders that it has. If those take it nowhere, it makes any move given here.
    CarryOn(Haste, Option<Step>),
    Rejoin,
    CancelIfs,
    CancelLimits,
}

/// How fast a unit carries on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Haste {
    AsBefore,
    At(Pace),
    Faster,
}

impl Instruction {
    pub fn step(&self) -> Option<&Step> {
        match self {
            Self::Step(step) => Some(step),
            _ => None,
        }
    }

    pub fn is_move(&self) -> bool {
        self.step().is_some_and(Step::is_move)
    }

    /// Whether it parts one stage of an order from the next.
    pub fn is_timing(&self) -> bool {
        matches!(self, Self::When(_) | Self::Step(Step::Until(_)))
    }
}

/// Something that was read, and the bytes of the line that it was read from.
#[derive(Debug, Clone)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Range<usize>,
}

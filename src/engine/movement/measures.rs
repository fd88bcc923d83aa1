//! Times, distances and angles that several parts of movement share.

use crate::geometry::{INCH, Length};

/// A whole move, in units of time that every pace in the rules divides.
pub const WHOLE_MOVE: i64 = 48_000;
/// Units that touch can come to overlap by this much, when one shrinks and its corners round the
/// other way.
pub const GRAZE: Length = 2;
/// How far off a friend must be for a unit to take no notice of it yet.
pub const HORIZON: Length = 18 * INCH;
/// How far from the middle of a river a unit lines up to cross it.
pub const BRIDGEHEAD: Length = 3 * INCH / 2;
/// The farthest that a unit goes to get out of a friend's way.
pub const LONGEST_SIDESTEP: Length = 12 * INCH;
/// The greatest turn that there is, in degrees.
pub const ABOUT_TURN: i64 = 180;

pub fn percent_of_move(percent: u32) -> i64 {
    WHOLE_MOVE * i64::from(percent) / 100
}

/// The time that `length` takes at `allowance` a move, rounded down.
pub fn time_for(length: Length, allowance: Length) -> i64 {
    length * WHOLE_MOVE / allowance
}

//! The limits that apply both to a scenario's file and to a scenario that is read from a log.

use crate::geometry::{INCH, Length};

/// The largest scenario file.
pub const MAX_MEGABYTES: u64 = 4;
pub const MAX_UNITS: usize = 5000;
pub const MAX_TURNS: u32 = 1000;
pub const MAX_FEATURES: usize = 1000;
pub const MAX_OBJECTIVES: usize = 100;
pub const MAX_GRADE: u8 = 3;
/// The most units in a group, counting those of the groups inside it.
pub const MAX_GROUP_UNITS: usize = 100;
/// The most groups that one unit is in.
pub const MAX_GROUP_DEPTH: usize = 6;
/// The most that winning one battle of a campaign is worth.
pub const MAX_BATTLE_POINTS: u32 = 1000;
/// The longest side of a table.
pub const MAX_TABLE_SIZE: Length = 2000 * INCH;
/// The farthest that troops see, or that a courier rides in a turn.
pub const MAX_DISTANCE: Length = 3000 * INCH;

//! The names under which `pike`'s own actions go into the log. Stored games have them, so they must
//! not change.

use crate::model::Action;

/// P3: a shot, and what its guns are told to fire. Its rolls are the swing and the colour.
pub const ROUNDSHOT: &str = "roundshot";
/// P3: how far to the right the far end of the stick swung.
pub const ASIDE: &str = "aside";

/// P4: a shot, and what its guns are told to fire. Each victim has its own rolls.
pub const CANISTER: &str = "canister";

/// In the forecast of either shot: how many ways it can fall out, the hits on the enemy added up
/// over them all, and the ways in which a friend is hit.
pub const OUTCOMES: &str = "outcomes";
pub const ENEMY_HITS: &str = "enemy_hits";
pub const MISHAPS: &str = "mishaps";

/// P7: one unit's blows in a melee.
pub const BLOWS: &str = "blows";
/// In the forecast of blows: how many dice will be rolled.
pub const DICE: &str = "dice";
pub const BLOW_HITS_ON: u8 = 6;

/// P8: a test of morale, and its factors. They add up to the most that it may roll.
pub const NERVE: &str = "nerve";
pub const BASES: &str = "bases";
pub const LEADER: &str = "leader";
pub const LONG_MELEE: &str = "long melee";
pub const EXPERIENCE: &str = "experience";

/// The styles of a template's patches. A band of the stick that strikes has its colour for a style.
pub const MISSED: &str = "missed";
pub const CONE: &str = "cone";

/// Why a unit cannot fire: fire does nothing to guns, or friends would be in the way.
pub const UNHARMED: &str = "unharmed";
pub const FRIENDS_AT_RISK: &str = "friends_at_risk";

/// P8: the most that a test may roll.
pub fn highest_passing_roll(test: &Action) -> i64 {
    test.factors
        .iter()
        .map(|factor| i64::from(factor.value))
        .sum()
}

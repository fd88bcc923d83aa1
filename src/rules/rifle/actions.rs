//! The names under which `rifle`'s own tests and markers go into the log. Stored games have them,
//! so they must not change.

use crate::engine::Unit;
use crate::model::Marker;

/// R12: a test on advancing under long-range fire.
pub const LONG_RANGE_TEST: &str = "long_range";
/// R13: a test on being hit.
pub const HITS_TEST: &str = "hits";
/// R15: a test on being charged.
pub const CHARGE_TEST: &str = "charge";

/// The factor of a test that says how many fell, or how many charged home.
pub const FIGURES: &str = "figures";

/// R12: the marker of a unit that failed its test, and the reason it then gives for its target.
pub const CHECKED: &str = "checked";

/// R12, R13: the score that passes.
pub const STEADY_ON: u8 = 4;

/// R12: present if the unit must deploy and answer last turn's fire.
pub fn checked(unit: &Unit) -> Option<Marker> {
    unit.last.marker(CHECKED)
}

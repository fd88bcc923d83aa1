//! The English grammar of sentences that start with units' ids.

use crate::id::UnitId;
use crate::text::listed;

/// The most units that a sentence lists in full.
const MOST_LISTED: usize = 4;

/// "a, b and c", or with too many for a sentence "a, b, c and 4 more".
pub fn short_list(units: &[UnitId]) -> String {
    if units.len() <= MOST_LISTED {
        return listed(units, "and");
    }
    let (named, others) = units.split_at(MOST_LISTED - 1);
    let named = named.iter().map(UnitId::to_string);
    listed(named.chain([format!("{} more", others.len())]), "and")
}

/// Makes a predicate agree with the units that are its subject, as in "hussars were destroyed".
pub fn agreeing(subjects: &[UnitId], predicate: &str) -> String {
    let is_plural = match subjects {
        [] => false,
        [unit] => sounds_plural(*unit),
        _ => true,
    };
    if is_plural && let Some(rest) = predicate.strip_prefix("was ") {
        format!("were {rest}")
    } else {
        predicate.to_owned()
    }
}

fn sounds_plural(unit: UnitId) -> bool {
    unit.as_str().ends_with('s') && !unit.as_str().ends_with("ss")
}

//! Words that several of the umpire's forms use.

use crate::history::State;
use crate::id::CommanderId;
use crate::text::listed;

/// Names a form's reason, for when it is left blank.
pub const ANNOUNCED_REASON: &str = "a reason, which the players are told";

/// The commanders' names, as in "A, B and C".
pub fn commander_names(state: &State, commanders: &[CommanderId]) -> String {
    listed(commanders.iter().map(|&id| state.table.name_of(id)), "and")
}

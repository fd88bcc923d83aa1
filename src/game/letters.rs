//! Log entries that put letters in a game's outbox. The tick writes and sends them later.

use crate::history::{AdminEvent, Entry, Letter, State};
use crate::id::CommanderId;

pub(super) fn queue_letter(to: CommanderId, letter: Letter) -> Entry {
    Entry::Admin(AdminEvent::Owed { to, letter })
}

/// Queues that letter for each commander who gets mail.
pub(super) fn queue_for_all(state: &State, letter: &Letter) -> Vec<Entry> {
    state
        .correspondents()
        .map(|to| queue_letter(to, letter.clone()))
        .collect()
}

/// What a commander who asks for the latest report is sent.
pub fn copies(state: &State, commander: CommanderId) -> Vec<Letter> {
    if let Some(round) = &state.round
        && state.is_cut_off(round, commander)
    {
        // The report never arrived, so this one starts their time afresh.
        vec![Letter::Report]
    } else if state.table.is_over() {
        vec![Letter::Copy, Letter::Archive]
    } else {
        vec![Letter::Copy]
    }
}

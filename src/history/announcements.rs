//! Decides what notice each entry of the log gives rise to: its words, who reads it, and how long
//! it stays true. `Notices` keeps them.

use super::admin_event::AdminEvent;
use super::entry::{Commit, Entry, Resolution};
use super::notices::{Addressees, Expiry};
use super::round::Round;
use super::ruling::{Ruling, with_reason};
use super::table::TableState;
use crate::engine::RulingAct;
use crate::scenario::Scenario;

/// What to say of a round that was forced, or played without someone.
pub(super) fn forced_or_late(
    table: &TableState,
    round: &Round,
    resolution: &Resolution,
) -> Option<String> {
    let missing = table.names_of(&resolution.missing);
    if missing.is_empty() {
        if resolution.forced {
            return Some("The umpire forced this turn before the deadline.".to_owned());
        }
        return None;
    }
    let opening = if resolution.forced {
        "The umpire forced this turn. Not in"
    } else if round.is_locked {
        "Not in"
    } else {
        "Not in by the deadline"
    };
    Some(format!("{opening}, so keeping standing orders: {missing}."))
}

pub(super) fn upgrade(revision: u32) -> String {
    format!("Galloper was upgraded: from this turn the rules are at revision {revision}.")
}

/// `table` is as the rollback has left it.
pub(super) fn rollback(table: &TableState, reason: &str) -> String {
    let round = table.in_hand();
    let text = format!("The umpire rolled the game back to before {round} was played.");
    with_reason(&text, Some(reason))
}

/// Only a narration that every commander hears is public.
pub(super) fn audience_of_ruling(ruling: &Ruling, scenario: &Scenario) -> Addressees {
    let mut commanders = scenario.commanders.iter();
    if ruling.act == RulingAct::Narrate
        && commanders.all(|commander| ruling.told.contains(&commander.id))
    {
        Addressees::Everyone
    } else {
        Addressees::Only(ruling.told.clone())
    }
}

/// An `Entry::Announced` is about whatever else its commit records, and lasts as long as that does.
pub(super) fn expiry_of_announcement(commit: &Commit, timeline_length: usize) -> Expiry {
    let is_rollback = |entry: &Entry| matches!(entry, Entry::RolledBack { .. });
    let is_pause = |entry: &Entry| matches!(entry, Entry::Admin(AdminEvent::Paused { .. }));
    if commit.entries.iter().any(is_rollback) {
        Expiry::NextRollback
    } else if commit.entries.iter().any(is_pause) {
        Expiry::EndOfPause
    } else if commit.entries.iter().any(outlasts_rollback) {
        Expiry::Never
    } else {
        Expiry::TimelineShorterThan(timeline_length)
    }
}

fn outlasts_rollback(entry: &Entry) -> bool {
    matches!(
        entry,
        Entry::Admin(
            AdminEvent::Seated { .. }
                | AdminEvent::Deputised { .. }
                | AdminEvent::Returned { .. }
                | AdminEvent::Paced(_)
                | AdminEvent::Vetting(_)
        )
    )
}

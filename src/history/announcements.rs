//! Decides what notice each entry of the log gives rise to: its words, who reads it, and how long
//! it stays true. `Notices` keeps them.

use super::admin_event::AdminEvent;
use super::entry::{Commit, Entry, Resolution};
use super::notices::{Addressees, Expiry};
use super::round::Round;
use super::ruling::{Ruling, with_reason};
use super::table::TableState;
use crate::engine::RulingAct;
use crate::id::CommanderId;
use crate::scenario::Scenario;

/// What to say of a round that was forced, or played without someone, and to whom. Under fog each
/// side hears only of its own, since whoever was not in was awake.
pub(super) fn forced_or_late(
    table: &TableState,
    round: &Round,
    resolution: &Resolution,
) -> Vec<(String, Addressees)> {
    let not_in = |missing: &[CommanderId]| {
        let when = if resolution.forced || round.is_locked {
            ""
        } else {
            " by the deadline"
        };
        format!(
            "Not in{when}, so keeping standing orders: {}.",
            table.names_of(missing)
        )
    };
    let forced = "The umpire forced this turn";
    let missing = &resolution.missing;
    if !table.is_fogged() {
        let text = match (resolution.forced, missing.is_empty()) {
            (false, true) => return Vec::new(),
            (false, false) => not_in(missing),
            (true, true) => format!("{forced} before the deadline."),
            (true, false) => format!("{forced}. {}", not_in(missing)),
        };
        return vec![(text, Addressees::Everyone)];
    }
    let mut notices = Vec::new();
    if resolution.forced {
        notices.push((format!("{forced}."), Addressees::Everyone));
    }
    let commanders = &table.start().scenario.commanders;
    for side in &table.battle().settings.sides {
        let of_side = commanders
            .iter()
            .filter(|commander| commander.side == side.id);
        let allies: Vec<CommanderId> = of_side.map(|commander| commander.id).collect();
        let missing_allies: Vec<CommanderId> = allies
            .iter()
            .copied()
            .filter(|ally| missing.contains(ally))
            .collect();
        if !missing_allies.is_empty() {
            notices.push((not_in(&missing_allies), Addressees::Only(allies)));
        }
    }
    notices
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

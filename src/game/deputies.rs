//! The deputy's part in a game: drafts for players, and orders for those who are not there.

use std::sync::Arc;

use super::reading::numbered;
use super::submission::new_submission;
use crate::error::Result;
use crate::history::{AdminEvent, Entry, Round, State};
use crate::id::CommanderId;
use crate::view::View;
use crate::{deputy, rules};

/// The deputy takes over from a player who misses so many deadlines in a row.
const MAX_MISSED_DEADLINES: u32 = 2;

/// What the deputy would write for the commander whose view this is.
pub fn draft(view: &View) -> Result<String> {
    rules::with_estimates_and_terrain(view, |estimates, terrain| {
        deputy::orders(view, estimates, terrain)
    })
}

/// Gives a player's seat to the deputy until they write. `why` follows their name in the notice.
pub(super) fn hand_over(state: &State, commander: CommanderId, why: &str) -> [Entry; 2] {
    let name = state.table.name_of(commander);
    [
        Entry::Admin(AdminEvent::Deputised {
            commander,
            is_computer: false,
        }),
        Entry::Announced(format!("{name} {why}, so the computer deputy takes over.")),
    ]
}

/// Gives a player who has written their seat back, if the deputy has it.
pub(super) fn hand_back(state: &State, commander: CommanderId) -> Vec<Entry> {
    let player = state.player(commander);
    let deputy_has_seat = player.is_absent || player.has_resigned;
    if state.round.is_none() || !deputy_has_seat {
        return Vec::new();
    }
    let name = state.table.name_of(commander);
    vec![
        Entry::Admin(AdminEvent::Returned { commander }),
        Entry::Announced(format!("{name} took command again from the deputy.")),
    ]
}

/// The players who lose their seats to the deputy if this round's deadline passes.
pub(super) fn lapsed_players(state: &State, round: &Round) -> Vec<CommanderId> {
    let mut players = round.missing();
    players.retain(|&commander| {
        let is_silent = round.status_of(commander).heard.is_none();
        is_silent && state.player(commander).missed_deadlines + 1 >= MAX_MISSED_DEADLINES
    });
    players
}

/// Gives the deputy the seats of the `lapsed` players, and writes its orders for the open round.
pub(super) fn deputy_orders(
    state: &State,
    round: &Round,
    lapsed: &[CommanderId],
) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for &commander in lapsed {
        entries.extend(hand_over(state, commander, "missed two deadlines"));
    }
    for commander in state.battle().owing() {
        let deputy_has_seat = round.deputised.contains(&commander) || lapsed.contains(&commander);
        if deputy_has_seat && !round.status_of(commander).is_in() {
            entries.push(submit_draft(state, commander)?);
        }
    }
    Ok(entries)
}

/// The deputy's orders are text, and are read just as a player's are.
fn submit_draft(state: &State, commander: CommanderId) -> Result<Entry> {
    let view = state.table.table_for(commander);
    let text = draft(&view)? + "ready";
    let lines = numbered(&text);
    let sheet = rules::read_orders(&view, &view.roster(), lines.iter().copied())?;
    let mut submission = new_submission(state, commander, &lines, &sheet);
    submission.by_deputy = true;
    Ok(Entry::Submitted(Arc::new(submission)))
}

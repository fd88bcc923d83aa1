//! The deputy's part in a game: drafts for players, and orders for those who are not there.

use std::sync::Arc;

use super::submit::{numbered, submission};
use crate::error::Result;
use crate::history::{AdminEvent, Entry, State, Submission};
use crate::id::CommanderId;
use crate::view::View;
use crate::{deputy, rules};

/// After missing so many deadlines in a row, a player is stood in for.
const SILENCES: u32 = 2;

/// What the deputy would write for the commander whose view this is.
pub fn draft(view: &View) -> Result<String> {
    rules::consult(view, |tactics, survey| deputy::orders(view, tactics, survey))
}

pub(super) fn hand_over(state: &State, commander: CommanderId, why: &str) -> [Entry; 2] {
    let text = format!("{} {why}, so the computer deputy takes over.", state.table.name_of(commander));
    [Entry::Admin(AdminEvent::Deputised { commander, is_computer: false }), Entry::Announced(text)]
}

/// What gives a player who has written their seat back, if the deputy has it.
pub(super) fn hand_back(state: &State, commander: CommanderId) -> Vec<Entry> {
    let (player, text) =
        (state.player(commander), format!("{} took command again from the deputy.", state.table.name_of(commander)));
    let is_due = state.round.is_some() && (player.is_absent || player.has_resigned);
    if is_due { vec![Entry::Admin(AdminEvent::Returned { commander }), Entry::Announced(text)] } else { Vec::new() }
}

/// The deputy's orders for the open round. Unless it is `forced`, its deadline counts against those who are silent.
pub(super) fn stand_in(state: &State, forced: bool) -> Result<Vec<Entry>> {
    let round = state.open_round()?;
    let is_lapsed =
        |id: &CommanderId| !forced && round.desk(*id).heard.is_none() && state.player(*id).silences + 1 >= SILENCES;
    let lapsed: Vec<CommanderId> = round.missing().into_iter().filter(is_lapsed).collect();
    let mut entries: Vec<Entry> = lapsed.iter().flat_map(|&id| hand_over(state, id, "missed two deadlines")).collect();
    let is_deputised =
        |id: &CommanderId| (round.deputised.contains(id) || lapsed.contains(id)) && !round.desk(*id).is_in();
    for commander in state.battle().owing().into_iter().filter(is_deputised) {
        let view = state.table.table_for(commander);
        let text = draft(&view)? + "ready";
        let lines = numbered(&text);
        let sheet = rules::read_orders(&view, &view.roster(), lines.iter().copied())?;
        entries.push(Entry::Submitted(Arc::new(Submission {
            by_deputy: true,
            ..submission(state, commander, &lines, &sheet)
        })));
    }
    Ok(entries)
}

//! Tells some or all of the commanders something in the umpire's own words. It is logged as a
//! ruling that changes nothing.

use std::sync::Arc;

use jiff::Timestamp;

use crate::engine::RulingAct;
use crate::error::Result;
use crate::game::issue::Occasion;
use crate::game::letters::queue_letter;
use crate::game::locked::Game;
use crate::game::reason::explained_ruling;
use crate::game::sleep::wake_with_news;
use crate::history::{Entry, Letter, Ruling};
use crate::id::CommanderId;
use crate::model::WakeReason;
use crate::scenario::Scenario;

impl Game {
    /// Tells the commanders or sides with these names, by mail and in their next report. With no
    /// names it tells all.
    pub fn narrate(&mut self, names: &[String], text: &str, now: Timestamp) -> Result<Arc<Ruling>> {
        let state = &self.record.state;
        let told = audience(state.scenario(), names)?;
        let ruling = explained_ruling(state, RulingAct::Narrate, text, told, Vec::new())?;
        let mut entries = vec![Entry::Ruled(ruling.clone())];

        // A report that is waiting for approval is written again, with the narration in it.
        if state.mail.unapproved.is_some() && state.round.is_some() {
            self.issue(entries, Occasion::Correction(ruling.told.clone()), now)?;
            return Ok(ruling);
        }

        let notice = Letter::Notice(ruling.words(state.battle()));
        for to in state.correspondents() {
            if ruling.told.contains(&to) {
                entries.push(queue_letter(to, notice.clone()));
            }
        }
        for &commander in &ruling.told {
            let events = wake_with_news(state, commander, WakeReason::Ruling);
            entries.extend(events.into_iter().map(Entry::Admin));
        }
        self.commit(entries, now)?;
        Ok(ruling)
    }
}

fn audience(scenario: &Scenario, names: &[String]) -> Result<Vec<CommanderId>> {
    if names.is_empty() {
        return Ok(scenario
            .commanders
            .iter()
            .map(|commander| commander.id)
            .collect());
    }
    let mut told = Vec::new();
    for name in names {
        told.extend(scenario.commanders_called(name)?);
    }
    Ok(told)
}

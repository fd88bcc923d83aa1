//! Decides which sleepers a change to the game wakes.

use crate::error::Result;
use crate::history::{AdminEvent, Letter, Sleep, State};
use crate::id::CommanderId;
use crate::model::WakeReason;
use crate::rules;

/// Why the latest round wakes a commander who is asleep, if it does.
pub fn why_round_wakes(
    state: &State,
    commander: CommanderId,
    sleep: &Sleep,
) -> Result<Option<WakeReason>> {
    if state.battle().outcome.is_some() {
        return Ok(Some(WakeReason::BattleOver));
    }
    let Some(views) = sleep.views(commander) else {
        return Ok(None);
    };
    let has_letter = state
        .sleepers
        .has_letter(commander, state.battle().track.turn);
    let why = rules::why_wake(&sleep.alarm, &views)?;
    Ok(why.or(has_letter.then_some(WakeReason::AllyWrote)))
}

/// The events that wake a commander between rounds, and owe them their report. There are none for
/// one who is awake.
pub fn wake_now(state: &State, commander: CommanderId, why: WakeReason) -> Vec<AdminEvent> {
    if !state.sleepers.is_asleep(commander) {
        return Vec::new();
    }
    let mut events = vec![AdminEvent::Woken { commander, why }];
    if state.player(commander).address.is_some() {
        events.push(AdminEvent::Owed {
            to: commander,
            letter: Letter::Report,
        });
    }
    events
}

/// The same for a letter or a narration, which leaves their latest report true. One who has missed
/// no round has that already, and sending it again would put the deadline off.
pub fn wake_with_news(state: &State, commander: CommanderId, why: WakeReason) -> Vec<AdminEvent> {
    let mut events = wake_now(state, commander, why);
    if !state.sleepers.has_missed_rounds(commander)
        && let Some(AdminEvent::Owed { letter, .. }) = events.last_mut()
    {
        let notice = "You have been woken to read some news. Your orders stand. Say \"ready\" if they will do, or go back to sleep with \"wake me on contact\".";
        *letter = Letter::Notice(notice.to_owned());
    }
    events
}

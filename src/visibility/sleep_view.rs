//! What a commander is shown of the turns that they have slept through.

use super::viewer::Viewer;
use crate::engine::waking::SleepViews;
use crate::history::{Sleep, State, TableState};
use crate::id::CommanderId;
use crate::model::WakeReason;
use crate::orders::Alarm;
use crate::view::View;

impl Sleep {
    /// The views that decide whether the latest round wakes them. `None` before any round.
    pub fn views(&self, commander: CommanderId) -> Option<SleepViews> {
        let view_of = |table: &TableState| table.view_from(Viewer::Commander(commander));
        let ((_, now), earlier) = self.rounds.split_last()?;
        let before = earlier.last().map_or(&self.began, |(_, table)| table);
        Some(SleepViews {
            began: view_of(&self.began),
            before: view_of(before),
            now: view_of(now),
        })
    }
}

/// The commander's view after each whole turn that they slept through, but for the latest.
pub fn turns_slept(state: &State, commander: CommanderId) -> Vec<View> {
    let Some(sleep) = state.sleepers.sleep_of(commander) else {
        return Vec::new();
    };
    let latest = state.battle().track.turn_shown();
    let is_earlier_turn = |table: &&TableState| {
        let track = table.battle().track;
        !track.is_midway() && (1..latest).contains(&track.turn_shown())
    };
    let tables = sleep
        .rounds
        .iter()
        .map(|(_, table)| table)
        .filter(is_earlier_turn);
    tables
        .map(|table| table.view_from(Viewer::Commander(commander)))
        .collect()
}

/// Tells a commander that they are asleep, or why they have been woken.
pub fn sleep_notice(state: &State, commander: CommanderId) -> Option<String> {
    let sleep = state.sleepers.sleep_of(commander)?;
    let Some(why) = sleep.woken else {
        return (!sleep.rounds.is_empty())
            .then(|| "You are asleep, and so ready each turn. Send orders to wake.".to_owned());
    };
    let objectives = &state.battle().field.objectives;
    let why = match why {
        WakeReason::Wrote if sleep.rounds.is_empty() => return None,
        WakeReason::BattleOver => return None,
        WakeReason::Wrote => "you wrote".to_owned(),
        WakeReason::Alarm => "what you were waiting for has come".to_owned(),
        WakeReason::Contact(enemy) => {
            format!("{enemy} is within a move of charging or of medium range")
        }
        WakeReason::Fire => "your troops are in action".to_owned(),
        WakeReason::Broken(unit) => format!("{unit} has broken"),
        WakeReason::Stuck(unit) => format!("{unit} cannot go on with its order"),
        WakeReason::ObjectiveLost(number) => format!("{} is lost", objectives.get(number)?.name),
        WakeReason::Rested => format!("{} turns have passed", Alarm::MAX_TURNS),
        WakeReason::Ruling => "the umpire has stepped in".to_owned(),
        WakeReason::AllyWrote => "an ally has written".to_owned(),
    };
    Some(format!("You are woken because {why}."))
}

//! Who is sleeping through quiet turns, and what they have still to be told.

use std::collections::BTreeMap;

use super::entry::Submission;
use super::table::TableState;
use crate::id::CommanderId;
use crate::model::WakeReason;
use crate::orders::Alarm;

/// One commander's sleep. It is kept until the round after they wake, for their report.
#[derive(Debug, Clone, PartialEq)]
pub struct Sleep {
    pub alarm: Alarm,
    /// The round in which they fell asleep, or the first that it continues. Keys from then on hold.
    pub round: u32,
    /// The table as it was then.
    pub began: TableState,
    /// The table after each round since, with that round's index in the timeline.
    pub rounds: Vec<(usize, TableState)>,
    pub woken: Option<WakeReason>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sleepers {
    sleeps: BTreeMap<CommanderId, Sleep>,
    /// The allies' letters that are with couriers: who each is for, and the turn that it is due.
    letters: Vec<(CommanderId, u32)>,
    /// The orders that a sleeper wrote before seeing their report, which wait to be confirmed.
    unconfirmed: BTreeMap<CommanderId, Vec<(usize, String)>>,
}

impl Sleepers {
    /// Their present sleep, or the one that they have just woken from.
    pub fn sleep_of(&self, commander: CommanderId) -> Option<&Sleep> {
        self.sleeps.get(&commander)
    }

    pub fn is_asleep(&self, commander: CommanderId) -> bool {
        self.sleep_of(commander)
            .is_some_and(|sleep| sleep.woken.is_none())
    }

    pub fn asleep(&self) -> impl Iterator<Item = (CommanderId, &Sleep)> {
        let sleeps = self
            .sleeps
            .iter()
            .filter(|(_, sleep)| sleep.woken.is_none());
        sleeps.map(|(&commander, sleep)| (commander, sleep))
    }

    /// Whether they are asleep, and rounds have been played that they have had no report of.
    pub fn has_missed_rounds(&self, commander: CommanderId) -> bool {
        self.is_asleep(commander) && !self.sleeps[&commander].rounds.is_empty()
    }

    /// Whether an ally's courier has reached them by the end of that turn.
    pub fn has_letter(&self, commander: CommanderId, turn: u32) -> bool {
        self.letters
            .iter()
            .any(|&(to, due)| to == commander && due <= turn)
    }

    pub fn unconfirmed(&self, commander: CommanderId) -> &[(usize, String)] {
        self.unconfirmed.get(&commander).map_or(&[], Vec::as_slice)
    }

    pub(super) fn keep_unconfirmed(&mut self, commander: CommanderId, lines: &[(usize, String)]) {
        self.unconfirmed.insert(commander, lines.to_vec());
    }

    pub(super) fn expect_letter(&mut self, to: CommanderId, due: u32) {
        self.letters.push((to, due));
    }

    /// A submission starts a sleep if it asks to, and otherwise ends any.
    pub(super) fn apply_submission(
        &mut self,
        submission: &Submission,
        round: u32,
        table: &TableState,
    ) {
        let commander = submission.commander;
        self.unconfirmed.remove(&commander);
        match submission.effective_alarm() {
            // They have still to be told of the rounds that they have missed.
            Some(alarm) if self.has_missed_rounds(commander) => {
                self.sleeps
                    .entry(commander)
                    .and_modify(|sleep| sleep.alarm = alarm.clone());
            }
            Some(alarm) => {
                let sleep = Sleep {
                    alarm: alarm.clone(),
                    round,
                    began: table.clone(),
                    rounds: Vec::new(),
                    woken: None,
                };
                self.sleeps.insert(commander, sleep);
            }
            None => self.wake(commander, WakeReason::Wrote),
        }
    }

    /// `table` is as a round has left it, and `index` is that round's in the timeline.
    pub(super) fn apply_round(&mut self, index: usize, table: &TableState, turn_before: u32) {
        self.unconfirmed.clear();
        self.letters.retain(|&(_, due)| due > turn_before);
        self.sleeps.retain(|_, sleep| sleep.woken.is_none());
        for sleep in self.sleeps.values_mut() {
            sleep.rounds.push((index, table.clone()));
        }
    }

    pub(super) fn wake(&mut self, commander: CommanderId, why: WakeReason) {
        if let Some(sleep) = self.sleeps.get_mut(&commander) {
            sleep.woken.get_or_insert(why);
        }
    }

    /// Follows a rollback that cuts the timeline to `length`. Everyone is told of that.
    pub(super) fn roll_back(&mut self, length: usize) {
        self.unconfirmed.clear();
        for sleep in self.sleeps.values_mut() {
            sleep.rounds.retain(|&(index, _)| index < length);
            sleep.woken = Some(WakeReason::Ruling);
        }
    }
}

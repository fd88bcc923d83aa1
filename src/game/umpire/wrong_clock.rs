//! Notices that the host's clock has been wrong, and replaces a deadline that it gave.

use jiff::{SignedDuration, Timestamp};

use crate::error::Result;
use crate::game::locked::Game;
use crate::history::{AdminEvent, Entry, State};

/// A clock that is out by less than this is left alone.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_hours(1);

/// Whether `time` is too far ahead of `now` for both to have come from a true clock.
pub fn is_in_the_future(time: Timestamp, now: Timestamp) -> bool {
    time.duration_since(now) > CLOCK_SLACK
}

impl Game {
    /// Puts right what a wrong clock has left in the log, given that it shows `now`.
    pub fn correct_for_wrong_clock(&mut self, now: Timestamp) -> Result<()> {
        const WHY: &str = "The host's clock was wrong, so the deadline has been set afresh.";
        let state = &self.record.state;
        if is_in_the_future(state.clock.latest_time, now) {
            let entries = vec![Entry::Admin(AdminEvent::ClockSetBack)];
            if was_deadline_set_in_the_future(state, now) {
                self.reschedule(entries, WHY, now)
            } else {
                self.commit(entries, now)
            }
        } else if was_deadline_set_back_wrongly(state, now) {
            self.reschedule(Vec::new(), WHY, now)
        } else {
            Ok(())
        }
    }

    /// Commits `entries`, and gives the open round a whole turn's time from `now`.
    pub fn reschedule(&mut self, mut entries: Vec<Entry>, why: &str, now: Timestamp) -> Result<()> {
        let until = self.pace()?.deadline(now);
        entries.push(Entry::Admin(AdminEvent::Rescheduled { until }));
        self.announce(entries, why.to_owned(), now)
    }
}

fn was_deadline_set_in_the_future(state: &State, now: Timestamp) -> bool {
    let Some(round) = &state.round else {
        return false;
    };
    round
        .deadline_set
        .is_some_and(|set| is_in_the_future(set, now))
}

/// If a clock that was set back has leapt forward again, it was right in the first place.
fn was_deadline_set_back_wrongly(state: &State, now: Timestamp) -> bool {
    let Some(round) = &state.round else {
        return false;
    };
    let Some(set_back_from) = round.set_back_from else {
        return false;
    };
    set_back_from <= now
        && state
            .deadline()
            .is_some_and(|deadline| deadline < set_back_from)
}

//! A game's clock: its schedule by mail or its countdown in a room, and whether it is paused.

use jiff::Timestamp;
use jiff::civil::Date;

use super::admin_event::{AdminEvent, RoomClock};
use crate::email::Schedule;

/// What decides when a round falls due.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ClockState {
    /// `None` in a game that is not played by mail.
    pub schedule: Option<Schedule>,
    /// Why the clock is stopped, if it is.
    pub pause: Option<String>,
    /// The latest time in the log, since the clock was last set back.
    pub latest_time: Timestamp,
    pub room: RoomClock,
    /// When `room` was last set, or a turn approved. Either starts the countdown again.
    countdown_from: Timestamp,
}

impl ClockState {
    /// The time zone of a player who has not asked for their own.
    pub(super) fn default_zone(&self) -> &str {
        match &self.schedule {
            Some(schedule) => &schedule.zone,
            None => "UTC",
        }
    }

    /// Whether rounds are timed by a countdown in a room, rather than by a deadline.
    pub(super) fn has_countdown(&self) -> bool {
        self.schedule.is_none() && self.room.countdown_length().is_some()
    }

    /// When the countdown runs out in a round that opened at that time.
    pub(super) fn countdown_end(&self, opened: Timestamp) -> Option<Timestamp> {
        let start = opened.max(self.countdown_from);
        start.checked_add(self.room.countdown_length()?).ok()
    }

    /// `deadline`, or the day after the last of `away_until` if that is later.
    pub(super) fn put_off(
        &self,
        deadline: Timestamp,
        away_until: impl Iterator<Item = Date>,
    ) -> Timestamp {
        let Some(schedule) = &self.schedule else {
            return deadline;
        };
        let days_after = away_until.map(|day| schedule.hour_on(day, 1));
        days_after.fold(deadline, Timestamp::max)
    }

    /// Applies the clock's part of an event that is recorded at `time`.
    pub(super) fn apply(&mut self, event: &AdminEvent, time: Timestamp) {
        match event {
            AdminEvent::Paced(schedule) => self.schedule = Some(schedule.clone()),
            AdminEvent::Paused { reason, .. } => self.pause = Some(reason.clone()),
            AdminEvent::Resumed => self.pause = None,
            AdminEvent::Timed(room) => {
                self.room = *room;
                self.countdown_from = time;
            }
            AdminEvent::Approved => self.countdown_from = time,
            AdminEvent::ClockSetBack => {
                self.countdown_from = self.countdown_from.min(time);
                self.latest_time = time;
            }
            _ => {}
        }
    }
}

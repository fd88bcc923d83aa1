//! Sets how fast a game goes: by a schedule if it is played by mail, or else by the room's clock.

use jiff::Timestamp;

use crate::email::Schedule;
use crate::error::{Error, Result};
use crate::game::locked::Game;
use crate::history::{AdminEvent, Entry, RoomClock};

impl Game {
    /// The game's schedule. It is an error if the game has none, or has no open round.
    pub fn pace(&self) -> Result<Schedule> {
        let state = &self.record.state;
        state.open_round()?;
        let Some(schedule) = &state.clock.schedule else {
            let name = &self.record.dir.name;
            let remedy = format!(
                "Give a commander an address with `galloper umpire player {name} SIDE ADDRESS`."
            );
            return Err(
                Error::new("this game is played by file, and has no clock", remedy)
                    .on_page("Set a countdown instead."),
            );
        };
        Ok(schedule.clone())
    }

    /// Refuses a power that needs an open round with a deadline, if there is none.
    pub(super) fn check_has_schedule(&self) -> Result<()> {
        self.pace()?;
        Ok(())
    }

    pub fn set_schedule(&mut self, schedule: Schedule, now: Timestamp) -> Result<()> {
        self.check_has_schedule()?;
        let text = format!("From the next report, turns fall due {schedule}.");
        self.announce(vec![Entry::Admin(AdminEvent::Paced(schedule))], text, now)
    }

    /// Sets the clock of a game that is played in one room.
    pub fn set_room_clock(&mut self, clock: RoomClock, now: Timestamp) -> Result<()> {
        if self.record.state.clock.schedule.is_some() {
            return Err(Error::new(
                "this game is played by mail",
                "Its clock is its pace and deadline.",
            ));
        }
        self.record_admin(vec![AdminEvent::Timed(clock)], now)
    }
}

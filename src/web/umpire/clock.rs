//! The forms that set the countdown or the deadline, and stop or start the clock.

use serde::Deserialize;

use crate::email::{Config, Schedule};
use crate::error::{Error, Result};
use crate::text::count;
use crate::tick::progress;
use crate::web::action::{ActionOutcome, PostedForm, UmpireAction};
use crate::web::fields::{Checkbox, TextField, room_clock};

const MAX_EXTENSION_DAYS: u16 = 365;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SetCountdown {
    minutes: TextField,
    prompt: Checkbox,
}

impl UmpireAction for SetCountdown {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let clock = room_clock(&self.minutes, self.prompt)?;
        posted.change_game(|game| {
            game.set_room_clock(clock, posted.now)?;
            let countdown = match clock.minutes {
                0 => "There is no countdown.".to_owned(),
                minutes => format!("Each round has {}, starting now.", count(minutes, "minute")),
            };
            let runs = if clock.is_prompt {
                "as soon as everyone is ready"
            } else {
                "when you say"
            };
            Ok(ActionOutcome::Done(format!(
                "{countdown} A turn runs {runs}."
            )))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ExtendDeadline {
    days: TextField,
    reason: TextField,
}

impl UmpireAction for ExtendDeadline {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let days = self
            .days
            .number("the number of days", 1..=MAX_EXTENSION_DAYS)?;
        let delay = count(days, "day");
        posted.change_game(|game| {
            if !posted.is_confirmed() {
                let question =
                    format!("Put the deadline off by {delay}? It cannot be brought forward again.");
                return Ok(ActionOutcome::Question(question));
            }
            game.extend(days, self.reason.non_blank(), posted.now)?;
            let progress = progress(game.state());
            Ok(ActionOutcome::Done(format!(
                "The deadline is put off by {delay}. {progress}"
            )))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChangeSchedule {
    #[serde(rename = "pace")]
    schedule: TextField,
}

impl UmpireAction for ChangeSchedule {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let text = self.schedule.required("a pace")?;
        let config = Config::read(&posted.umpire.site.home)?;
        let schedule = Schedule::parse(Some(text), &config)?;
        posted.change_game(|game| {
            let message = format!(
                "From the next report, turns fall due {schedule}. This turn's deadline stands."
            );
            game.set_schedule(schedule, posted.now)?;
            Ok(ActionOutcome::Done(message))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Pause {
    reason: TextField,
}

impl UmpireAction for Pause {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.change_game(|game| {
            game.pause_by_umpire(self.reason.non_blank(), posted.now)?;
            let message = "The game is paused. Orders are still taken, but no turn falls due.";
            Ok(ActionOutcome::Done(message.to_owned()))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resume {
    reason: TextField,
}

impl UmpireAction for Resume {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.change_game(|game| {
            if game.record().is_from_backup() && !posted.is_confirmed() {
                let question = "Go on with new dice? If the players are known to have seen a \
                                later turn, they are asked for this one's orders afresh. \
                                Otherwise the orders in the backup stand.";
                return Ok(ActionOutcome::Question(question.to_owned()));
            }
            game.resume(self.reason.non_blank(), posted.now)?;
            Ok(ActionOutcome::Done(format!(
                "The game goes on. {}",
                progress(game.state())
            )))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Recover {
    reason: TextField,
}

impl UmpireAction for Recover {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.change_game_even_if_stopped(|game| {
            if !game.record().is_from_backup() {
                return Err(Error::new(
                    "this game has not come from a backup",
                    "Nothing was done.",
                ));
            }
            if !posted.is_confirmed() {
                let question = format!(
                    "Go on from {}? Whatever was played after this backup is given up for good. \
                     The players are asked for their orders afresh, with new dice.",
                    game.state().table.in_hand()
                );
                return Ok(ActionOutcome::Question(question));
            }
            game.recover(self.reason.non_blank(), posted.now)?;
            Ok(ActionOutcome::Done(format!(
                "The game goes on from the backup. {}",
                progress(game.state())
            )))
        })
    }
}

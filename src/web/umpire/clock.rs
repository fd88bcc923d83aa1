//! The forms that set the countdown or the deadline, and stop or start the clock.

use serde::Deserialize;

use crate::email::{Config, Schedule};
use crate::error::{Error, Result};
use crate::text::count;
use crate::tick::progress;
use crate::web::action::{Action, Outcome, Sent};
use crate::web::forms::{Tick, Typed, sitting};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SetCountdown {
    minutes: Typed,
    prompt: Tick,
}

impl Action for SetCountdown {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let sitting = sitting(&self.minutes, self.prompt)?;
        sent.change(|game| {
            game.sit(sitting, sent.now)?;
            let countdown = match sitting.minutes {
                0 => "There is no countdown.".to_owned(),
                minutes => format!("Each round has {}, starting now.", count(minutes, "minute")),
            };
            let runs = if sitting.is_prompt { "as soon as everyone is ready" } else { "when you say" };
            Ok(Outcome::Done(format!("{countdown} A turn runs {runs}.")))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Extend {
    days: Typed,
    reason: Typed,
}

impl Action for Extend {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let days = self.days.number("the number of days", 1..=365)?;
        sent.change(|game| {
            if !sent.is_sure() {
                let question =
                    format!("Put the deadline off by {}? It cannot be brought forward again.", count(days, "day"));
                return Ok(Outcome::Question(question));
            }
            game.extend(days, self.reason.given(), sent.now)?;
            Ok(Outcome::Done(format!("The deadline is put off by {}. {}", count(days, "day"), progress(&game.state()))))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChangePace {
    pace: Typed,
}

impl Action for ChangePace {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let pace = Schedule::parse(Some(self.pace.required("a pace")?), &Config::read(&sent.umpire.site.home)?)?;
        sent.change(|game| {
            let words = format!("From the next report, turns fall due {pace}. This turn's deadline stands.");
            game.set_pace(pace, sent.now)?;
            Ok(Outcome::Done(words))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Pause {
    reason: Typed,
}

impl Action for Pause {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.change(|game| {
            game.hold_clock(self.reason.given(), sent.now)?;
            Ok(Outcome::Done("The game is paused. Orders are still taken, but no turn falls due.".to_owned()))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Resume {
    reason: Typed,
}

impl Action for Resume {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.change(|game| {
            if game.record().is_from_backup() && !sent.is_sure() {
                let question = "Go on with new dice? If the players are known to have seen a later turn, they are asked \
                                for this one's orders afresh. Otherwise the orders in the backup stand.";
                return Ok(Outcome::Question(question.to_owned()));
            }
            game.resume(self.reason.given(), sent.now)?;
            Ok(Outcome::Done(format!("The game goes on. {}", progress(&game.state()))))
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Recover {
    reason: Typed,
}

impl Action for Recover {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.change_even_if_stopped(|game| {
            if !game.record().is_from_backup() {
                return Err(Error::new("this game has not come from a backup", "Nothing was done."));
            }
            if !sent.is_sure() {
                let question = format!(
                    "Go on from {}? Whatever was played after this backup is given up for good. The players are asked \
                     for their orders afresh, with new dice.",
                    game.state().table.in_hand()
                );
                return Ok(Outcome::Question(question));
            }
            game.recover(self.reason.given(), sent.now)?;
            Ok(Outcome::Done(format!("The game goes on from the backup. {}", progress(&game.state()))))
        })
    }
}

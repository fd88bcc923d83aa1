//! The umpire's powers over the post: the pace, the deadline, and who plays.

use jiff::{SignedDuration, Timestamp};

use super::Game;
use super::admin::owed;
use super::rulings::stated;
use crate::email::{self, Schedule};
use crate::error::{Error, Result};
use crate::history::{AdminEvent, Entry, Letter, Private, with_reason};
use crate::id::CommanderId;

/// A clock that is out by less than this is left alone.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_hours(1);

pub(super) fn explained(text: &str, reason: Option<&str>) -> Result<String> {
    Ok(with_reason(text, reason.map(stated).transpose()?.as_deref()))
}

/// Whether `time` is too far ahead of `now` for both to have come from a true clock.
pub fn is_in_the_future(time: Timestamp, now: Timestamp) -> bool {
    time.duration_since(now) > CLOCK_SLACK
}

impl Game {
    /// Puts right what a wrong clock has left in the log, now that it shows `now`.
    pub fn mend_clock(&mut self, now: Timestamp) -> Result<()> {
        let (state, round) = (&self.state(), self.state().round.as_ref());
        let mut entries = Vec::new();
        let is_deadline_wrong = if is_in_the_future(state.clock.latest_time, now) {
            entries.push(Entry::Admin(AdminEvent::ClockSetBack));
            round.and_then(|round| round.deadline_set).is_some_and(|set| is_in_the_future(set, now))
        } else {
            // If the clock has leapt forward again, it was the earlier time that was right.
            let from = round.and_then(|round| round.set_back_from);
            from.is_some_and(|from| from <= now && state.deadline().is_some_and(|deadline| deadline < from))
        };
        if is_deadline_wrong {
            self.reschedule(entries, "The host's clock was wrong, so the deadline has been set afresh.", now)
        } else if entries.is_empty() {
            Ok(())
        } else {
            self.commit(now, entries, Private::default())
        }
    }

    /// Commits `entries`, and gives the open round a whole turn's time from now.
    pub fn reschedule(&mut self, mut entries: Vec<Entry>, why: &str, now: Timestamp) -> Result<()> {
        entries.push(Entry::Admin(AdminEvent::Rescheduled { until: self.pace()?.deadline(now) }));
        self.announce(entries, why.to_owned(), now)
    }

    /// Commits `entries`, and tells every player of it both now and in the next report.
    pub(super) fn announce(&mut self, mut entries: Vec<Entry>, text: String, now: Timestamp) -> Result<()> {
        entries.extend(self.owed_to_all(&Letter::Notice(text.clone())));
        entries.push(Entry::Announced(text));
        self.commit(now, entries, Private::default())
    }

    /// Puts a note in the next report.
    pub fn note(&mut self, text: &str, reason: Option<&str>, now: Timestamp) -> Result<()> {
        self.commit(now, vec![Entry::Announced(explained(text, reason)?)], Private::default())
    }

    pub fn pace(&self) -> Result<Schedule> {
        self.state().open_round()?;
        let remedy = format!(
            "Give a commander an address with `galloper umpire player {} SIDE ADDRESS`.",
            self.record().dir.name
        );
        self.state().clock.schedule.clone().ok_or_else(|| {
            Error::new("this game is played by file, and has no clock", remedy).on_page("Set a countdown instead.")
        })
    }

    pub fn set_pace(&mut self, pace: Schedule, now: Timestamp) -> Result<()> {
        self.pace()?;
        let text = format!("From the next report, turns fall due {pace}.");
        self.announce(vec![Entry::Admin(AdminEvent::Paced(pace))], text, now)
    }

    pub fn extend(&mut self, days: u16, reason: Option<&str>, now: Timestamp) -> Result<()> {
        let pace = self.pace()?;
        self.mend_clock(now)?;
        let until = pace.hour_on(pace.today(self.state().deadline().unwrap_or(now).max(now)), days);
        let mut entries = vec![Entry::Admin(AdminEvent::Extended { until })];
        let mut text = "The umpire has extended the deadline.".to_owned();
        if self.state().open_round()?.missing().is_empty() {
            entries.push(Entry::Admin(AdminEvent::KeptOpen));
            text += " The turn waits for it, unless everyone says \"ready\" again.";
        }
        self.announce(entries, explained(&text, reason)?, now)
    }

    /// Stops the clock at the umpire's word.
    pub fn hold_clock(&mut self, reason: Option<&str>, now: Timestamp) -> Result<()> {
        self.pace()?;
        self.pause(reason.unwrap_or("the umpire will say when it goes on."), None, now)
    }

    pub fn pause(&mut self, reason: &str, round_seen: Option<u32>, now: Timestamp) -> Result<()> {
        let reason = stated(reason)?;
        let paused = vec![Entry::Admin(AdminEvent::Paused { reason: reason.clone(), round_seen })];
        match self.state().clock.pause {
            Some(_) => self.commit(now, paused, Private::default()),
            None => self.announce(paused, format!("The game is paused: {reason}"), now),
        }
    }

    /// Starts the clock again with a whole turn's time. A game that has come from a backup gets new dice, and if
    /// anything is known to have been lost, it recovers.
    pub fn resume(&mut self, reason: Option<&str>, now: Timestamp) -> Result<()> {
        if self.record().gone_back_from().is_some() || self.state().mail.round_seen > self.state().last_round {
            return self.recover(reason, now);
        }
        let pace = self.pace()?;
        if self.state().clock.pause.is_none() {
            return Err(Error::new("this game is not paused", "There is nothing to resume."));
        }
        if self.record().check_dice_are_unseen().is_err() {
            return self.redraw_dice(reason, now);
        }
        self.mend_clock(now)?;
        let round = self.state().open_round()?;
        let text = if round.missing().is_empty() && round.waiting().is_empty() && !round.is_kept_open {
            "The game goes on. Everyone is in, so the turn will not wait for its deadline."
        } else {
            "The game goes on."
        };
        let entries = [AdminEvent::Resumed, AdminEvent::Extended { until: pace.deadline(now) }].map(Entry::Admin);
        self.announce(entries.into(), explained(text, reason)?, now)
    }

    /// Sets whether each turn's mail waits for `approve`. Turning it off sends what is waiting.
    pub fn set_vetting(&mut self, is_on: bool, now: Timestamp) -> Result<()> {
        let text = if is_on {
            "From now on the umpire reads each report before it is sent."
        } else {
            "Reports no longer wait for the umpire."
        };
        self.commit(
            now,
            vec![Entry::Admin(AdminEvent::Vetting(is_on)), Entry::Announced(text.to_owned())],
            Private::default(),
        )
    }

    pub fn approve(&mut self, now: Timestamp) -> Result<()> {
        match self.state().mail.unapproved {
            Some(_) => self.record_admin(vec![AdminEvent::Approved], now),
            None => Err(Error::new(
                "no reports are waiting for approval",
                format!("`galloper umpire hold {}` makes them wait.", self.record().dir.name),
            )
            .on_page("The players have the latest turn already.")),
        }
    }

    /// Gives a seat to this address, to `computer`, or to a `person` with no address. The last holder's keys stop working, and the new one is brought up to date.
    pub fn seat(
        &mut self,
        commander: CommanderId,
        address: &str,
        usual_pace: Schedule,
        reason: Option<&str>,
        now: Timestamp,
    ) -> Result<()> {
        self.state().open_round()?;
        let is_computer = address.eq_ignore_ascii_case(super::COMPUTER);
        if is_computer || address.eq_ignore_ascii_case("person") {
            let (admin, who) = if is_computer {
                (AdminEvent::Deputised { commander, is_computer }, "the computer")
            } else {
                (AdminEvent::Returned { commander }, "a person")
            };
            let text =
                explained(&format!("{} will be played by {who}.", self.state().table.name_of(commander)), reason)?;
            let entries =
                vec![Entry::Admin(AdminEvent::Seated { commander }), Entry::Admin(admin), Entry::Announced(text)];
            return self.commit(now, entries, Private::default());
        }
        let addresses = [(commander, email::address(address)?.to_string())].into();
        let text = explained(
            &format!("{} will be played from a new address.", self.state().table.name_of(commander)),
            reason,
        )?;
        let mut entries = vec![Entry::Admin(AdminEvent::Seated { commander }), Entry::Announced(text)];
        entries.extend(self.state().clock.schedule.is_none().then_some(Entry::Admin(AdminEvent::Paced(usual_pace))));
        entries.extend((self.state().briefing() != self.state().edition()).then(|| owed(commander, Letter::Briefing)));
        entries.push(owed(commander, Letter::Report));
        self.commit(now, entries, Private { addresses, ..Private::default() })
    }
}

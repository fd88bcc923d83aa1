//! When the open round falls due, and what becomes of the log's times when the host's clock proves to have been wrong.

use jiff::Timestamp;

use super::entry::Letter;
use super::round::Round;
use super::state::State;

impl State {
    /// When the open round's orders are due. There is no deadline until its report has gone to somebody.
    pub fn deadline(&self) -> Option<Timestamp> {
        let round = self.round.as_ref().filter(|_| self.clock.pause.is_none())?;
        Some(self.put_off(round, self.deadline_given(round)?))
    }

    /// The latest that a report or the umpire has given, whoever is away.
    pub fn deadline_given(&self, round: &Round) -> Option<Timestamp> {
        let reports = self.letters_of(round).filter(|owing| owing.letter == Letter::Report);
        reports.filter_map(|owing| owing.deadline).chain(round.extended).max()
    }

    /// When the clock on the wall runs out: at the deadline, or so many minutes into the round.
    pub fn countdown(&self) -> Option<Timestamp> {
        let (round, minutes) = (
            self.round.as_ref().filter(|round| !round.is_locked && self.mail.unapproved.is_none())?,
            self.clock.room.minutes,
        );
        if self.clock.schedule.is_some() || minutes == 0 {
            return self.deadline();
        }
        round.opened.max(self.clock.countdown_from).checked_add(jiff::SignedDuration::from_mins(minutes.into())).ok()
    }

    /// `deadline`, or else the day after the last of those who owe orders is back.
    pub fn put_off(&self, round: &Round, deadline: Timestamp) -> Timestamp {
        let returns = round.opening.owing.iter().filter_map(|commander| self.seats.players.get(commander)?.away_until);
        returns.filter_map(|until| Some(self.clock.schedule.as_ref()?.hour_on(until, 1))).fold(deadline, Timestamp::max)
    }

    /// Nothing can have happened later than `now`.
    pub(super) fn set_clock_back(&mut self, now: Timestamp) {
        let mut times = vec![&mut self.clock.countdown_from];
        for owing in &mut self.mail.outbox {
            times.push(&mut owing.since);
            times.extend(&mut owing.settled);
        }
        if let Some(round) = &mut self.round {
            round.set_back_from = Some(self.clock.latest_time);
            times.push(&mut round.opened);
            times.extend(&mut round.deadline_set);
            for desk in round.desks.values_mut() {
                times.extend(&mut desk.heard);
                times.extend(&mut desk.written);
                times.extend(desk.ordered.values_mut());
            }
        }
        for time in times {
            *time = now.min(*time);
        }
        self.clock.latest_time = now;
    }

    /// Replaces the deadline, even with an earlier one.
    pub(super) fn reschedule(&mut self, until: Timestamp, now: Timestamp) -> Option<()> {
        let round = self.round.as_mut()?;
        round.extended = Some(until);
        round.deadline_set = Some(now);
        round.set_back_from = round.set_back_from.filter(|&from| from > now);
        for owing in self.mail.outbox.iter_mut().filter(|owing| owing.round == round.opening.round) {
            owing.deadline = owing.deadline.min(Some(until));
        }
        Some(())
    }
}

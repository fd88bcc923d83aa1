//! When a game next needs something done, and doing it.

use jiff::{SignedDuration, Timestamp};

use super::Office;
use super::fetch::Awaited;
use crate::email::is_same_person;
use crate::error::Result;
use crate::game::Game;
use crate::history::{AdminEvent, Letter, Round, State};
use crate::id::CommanderId;

/// How long a player has to take back an order after it has been read back, or to mend one before the umpire hears.
const SECOND_THOUGHTS: SignedDuration = SignedDuration::from_hours(1);

/// A report that was turned away or bounced is sent again after this long, up to so many times in a round.
const RESEND_AFTER: SignedDuration = SignedDuration::from_hours(24);
const MAX_RESENDS: usize = 7;
/// A deadline that is missed by this much is more likely a wrong clock than a silent player.
const LEAP: SignedDuration = SignedDuration::from_hours(90 * 24);

fn after(time: Timestamp, wait: SignedDuration) -> Timestamp {
    time.saturating_add(wait).unwrap_or(time)
}

/// When the open round will be resolved, if nothing else happens.
pub fn runs_at(state: &State) -> Option<Timestamp> {
    let round = state.round.as_ref().filter(|round| !round.is_locked && state.mail.unapproved.is_none())?;
    let (round, pace) = (round, state.clock.schedule.as_ref().filter(|_| state.clock.pause.is_none())?);
    let letters = || state.letters_of(round);
    // Nobody is timed out of a round that they have not been told of.
    let is_untold = |commander: CommanderId| state.report_awaited(round, commander).is_some();
    let late = state
        .deadline()
        .filter(|_| !round.missing().into_iter().any(is_untold))
        .map(|deadline| after(deadline, pace.grace()));
    // The deputy keeps nobody waiting for its counter-moves. A turn in which no person is asked takes its usual time.
    if round.persons().next().is_none() {
        return if state.battle().track.is_midway() || state.battle().track.is_deploying() {
            Some(round.opened)
        } else {
            late
        };
    }
    let heard = round
        .desks
        .values()
        .filter_map(|desk| desk.heard)
        .max()
        .filter(|_| round.missing().is_empty() && round.waiting().is_empty());
    let early = heard.and_then(|heard| {
        if round.is_ready() {
            return Some(round.opened.min(heard));
        }
        if round.is_kept_open {
            return None;
        }
        let mut read_backs =
            letters().filter(|owing| matches!(owing.letter, Letter::Answer { is_empty: false } | Letter::Correction));
        Some(after(read_backs.try_fold(heard, |latest, owing| Some(latest.max(owing.settled?)))?, SECOND_THOUGHTS))
    });
    early.into_iter().chain(late).min()
}

/// Each commander who is not in and has not been reminded of this deadline, with when to do it.
fn reminders(state: &State, round: &Round) -> Vec<(CommanderId, Timestamp)> {
    let Some((deadline, pace)) = state.deadline().zip(state.clock.schedule.as_ref()) else { return Vec::new() };
    let time = after(deadline, -pace.warning());
    let needs_none = |commander: CommanderId| {
        let mut theirs = state.letters_of(round).filter(|owing| owing.to == commander);
        theirs.any(|owing| {
            matches!(owing.letter, Letter::Reminder | Letter::Report) && owing.settled.is_none_or(|sent| sent >= time)
        })
    };
    round
        .missing()
        .into_iter()
        .filter(|&id| state.player(id).address.is_some() && !needs_none(id) && !state.is_cut_off(round, id))
        .map(|id| (id, time))
        .collect()
}

/// Each commander whose report did not reach them, with when to try again.
fn resends(state: &State, round: &Round) -> Vec<(CommanderId, Timestamp)> {
    let next_try = |commander: CommanderId| {
        let report = &state.mail.outbox[state.report_awaited(round, commander)? as usize];
        let tries =
            state.letters_of(round).filter(|owing| owing.to == commander && owing.letter == Letter::Report).count();
        let failed = report.settled.filter(|_| tries <= MAX_RESENDS && state.clock.pause.is_none())?;
        Some((commander, after(failed, RESEND_AFTER)))
    };
    round.missing().into_iter().filter_map(next_try).collect()
}

/// Each commander with an unread line that the umpire has not heard of, with when to tell.
fn unmended(round: &Round) -> Vec<(CommanderId, Timestamp)> {
    let desks = round.desks.iter().filter(|(_, desk)| desk.unread.is_some() && !desk.is_referred);
    desks.filter_map(|(id, desk)| Some((*id, after(desk.heard?, SECOND_THOUGHTS)))).collect()
}

pub fn next_due(state: &State) -> Option<Timestamp> {
    if state.round.is_none() && !state.table.is_over() {
        return Some(Timestamp::UNIX_EPOCH);
    }
    let round = state.round.as_ref().filter(|round| state.clock.schedule.is_some() && !round.is_locked)?;
    [reminders(state, round), resends(state, round), unmended(round)]
        .into_iter()
        .flatten()
        .map(|(_, time)| time)
        .chain(runs_at(state))
        .min()
}

impl Office<'_> {
    /// `began` is when the last fetch began, and `awaited` is the mail that it could not get.
    pub(super) fn do_what_is_due(&mut self, game: &mut Game, began: Timestamp, awaited: &[Awaited]) -> Result<()> {
        let (now, name) = ((self.clock)().max(began), game.record().dir.name.clone());
        let Some(round) = game.state().round.clone() else {
            return game.march_on(now).and_then(|_| game.record().write_reports().map(drop));
        };
        let (state, number) = (&game.state(), round.opening.round);
        let turn = state.battle().track.turn_in_hand();
        let is_due = runs_at(state).is_some_and(|time| time <= began)
            && !awaited.iter().any(|mail| mail.holds_up(game.record()));
        if is_due && !round.missing().is_empty() && state.deadline().is_some_and(|due| began.duration_since(due) > LEAP)
        {
            let why = "The host has been off for months, or its clock is wrong, so the deadline has been set afresh.";
            self.mail_store.tell(format!("leap/{name}/{}", state.receipt), Some(&name), why.to_owned(), now)?;
            return game.reschedule(Vec::new(), why, now);
        }
        // An umpire who also plays must not be shown the other side's words.
        let is_playing =
            state.seats.players.values().any(|player| {
                player.address.as_ref().is_some_and(|address| is_same_person(self.config.umpire(), address))
            });
        let mut admin = Vec::new();
        for (commander, _) in unmended(&round).into_iter().filter(|(_, time)| *time <= began || is_due) {
            let mails = game.record().commits.iter().rev().filter_map(|commit| commit.private.as_ref()?.mail.as_ref());
            let faults = mails
                .filter(|mail| mail.from == commander && !mail.is_trial)
                .map(|mail| &mail.sheet.faults)
                .find(|faults| !faults.is_empty());
            let lines: String = faults
                .into_iter()
                .flatten()
                .take(5)
                .map(|fault| format!(" \"{}\" ({}).", fault.excerpt, fault.cause))
                .collect();
            let text = format!("{} has a line still unread in turn {turn}.{lines}", state.table.name_of(commander));
            if !is_playing {
                self.mail_store.tell(format!("unread/{name}/{commander}/{}", state.receipt), Some(&name), text, now)?;
            }
            admin.push(AdminEvent::Referred { commander });
        }
        if !is_due {
            let due = reminders(state, &round).into_iter().filter(|(_, time)| *time <= began);
            admin.extend(due.map(|(to, _)| AdminEvent::Owed { to, letter: Letter::Reminder }));
            let due = resends(state, &round).into_iter().filter(|(_, time)| *time <= began);
            admin.extend(due.map(|(to, _)| AdminEvent::Owed { to, letter: Letter::Report }));
            return if admin.is_empty() { Ok(()) } else { game.record_admin(admin, now) };
        }
        for commander in round.missing() {
            let text = format!(
                "{} was not in by the deadline of turn {turn}, so their standing orders carried on or the deputy took over.",
                state.table.name_of(commander)
            );
            self.mail_store.tell(format!("silent/{name}/{number}/{commander}"), Some(&name), text, now)?;
        }
        game.run_round(false, now)?;
        if game.state().mail.unapproved.is_some() {
            let text = format!(
                "Turn {turn} is resolved. Its reports wait for `galloper umpire approve {name}`; `galloper report {name}` shows it."
            );
            self.mail_store.tell(format!("unapproved/{name}/{number}"), Some(&name), text, now)?;
        }
        self.tally.resolved.push((name, game.record().headline()));
        game.record().write_reports().map(drop)
    }
}

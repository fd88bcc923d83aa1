//! Works out when a game next needs something done: a reminder, a report sent again, or its round
//! resolved. It changes nothing; `schedule` acts on these times.

use jiff::{SignedDuration, Timestamp};

use crate::history::{Letter, OutboxItem, Round, State};
use crate::id::CommanderId;

/// How long a player has to take back an order after it has been read back, or to mend one before
/// the umpire hears of it.
const TIME_TO_RECONSIDER: SignedDuration = SignedDuration::from_hours(1);

/// A report that was turned away or bounced is sent again after this long, up to so many times in
/// a round.
const RESEND_AFTER: SignedDuration = SignedDuration::from_hours(24);
const MAX_RESENDS: usize = 7;

/// When something is to be done about one commander.
pub struct DueFor {
    pub commander: CommanderId,
    pub time: Timestamp,
}

fn after(time: Timestamp, wait: SignedDuration) -> Timestamp {
    time.saturating_add(wait).unwrap_or(time)
}

/// When a game next needs attention, if no mail comes.
pub fn next_due(state: &State) -> Option<Timestamp> {
    let is_between_battles = state.round.is_none() && !state.table.is_over();
    if is_between_battles {
        // The next battle is overdue, whatever the time is.
        return Some(Timestamp::UNIX_EPOCH);
    }
    let round = state.round.as_ref()?;
    if state.clock.schedule.is_none() || round.is_locked {
        return None;
    }
    [
        reminders(state, round),
        resends(state, round),
        referrals(round),
    ]
    .into_iter()
    .flatten()
    .map(|due| due.time)
    .chain(runs_at(state))
    .min()
}

/// When the open round will be resolved, if nothing else happens.
pub fn runs_at(state: &State) -> Option<Timestamp> {
    let round = state.round.as_ref()?;
    let schedule = state.clock.schedule.as_ref()?;
    if round.is_locked || state.mail.unapproved.is_some() || state.clock.pause.is_some() {
        return None;
    }
    if state.is_everyone_asleep() {
        return Some(round.opened);
    }
    let timeout = timeout(state, round, schedule.grace());
    if round.human_commanders().next().is_none() {
        // The deputy keeps nobody waiting for its counter-moves or deployment. A whole turn in
        // which no person is asked takes its usual time.
        let track = &state.battle().track;
        if track.is_midway() || track.is_deploying() {
            return Some(round.opened);
        }
        return timeout;
    }
    [early_run(state, round), timeout]
        .into_iter()
        .flatten()
        .min()
}

/// When the round runs without those who are not in. Nobody is timed out of a round that they have
/// not been told of.
fn timeout(state: &State, round: &Round, grace: SignedDuration) -> Option<Timestamp> {
    let deadline = state.deadline()?;
    let lacks_report = |commander| state.report_awaited(round, commander).is_some();
    if round.missing().into_iter().any(lacks_report) {
        return None;
    }
    Some(after(deadline, grace))
}

/// When the round runs because everyone is in: at once if all are ready, and otherwise when they
/// have had time to check their read-backs.
fn early_run(state: &State, round: &Round) -> Option<Timestamp> {
    let last_heard = round
        .statuses
        .values()
        .filter_map(|status| status.heard)
        .max()?;
    if round.is_ready() {
        return Some(round.opened.min(last_heard));
    }
    if round.is_kept_open || !round.is_everyone_in() {
        return None;
    }
    let mut latest = last_heard;
    for item in state.letters_of(round) {
        if matches!(
            item.letter,
            Letter::Answer { is_empty: false } | Letter::Correction
        ) {
            // While one has still to go, there is no time to count from.
            let sent = item.settled?;
            latest = latest.max(sent);
        }
    }
    Some(after(latest, TIME_TO_RECONSIDER))
}

/// When to remind each commander who is not in, and has not been reminded of this deadline.
pub fn reminders(state: &State, round: &Round) -> Vec<DueFor> {
    let Some(schedule) = &state.clock.schedule else {
        return Vec::new();
    };
    let mut reminders = Vec::new();
    for commander in round.missing() {
        let Some(deadline) = state.deadline_of(commander) else {
            continue;
        };
        let time = after(deadline, -schedule.warning());
        let reminds_them =
            |item: &OutboxItem| item.to == commander && is_reminder_since(item, time);
        if state.player(commander).address.is_some()
            && !state.letters_of(round).any(reminds_them)
            && !state.is_cut_off(round, commander)
        {
            reminders.push(DueFor { commander, time });
        }
    }
    reminders
}

/// Whether a letter gives the deadline, and has gone since that time or has still to go.
fn is_reminder_since(item: &OutboxItem, time: Timestamp) -> bool {
    matches!(item.letter, Letter::Reminder | Letter::Report)
        && item.settled.is_none_or(|sent| sent >= time)
}

/// When to try again for each commander whose report did not reach them.
pub fn resends(state: &State, round: &Round) -> Vec<DueFor> {
    if state.clock.pause.is_some() {
        return Vec::new();
    }
    let missing = round.missing().into_iter();
    missing
        .filter_map(|commander| resend(state, round, commander))
        .collect()
}

fn resend(state: &State, round: &Round, commander: CommanderId) -> Option<DueFor> {
    let number = state.report_awaited(round, commander)?;
    let failed = state.mail.outbox[number as usize].settled?;
    let tries = state
        .letters_of(round)
        .filter(|item| item.to == commander && item.letter == Letter::Report)
        .count();
    if tries > MAX_RESENDS {
        return None;
    }
    Some(DueFor {
        commander,
        time: after(failed, RESEND_AFTER),
    })
}

/// When to tell the umpire of each commander's unread line, if they have not been told.
pub fn referrals(round: &Round) -> Vec<DueFor> {
    let mut referrals = Vec::new();
    for (&commander, status) in &round.statuses {
        if status.unread.is_some()
            && !status.is_referred
            && let Some(heard) = status.heard
        {
            referrals.push(DueFor {
                commander,
                time: after(heard, TIME_TO_RECONSIDER),
            });
        }
    }
    referrals
}

//! Stores orders that come from a file or a web page. Those that come by mail go through
//! `delivery.rs`.

use std::sync::Arc;

use jiff::Timestamp;

use super::couriers::send_messages;
use super::deputies::hand_back;
use super::letters::queue_letter;
use super::locked::Game;
use super::reading::Reading;
use super::reason::{checked_reason, explained_ruling};
use super::sleep::wake_now;
use super::submission::new_submission;
use crate::dice::Digest;
use crate::engine::RulingAct;
use crate::error::{Error, Result};
use crate::history::{Entry, Letter, Mail, Private, State, with_reason};
use crate::id::CommanderId;
use crate::model::WakeReason;
use crate::orders::Line;

/// Who enters a commander's orders.
#[derive(Clone, Copy)]
pub enum EnteredBy<'a> {
    /// Whoever sits at the keyboard. That counts as the umpire for a commander who plays by mail.
    Keyboard,
    /// The commander's own player.
    Own,
    /// The same, on their page. The form is known by this id, so that it is taken only once.
    Page(Digest),
    Umpire {
        reason: &'a str,
    },
}

impl EnteredBy<'_> {
    fn reason(self) -> Result<Option<String>> {
        match self {
            Self::Umpire { reason } => checked_reason(reason).map(Some),
            _ => Ok(None),
        }
    }

    fn form_id(self) -> Option<Digest> {
        match self {
            Self::Page(id) => Some(id),
            _ => None,
        }
    }

    fn counts_as_umpire(self, state: &State, commander: CommanderId) -> bool {
        match self {
            Self::Umpire { .. } => true,
            Self::Keyboard => state.player(commander).address.is_some(),
            Self::Own | Self::Page(_) => false,
        }
    }
}

impl Game {
    /// Reads orders, stores the good lines and sends the messages.
    pub fn submit(
        &mut self,
        commander: CommanderId,
        lines: &[Line],
        entered_by: EnteredBy,
        now: Timestamp,
    ) -> Result<Reading> {
        let state = &self.record.state;
        let reason = entered_by.reason()?;
        if state.open_round()?.is_locked && reason.is_none() {
            return Err(orders_are_closed());
        }
        let (reading, sorted) = self.record.read_lines(commander, lines)?;
        let posted = send_messages(state, commander, &sorted.messages);
        let mut mail = Mail::new(
            entered_by.form_id().unwrap_or_else(Digest::random),
            commander,
        );
        mail.messages = posted.texts;
        let mut entries: Vec<Entry> = posted.entries.into_iter().map(Entry::Admin).collect();

        if !reading.sheet.is_blank() {
            let submission = new_submission(state, commander, &sorted.orders, &reading.sheet);
            if state.sleepers.has_missed_rounds(commander) && submission.effective_alarm().is_none()
            {
                entries.extend(
                    wake_now(state, commander, WakeReason::Wrote)
                        .into_iter()
                        .map(Entry::Admin),
                );
            }
            entries.push(Entry::Submitted(Arc::new(submission)));
            if entered_by.counts_as_umpire(state, commander) {
                let notice = on_behalf_notice(state, commander);
                mail.sheet = reading.sheet.clone();
                mail.remarks = vec![with_reason(&notice, reason.as_deref())];
                entries.extend(tell_players(state, commander, notice, reason.as_deref())?);
            } else {
                entries.extend(hand_back(state, commander));
            }
        }

        if !entries.is_empty() || !mail.messages.is_empty() {
            let mut private = Private::default();
            let has_words = !mail.messages.is_empty() || !mail.remarks.is_empty();
            // The id of a form is kept, so that it cannot be stored twice.
            if has_words || entered_by.form_id().is_some() {
                private.mail = Some(mail);
            }
            self.commit_with(entries, private, now)?;
        }
        Ok(Reading {
            remarks: posted.remarks,
            ..reading
        })
    }
}

fn orders_are_closed() -> Error {
    let cause =
        "this turn is being played again with the dice that it had, so its orders are closed";
    let remedy = "The umpire can restate them with `galloper umpire orders`, giving a reason.";
    Error::new(cause, remedy).on_page("The umpire can still enter them for you.")
}

fn on_behalf_notice(state: &State, commander: CommanderId) -> String {
    let name = state.table.name_of(commander);
    format!("The umpire entered orders on behalf of {name}.")
}

/// Announces that the umpire entered a commander's orders, and mails their player the read-back.
fn tell_players(
    state: &State,
    commander: CommanderId,
    notice: String,
    reason: Option<&str>,
) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    if let Some(reason) = reason
        && state.table.is_fogged()
    {
        // The reason may well speak of the orders, so the enemy is not told it.
        entries.push(Entry::Announced(notice));
        entries.push(tell_own_side(state, commander, reason)?);
    } else {
        entries.push(Entry::Announced(with_reason(&notice, reason)));
    }
    if state.player(commander).address.is_some() {
        entries.push(queue_letter(commander, Letter::Answer { is_empty: false }));
    }
    Ok(entries)
}

/// Tells a commander's own side why the umpire entered their orders.
fn tell_own_side(state: &State, commander: CommanderId, reason: &str) -> Result<Entry> {
    let scenario = state.scenario();
    let commander = scenario.commander(commander.as_str())?;
    let told = scenario.commanders_called(commander.side.as_str())?;
    let text = format!(
        "The reason for entering the orders of {}: {reason}",
        commander.name
    );
    let ruling = explained_ruling(state, RulingAct::Narrate, &text, told, Vec::new())?;
    Ok(Entry::Ruled(ruling))
}

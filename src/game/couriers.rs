//! Sends a commander's messages: at once, or by a courier who takes some turns to arrive. The
//! caller commits what comes of it.

use std::collections::BTreeSet;

use super::messages::{Message, truncated, whom_to_write_to};
use super::sleep::wake_with_news;
use crate::geometry::Point;
use crate::history::{AdminEvent, Letter, Recipient, State};
use crate::id::CommanderId;
use crate::model::WakeReason;
use crate::scenario::Kind;

/// The result of sending some messages.
#[derive(Default)]
pub struct SentMessages {
    /// What the sender is told.
    pub remarks: Vec<String>,
    /// The messages to store, each with who it is for.
    pub texts: Vec<(Recipient, String)>,
    pub entries: Vec<AdminEvent>,
}

pub fn send_messages<'a>(
    state: &State,
    from: CommanderId,
    messages: impl IntoIterator<Item = &'a Message>,
) -> SentMessages {
    let sent_this_round = match &state.round {
        Some(round) => round.status_of(from).messages,
        None => BTreeSet::new(),
    };
    let mut sender = MessageSender {
        state,
        from,
        sent_this_round,
        posted: SentMessages::default(),
    };
    for message in messages {
        sender.send(message);
    }
    sender.posted
}

/// Sends one commander's messages, and collects the result.
struct MessageSender<'a> {
    state: &'a State,
    from: CommanderId,
    sent_this_round: BTreeSet<(Recipient, String)>,
    posted: SentMessages,
}

impl MessageSender<'_> {
    fn send(&mut self, message: &Message) {
        if message.text.is_empty() {
            let remark = "No message was sent: write it on the same line, after the colon.";
            self.remark(remark.to_owned());
            return;
        }
        let recipients = self.recipients_of(message);
        if recipients.is_empty() {
            let name = &message.to;
            let advice = whom_to_write_to(self.state.scenario(), self.from);
            self.remark(format!(
                "There is nobody called \"{name}\", so that message was not sent. {advice}"
            ));
        }
        for recipient in recipients {
            self.send_to(recipient, truncated(&message.text));
        }
    }

    fn recipients_of(&self, message: &Message) -> Vec<Recipient> {
        if message.is_for_umpire() {
            return vec![Recipient::Umpire];
        }
        let commanders = message.addressees(self.state.scenario()).into_iter();
        commanders
            .filter(|&to| to != self.from)
            .map(Recipient::Commander)
            .collect()
    }

    fn send_to(&mut self, recipient: Recipient, text: String) {
        // A player who corrects one line sends all the others again with it.
        let is_new = self.sent_this_round.insert((recipient, text.clone()));
        if !is_new {
            let name = match recipient {
                Recipient::Umpire => "the umpire",
                Recipient::Commander(to) => self.state.table.name_of(to),
            };
            self.remark(format!(
                "Sent to {name} already in this round, and not again: \"{text}\""
            ));
            return;
        }
        match recipient {
            Recipient::Umpire => self.remark(format!("Passed to the umpire: \"{text}\"")),
            Recipient::Commander(to) => self.send_to_commander(to, &text),
        }
        self.posted.texts.push((recipient, text));
    }

    fn send_to_commander(&mut self, to: CommanderId, text: &str) {
        let Self { state, from, .. } = *self;
        let name = state.table.name_of(to);
        let delay = turns_on_the_road(state, from, to).unwrap_or(0);
        let due = state.battle().track.turn + delay;
        if delay == 0 {
            self.remark(format!("Sent to {name}: \"{text}\""));
        } else {
            self.remark(format!(
                "A courier is riding to {name}, \
                 and arrives with the report of turn {due}: \"{text}\""
            ));
        }
        let is_ally = state.scenario().are_allies(from, to);
        let is_undisturbed = !is_ally && state.sleepers.is_asleep(to);
        let event = if delay == 0 && state.player(to).address.is_some() && !is_undisturbed {
            AdminEvent::Owed {
                to,
                letter: Letter::Message { from },
            }
        } else {
            AdminEvent::Dispatched { from, to, due }
        };
        let mut events = vec![event];
        if delay == 0 && is_ally {
            events.extend(wake_with_news(state, to, WakeReason::AllyWrote));
        }
        for event in events {
            if !self.posted.entries.contains(&event) {
                self.posted.entries.push(event);
            }
        }
    }

    fn remark(&mut self, remark: String) {
        self.posted.remarks.push(remark);
    }
}

/// How many turns a courier takes, if the message needs one. Only allies use couriers: words to
/// the enemy are table talk.
fn turns_on_the_road(state: &State, from: CommanderId, to: CommanderId) -> Option<u32> {
    let ride_per_turn = state.battle().settings.courier?;
    if !state.scenario().are_allies(from, to) || state.round.is_none() {
        return None;
    }
    let distance = headquarters(state, from)?.distance(headquarters(state, to)?);
    Some((distance / ride_per_turn) as u32)
}

/// Where a commander is: with their leader, or else in the middle of their troops. Troops off the
/// table count only if none is on it.
fn headquarters(state: &State, commander: CommanderId) -> Option<Point> {
    let units = state
        .battle()
        .units
        .iter()
        .filter(|unit| unit.piece.spec.commander == commander);
    let on_table = units.clone().filter(|unit| unit.piece.is_on_table());
    if let Some(leader) = on_table.clone().find(|unit| unit.kind() == Kind::Leader) {
        return Some(leader.piece.pose.at);
    }
    let mut points: Vec<Point> = on_table.map(|unit| unit.piece.pose.at).collect();
    if points.is_empty() {
        points = units.map(|unit| unit.piece.pose.at).collect();
    }
    let sum = points.iter().copied().reduce(|sum, point| sum + point)?;
    Some(sum.scaled(1, points.len() as i64))
}

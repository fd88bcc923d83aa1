//! Messages between commanders, and the couriers who carry them.

use jiff::Timestamp;

use super::Record;
use crate::dice::Digest;
use crate::geometry::Point;
use crate::history::{AdminEvent, Commit, Letter, Mail, Recipient, State};
use crate::id::CommanderId;
use crate::scenario::{Kind, Scenario};
use crate::text::lexer::spelling;
use crate::text::listed;

const MAX_CHARACTERS: usize = 2000;

/// A line of the form `to NAME: words`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    pub to: String,
    pub text: String,
}

impl Message {
    pub fn parse(line: &str) -> Option<Self> {
        let (to, text) = line.trim().split_once(':')?;
        let (first, name) = to.split_once(char::is_whitespace)?;
        let is_addressed = first.eq_ignore_ascii_case("to") && to.len() <= 90;
        is_addressed.then(|| Self { to: name.trim().to_owned(), text: text.trim().to_owned() })
    }

    /// The same line without its "to", which may be an order.
    pub fn as_order(&self) -> String {
        format!("{}: {}", self.to, self.text)
    }

    pub fn is_for_umpire(&self) -> bool {
        ["umpire", "the umpire"].contains(&spelling(&self.to).as_str())
    }

    /// The commanders that it is for: one, a whole side, or all.
    pub fn addressees(&self, scenario: &Scenario) -> Vec<CommanderId> {
        let plain = |name: &str| spelling(name).trim_start_matches("the ").to_owned();
        let wanted = plain(&self.to);
        let is_called = |names: [&str; 2]| names.into_iter().any(|name| plain(name) == wanted);
        let called = scenario.commanders.iter().filter(|commander| {
            let side = scenario.settings.side(commander.side);
            is_called([commander.id.as_str(), &commander.name])
                || is_called([side.id.as_str(), &side.name])
                || is_called(["all", "everyone"])
        });
        let called: Vec<CommanderId> = called.map(|commander| commander.id).collect();
        if !called.is_empty() || wanted.is_empty() {
            return called;
        }
        // "General Woyna" will do for General von Woyna, if it fits nobody else.
        let fits = |name: &str| wanted.split(' ').all(|word| spelling(name).split(' ').any(|own| own == word));
        let fitting: Vec<CommanderId> =
            scenario.commanders.iter().filter(|seat| fits(&seat.name)).map(|seat| seat.id).collect();
        if fitting.len() == 1 { fitting } else { Vec::new() }
    }

    pub fn is_for_nobody(&self, scenario: &Scenario) -> bool {
        !self.is_for_umpire() && self.addressees(scenario).is_empty()
    }
}

/// What sending some messages comes to.
#[derive(Default)]
pub struct Posted {
    /// For the sender.
    pub remarks: Vec<String>,
    /// Each with who it is for.
    pub texts: Vec<(Recipient, String)>,
    pub entries: Vec<AdminEvent>,
}

pub(super) fn mail_in(commit: &Commit) -> Option<&Mail> {
    commit.private.as_ref()?.mail.as_ref()
}

/// Something that a player wrote to the umpire.
pub struct ToUmpire {
    /// The mail or form that it came in.
    pub mail: Digest,
    pub from: CommanderId,
    pub time: Timestamp,
    pub text: String,
}

impl Record {
    /// The oldest first.
    pub fn messages_to_umpire(&self) -> Vec<ToUmpire> {
        let mut messages = Vec::new();
        for commit in &self.commits {
            let Some(mail) = mail_in(commit) else { continue };
            for (_, text) in mail.messages.iter().filter(|(to, _)| *to == Recipient::Umpire) {
                messages.push(ToUmpire { mail: mail.id, from: mail.from, time: commit.time, text: text.clone() });
            }
        }
        messages
    }
}

/// A message for the umpire, as a `Mail` keeps it.
pub fn to_umpire(text: &str) -> (Recipient, String) {
    (Recipient::Umpire, text.chars().take(MAX_CHARACTERS).collect())
}

/// Whom that commander can write to, as advice.
pub(super) fn whom_to_write_to(scenario: &Scenario, from: CommanderId) -> String {
    let others = scenario.commanders.iter().map(|commander| commander.id).filter(|&id| id != from);
    format!("Write to {}.", listed(others.map(|id| id.to_string()).chain(["umpire".to_owned()]), "or"))
}

/// Where a commander is: with their leader, or else amid their troops.
fn headquarters(state: &State, commander: CommanderId) -> Option<Point> {
    let units = || state.battle().units.iter().filter(|unit| unit.piece.spec.commander == commander);
    let leader = units().find(|unit| unit.kind() == Kind::Leader && unit.piece.is_on_table());
    let is_on = units().any(|unit| unit.piece.is_on_table());
    let points: Vec<Point> =
        units().filter(|unit| unit.piece.is_on_table() || !is_on).map(|unit| unit.piece.pose.at).collect();
    let sum = points.iter().copied().reduce(|sum, point| sum + point);
    leader.map(|leader| leader.piece.pose.at).or(sum.map(|sum| sum.scaled(1, points.len() as i64)))
}

/// How many turns a message takes. Only allies use couriers: words to the enemy are table talk.
fn turns_on_the_road(state: &State, from: CommanderId, to: CommanderId) -> Option<u32> {
    let side = |id: CommanderId| state.commander(id.as_str()).ok().map(|commander| commander.side);
    let ride = state.battle().settings.courier.filter(|_| side(from) == side(to) && state.round.is_some())?;
    Some((headquarters(state, from)?.distance(headquarters(state, to)?) / ride) as u32)
}

pub fn post_messages<'a>(state: &State, from: CommanderId, messages: impl IntoIterator<Item = &'a Message>) -> Posted {
    let mut posted = Posted::default();
    let mut sent = state.round.as_ref().map(|round| round.desk(from).messages).unwrap_or_default();
    for message in messages {
        let others: Vec<Recipient> = if message.is_for_umpire() {
            vec![Recipient::Umpire]
        } else {
            let commanders = message.addressees(state.scenario()).into_iter();
            commanders.filter(|&other| other != from).map(Recipient::Commander).collect()
        };
        if message.text.is_empty() {
            posted.remarks.push("No message was sent: write it on the same line, after the colon.".to_owned());
            continue;
        }
        if others.is_empty() {
            let advice = whom_to_write_to(state.scenario(), from);
            let name = &message.to;
            posted.remarks.push(format!("There is nobody called \"{name}\", so that message was not sent. {advice}"));
        }
        for recipient in others {
            let name = match recipient {
                Recipient::Umpire => "the umpire",
                Recipient::Commander(to) => state.table.name_of(to),
            };
            let text: String = message.text.chars().take(MAX_CHARACTERS).collect();
            // One who mends a line sends all the others again with it.
            if !sent.insert((recipient, text.clone())) {
                posted.remarks.push(format!("Sent to {name} already in this round, and not again: \"{text}\""));
                continue;
            }
            let Recipient::Commander(to) = recipient else {
                posted.remarks.push(format!("Passed to the umpire: \"{text}\""));
                posted.texts.push((recipient, text));
                continue;
            };
            let turns = turns_on_the_road(state, from, to).unwrap_or(0);
            let due = state.battle().track.turn + turns;
            posted.remarks.push(match turns {
                0 => format!("Sent to {name}: \"{text}\""),
                _ => format!("A courier is riding to {name}, and arrives with the report of turn {due}: \"{text}\""),
            });
            let entry = match turns == 0 && state.player(to).address.is_some() {
                true => AdminEvent::Owed { to, letter: Letter::Message { from } },
                false => AdminEvent::Dispatched { from, to, due },
            };
            posted.texts.push((recipient, text));
            posted.entries.extend((!posted.entries.contains(&entry)).then_some(entry));
        }
    }
    posted
}

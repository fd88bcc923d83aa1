//! Messages that players write to each other or to the umpire: how one is written, and whom it is
//! for. `couriers.rs` sends them.

use jiff::Timestamp;

use super::record::{Record, mail_in};
use crate::dice::Digest;
use crate::history::Recipient;
use crate::id::CommanderId;
use crate::orders::as_message;
use crate::scenario::Scenario;
use crate::text::lexer::spelling;
use crate::text::listed;

/// A longer message is cut short.
const MAX_CHARACTERS: usize = 2000;

/// A line of the form `to NAME: words`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    pub to: String,
    pub text: String,
}

impl Message {
    pub fn parse(line: &str) -> Option<Self> {
        let (to, text) = as_message(line)?;
        Some(Self {
            to: to.to_owned(),
            text: text.to_owned(),
        })
    }

    /// The same line without its "to", which may be an order.
    pub fn as_order(&self) -> String {
        format!("{}: {}", self.to, self.text)
    }

    pub fn is_for_umpire(&self) -> bool {
        matches!(spelling(&self.to).as_str(), "umpire" | "the umpire")
    }

    /// The commanders that it is for: one, a whole side, or all.
    pub fn addressees(&self, scenario: &Scenario) -> Vec<CommanderId> {
        let name = plain_name(&self.to);
        let named = commanders_named(scenario, &name);
        if !named.is_empty() || name.is_empty() {
            return named;
        }
        only_commander_with_words(scenario, &name)
            .into_iter()
            .collect()
    }

    pub fn is_for_nobody(&self, scenario: &Scenario) -> bool {
        !self.is_for_umpire() && self.addressees(scenario).is_empty()
    }
}

/// A name as it is compared: in its usual spelling, and without "the".
fn plain_name(name: &str) -> String {
    spelling(name).trim_start_matches("the ").to_owned()
}

/// The commanders for whom `wanted` is their own name, their side's, or a word for everyone.
fn commanders_named(scenario: &Scenario, wanted: &str) -> Vec<CommanderId> {
    let mut named = Vec::new();
    for commander in &scenario.commanders {
        let side = scenario.settings.side(commander.side);
        let names = [
            commander.id.as_str(),
            &commander.name,
            side.id.as_str(),
            &side.name,
            "all",
            "everyone",
        ];
        if names.into_iter().any(|name| plain_name(name) == wanted) {
            named.push(commander.id);
        }
    }
    named
}

/// "General Woyna" will do for General von Woyna, if it fits nobody else.
fn only_commander_with_words(scenario: &Scenario, words: &str) -> Option<CommanderId> {
    let mut fitting = scenario.commanders.iter().filter(|commander| {
        let name = spelling(&commander.name);
        words
            .split(' ')
            .all(|word| name.split(' ').any(|own| own == word))
    });
    let first = fitting.next()?;
    if fitting.next().is_some() {
        None
    } else {
        Some(first.id)
    }
}

/// Whom that commander can write to, as advice.
pub(super) fn whom_to_write_to(scenario: &Scenario, from: CommanderId) -> String {
    let others = scenario
        .commanders
        .iter()
        .filter(|commander| commander.id != from);
    let names = others
        .map(|commander| commander.id.as_str())
        .chain(["umpire"]);
    format!("Write to {}.", listed(names, "or"))
}

/// As much of a message as is kept.
pub(super) fn truncated(text: &str) -> String {
    text.chars().take(MAX_CHARACTERS).collect()
}

/// A message for the umpire, as a `Mail` keeps it.
pub fn to_umpire(text: &str) -> (Recipient, String) {
    (Recipient::Umpire, truncated(text))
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
            let Some(mail) = mail_in(commit) else {
                continue;
            };
            for (recipient, text) in &mail.messages {
                if *recipient == Recipient::Umpire {
                    messages.push(ToUmpire {
                        mail: mail.id,
                        from: mail.from,
                        time: commit.time,
                        text: text.clone(),
                    });
                }
            }
        }
        messages
    }
}

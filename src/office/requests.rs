//! What a player can say by mail besides orders.

use crate::id::Id;
use crate::lexer::spelling;
use crate::scenario::Scenario;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Request {
    Help,
    Status,
    Resend,
    Check,
    Resign,
    /// Until the date as it was written.
    Away(String),
    Back,
    Zone(String),
    /// To whom, as it was written, and what.
    Message(String, String),
}

impl Request {
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.trim();
        let lower = line
            .trim_end_matches(['.', '!', '?', ':'])
            .to_lowercase()
            .replace('\u{a0}', " ")
            .replace(['\'', '’', '"'], "");
        let words = lower.trim_start_matches("please ").trim_end_matches(" please").trim_end_matches(',');
        let after = |starts: &[&str]| {
            starts.iter().find_map(|start| words.strip_prefix(start)).map(|rest| rest.trim().to_owned())
        };
        let message = line
            .split_once(':')
            .filter(|(to, _)| to.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("to ")) && to.len() <= 90);
        match (words, message) {
            ("help", _) => Some(Self::Help),
            ("status", _) => Some(Self::Status),
            ("resend" | "resend report" | "resend the report", _) => Some(Self::Resend),
            ("check" | "check only" | "just checking", _) => Some(Self::Check),
            ("resign" | "i resign", _) => Some(Self::Resign),
            ("back" | "im back" | "i am back", _) => Some(Self::Back),
            (_, Some((to, text))) => Some(Self::Message(to[3..].trim().to_owned(), text.trim().to_owned())),
            _ => after(&["away until ", "away till ", "im away until ", "i am away until "])
                .map(Self::Away)
                .or(after(&["time zone ", "timezone "]).map(Self::Zone)),
        }
    }
}

/// The commanders that `name` means: one, a whole side, or all.
pub fn addressees(scenario: &Scenario, name: &str) -> Vec<Id> {
    let plain = |name: &str| spelling(name).trim_start_matches("the ").to_owned();
    let wanted = plain(name);
    let is_called = |names: [&str; 2]| names.into_iter().any(|name| plain(name) == wanted);
    let called = scenario.commanders.iter().filter(|commander| {
        let side = scenario.terms.side(commander.side);
        is_called([commander.id.as_str(), &commander.name])
            || is_called([side.id.as_str(), &side.name])
            || is_called(["all", "everyone"])
    });
    called.map(|commander| commander.id).collect()
}

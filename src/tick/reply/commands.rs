//! What a player can say by mail besides orders, and the words for each.

use crate::game::Message;

const AWAY_UNTIL: [&str; 4] = [
    "away until ",
    "away till ",
    "im away until ",
    "i am away until ",
];
const TIME_ZONE: [&str; 2] = ["time zone ", "timezone "];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MailCommand {
    Help,
    Status,
    Resend,
    /// Read this mail's orders back, but do not store them.
    Check,
    Resign,
    /// `withdraw the army`. The order reader knows it, so `parse` does not.
    Withdraw,
    /// Yes to the question whether they really mean to give up.
    Confirm,
    /// No to that question.
    Cancel,
    Suggest,
    /// The deputy is to play until they write again.
    Deputy,
    /// Until the date as it was written.
    Away(String),
    Back,
    Zone(String),
    Message(Message),
}

impl MailCommand {
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.trim();
        if let Some(message) = Message::parse(line) {
            return Some(Self::Message(message));
        }
        let plain = line
            .trim_end_matches(['.', '!', '?', ':'])
            .to_lowercase()
            .replace('\u{a0}', " ")
            .replace(['\'', '’', '"'], "");
        let words = plain
            .trim_start_matches("please ")
            .trim_end_matches(" please")
            .trim_end_matches(',');
        if let Some(query) = Self::parse_query(words) {
            return Some(query);
        }
        // A question never changes the game.
        if line.contains('?') {
            return None;
        }
        Self::parse_change(words)
    }

    /// The commands that only ask for something.
    fn parse_query(words: &str) -> Option<Self> {
        match words {
            "help" => Some(Self::Help),
            "status" => Some(Self::Status),
            "resend" | "resend report" | "resend the report" => Some(Self::Resend),
            "check" | "check only" | "just checking" => Some(Self::Check),
            "suggest" | "suggest orders" | "suggest some orders" => Some(Self::Suggest),
            _ => None,
        }
    }

    /// The commands that change the game.
    fn parse_change(words: &str) -> Option<Self> {
        if let Some(date) = after_any(words, &AWAY_UNTIL) {
            return Some(Self::Away(date));
        }
        if let Some(zone) = after_any(words, &TIME_ZONE) {
            return Some(Self::Zone(zone));
        }
        match words {
            "resign" | "i resign" => Some(Self::Resign),
            "confirm" | "confirmed" | "i confirm" | "yes, confirm" | "yes confirm" => {
                Some(Self::Confirm)
            }
            "cancel" | "fight on" => Some(Self::Cancel),
            "deputy" | "away" | "im away" | "i am away" | "let the deputy play" => {
                Some(Self::Deputy)
            }
            "back" | "im back" | "i am back" => Some(Self::Back),
            _ => None,
        }
    }
}

/// The rest of `words`, if they start with one of the prefixes.
fn after_any(words: &str, prefixes: &[&str]) -> Option<String> {
    let rest = prefixes
        .iter()
        .find_map(|prefix| words.strip_prefix(prefix))?;
    Some(rest.trim().to_owned())
}

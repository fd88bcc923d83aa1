//! What a player can say by mail besides orders.

use crate::game::Message;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Request {
    Help,
    Status,
    Resend,
    Check,
    Resign,
    /// `withdraw the army`, which the order reader knows.
    Withdraw,
    /// Yes, or no, to the question whether they really mean to give up.
    Confirm,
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
        match (words, Message::parse(line)) {
            (_, Some(message)) => Some(Self::Message(message)),
            ("help", _) => Some(Self::Help),
            ("status", _) => Some(Self::Status),
            ("resend" | "resend report" | "resend the report", _) => Some(Self::Resend),
            ("check" | "check only" | "just checking", _) => Some(Self::Check),
            ("suggest" | "suggest orders" | "suggest some orders", _) => Some(Self::Suggest),
            // What follows changes the game, which a question never does.
            _ if line.contains('?') => None,
            ("resign" | "i resign", _) => Some(Self::Resign),
            ("confirm" | "confirmed" | "i confirm" | "yes, confirm" | "yes confirm", _) => Some(Self::Confirm),
            ("cancel" | "fight on", _) => Some(Self::Cancel),
            ("deputy" | "away" | "im away" | "i am away" | "let the deputy play", _) => Some(Self::Deputy),
            ("back" | "im back" | "i am back", _) => Some(Self::Back),
            _ => after(&["away until ", "away till ", "im away until ", "i am away until "])
                .map(Self::Away)
                .or(after(&["time zone ", "timezone "]).map(Self::Zone)),
        }
    }
}

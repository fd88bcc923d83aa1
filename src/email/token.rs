//! The reply key that each mail carries, and the marks that bracket our text.

use std::fmt;

use crate::dice::Digest;

/// Written `game/round/key`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub game: String,
    pub round: u32,
    pub key: String,
}

impl Token {
    const KEY_LENGTH: usize = 12;
    pub(super) const START: &str = "[[GALLOPER START";
    pub(super) const END: &str = "[[GALLOPER END";

    /// `holder` tells this player from every other that the game has had.
    pub fn new(game: &str, round: u32, holder: &str, secret: &Digest) -> Self {
        let letter = |byte: &u8| char::from(b"abcdefghijkmnpqrstuvwxyz23456789"[usize::from(byte % 32)]);
        let key =
            secret.derive(&format!("reply/{holder}/{round}")).0.iter().take(Self::KEY_LENGTH).map(letter).collect();
        Self { game: game.to_owned(), round, key }
    }

    /// The lines that start and end the mail of that number.
    pub fn marks(&self, letter: u32) -> [String; 2] {
        [Self::START, Self::END].map(|mark| format!("{mark} {self} {letter}]]"))
    }

    fn parse(text: &str) -> Option<(Self, &str)> {
        let (game, rest) = text.split_once('/')?;
        let (round, rest) = rest.split_once('/')?;
        let (key, rest) = rest.split_at_checked(Self::KEY_LENGTH)?;
        let is_word =
            |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let token = Self { game: game.to_owned(), round: round.parse().ok()?, key: key.to_lowercase() };
        (is_word(game) && game.len() <= 40 && is_word(key)).then_some((token, rest))
    }

    /// The token in a subject line.
    pub fn in_subject(subject: &str) -> Option<Self> {
        squeezed(subject)
            .rsplit('[')
            .find_map(|rest| Self::parse(rest).filter(|(_, rest)| rest.starts_with(']')))
            .map(|(token, _)| token)
    }

    /// The token and letter number of the first mark in a text, however it has been quoted and wrapped.
    pub fn in_marks(text: &str) -> Option<(Self, u32)> {
        let (text, marks) = (squeezed(text), [Self::START, Self::END].map(squeezed));
        text.match_indices("[[").find_map(|(at, _)| {
            let rest = marks.iter().find_map(|mark| text[at..].strip_prefix(mark.as_str()))?;
            let (token, rest) = Self::parse(&rest[..rest.floor_char_boundary(100)])?;
            Some((token, rest.split(']').next()?.parse().ok()?))
        })
    }
}

/// Without the spaces and signs that quoting and wrapping add.
pub(super) fn squeezed(text: &str) -> String {
    text.chars().filter(|&c| c.is_ascii_graphic() && !">|*".contains(c)).collect()
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.game, self.round, self.key)
    }
}

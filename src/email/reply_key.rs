//! The reply key that each mail carries, which shows who is answering it. It goes in the subject,
//! and in the marks that start and end our text.

use std::fmt;

use crate::dice::Digest;

const KEY_LENGTH: usize = 12;
/// Leaves out l, o, 0 and 1, which are easily confused.
const KEY_ALPHABET: &[u8] = b"abcdefghijkmnpqrstuvwxyz23456789";
const MAX_GAME_NAME: usize = 40;
/// How many bytes of a mark are read after its opening words.
const MAX_MARK_BODY: usize = 100;

/// Written `game/round/key`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReplyKey {
    pub game: String,
    pub round: u32,
    pub key: String,
}

/// What the line that starts or ends a mail of ours says.
pub(super) struct MailMark {
    pub reply_key: ReplyKey,
    /// Says which of the mails that we sent it is.
    pub label: u32,
}

impl ReplyKey {
    pub(super) const START: &str = "[[GALLOPER START";
    pub(super) const END: &str = "[[GALLOPER END";

    /// `holder` tells this player from every other that the game has had.
    pub fn new(game: &str, round: u32, holder: &str, secret: &Digest) -> Self {
        let digest = secret.derive(&format!("reply/{holder}/{round}"));
        let key = digest
            .0
            .iter()
            .take(KEY_LENGTH)
            .map(|&byte| key_character(byte))
            .collect();
        Self {
            game: game.to_owned(),
            round,
            key,
        }
    }

    /// The lines that start and end the mail with that label.
    pub fn marks(&self, label: u32) -> [String; 2] {
        [Self::START, Self::END].map(|opening| format!("{opening} {self} {label}]]"))
    }

    /// The last token in square brackets in a subject line.
    pub fn in_subject(subject: &str) -> Option<Self> {
        for bracketed in squeezed(subject).rsplit('[') {
            if let Some((reply_key, rest)) = Self::parse_prefix(bracketed)
                && rest.starts_with(']')
            {
                return Some(reply_key);
            }
        }
        None
    }

    /// The token that `text` starts with, and what follows it.
    fn parse_prefix(text: &str) -> Option<(Self, &str)> {
        let (game, rest) = text.split_once('/')?;
        let (round, rest) = rest.split_once('/')?;
        let (key, rest) = rest.split_at_checked(KEY_LENGTH)?;
        if !is_word(game) || game.len() > MAX_GAME_NAME || !is_word(key) {
            return None;
        }
        let reply_key = Self {
            game: game.to_owned(),
            round: round.parse().ok()?,
            key: key.to_lowercase(),
        };
        Some((reply_key, rest))
    }
}

impl fmt::Display for ReplyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.game, self.round, self.key)
    }
}

impl MailMark {
    /// The first mark in a text, however it has been quoted and wrapped.
    pub fn first_in(text: &str) -> Option<Self> {
        let text = squeezed(text);
        let openings = [ReplyKey::START, ReplyKey::END].map(squeezed);
        text.match_indices("[[").find_map(|(at, _)| {
            let body = openings
                .iter()
                .find_map(|opening| text[at..].strip_prefix(opening.as_str()))?;
            Self::parse_body(body)
        })
    }

    fn parse_body(body: &str) -> Option<Self> {
        let body = &body[..body.floor_char_boundary(MAX_MARK_BODY)];
        let (reply_key, rest) = ReplyKey::parse_prefix(body)?;
        let label = rest.split(']').next()?.parse().ok()?;
        Some(Self { reply_key, label })
    }
}

/// The text without the spaces and signs that quoting and wrapping add.
pub(super) fn squeezed(text: &str) -> String {
    text.chars()
        .filter(|&c| c.is_ascii_graphic() && !">|*".contains(c))
        .collect()
}

fn key_character(byte: u8) -> char {
    char::from(KEY_ALPHABET[usize::from(byte) % KEY_ALPHABET.len()])
}

fn is_word(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

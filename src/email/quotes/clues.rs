//! Tests of a single line for signs that a mail client wrote or quoted it.

use crate::email::reply_key::ReplyKey;

const WORDS_FOR_WROTE: [&str; 6] = [
    "wrote",
    "schrieb",
    "écrit",
    "escribió",
    "scritto",
    "schreef",
];
const WORDS_FOR_MESSAGE: [&str; 5] = ["messag", "mensa", "nachricht", "bericht", "meddel"];

pub fn is_quoted(line: &str) -> bool {
    line.trim_start().starts_with('>')
}

/// The line without the `>` signs before it, or the space round it.
pub fn unquoted(line: &str) -> &str {
    line.trim_start_matches(|c: char| c == '>' || c == '\u{feff}' || c.is_whitespace())
        .trim_end()
}

pub fn has_address(text: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || "._-+".contains(c);
    text.match_indices('@').any(|(at, _)| {
        let domain = text[at + 1..]
            .split(|c| !is_in_name(c))
            .next()
            .unwrap_or_default();
        text[..at].ends_with(is_in_name) && domain.trim_end_matches('.').contains('.')
    })
}

/// A time of day, such as 9:14.
pub fn has_time(text: &str) -> bool {
    text.as_bytes()
        .windows(4)
        .any(|bytes| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

/// A year of this century, or a date such as 02/01/27.
pub fn has_date(text: &str) -> bool {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit());
    numbers.any(is_year) || text.split([' ', ',']).any(is_numeric_date)
}

fn is_year(digits: &str) -> bool {
    digits.len() == 4 && digits.starts_with("20")
}

fn is_numeric_date(word: &str) -> bool {
    let numbers = word
        .split(['/', '.', '-'])
        .filter(|part| part.parse::<u16>().is_ok());
    numbers.count() == 3
}

pub fn has_reply_key(text: &str) -> bool {
    ReplyKey::in_subject(text).is_some()
}

/// A client writes these, and a player does not.
pub fn has_address_or_key(text: &str) -> bool {
    has_address(text) || has_reply_key(text)
}

pub fn ends_in_wrote(text: &str) -> bool {
    let text = text.trim_end_matches([':', '-', ' ', '\u{a0}']);
    WORDS_FOR_WROTE.iter().any(|word| text.ends_with(word))
}

/// "-----Original Message-----", in several languages.
pub fn is_original_message_line(text: &str) -> bool {
    if !text.starts_with("---") {
        return false;
    }
    let lower = text.to_lowercase();
    WORDS_FOR_MESSAGE.iter().any(|word| lower.contains(word))
}

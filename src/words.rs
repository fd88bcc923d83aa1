//! Small pieces of English that errors, read-backs and reports share.

use std::fmt::Display;

/// "1 figure", "3 figures".
pub fn count<N: Display>(number: N, noun: &str) -> String {
    match (number.to_string().as_str(), noun) {
        ("1", _) => format!("1 {noun}"),
        (_, "die") => format!("{number} dice"),
        (_, "hex") => format!("{number} hexes"),
        _ => format!("{number} {noun}s"),
    }
}

/// "a", "a and b", "a, b and c", with any last joining word.
pub fn listed(items: impl IntoIterator<Item = impl Display>, joiner: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {joiner} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

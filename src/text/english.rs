//! Small pieces of English that errors, read-backs and reports share.

use std::fmt::Display;

/// "1 figure", "3 figures".
pub fn count<N: Display>(number: N, noun: &str) -> String {
    if number.to_string() == "1" {
        format!("1 {noun}")
    } else {
        format!("{number} {}", plural(noun))
    }
}

pub fn plural(noun: &str) -> String {
    match noun {
        "die" => "dice".to_owned(),
        "hex" => "hexes".to_owned(),
        _ => format!("{noun}s"),
    }
}

/// "every day", "every 3 days".
pub fn every(number: u32, noun: &str) -> String {
    if number == 1 {
        format!("every {noun}")
    } else {
        format!("every {}", count(number, noun))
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
    let Some(first) = letters.next() else {
        return String::new();
    };
    first.to_uppercase().chain(letters).collect()
}

/// The text without any white space, for comparing texts however they have been wrapped.
pub fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Whether the text is all hexadecimal digits, as a receipt, a dice proof or a key is.
pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

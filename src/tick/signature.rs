//! Knows a signature, whose address or motto may happen to read as an order.

/// Each with or without a comma, and a name after that.
const SIGN_OFFS: [&str; 21] = [
    "--",
    "regards",
    "kind regards",
    "best regards",
    "warm regards",
    "best wishes",
    "all the best",
    "best",
    "cheers",
    "yours",
    "yours sincerely",
    "yours faithfully",
    "yours truly",
    "sincerely",
    "ttfn",
    "rgds",
    "br",
    "cordialement",
    "amitiés",
    "mfg",
    "mit freundlichen grüßen",
];
/// A mail may as well begin with one of these as end with it.
const THANKS: [&str; 4] = ["thanks", "many thanks", "thank you", "ta"];

/// Verbs of the order language that streets are called too.
const STREETS: [&str; 6] = ["walk", "rise", "ride", "run", "gallop", "cross"];

fn opening_words(line: &str) -> String {
    line.split(',').next().unwrap_or_default().trim_end_matches(['.', '!', ' ']).to_lowercase()
}

pub fn is_sign_off(line: &str) -> bool {
    let words = opening_words(line);
    SIGN_OFFS.contains(&words.as_str()) || words.starts_with("sent from my")
}

pub fn is_thanks(line: &str) -> bool {
    THANKS.contains(&opening_words(line).as_str())
}

fn words_of(line: &str) -> Vec<&str> {
    let is_marked_as_order = line.contains(':') || line.to_lowercase().replace('.', "").starts_with("ps");
    if is_marked_as_order {
        Vec::new()
    } else {
        line.split([' ', ',', '.', '!']).filter(|word| !word.is_empty()).collect()
    }
}

/// Whether Every Word Has A Capital, as in a name.
pub fn is_capitalised(line: &str) -> bool {
    let words = words_of(line);
    words.len() > 1 && !words.iter().any(|word| word.starts_with(char::is_lowercase))
}

/// Whether a line that reads as an order is more likely the name of a street, or a motto. `is_signed` says that it
/// stands under a sign-off.
pub fn is_only_a_name(line: &str, is_signed: bool) -> bool {
    let words = words_of(line);
    let is_street = |word: &&str| STREETS.contains(&word.to_lowercase().as_str());
    let ends_in_street = words.len() > 1 && words.last().is_some_and(is_street);
    if !is_signed {
        return ends_in_street && is_capitalised(line) && line.contains(char::is_lowercase);
    }
    let is_motto = !words.is_empty() && (line.starts_with(['"', '“', '‘', '\'']) || line.ends_with('!'));
    ends_in_street || is_motto || (words.iter().any(is_street) && is_capitalised(line))
}

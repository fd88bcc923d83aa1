//! Recognises a signature, whose address or motto may happen to read as an order.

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

/// Whether a line stands above the mail's sign-off, or from there on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MailPart {
    Body,
    Signature,
}

/// What comes before any comma, in lower case.
fn opening_words(line: &str) -> String {
    let opening = line.split_once(',').map_or(line, |(before, _)| before);
    opening.trim_end_matches(['.', '!', ' ']).to_lowercase()
}

pub fn is_sign_off(line: &str) -> bool {
    let words = opening_words(line);
    SIGN_OFFS.contains(&words.as_str()) || words.starts_with("sent from my")
}

pub fn is_thanks(line: &str) -> bool {
    THANKS.contains(&opening_words(line).as_str())
}

/// The words of a line that could be a name. A colon or a "PS" shows that it is not one.
fn words_of_name(line: &str) -> Option<Vec<&str>> {
    if line.contains(':') || line.to_lowercase().replace('.', "").starts_with("ps") {
        return None;
    }
    let words = line.split([' ', ',', '.', '!']);
    Some(words.filter(|word| !word.is_empty()).collect())
}

/// Whether Every Word Has A Capital, as in a name.
pub fn is_capitalised(line: &str) -> bool {
    let Some(words) = words_of_name(line) else {
        return false;
    };
    words.len() > 1
        && !words
            .iter()
            .any(|word| word.starts_with(char::is_lowercase))
}

/// Whether a line that reads as an order is more likely the name of a street, or a motto.
pub fn is_street_or_motto(line: &str, part: MailPart) -> bool {
    let Some(words) = words_of_name(line) else {
        return false;
    };
    let is_street = |word: &&str| STREETS.contains(&word.to_lowercase().as_str());
    let ends_in_street = words.len() > 1 && words.last().is_some_and(is_street);
    match part {
        MailPart::Body => {
            ends_in_street && is_capitalised(line) && line.contains(char::is_lowercase)
        }
        MailPart::Signature => {
            let is_quotation = line.starts_with(['"', '“', '‘', '\'']);
            let is_motto = !words.is_empty() && (is_quotation || line.ends_with('!'));
            ends_in_street || is_motto || (words.iter().any(is_street) && is_capitalised(line))
        }
    }
}

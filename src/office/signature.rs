//! Knows a signature, whose address or motto may happen to read as an order.

/// With or without a comma, and a name after that.
const SIGN_OFFS: [&str; 26] = [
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
    "thanks",
    "many thanks",
    "thank you",
    "ta",
    "ttfn",
    "love",
    "rgds",
    "br",
    "cordialement",
    "amitiés",
    "mfg",
    "mit freundlichen grüßen",
];

/// Verbs of the order language that streets are called too.
const STREETS: [&str; 10] = ["walk", "rise", "ride", "run", "gallop", "retreat", "halt", "cross", "stand", "return"];

pub fn is_sign_off(line: &str) -> bool {
    let words = line.split(',').next().unwrap_or_default().trim_end_matches(['.', '!', ' ']).to_lowercase();
    SIGN_OFFS.contains(&words.as_str()) || words.starts_with("sent from my")
}

/// Whether a line that reads as an order is more likely the name of a street, or a motto. `is_signed` says that it
/// stands under a sign-off.
pub fn is_only_a_name(line: &str, is_signed: bool) -> bool {
    let words: Vec<&str> =
        line.split(|c: char| !c.is_alphanumeric() && c != '\'' && c != '’').filter(|word| !word.is_empty()).collect();
    let is_postscript = line.to_lowercase().replace('.', "").starts_with("ps");
    if line.contains(':') || is_postscript || words.len() < 2 {
        return false;
    }
    let is_street = |word: &&str| STREETS.contains(&word.to_lowercase().as_str());
    let is_number = |word: &&str| word.chars().all(|c| c.is_ascii_digit());
    let is_capitalised = |word: &&str| word.starts_with(char::is_uppercase) || is_number(word);
    let ends_in_street = words.last().is_some_and(is_street);
    if !is_signed {
        let has_small_letters = line.contains(char::is_lowercase);
        let is_usual_order = ["Halt", "Retreat", "Stand"].iter().any(|verb| line.contains(verb));
        return ends_in_street && !is_usual_order && has_small_letters && words.iter().all(is_capitalised);
    }
    let is_motto = line.starts_with(['"', '“', '‘', '\'']) || line.ends_with('!');
    let has_street = words.iter().any(is_street) && words.iter().all(is_capitalised);
    let is_title =
        words.iter().all(|word| word.starts_with(char::is_uppercase) && !word.contains(|c: char| c.is_ascii_digit()));
    ends_in_street || has_street || is_motto || is_title
}

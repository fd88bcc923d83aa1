//! Suggests the word that a user probably meant to type.

/// No more of a word than this is compared, so that a huge one costs nothing.
const MAX_LETTERS_COMPARED: usize = 40;
/// Any word may have one typing error, and one more for each so many letters.
const LETTERS_PER_TYPO: usize = 5;
const MAX_CHOICES_LISTED: usize = 30;

/// The candidate most like `word`, if any is near enough for `word` to be a typing error.
pub fn likeliest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word
        .chars()
        .take(MAX_LETTERS_COMPARED)
        .flat_map(char::to_lowercase)
        .collect();
    let letters = word.chars().count();
    let max_typos = 1 + letters / LETTERS_PER_TYPO;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= max_typos + 1)
        .map(|candidate| {
            (
                strsim::osa_distance(&word, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(typos, _)| typos <= max_typos && typos < letters)
        .min_by_key(|&(typos, _)| typos)
        .map(|(_, candidate)| candidate)
}

/// "Did you mean ...?" or else the list of choices.
pub fn choose_from<'a>(word: &str, choices: impl IntoIterator<Item = &'a str> + Clone) -> String {
    if let Some(likely) = likeliest(word, choices.clone()) {
        return format!("Did you mean \"{likely}\"?");
    }
    let listed: Vec<&str> = choices.into_iter().take(MAX_CHOICES_LISTED).collect();
    format!("Choose from: {}.", listed.join(", "))
}

//! The words in the names of a commander's units, groups and places, and which of them a typed word
//! may stand for.

use std::collections::BTreeSet;

use super::lexicon::is_one_slip;
use crate::text::lexer::{self, Token};

/// Words in a name that say nothing of whose it is.
pub const SMALL_WORDS: [&str; 12] = [
    "the", "of", "de", "du", "la", "le", "des", "d", "a", "von", "der", "and",
];
const MIN_SHORTENED_LETTERS: usize = 3;
/// A name of so many letters may still be guessed at with two slips in it.
const MIN_LETTERS_FOR_TWO_SLIPS: usize = 7;
/// Two long words that start with so many letters alike are one name in two languages.
const STEM_LETTERS: usize = 6;
const MAX_GUESSED_LETTERS: usize = 30;

/// A name and any id, as the lexer spells their words.
#[derive(Clone)]
pub struct Name {
    words: Vec<String>,
    id: Vec<String>,
}

impl Name {
    pub fn new(name: &str, id: &str) -> Self {
        let main_words = |text: &str| {
            let mut words: Vec<String> = lexer::tokens(text)
                .iter()
                .filter_map(Token::spelling)
                .collect();
            words.retain(|word| !SMALL_WORDS.contains(&word.as_str()));
            words
        };
        Self {
            words: main_words(name),
            id: main_words(id),
        }
    }

    pub fn has_any(&self, spellings: &[String]) -> bool {
        let mut words = self.words.iter().chain(&self.id);
        words.any(|word| spellings.contains(word))
    }

    /// Like `has_any`, but its id does not count.
    pub fn is_titled(&self, spellings: &[String]) -> bool {
        self.words.iter().any(|word| spellings.contains(word))
    }

    /// Whether `is_said` holds for every word of its id.
    pub fn is_whole_id(&self, is_said: impl Fn(&String) -> bool) -> bool {
        !self.id.is_empty() && self.id.iter().all(is_said)
    }

    pub fn is_whole_name(&self, is_said: impl Fn(&String) -> bool) -> bool {
        self.words.iter().all(is_said)
    }
}

/// The words of names that one typed word may stand for.
#[derive(Default, Clone)]
pub struct Spellings {
    pub words: Vec<String>,
    /// Whether it is only rather like them.
    pub is_guess: bool,
}

#[derive(Clone, Default)]
pub struct Directory {
    pub names: Vec<Name>,
    words: BTreeSet<String>,
}

impl Directory {
    pub fn new(names: Vec<Name>) -> Self {
        let words = names
            .iter()
            .flat_map(|name| name.words.iter().chain(&name.id))
            .cloned()
            .collect();
        Self { names, words }
    }

    pub fn has(&self, spelling: &str) -> bool {
        self.words.contains(spelling)
    }

    /// For a word that is in no name: those that it shortens, lengthens or misspells.
    pub fn resembling(&self, typed: &str) -> Spellings {
        if !(MIN_SHORTENED_LETTERS..MAX_GUESSED_LETTERS).contains(&typed.len()) {
            return Spellings::default();
        }
        let initial = &typed[..1];
        let passing = |test: &dyn Fn(&str) -> bool| -> Vec<String> {
            let from_initial = self.words.range(initial.to_owned()..);
            let same_initial = from_initial.take_while(|word| word.starts_with(initial));
            same_initial.filter(|word| test(word)).cloned().collect()
        };
        let words = passing(&|word| is_variant(typed, word) || is_misspelling(typed, word));
        if !words.is_empty() {
            return Spellings {
                words,
                is_guess: false,
            };
        }
        Spellings {
            words: passing(&|word| is_rather_like(typed, word)),
            is_guess: true,
        }
    }
}

/// Whether `typed` is `word` cut short, with an ending added, or without its vowels.
fn is_variant(typed: &str, word: &str) -> bool {
    let has_ending = word.len() > 4 && typed.starts_with(word) && typed.len() <= word.len() + 3;
    let mut letters = word.chars();
    let has_same_stem = typed.len() > STEM_LETTERS
        && word.len() > STEM_LETTERS
        && typed[..STEM_LETTERS] == word[..STEM_LETTERS];
    let is_skeleton = typed.len() > 3
        && !typed[1..].contains(['a', 'e', 'i', 'o', 'u', 'y'])
        && typed.chars().all(|letter| letters.any(|own| own == letter));
    word.starts_with(typed) || has_ending || has_same_stem || is_skeleton
}

/// The lexer has taken any "s" off both, which may leave a slip at the end looking like two.
fn is_misspelling(typed: &str, word: &str) -> bool {
    is_one_slip(typed, word)
        || is_one_slip(typed, &format!("{word}s"))
        || (word.len() > 9 && strsim::osa_distance(typed, word) == 2)
        || is_one_slip(&format!("{typed}s"), &format!("{word}s"))
}

fn is_rather_like(typed: &str, word: &str) -> bool {
    word.len() >= MIN_LETTERS_FOR_TWO_SLIPS && strsim::osa_distance(typed, word) <= 2
}

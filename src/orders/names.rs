//! An index of names. It finds a unit or a place by its id, its name, or any part of its name.

use std::collections::HashMap;

use crate::id::UnitId;
use crate::text::lexer::{self, Lexeme, Token};

/// Words that may stand inside a name but cannot start or end a mention of it.
const SMALL_WORDS: [&str; 16] = [
    "the", "of", "and", "to", "on", "in", "at", "a", "de", "du", "la", "le", "les", "von", "der",
    "if",
];
/// The marks that may stand inside a name, as in "2/39 Fusiliers".
const MARKS_IN_NAMES: [char; 3] = [',', '/', '&'];
const MAX_NAME_TOKENS: usize = 16;
const MAX_ID_TOKENS: usize = 6;

/// How well some tokens name something: by how many they are, and then by how exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    pub tokens: usize,
    pub exactness: Exactness,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exactness {
    /// Some of the words of the name.
    Part,
    /// All of them, except perhaps the small ones.
    Whole,
    Id,
}

/// Everything that some tokens name equally well. There is at least one.
pub struct NameMatch<T> {
    pub fit: Fit,
    pub candidates: Vec<T>,
}

/// Names are numbered in the order in which they are added.
#[derive(Clone, Default)]
pub struct NameIndex {
    ids: HashMap<String, usize>,
    /// The words of each name.
    words: Vec<Vec<String>>,
    /// For each word, the names that have it. The first word of each id is a key too, so that one
    /// look-up rules out a word that starts nothing.
    names_with_word: HashMap<String, Vec<usize>>,
}

impl NameIndex {
    pub fn add_with_id(&mut self, name: &str, id: UnitId) {
        let id = lexer::spelling(id.as_str());
        let first_word = id.split(' ').next().unwrap_or_default();
        self.names_with_word
            .entry(first_word.to_owned())
            .or_default();
        self.ids.insert(id, self.words.len());
        self.add(name);
    }

    pub fn add(&mut self, name: &str) {
        let number = self.words.len();
        let words: Vec<String> = lexer::tokens(name)
            .iter()
            .filter_map(Token::spelling)
            .collect();
        for word in &words {
            let names = self.names_with_word.entry(word.clone()).or_default();
            if names.last() != Some(&number) {
                names.push(number);
            }
        }
        self.words.push(words);
    }

    /// The names that best fit the start of `tokens`, among those whose numbers are allowed.
    pub fn find(
        &self,
        tokens: &[Token],
        is_allowed: impl Fn(usize) -> bool,
    ) -> Option<NameMatch<usize>> {
        let first_word = tokens.first()?.spelling()?;
        let names = self.names_with_word.get(&first_word)?;
        let spellings: Vec<Option<String>> = tokens
            .iter()
            .take(MAX_NAME_TOKENS)
            .take_while(|token| can_be_in_name(token))
            .map(Token::spelling)
            .collect();

        let mut fits = Vec::new();
        for &number in names {
            if is_allowed(number)
                && let Some(fit) = fit_to_name(tokens, &spellings, &self.words[number])
            {
                fits.push((fit, number));
            }
        }
        let mut id = String::new();
        let words = spellings.iter().map_while(Option::as_ref);
        for (index, word) in words.take(MAX_ID_TOKENS).enumerate() {
            id += word;
            if let Some(&number) = self.ids.get(&id)
                && is_allowed(number)
            {
                let fit = Fit {
                    tokens: index + 1,
                    exactness: Exactness::Id,
                };
                fits.push((fit, number));
            }
            id.push(' ');
        }

        let best = fits.iter().map(|(fit, _)| *fit).max()?;
        let candidates = fits
            .into_iter()
            .filter(|(fit, _)| *fit == best)
            .map(|(_, number)| number)
            .collect();
        Some(NameMatch {
            fit: best,
            candidates,
        })
    }
}

fn can_be_in_name(token: &Token) -> bool {
    match token.lexeme {
        Lexeme::Mark(mark) => MARKS_IN_NAMES.contains(&mark),
        _ => true,
    }
}

fn is_small(word: &str) -> bool {
    SMALL_WORDS.contains(&word)
}

/// How far `tokens` go on giving words of `name`, in the name's order. `spellings` has the
/// spelling of each token that could be in a name, which is `None` for a mark.
fn fit_to_name(tokens: &[Token], spellings: &[Option<String>], name: &[String]) -> Option<Fit> {
    let mut unused_words = name.iter();
    let mut matched = 0;
    let mut best = None;
    for (index, (token, spelling)) in tokens.iter().zip(spellings).enumerate() {
        let Some(word) = spelling else { continue };
        let is_first = index == 0;
        if is_first && is_small(word) && name[0] != *word {
            break;
        }
        if !unused_words.any(|unused| unused == word) {
            break;
        }
        if is_small(word) {
            continue;
        }
        matched += 1;
        // A bare number is a distance, though "the 39th" is a name.
        if is_first && matches!(token.lexeme, Lexeme::Number(_)) {
            continue;
        }
        let main_words = name.iter().filter(|word| !is_small(word)).count();
        let exactness = if matched == main_words {
            Exactness::Whole
        } else {
            Exactness::Part
        };
        best = Some(Fit {
            tokens: index + 1,
            exactness,
        });
    }
    best
}

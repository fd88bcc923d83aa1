//! A line of free English as tokens, each with the text that it is looked up by.

use std::ops::Range;

use super::directory::{Directory, Spellings};
use super::lexicon::{self, Entry};
use super::sense::Sense;
use crate::orders::grammar::cursor::HUNDREDTHS;
use crate::text::lexer::{self, Lexeme, Token};

/// A word no longer than this is too like too many others for a slip in it to be sure.
const MAX_SHORT_WORD: usize = 4;

pub struct TokenLine<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// For each token: its letters in lower case, its digits, or its mark.
    pub texts: Vec<String>,
}

impl<'a> TokenLine<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens = lexer::tokens(text);
        let text_of = |token: &Token| match &token.lexeme {
            Lexeme::Word(word) => word.clone(),
            Lexeme::Mark(mark) => mark.to_string(),
            Lexeme::Number(_) | Lexeme::Ordinal(_) => text[token.span.clone()].to_lowercase(),
        };
        Self {
            text,
            texts: tokens.iter().map(text_of).collect(),
            tokens,
        }
    }

    pub fn lexeme(&self, at: usize) -> Option<&Lexeme> {
        self.tokens.get(at).map(|token| &token.lexeme)
    }

    pub fn is(&self, at: usize, text: &str) -> bool {
        self.texts.get(at).is_some_and(|own| own == text)
    }

    pub fn whole_number(&self, at: usize) -> Option<i64> {
        match self.lexeme(at)? {
            Lexeme::Number(number) if number % HUNDREDTHS == 0 => Some(number / HUNDREDTHS),
            _ => None,
        }
    }

    /// Whether there is no space between the token and the next.
    pub fn touches_next(&self, at: usize) -> bool {
        let next = self.tokens.get(at + 1);
        next.is_some_and(|next| next.span.start == self.tokens[at].span.end)
    }

    /// The bytes of some tokens.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    /// Whether some tokens are all that stands in a pair of brackets.
    pub fn is_in_brackets(&self, tokens: Range<usize>) -> bool {
        let span = self.span(tokens);
        self.text[..span.start].ends_with(['(', '['])
            && self.text[span.end..].starts_with([')', ']'])
    }

    pub fn look_up(&self, at: usize) -> Entry {
        lexicon::look_up(&self.texts[at..])
    }

    /// The senses of one token by itself.
    pub fn senses(&self, at: usize) -> Vec<Sense> {
        lexicon::senses_of(&self.texts[at])
    }

    /// The words of names that a token may stand for. A word of the vocabulary is never a slip.
    pub fn spellings(&self, at: usize, directory: &Directory) -> Spellings {
        let Some(spelling) = self.tokens[at].spelling() else {
            return Spellings::default();
        };
        if directory.has(&spelling) {
            return Spellings {
                words: vec![spelling],
                is_guess: false,
            };
        }
        let aliases = aliases_in(&self.senses(at), directory);
        if !aliases.is_empty() {
            return Spellings {
                words: aliases,
                is_guess: false,
            };
        }
        if !matches!(self.lexeme(at), Some(Lexeme::Word(_))) || self.look_up(at).length > 0 {
            return Spellings::default();
        }
        let mut spellings = directory.resembling(&spelling);
        // "Fort" may be meant for "ford", or may be meant.
        let is_mere_slip = |word: &String| !word.starts_with(&spelling);
        let may_be_english =
            spelling.len() <= MAX_SHORT_WORD || lexicon::is_english(&self.texts[at]);
        spellings.is_guess |= !spellings.words.is_empty()
            && spellings.words.iter().all(is_mere_slip)
            && may_be_english;
        spellings
    }
}

/// The words of names that a phrase is another way to say.
pub fn aliases_in(senses: &[Sense], directory: &Directory) -> Vec<String> {
    let mut words = Vec::new();
    for sense in senses {
        if let Sense::Name(word) = sense
            && directory.has(word.as_str())
        {
            words.push(word.to_string());
        }
    }
    words
}

//! Puts the TOML library's errors into a wargamer's words, and places errors in their file.

use std::ops::Range;

use super::values::START_OF_FILE;
use crate::error::{Error, Mistake, likeliest};

/// What the library says, and what is said in its place.
const PLAINER_WORDS: [(&str, &str); 6] = [
    ("unknown variant", "there is no such choice as"),
    (
        "string values must be quoted, expected literal string",
        "write a number in figures, or put words in quotes",
    ),
    ("u32", "a whole number"),
    ("u8", "a whole number"),
    ("i64", "a whole number"),
    ("f64", "a number"),
];

/// Text that is not TOML, or has the wrong keys or types.
pub struct SyntaxError {
    pub span: Range<usize>,
    cause: String,
    /// The key or choice that was probably meant.
    likely_word: Option<String>,
}

impl From<toml::de::Error> for SyntaxError {
    fn from(error: toml::de::Error) -> Self {
        let mut cause = error.message().to_owned();
        for (theirs, ours) in PLAINER_WORDS {
            cause = cause.replace(theirs, ours);
        }
        Self {
            span: error.span().unwrap_or(START_OF_FILE),
            cause,
            likely_word: likely_word(error.message()).map(str::to_owned),
        }
    }
}

/// serde gives its choices only in prose: "unknown field `x`, expected one of `a`, `b`".
fn likely_word(message: &str) -> Option<&str> {
    if !message.starts_with("unknown") {
        return None;
    }
    let mut quoted = message.split('`').skip(1).step_by(2);
    let written = quoted.next()?;
    likeliest(written, quoted)
}

impl SyntaxError {
    /// `advice` is the remedy when no likelier word can be offered.
    pub fn into_mistake(self, advice: &str) -> Mistake {
        let remedy = match &self.likely_word {
            Some(word) => format!("Did you mean \"{word}\"?"),
            None => advice.to_owned(),
        };
        Mistake::new(self.span, self.cause, remedy)
    }
}

/// The text of a scenario or campaign, for saying where in it an error is.
pub struct SourceFile<'a> {
    pub name: Option<&'a str>,
    pub text: &'a str,
}

impl SourceFile<'_> {
    pub fn locate(&self, mistake: Mistake) -> Error {
        let fault = mistake.locate(self.text, 1);
        match self.name {
            Some(name) => fault.in_file(name),
            None => fault.on_line(),
        }
    }

    /// `example` is a sentence that names the command which prints a file to compare with.
    pub fn locate_syntax_error(&self, error: SyntaxError, example: &str) -> Error {
        const ADVICE: &str = "Mend that line.";
        let has_suggestion = error.likely_word.is_some();
        let located = self.locate(error.into_mistake(&format!("{ADVICE} {example}")));
        if has_suggestion {
            located
        } else {
            located.on_page(ADVICE)
        }
    }

    /// Blames a place in this file for an error from elsewhere, which keeps its remedies.
    pub fn blame(&self, span: Range<usize>, error: Error) -> Error {
        let located = self.locate(Mistake::new(span, &error.cause, &error.remedy));
        error.caused_by(located.cause)
    }
}

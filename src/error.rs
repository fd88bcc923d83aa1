//! Errors in the two shapes users meet: a refusal with its remedy, and a fault at a place in their text.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and what to do next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub cause: String,
    pub remedy: String,
    /// What a web page says in place of a remedy that needs a terminal.
    page_remedy: Option<&'static str>,
}

impl Error {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into(), page_remedy: None }
    }

    pub fn on_page(self, remedy: &'static str) -> Self {
        Self { page_remedy: Some(remedy), ..self }
    }

    /// The remedy for someone who has no terminal.
    pub fn page_remedy(&self) -> String {
        self.page_remedy.map_or_else(|| without_commands(&self.remedy), str::to_owned)
    }

    /// The same trouble, told with another cause.
    pub fn caused_by(self, cause: String) -> Self {
        Self { cause, ..self }
    }

    /// As a paragraph, for where it is not shown as an error.
    pub fn in_words(&self) -> String {
        let mut letters = self.cause.chars();
        let first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
        format!("{first}{}. {}", letters.as_str(), self.remedy)
    }

    /// A failure of Galloper's own making, which no input should cause.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(cause.to_string(), "This is a fault in Galloper. Please report it, and say what you were doing.")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.cause, self.remedy)
    }
}

impl std::error::Error for Error {}

/// Leaves out each sentence that names a command or an option.
pub fn without_commands(text: &str) -> String {
    let is_plain = |sentence: &&str| !sentence.contains("`galloper") && !sentence.contains(" --");
    text.split_inclusive(". ").filter(is_plain).collect::<String>().trim_end().to_owned()
}

/// What the system says of a failure, without its number for it.
pub fn without_code(failure: impl fmt::Display) -> String {
    let words = failure.to_string();
    match words.split_once(" (os error ") {
        Some((before, rest)) => format!("{before}{}", rest.split_once(')').map_or("", |(_, after)| after)),
        None => words,
    }
}

/// Names the file in an I/O error.
pub trait AtPath<T> {
    fn at(self, doing: &str, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for std::io::Result<T> {
    fn at(self, doing: &str, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let remedy = match error.kind() {
                std::io::ErrorKind::NotFound => "Check the name and the folder.",
                std::io::ErrorKind::StorageFull => "Free some disk space and try again.",
                _ => "Check the path and its permissions, and try again.",
            };
            Error::new(format!("cannot {doing} {}: {}", path.display(), without_code(error)), remedy)
        })
    }
}

/// A mistake found at a byte range of some text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mistake {
    pub span: Range<usize>,
    pub cause: String,
    pub remedy: String,
}

impl Mistake {
    pub fn new(span: Range<usize>, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { span, cause: cause.into(), remedy: remedy.into() }
    }

    /// Turns the byte range into a line and column of `text`, whose first line has the number `first_line`.
    pub fn locate(self, text: &str, first_line: usize) -> Fault {
        let start = text.floor_char_boundary(self.span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = text.floor_char_boundary(self.span.end.clamp(start, line_end));
        let before = text[line_start..start].chars().count();
        let skipped = if before > Fault::SHOWN - 15 { before - Fault::SHOWN / 2 } else { 0 };
        let shown = text[line_start..line_end].trim_end().chars().skip(skipped).take(Fault::SHOWN);
        Fault {
            line: first_line + text[..line_start].matches('\n').count(),
            column: before + 1,
            excerpt: shown.map(|c| if c.is_control() { ' ' } else { c }).collect(),
            indent: before - skipped,
            width: text[start..end].chars().count().clamp(1, Fault::SHOWN - (before - skipped)),
            cause: self.cause,
            remedy: self.remedy,
        }
    }
}

/// A mistake with its line, column and a caret under it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub line: usize,
    pub column: usize,
    pub excerpt: String,
    indent: usize,
    width: usize,
    pub cause: String,
    pub remedy: String,
}

impl Fault {
    /// The most characters of a line that are shown, so that the caret stays under its word in a mail.
    const SHOWN: usize = 66;

    pub fn caret(&self) -> String {
        " ".repeat(self.indent.min(Self::SHOWN)) + &"^".repeat(self.width.min(Self::SHOWN))
    }

    /// The excerpt before, over and after the caret.
    pub fn parts(&self) -> (String, String, String) {
        let part = |skip: usize, take: usize| self.excerpt.chars().skip(skip).take(take).collect();
        (part(0, self.indent), part(self.indent, self.width), part(self.indent.saturating_add(self.width), usize::MAX))
    }

    pub fn in_file(&self, file: &str) -> Error {
        let Self { line, column, cause, excerpt, .. } = self;
        let place = if file.is_empty() { format!("line {line}") } else { format!("{file}:{line}:{column}") };
        Error::new(format!("{place}: {cause}\n    {excerpt}\n    {}", self.caret()), &self.remedy)
    }
}

/// The candidate most like `word`, if any is near enough to be a likely slip of the keys.
pub fn likeliest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(40).flat_map(char::to_lowercase).collect();
    let allowed = 1 + word.chars().count() / 5;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed + 1)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < word.chars().count())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// "Did you mean ...?" or else the list of choices.
pub fn choose_from<'a>(word: &str, choices: impl IntoIterator<Item = &'a str> + Clone) -> String {
    match likeliest(word, choices.clone()) {
        Some(near) => format!("Did you mean \"{near}\"?"),
        None => format!("Choose from: {}.", choices.into_iter().take(30).collect::<Vec<_>>().join(", ")),
    }
}

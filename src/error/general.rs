//! The error that the whole crate returns, and how an I/O error becomes one.

use std::fmt;
use std::io::{self, ErrorKind};
use std::path::Path;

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
        Self {
            cause: cause.into(),
            remedy: remedy.into(),
            page_remedy: None,
        }
    }

    /// Gives the remedy that a web page shows. Any error whose own remedy names a command or an
    /// option needs one, if it can reach a page.
    pub fn on_page(self, remedy: &'static str) -> Self {
        Self {
            page_remedy: Some(remedy),
            ..self
        }
    }

    /// The remedy for someone who has no terminal.
    pub fn page_remedy(&self) -> String {
        self.page_remedy.unwrap_or(&self.remedy).to_owned()
    }

    /// The same remedies, with another cause.
    pub fn caused_by(self, cause: String) -> Self {
        Self { cause, ..self }
    }

    /// As a paragraph, for where it is not shown as an error.
    pub fn in_words(&self) -> String {
        let mut letters = self.cause.chars();
        let capital = match letters.next() {
            Some(first) => first.to_uppercase().to_string(),
            None => String::new(),
        };
        format!("{capital}{}. {}", letters.as_str(), self.remedy)
    }

    /// A failure of Galloper's own making, which no input should cause.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(
            cause.to_string(),
            "This is a fault in Galloper. Please report it, and say what you were doing.",
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.cause, self.remedy)
    }
}

impl std::error::Error for Error {}

/// The operating system's message for a failure, without its "(os error 2)".
pub fn without_code(failure: impl fmt::Display) -> String {
    let message = failure.to_string();
    let Some((before, rest)) = message.split_once(" (os error ") else {
        return message;
    };
    match rest.split_once(')') {
        Some((_code, after)) => format!("{before}{after}"),
        None => before.to_owned(),
    }
}

/// Names the file in an I/O error.
pub trait AtPath<T> {
    /// `doing` is a verb such as "read", which follows "cannot".
    fn at(self, doing: &str, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, doing: &str, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let remedy = match error.kind() {
                ErrorKind::NotFound => "Check the name and the folder.",
                ErrorKind::StorageFull => "Free some disk space and try again.",
                _ => "Check the path and its permissions, and try again.",
            };
            let cause = format!("cannot {doing} {}: {}", path.display(), without_code(error));
            Error::new(cause, remedy)
        })
    }
}

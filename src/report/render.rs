//! Renders templates and wraps plain text, for every kind of report.

use std::fmt::Display;

use crate::error::{Error, Result};

/// The width of everything in plain text, so that mail clients leave it alone.
pub const COLUMNS: usize = 72;

/// Wraps a paragraph for plain text. `lead` starts its first line, and the rest are indented as
/// far.
pub fn wrapped(lead: &str, text: impl Display) -> String {
    let indent = " ".repeat(lead.chars().count());
    let options = textwrap::Options::new(COLUMNS)
        .initial_indent(lead)
        .subsequent_indent(&indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&text.to_string(), options)
}

/// Renders a template, with no space around it but one final newline.
pub fn rendered(template: &impl askama::Template) -> Result<String> {
    let mut text = template.render().map_err(Error::internal)?;
    // Trimmed in place, because a map is too large to copy for nothing.
    text.truncate(text.trim_end().len());
    let leading_space = text.len() - text.trim_start().len();
    text.drain(..leading_space);
    Ok(text + "\n")
}

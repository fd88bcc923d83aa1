//! Checks single values: numbers, choices, ids, names and prose. `what` names the value in a
//! message.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use toml::Spanned;

use crate::error::{Mistake, choose_from};
use crate::id::Word;
use crate::text::capitalised;

const MAX_NAME_CHARS: usize = 80;
const MAX_PROSE_CHARS: usize = 5_000;

/// Where a mistake is shown that has no place of its own.
pub const START_OF_FILE: Range<usize> = 0..0;

/// The position among `choices` of the one that was written.
pub fn choose<'a>(
    written: &Spanned<String>,
    what: &str,
    choices: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Mistake> {
    let word = written.get_ref();
    if let Some(position) = choices.clone().position(|choice| choice == word) {
        return Ok(position);
    }
    let cause = format!("there is no {what} \"{word}\"");
    Err(Mistake::new(
        written.span(),
        cause,
        choose_from(word, choices),
    ))
}

pub fn within<T: Copy + PartialOrd + Display>(
    written: &Spanned<T>,
    range: RangeInclusive<T>,
    what: &str,
) -> Result<T, Mistake> {
    if range.contains(written.get_ref()) {
        return Ok(*written.get_ref());
    }
    let cause = format!("{what} cannot be {written}");
    let remedy = format!("Give a number from {} to {}.", range.start(), range.end());
    Err(Mistake::new(written.span(), cause, remedy))
}

/// As `within`, for a key that may be left out.
pub fn optional_within<T: Copy + PartialOrd + Display>(
    written: &Option<Spanned<T>>,
    range: RangeInclusive<T>,
    what: &str,
) -> Result<Option<T>, Mistake> {
    match written {
        Some(written) => Ok(Some(within(written, range, what)?)),
        None => Ok(None),
    }
}

pub fn at_most<T>(items: &[Spanned<T>], limit: usize, what: &str) -> Result<(), Mistake> {
    let Some(extra) = items.get(limit) else {
        return Ok(());
    };
    Err(Mistake::new(
        extra.span(),
        format!("too many {what}"),
        format!("The limit is {limit}."),
    ))
}

pub fn id(written: &Spanned<String>) -> Result<Word, Mistake> {
    let text = written.get_ref();
    let is_word = text.starts_with(char::is_alphabetic)
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "-_".contains(c));
    if is_word && let Some(word) = Word::new(text) {
        return Ok(word);
    }
    let cause = format!("\"{text}\" cannot be an id");
    let remedy = format!(
        "Use one word of up to {} letters and digits, starting with a letter.",
        Word::MAX_BYTES
    );
    Err(Mistake::new(written.span(), cause, remedy))
}

pub fn id_is_taken(written: &Spanned<String>) -> Mistake {
    Mistake::new(
        written.span(),
        format!("the id \"{written}\" is taken"),
        "Choose another.",
    )
}

/// A name, on one line.
pub fn name(written: &Spanned<String>) -> Result<String, Mistake> {
    let words: Vec<&str> = plain_text(written, MAX_NAME_CHARS)?
        .split_whitespace()
        .collect();
    if words.is_empty() {
        return Err(Mistake::new(
            written.span(),
            "this name is empty",
            "Write a word or two.",
        ));
    }
    Ok(words.join(" "))
}

pub fn name_or_id(written: &Option<Spanned<String>>, id: Word) -> Result<String, Mistake> {
    match written {
        Some(written) => name(written),
        None => Ok(capitalised(id.as_str())),
    }
}

/// A briefing or the like, which is empty if it was left out.
pub fn prose(written: &Option<Spanned<String>>) -> Result<String, Mistake> {
    match written {
        Some(written) => Ok(plain_text(written, MAX_PROSE_CHARS)?.trim().to_owned()),
        None => Ok(String::new()),
    }
}

fn plain_text(written: &Spanned<String>, max_chars: usize) -> Result<&str, Mistake> {
    let text = written.get_ref();
    if text.chars().count() > max_chars {
        let remedy = format!("Keep it to {max_chars} characters.");
        return Err(Mistake::new(
            written.span(),
            "this text is too long",
            remedy,
        ));
    }
    if text.contains(is_unprintable) {
        let cause = "this text holds a control character";
        let remedy = "Remove it, or write \\\\ for a backslash.";
        return Err(Mistake::new(written.span(), cause, remedy));
    }
    Ok(text)
}

fn is_unprintable(c: char) -> bool {
    match c {
        '\n' | '\t' => false,
        // XML forbids these two, and maps are SVG.
        '\u{fffe}' | '\u{ffff}' => true,
        _ => c.is_control(),
    }
}

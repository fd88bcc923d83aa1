//! Finds, by their shape alone, the lines with which clients introduce older mail: "On Saturday,
//! Ann wrote:", or a block of From, Sent, To and Subject.

use std::ops::Range;

use super::clues::{
    ends_in_wrote, has_address, has_address_or_key, has_date, has_reply_key, has_time,
    is_original_message_line, unquoted,
};
use super::thread::Thread;

/// The most lines in a block of From, Sent, To and Subject.
const MAX_FIELDS: usize = 8;
/// A field's name has fewer characters than this.
const FIELD_NAME_LIMIT: usize = 16;
/// A header's line has fewer bytes than this.
const LINE_LIMIT: usize = 400;
const WORDS_FOR_FROM: [&str; 9] = ["from", "von", "de", "da", "van", "från", "fra", "od", "от"];
const WORDS_FOR_SENT: [&str; 2] = ["sent", "gesendet"];
const COLONS: [char; 2] = [':', '：'];

/// A run of lines that introduces older mail.
pub struct QuoteHeader {
    pub lines: Range<usize>,
    /// Whether only a mail client would have written it. A player may well put a date on a heading
    /// of their own.
    pub is_certain: bool,
}

/// Every header, in order. Those with only blank lines between them are one, and a line such as
/// "--- Original Message ---" belongs to the header below it.
pub fn find_headers(lines: &[&str], thread: &dyn Thread) -> Vec<QuoteHeader> {
    let mut headers: Vec<QuoteHeader> = Vec::new();
    for number in 0..lines.len() {
        if headers.last().is_some_and(|last| number < last.lines.end) {
            continue;
        }
        let Some(mut header) = header_at(lines, number, thread) else {
            continue;
        };
        let text_above = (0..number).rfind(|&above| !bare_line(lines, above).is_empty());
        if header.is_certain
            && let Some(above) = text_above
        {
            if let Some(last) = headers.last_mut()
                && last.is_certain
                && above < last.lines.end
            {
                last.lines.end = header.lines.end;
                continue;
            }
            if is_original_message_line(bare_line(lines, above)) {
                header.lines.start = above;
            }
        }
        headers.push(header);
    }
    headers
}

fn header_at(lines: &[&str], number: usize, thread: &dyn Thread) -> Option<QuoteHeader> {
    let header = field_block_at(lines, number, thread).or_else(|| attribution_at(lines, number))?;
    let has_order = header
        .lines
        .clone()
        .any(|number| thread.is_order(bare_line(lines, number)));
    if has_order {
        return None;
    }
    Some(header)
}

/// A line without its quoting or bold. One that is too long, or past the end, reads as blank.
fn bare_line<'a>(lines: &[&'a str], number: usize) -> &'a str {
    let Some(line) = lines.get(number) else {
        return "";
    };
    let text = unquoted(line).trim_matches('*');
    if text.len() < LINE_LIMIT { text } else { "" }
}

/// "On Saturday, Ann wrote:", which may have been wrapped, in any language.
fn attribution_at(lines: &[&str], number: usize) -> Option<QuoteHeader> {
    let first = bare_line(lines, number);
    if field_name(first).is_some_and(|name| is_message_to_commander(&name)) {
        return None;
    }
    let second = bare_line(lines, number + 1);
    let is_wrapped =
        !is_introduction(first) && has_time(first) && has_date(first) && !has_time(second);
    let text = if is_wrapped {
        &format!("{first} {second}")
    } else {
        first
    };
    if !is_introduction(text) {
        return None;
    }
    let says_wrote = ends_in_wrote(text);
    let says_when = has_time(text) || has_date(text);
    let says_who = has_address_or_key(text);
    let is_certain = (says_who && (says_when || says_wrote)) || (says_wrote && says_when);
    let is_likely = says_wrote || (has_time(text) && has_date(text));
    if !is_certain && !is_likely {
        return None;
    }
    let length = if is_wrapped { 2 } else { 1 };
    Some(QuoteHeader {
        lines: number..number + length,
        is_certain,
    })
}

fn is_introduction(text: &str) -> bool {
    text.ends_with(COLONS) || (text.starts_with("--") && text.ends_with("--"))
}

/// From, Sent, To and Subject, in any language.
fn field_block_at(lines: &[&str], number: usize, thread: &dyn Thread) -> Option<QuoteHeader> {
    let first = bare_line(lines, number);
    let name = field_name(first)?;
    if is_message_to_commander(&name) {
        return None;
    }
    let is_known_name =
        WORDS_FOR_FROM.contains(&name.as_str()) || WORDS_FOR_SENT.contains(&name.as_str());
    if !is_known_name && !has_address(first) {
        return None;
    }
    let fields = fields_from(lines, number, thread);
    let last = fields
        .iter()
        .rposition(|field| has_address_or_key(field) || has_date(field))?;
    // A signature has fields with an address in them too, but no date or key.
    let has_key_or_date = fields
        .iter()
        .any(|field| has_reply_key(field) || has_date(field));
    let starts_with_sender = is_known_name && has_address(first);
    let is_header = last > 0 && (has_key_or_date || starts_with_sender);
    if !is_header {
        return None;
    }
    Some(QuoteHeader {
        lines: number..number + last + 1,
        is_certain: fields.iter().any(|field| has_address_or_key(field)),
    })
}

/// The run of lines from `start` that look like different fields of one mail.
fn fields_from<'a>(lines: &[&'a str], start: usize, thread: &dyn Thread) -> Vec<&'a str> {
    let mut fields: Vec<&str> = Vec::new();
    for number in start..start + MAX_FIELDS {
        let text = bare_line(lines, number);
        if !is_field(text, thread) || fields.iter().any(|earlier| is_same_field(earlier, text)) {
            break;
        }
        fields.push(text);
    }
    fields
}

fn is_field(text: &str, thread: &dyn Thread) -> bool {
    match field_name(text) {
        // "Hussars: ..." is never a field, whatever follows.
        Some(name) => !thread.is_order(&format!("{name}: hold")),
        // The rest of a field that has been wrapped.
        None => has_address_or_key(text) && !has_time(text),
    }
}

fn is_same_field(one: &str, other: &str) -> bool {
    field_name(one) == field_name(other) || (is_from_field(one) && is_from_field(other))
}

fn is_from_field(text: &str) -> bool {
    field_name(text).is_some_and(|name| WORDS_FOR_FROM.contains(&name.as_str()))
}

/// What stands before the colon, in lower case, if that could be the name of a field.
fn field_name(text: &str) -> Option<String> {
    let (before_colon, _) = text.split_once(COLONS)?;
    let name = before_colon
        .trim_matches(|c: char| c == '*' || c.is_whitespace())
        .to_lowercase();
    if name.chars().count() >= FIELD_NAME_LIMIT || name.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    Some(name)
}

/// A player starts a message with "To Ney:".
fn is_message_to_commander(field_name: &str) -> bool {
    field_name.starts_with("to ")
}

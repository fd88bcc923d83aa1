//! Finds the parts of a reply by their shape alone: our marks, and the lines with which clients introduce older mail.

use std::ops::Range;

use super::token::{Token, squeezed};

/// The most lines in a block of From, Sent, To and Subject.
const MAX_FIELDS: usize = 8;

pub fn is_quoted(line: &str) -> bool {
    line.trim_start().starts_with('>')
}

pub fn unquoted(line: &str) -> &str {
    line.trim_start_matches(|c: char| c == '>' || c == '\u{feff}' || c.is_whitespace()).trim_end()
}

/// A run of lines that introduces older mail.
#[derive(Clone)]
pub struct Header {
    pub lines: Range<usize>,
    /// Whether only a mail client would have written it. A player may well put a date on a heading of their own.
    pub is_certain: bool,
}

/// The first and last line of each mail of ours. Either mark may have been trimmed away.
pub fn marked(lines: &[&str]) -> Vec<(Option<usize>, Option<usize>)> {
    let (mut text, mut ends) = (String::new(), Vec::new());
    for line in lines {
        text += &squeezed(line);
        ends.push(text.len());
    }
    let (line_of, [start, end]) =
        (|at: usize| ends.partition_point(|&end| end <= at), [Token::START, Token::END].map(squeezed));
    let mut mails: Vec<(Option<usize>, Option<usize>)> = Vec::new();
    for (at, _) in text.match_indices("[[").take(1000) {
        let rest = &text[at..text.len().min(at + 120)];
        if rest.starts_with(&start) {
            mails.push((Some(line_of(at)), None));
        } else if rest.starts_with(&end) {
            let last = Some(line_of(at + rest.find("]]").map_or(0, |close| close + 1)));
            match mails.last_mut() {
                Some((_, open @ None)) => *open = last,
                _ => mails.push((None, last)),
            }
        }
    }
    mails
}

pub fn has_address(text: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || "._-+".contains(c);
    text.match_indices('@').any(|(at, _)| {
        let domain = text[at + 1..].split(|c| !is_in_name(c)).next().unwrap_or_default();
        text[..at].ends_with(is_in_name) && domain.trim_end_matches('.').contains('.')
    })
}

pub fn has_clock(text: &str) -> bool {
    text.as_bytes().windows(4).any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
}

/// A year of this century, or a date such as 02/01/27.
pub fn has_date(text: &str) -> bool {
    let has_year =
        text.split(|c: char| !c.is_ascii_digit()).any(|number| number.len() == 4 && number.starts_with("20"));
    let is_date = |word: &str| word.split(['/', '.', '-']).filter(|part| part.parse::<u16>().is_ok()).count() == 3;
    has_year || text.split([' ', ',']).any(is_date)
}

/// What a client writes, and a player does not.
fn is_telltale(text: &str) -> bool {
    has_address(text) || Token::in_subject(text).is_some()
}

fn says_wrote(text: &str) -> bool {
    let text = text.trim_end_matches([':', '-', ' ', '\u{a0}']);
    ["wrote", "schrieb", "écrit", "escribió", "scritto", "schreef"].iter().any(|end| text.ends_with(end))
}

/// "-----Original Message-----", in several languages.
fn is_rule_above_mail(text: &str) -> bool {
    let lower = text.to_lowercase();
    text.starts_with("---")
        && ["messag", "mensa", "nachricht", "bericht", "meddel"].iter().any(|word| lower.contains(word))
}

fn field_name(text: &str) -> Option<String> {
    let (name, _) = text.split_once([':', '：'])?;
    Some(name.trim_matches(|c: char| c == '*' || c.is_whitespace()).to_lowercase())
        .filter(|name| name.chars().count() < 16 && !name.contains(|c: char| c.is_ascii_digit()))
}

/// "On Saturday, Ann wrote:", which may have been wrapped, in any language.
fn attribution(number: usize, line: &dyn Fn(usize) -> String) -> Option<Header> {
    let introduces = |text: &str| text.ends_with([':', '：']) || (text.starts_with("--") && text.ends_with("--"));
    let first = line(number);
    let is_message = field_name(&first).is_some_and(|name| name.starts_with("to "));
    let is_wrapped = !introduces(&first) && has_clock(&first) && has_date(&first) && !has_clock(&line(number + 1));
    let text = if is_wrapped { format!("{first} {}", line(number + 1)) } else { first };
    if is_message || !introduces(&text) {
        return None;
    }
    let is_dated = has_clock(&text) && has_date(&text);
    let is_timed = has_clock(&text) || has_date(&text);
    let is_certain = (is_telltale(&text) && (is_timed || says_wrote(&text))) || (says_wrote(&text) && is_timed);
    let lines = number..number + 1 + usize::from(is_wrapped);
    (is_certain || is_dated || says_wrote(&text)).then_some(Header { lines, is_certain })
}

/// From, Sent, To and Subject, in any language.
fn field_block(number: usize, line: &dyn Fn(usize) -> String, is_order: &dyn Fn(&str) -> bool) -> Option<Header> {
    const SENDERS: [&str; 9] = ["from", "von", "de", "da", "van", "från", "fra", "od", "от"];
    let first = line(number);
    let name = field_name(&first).filter(|name| !name.starts_with("to "))?;
    let is_known = SENDERS.contains(&name.as_str()) || name == "sent" || name == "gesendet";
    if !is_known && !has_address(&first) {
        return None;
    }
    let mut block: Vec<String> = Vec::new();
    for text in (number..number + MAX_FIELDS).map(line) {
        let names_sender = |text: &str| field_name(text).is_some_and(|name| SENDERS.contains(&name.as_str()));
        let is_repeated = block
            .iter()
            .any(|earlier| field_name(earlier) == field_name(&text) || (names_sender(earlier) && names_sender(&text)));
        let is_field = match field_name(&text) {
            // "Hussars: ..." is never a field, whatever follows.
            Some(name) => !is_order(&format!("{name}: hold")),
            None => is_telltale(&text) && !has_clock(&text),
        };
        if !is_field || is_repeated {
            break;
        }
        block.push(text);
    }
    let last = block.iter().rposition(|text| is_telltale(text) || has_date(text))?;
    let (has_key, is_dated) =
        (block.iter().any(|text| Token::in_subject(text).is_some()), block.iter().any(|text| has_date(text)));
    // A signature has fields with an address in them too, but no date or key.
    let is_header = last > 0 && (has_key || is_dated || (is_known && has_address(&first)));
    is_header
        .then(|| Header { lines: number..number + last + 1, is_certain: block.iter().any(|text| is_telltale(text)) })
}

/// Every header, in order. Those with only blank lines or a rule such as "--- Original Message ---" between them are one.
pub fn headers(lines: &[&str], is_order: &dyn Fn(&str) -> bool) -> Vec<Header> {
    let line = |number: usize| {
        let text = lines.get(number).map_or("", |line| unquoted(line).trim_matches('*'));
        if text.len() < 400 { text.to_owned() } else { String::new() }
    };
    let mut headers: Vec<Header> = Vec::new();
    for number in 0..lines.len() {
        if headers.last().is_some_and(|last| number < last.lines.end) {
            continue;
        }
        let Some(mut header) = field_block(number, &line, is_order).or_else(|| attribution(number, &line)) else {
            continue;
        };
        if header.lines.clone().any(|number| is_order(&line(number))) {
            continue;
        }
        let above = (0..number).rev().find(|&above| !line(above).is_empty());
        match (above, headers.last_mut()) {
            (Some(above), Some(last)) if above < last.lines.end && last.is_certain && header.is_certain => {
                last.lines.end = header.lines.end;
                continue;
            }
            (Some(above), _) if header.is_certain && is_rule_above_mail(&line(above)) => {
                header.lines.start = above;
            }
            _ => {}
        }
        headers.push(header);
    }
    headers
}

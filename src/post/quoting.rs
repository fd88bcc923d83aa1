//! Tells what a reply's writer has just typed from the older text that their client put round it.

use std::ops::Range;

use super::token::{Token, squeezed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Fresh,
    /// Inside the mail of ours that is being answered.
    Ours,
    /// Under a quoting header, yet neither marked as a quotation nor ours: it may be old, or typed in the wrong place.
    Doubtful,
    /// Earlier mail of the thread.
    Earlier,
    /// "On Saturday, Ann wrote:", or a block of From, Sent and Subject.
    Header,
}

/// The zone of each line.
pub fn zones(lines: &[&str]) -> Vec<Zone> {
    let is_quoted = |line: usize| lines[line].trim_start().starts_with('>');
    let mut zones: Vec<Zone> =
        (0..lines.len()).map(|line| if is_quoted(line) { Zone::Earlier } else { Zone::Fresh }).collect();
    let headers = headers(lines);
    for (nth, (start, end)) in marked(lines).into_iter().enumerate() {
        // A quotation that has been trimmed may have lost either mark. If it is marked with ">", that shows its extent.
        let is_open_ended = (start.is_none() || end.is_none()) && start.or(end).is_some_and(is_quoted);
        let top = headers.iter().map(|header| header.end).rfind(|&line| Some(line) <= end).unwrap_or(0);
        for line in (start.unwrap_or(top)..end.map_or(lines.len(), |end| end + 1))
            .filter(|&line| !is_open_ended || is_quoted(line))
        {
            zones[line] = if nth == 0 || zones[line] == Zone::Ours { Zone::Ours } else { Zone::Earlier };
        }
    }
    let headers: Vec<_> = headers.into_iter().filter(|header| zones[header.start] == Zone::Fresh).collect();
    let next_text = |from: usize| (from..lines.len()).find(|&line| !lines[line].trim().is_empty());
    // A header with plain text under it starts a mail that the client has not marked in any way.
    if let Some(bare) =
        headers.iter().position(|header| next_text(header.end).is_some_and(|line| zones[line] == Zone::Fresh))
    {
        let is_thread = bare + 1 < headers.len();
        let ours =
            zones.iter().rposition(|zone| *zone == Zone::Ours).filter(|&end| !is_thread && end > headers[bare].end);
        for zone in
            zones[headers[bare].end..ours.unwrap_or(lines.len())].iter_mut().filter(|zone| **zone == Zone::Fresh)
        {
            *zone = if is_thread { Zone::Earlier } else { Zone::Doubtful };
        }
    }
    headers.into_iter().for_each(|header| zones[header].fill(Zone::Header));
    zones
}

/// The first and last line of each mail of ours.
fn marked(lines: &[&str]) -> Vec<(Option<usize>, Option<usize>)> {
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

/// The runs of lines with which clients introduce older mail. They are known by their shape, not their language.
fn headers(lines: &[&str]) -> Vec<Range<usize>> {
    let line = |number: usize| lines.get(number).map_or("", |line| line.trim().trim_matches('*'));
    let has_clock = |text: &str| {
        text.as_bytes().windows(4).any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']))
    };
    let is_telltale = |text: &str| text.contains('@') || has_clock(text) || Token::in_subject(text).is_some();
    let label = |text: &str| {
        text.split_once([':', '：']).map(|(label, _)| label.trim().to_lowercase()).filter(|label| label.len() < 24)
    };
    let mut headers: Vec<Range<usize>> = Vec::new();
    for number in (0..lines.len()).filter(|&number| line(number).len() < 400 && !line(number).starts_with('>')) {
        let text = line(number);
        let is_message = label(text).is_some_and(|label| label.starts_with("to ")) && !text.ends_with(':');
        let has_written = |text: &str| {
            ["wrote:", "schrieb:", "écrit :", "escribió:", "scritto:", "schreef:"].iter().any(|end| text.ends_with(end))
        };
        let is_sender = label(text).is_some_and(|label| {
            text.contains('@')
                || ["from", "von", "de", "da", "van", "från", "fra", "od", "от", "sent", "gesendet"]
                    .contains(&label.as_str())
        });
        let last_field = || {
            (number + 1..number + 8)
                .take_while(|&next| label(line(next)).is_some() || is_telltale(line(next)))
                .filter(|&next| is_telltale(line(next)))
                .last()
        };
        let end = if is_message {
            None
        } else if (text.ends_with(':') && is_telltale(text))
            || has_written(text)
            || (text.starts_with("---") && text.ends_with("---") && text.contains(char::is_alphabetic))
        {
            Some(number)
        } else if is_telltale(text)
            && line(number + 1).ends_with(':')
            && (line(number + 1).contains('@') || has_written(line(number + 1)))
        {
            Some(number + 1)
        } else {
            is_sender.then(last_field).flatten()
        };
        match (end, headers.last_mut()) {
            (Some(end), Some(last)) if (last.end..number).all(|between| line(between).is_empty()) => {
                last.end = last.end.max(end + 1)
            }
            (Some(end), _) => headers.push(number..end + 1),
            (None, _) => {}
        }
    }
    headers
}

/// Which of `lines`, quoted from a mail of ours, are not in what we `sent`, however the client has re-wrapped it.
pub fn foreign_lines(lines: &[&str], sent: &str) -> Vec<usize> {
    let letters = |text: &str| {
        text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect::<String>()
    };
    let sent = letters(sent);
    let lines: Vec<(usize, String)> =
        lines.iter().map(|line| letters(line)).enumerate().filter(|(_, line)| !line.is_empty()).collect();
    let (mut rest, mut foreign) = (sent.as_str(), Vec::new());
    for (place, (number, line)) in lines.iter().enumerate() {
        // After a cut, a line is ours only if its neighbour follows it in our text too.
        let with_next = || lines.get(place + 1).and_then(|(_, next)| rest.find(&format!("{line}{next}")));
        match if rest.starts_with(line.as_str()) { Some(0) } else { with_next() } {
            Some(at) => {
                // A cut of just the "e.g." makes an example into the player's own order.
                foreign.extend((&rest[..at] == "eg").then_some(*number));
                rest = &rest[at + line.len()..];
            }
            None => foreign.push(*number),
        }
    }
    foreign
}

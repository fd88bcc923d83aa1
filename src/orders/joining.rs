//! Joins an order that runs over several lines, so that half of one is never taken for the whole.

use std::borrow::Cow;

use super::cursor::Cursor;
use super::names::Roster;
use super::sheet::{Line, tokens};

/// Words with which a line carries on from the one before.
const SEQUELS: [&str; 8] = ["if", "when", "unless", "until", "then", "and", "but", "otherwise"];

pub fn is_sequel(line: &str) -> bool {
    let first = line.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    SEQUELS.iter().any(|word| first.eq_ignore_ascii_case(word))
}

fn passes(line: &str, roster: &Roster, test: impl FnOnce(&mut Cursor) -> bool) -> bool {
    tokens(line).is_ok_and(|tokens| {
        let mut cursor = Cursor { line, tokens: &tokens, at: 0, roster };
        cursor.skip_bullet();
        !cursor.is_done() && test(&mut cursor)
    })
}

/// Each whole order, with the number of its first line.
pub fn joined<'a>(lines: impl IntoIterator<Item = Line<'a>>, roster: &Roster) -> Vec<(usize, Cow<'a, str>)> {
    let bare = |line: &'_ str| line.split('#').next().unwrap_or_default().trim().to_owned();
    let is_heading = |line: &str| {
        passes(line, roster, |cursor| matches!(cursor.subject(), Ok(Some(_))) && cursor.mark(":") && cursor.is_done())
    };
    let mut whole: Vec<(usize, Cow<str>)> = Vec::new();
    // "Hussars:" governs the orders listed under it.
    let mut heading: Option<String> = None;
    let (mut is_open, mut before) = (false, 0);
    for (number, line) in lines.into_iter().filter(|(_, line)| !bare(line).is_empty()) {
        let is_partial = is_sequel(line) && !passes(line, roster, |cursor| cursor.sentences(&mut Vec::new()).is_ok());
        let leads_on = is_partial && bare(line).ends_with([',', ':']);
        let is_listed = heading.is_some()
            && passes(line, roster, |cursor| !cursor.sees_subject() && (cursor.sees_verb() || is_partial));
        match (whole.last_mut().filter(|(_, last)| last.len() < 2000 && (is_open || number <= before + 1)), &heading) {
            (Some((_, last)), _) if is_open => *last = format!("{} {}", bare(last), line.trim()).into(),
            (_, Some(heading))
                if is_listed
                    && (leads_on
                        || !is_partial
                        || passes(&format!("{heading} {line}"), roster, |cursor| {
                            cursor.sentences(&mut Vec::new()).is_ok()
                        })) =>
            {
                whole.push((number, format!("{heading} {}", line.trim()).into()));
            }
            (Some((_, last)), _) if is_partial && !leads_on => *last = format!("{} {}", bare(last), line.trim()).into(),
            _ => {
                heading = None;
                whole.push((number, line.into()));
            }
        }
        // A condition that follows no order governs the next, so that the next is not obeyed without it.
        (is_open, before) =
            (leads_on || (is_partial && !is_listed && whole.last().is_some_and(|(first, _)| *first == number)), number);
        if bare(line).ends_with(':') && is_heading(line) {
            (heading, is_open) = (Some(bare(line)), true);
        }
    }
    whole
}

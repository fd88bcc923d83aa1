//! Joins an order that runs over several lines, so that half of one is never taken for the whole.

use super::cursor::Cursor;
use super::names::Roster;
use super::sheet::{Line, tokens, without_comment};
use super::vocabulary::IF;
use crate::error::{Fault, Mistake};
use crate::text::lexer::Lexeme;

/// Words with which a line carries on from the one before.
const SEQUELS: [&str; 8] = ["if", "when", "unless", "until", "then", "and", "but", "otherwise"];
/// No more is joined to an order of this length, which is too long to be read anyway.
const MAX_JOINED: usize = 2000;

pub fn is_sequel(line: &str) -> bool {
    let first = line.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    SEQUELS.iter().any(|word| first.eq_ignore_ascii_case(word))
}

/// One order, and the lines that it was typed on.
pub struct Joined<'a> {
    pub text: String,
    /// Each with where it starts in `text`.
    parts: Vec<(Line<'a>, usize)>,
}

impl<'a> Joined<'a> {
    /// `heading` is a line such as "Hussars:" that governs it, or nothing.
    fn new(heading: &str, line: Line<'a>) -> Self {
        let mut joined = Self { text: heading.to_owned(), parts: Vec::new() };
        joined.add(line);
        joined
    }

    fn add(&mut self, line: Line<'a>) {
        if !self.text.is_empty() {
            self.text = format!("{} ", without_comment(&self.text).trim_end());
        }
        self.parts.push((line, self.text.len()));
        self.text += line.1;
    }

    pub fn line_numbers(&self) -> Vec<usize> {
        self.parts.iter().map(|((number, _), _)| *number).collect()
    }

    /// A fault for the line that `mistake` is in, and one for each other line that goes unread with it.
    pub fn faults(&self, mistake: Mistake) -> Vec<Fault> {
        let blamed = self.parts.iter().rposition(|(_, start)| *start <= mistake.span.start).unwrap_or(0);
        let fault = |(place, &((number, line), start)): (usize, &(Line, usize))| {
            let mistake = if place == blamed {
                Mistake {
                    span: mistake.span.start.saturating_sub(start)..mistake.span.end.saturating_sub(start),
                    ..mistake.clone()
                }
            } else {
                let neighbour = if place < blamed { "below" } else { "above" };
                let cause = format!("this is one order with the line {neighbour}, which could not be read");
                Mistake::new(0..line.len(), cause, "Send both again. If they are two orders, start each with its unit.")
            };
            mistake.locate(line, number)
        };
        self.parts.iter().enumerate().map(fault).collect()
    }
}

impl Roster {
    pub(super) fn passes(&self, line: &str, test: impl FnOnce(&mut Cursor) -> bool) -> bool {
        tokens(line).is_ok_and(|tokens| {
            let mut cursor = Cursor { line, tokens: &tokens, at: 0, roster: self };
            cursor.skip_bullet();
            !cursor.is_done() && test(&mut cursor)
        })
    }

    fn reads(&self, line: &str) -> bool {
        self.passes(line, |cursor| cursor.sentences(&mut Vec::new()).is_ok())
    }

    /// Whether it is a line such as "Hussars:", which governs the orders listed under it.
    pub fn is_heading(&self, line: &str) -> bool {
        without_comment(line).trim_end().ends_with(':')
            && self
                .passes(line, |cursor| matches!(cursor.subject(), Ok(Some(_))) && cursor.mark(":") && cursor.is_done())
    }

    /// Whether it starts with a unit, and tells it something.
    pub fn has_own_subject(&self, line: &str) -> bool {
        self.passes(line, |cursor| cursor.sees_unit_told_something())
    }
}

impl Cursor<'_> {
    fn sees_unit_told_something(&mut self) -> bool {
        self.would(|cursor| {
            matches!(cursor.subject(), Ok(Some(_))) && (cursor.mark(":") || cursor.sees(IF) || cursor.sees_verb())
        })
    }

    /// Whether a line that starts with "if", "then" or the like goes on to order a unit, however badly it is written.
    /// "If the vanguard retires" does not: there the unit is part of the condition.
    fn has_main_clause(&mut self) -> bool {
        let has_condition = self.eat("if|when|unless|until");
        if !has_condition {
            self.skip("and|but|then|otherwise");
            return self.sees_unit_told_something();
        }
        let (start, is_about_ours) = (self.at, self.would(|cursor| matches!(cursor.subject(), Ok(Some(_)))));
        let condition_end = self.condition().ok().map(|_| self.at);
        (start + 2..self.tokens.len()).any(|place| {
            self.at = place - 1;
            let follows_break = matches!(self.peek(0), Some(Lexeme::Mark(',' | ':' | ';'))) || self.sees("then");
            let is_inside_phrase = self.sees("and|or|of|to|at|on|by|near|behind|from|with|the|my|our");
            self.at = place;
            let is_unit = self.would(|cursor| matches!(cursor.subject(), Ok(Some(_))) && !cursor.is_done());
            let is_pronoun = is_about_ours && self.would(|cursor| cursor.eat("it|they") && cursor.sees_verb());
            let is_told = self.sees_unit_told_something() || is_pronoun;
            (is_unit && (follows_break || condition_end == Some(place))) || (is_told && !is_inside_phrase)
        })
    }
}

/// Each whole order.
pub fn joined<'a>(lines: impl IntoIterator<Item = Line<'a>>, roster: &Roster) -> Vec<Joined<'a>> {
    let mut orders: Vec<Joined> = Vec::new();
    let mut heading: Option<&str> = None;
    // Whether the last order is waiting for its next line, and whether all there is of it so far is a heading.
    let (mut is_open, mut is_bare_heading) = (false, false);
    let mut before = 0;
    for (number, line) in lines {
        let text = without_comment(line).trim();
        if text.is_empty() {
            continue;
        }
        let is_broken = is_sequel(line) && !roster.reads(line);
        let is_fragment = is_broken && !roster.passes(line, |cursor| cursor.has_main_clause());
        let leads_on = is_fragment && text.ends_with([',', ':']);
        let is_listed = heading.filter(|heading| {
            let is_clause = roster.passes(line, |cursor| !cursor.sees_subject() && (cursor.sees_verb() || is_fragment));
            is_clause && (leads_on || !is_fragment || roster.reads(&format!("{heading} {line}")))
        });
        // "Cavalry:" over lines that name their own units is only a title.
        if is_bare_heading
            && roster.has_own_subject(line)
            && !roster.reads(&format!("{} {line}", heading.unwrap_or("")))
        {
            orders.pop();
            is_open = false;
        }

        let last = orders.last_mut().filter(|last| last.text.len() < MAX_JOINED && (is_open || number <= before + 1));
        let mut stands_alone = false;
        match (last, is_listed) {
            (Some(last), _) if is_open => last.add((number, line)),
            (_, Some(heading)) => orders.push(Joined::new(heading, (number, line))),
            (Some(last), None) if is_fragment && !leads_on => last.add((number, line)),
            _ => {
                heading = None;
                stands_alone = true;
                orders.push(Joined::new("", (number, line)));
            }
        }
        // A condition that follows no order governs the next, so that the next is not obeyed without it.
        is_open = leads_on || (is_fragment && stands_alone);
        is_bare_heading = false;
        if roster.is_heading(line) {
            heading = Some(text);
            (is_open, is_bare_heading) = (true, stands_alone);
        }
        before = number;
    }
    orders
}

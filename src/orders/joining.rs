//! Joins an order that runs over several lines, so that half of one is never taken for the whole.
//!
//! Two things span lines. A heading such as "Hussars:" governs the clauses listed under it. And a
//! fragment such as "if the enemy comes" belongs to the line before it or the line after.

use std::cmp::Ordering;

use super::grammar::condition::condition;
use super::grammar::cursor::Cursor;
use super::grammar::line::{eat_sentences, passes, without_comment};
use super::grammar::subject::{eat_subject, sees_subject, sees_subject_and_order};
use super::grammar::verb::sees_verb;
use super::likeness::{PRONOUNS, after_pronoun};
use super::roster::Roster;
use crate::error::{Fault, Mistake, Offer};

/// Words with which a line carries on from the one before.
const SEQUELS: [&str; 12] = [
    "once",
    "provided",
    "only",
    "except",
    "if",
    "when",
    "unless",
    "until",
    "then",
    "and",
    "but",
    "otherwise",
];
/// No more is joined to an order of this length, which is too long to be read anyway.
const MAX_JOINED_BYTES: usize = 2000;

/// One line, with its number in the file or mail.
pub type Line<'a> = (usize, &'a str);

/// Whether the line starts with a word such as "then" or "if".
pub fn is_sequel(line: &str) -> bool {
    let mut words = line
        .trim_start()
        .trim_start_matches('(')
        .split(|c: char| !c.is_alphabetic());
    let first = words.next().unwrap_or_default();
    SEQUELS
        .iter()
        .chain(&PRONOUNS)
        .any(|word| first.eq_ignore_ascii_case(word))
}

/// Puts `lines` together into whole orders.
pub fn join_lines<'a>(
    lines: impl IntoIterator<Item = Line<'a>>,
    roster: &Roster,
) -> Vec<JoinedOrder<'a>> {
    let mut joiner = Joiner {
        roster,
        orders: Vec::new(),
        heading: None,
        last_order: LastOrder::Complete,
        last_number: None,
    };
    for (number, line) in lines {
        if !without_comment(line).trim().is_empty() {
            joiner.add(number, line);
        }
    }
    joiner.orders
}

/// One order, and the lines that it was typed on.
#[derive(Default)]
pub struct JoinedOrder<'a> {
    pub text: String,
    lines: Vec<JoinedLine<'a>>,
}

struct JoinedLine<'a> {
    number: usize,
    text: &'a str,
    /// Where it starts in the text of the whole order.
    offset: usize,
}

impl<'a> JoinedOrder<'a> {
    fn under(heading: &str) -> Self {
        Self {
            text: heading.to_owned(),
            lines: Vec::new(),
        }
    }

    fn append(&mut self, number: usize, line: &'a str) {
        if !self.text.is_empty() {
            self.text = without_comment(&self.text).trim_end().to_owned();
            // "They are to face south" is a new sentence, even if the last had no full stop.
            let needs_stop =
                after_pronoun(line).is_some() && self.text.ends_with(char::is_alphanumeric);
            self.text += if needs_stop { ". " } else { " " };
        }
        self.lines.push(JoinedLine {
            number,
            text: line,
            offset: self.text.len(),
        });
        self.text += line;
    }

    /// The heading that governs it, if that is not one of its own lines.
    pub fn heading(&self) -> Option<&str> {
        let start = self.lines.first()?.offset;
        (start > 0).then(|| self.text[..start].trim_end())
    }

    pub fn line_numbers(&self) -> impl Iterator<Item = usize> {
        self.lines.iter().map(|line| line.number)
    }

    pub fn faults(&self, mistake: &Mistake) -> Vec<Fault> {
        self.faults_offering(mistake, &[])
    }

    /// A fault for the line that `mistake` is in, and one for each other line that goes unread
    /// with it.
    pub fn faults_offering(&self, mistake: &Mistake, offers: &[Offer]) -> Vec<Fault> {
        // A mistake in the heading is blamed on the first line.
        let blamed = self
            .lines
            .iter()
            .rposition(|line| line.offset <= mistake.span.start)
            .unwrap_or(0);
        let mut faults = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            faults.push(match index.cmp(&blamed) {
                Ordering::Less => line.unread_with("below"),
                Ordering::Equal => line.blamed_for(mistake).offering(offers),
                Ordering::Greater => line.unread_with("above"),
            });
        }
        faults
    }
}

impl JoinedLine<'_> {
    fn blamed_for(&self, mistake: &Mistake) -> Fault {
        let start = mistake.span.start.saturating_sub(self.offset);
        let end = mistake.span.end.saturating_sub(self.offset);
        Mistake::new(start..end, &mistake.cause, &mistake.remedy).locate(self.text, self.number)
    }

    fn unread_with(&self, neighbour: &str) -> Fault {
        let cause = format!("this is one order with the line {neighbour}, which could not be read");
        let remedy = "Send both again. If they are two orders, start each with its unit.";
        Mistake::new(0..self.text.len(), cause, remedy).locate(self.text, self.number)
    }
}

/// Whether a line needs another to make sense.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineShape {
    /// It may have mistakes, but it is not a fragment.
    Whole,
    /// It starts with "if", "then" or the like, and orders no unit.
    Fragment,
    /// A fragment that ends in a comma or a colon, and so belongs to the line after it.
    LeadIn,
}

/// What the latest order expects of the next line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LastOrder {
    Complete,
    /// It is waiting for the next line.
    Unfinished,
    /// It is waiting too, and all that there is of it so far is a heading.
    OnlyHeading,
}

/// Where a line goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LinePlacement<'a> {
    EndOfLastOrder,
    /// It starts an order, which this heading governs.
    UnderHeading(&'a str),
    /// It starts an order, and ends the list under any heading.
    Alone,
}

struct Joiner<'a, 'r> {
    roster: &'r Roster,
    orders: Vec<JoinedOrder<'a>>,
    /// The heading whose list has not yet ended.
    heading: Option<&'a str>,
    last_order: LastOrder,
    /// The number of the latest line that was not blank.
    last_number: Option<usize>,
}

impl<'a> Joiner<'a, '_> {
    fn add(&mut self, number: usize, line: &'a str) {
        if self.last_order == LastOrder::OnlyHeading && self.is_heading_only_a_title(line) {
            self.orders.pop();
            self.last_order = LastOrder::Complete;
        }

        let shape = shape_of(line, self.roster);
        let placement = self.placement(number, line, shape);
        match placement {
            LinePlacement::EndOfLastOrder => {}
            LinePlacement::UnderHeading(heading) => self.orders.push(JoinedOrder::under(heading)),
            LinePlacement::Alone => {
                self.heading = None;
                self.orders.push(JoinedOrder::default());
            }
        }
        if let Some(order) = self.orders.last_mut() {
            order.append(number, line);
        }

        let is_alone = placement == LinePlacement::Alone;
        if self.roster.is_heading(line) {
            self.heading = Some(without_comment(line).trim());
            self.last_order = if is_alone {
                LastOrder::OnlyHeading
            } else {
                LastOrder::Unfinished
            };
        } else {
            self.last_order = match shape {
                LineShape::LeadIn => LastOrder::Unfinished,
                // A condition that follows no order governs the next, so that the next is not
                // obeyed without it.
                LineShape::Fragment if is_alone => LastOrder::Unfinished,
                LineShape::Fragment | LineShape::Whole => LastOrder::Complete,
            };
        }
        self.last_number = Some(number);
    }

    /// "Cavalry:" over a line that names its own units is only a title.
    fn is_heading_only_a_title(&self, next_line: &str) -> bool {
        let is_tidy_under = |heading| {
            passes(
                &format!("{heading} {next_line}"),
                self.roster,
                eat_sentences,
            )
        };
        let has_own_subject =
            self.roster.has_own_subject(next_line) || self.roster.orders_someone(next_line);
        has_own_subject && !self.heading.is_some_and(is_tidy_under)
    }

    fn is_readable_under_heading(&self, line: &str) -> bool {
        self.heading
            .is_some_and(|heading| self.roster.is_order(&format!("{heading} {line}")))
    }

    fn placement(&self, number: usize, line: &str, shape: LineShape) -> LinePlacement<'a> {
        let has_room = self
            .orders
            .last()
            .is_some_and(|last| last.text.len() < MAX_JOINED_BYTES);
        if has_room && self.last_order != LastOrder::Complete {
            return LinePlacement::EndOfLastOrder;
        }
        if let Some(heading) = self.heading
            && self.is_list_item(line, shape)
        {
            return LinePlacement::UnderHeading(heading);
        }
        let follows_directly = self.last_number.is_some_and(|last| number <= last + 1);
        if has_room && follows_directly && shape == LineShape::Fragment {
            return LinePlacement::EndOfLastOrder;
        }
        LinePlacement::Alone
    }

    /// Whether the line carries on the list under the heading.
    fn is_list_item(&self, line: &str, shape: LineShape) -> bool {
        let lacks_subject = || passes(line, self.roster, |cursor| !sees_subject(cursor));
        match shape {
            LineShape::Whole => {
                let starts_with_verb = passes(line, self.roster, |cursor| {
                    !sees_subject(cursor) && sees_verb(cursor)
                });
                let is_free_item = || {
                    !self.roster.orders_someone(line)
                        && self.roster.signal(line).is_none()
                        && self.is_readable_under_heading(line)
                };
                starts_with_verb || (lacks_subject() && is_free_item())
            }
            LineShape::Fragment => lacks_subject() && self.is_readable_under_heading(line),
            LineShape::LeadIn => lacks_subject(),
        }
    }
}

fn shape_of(line: &str, roster: &Roster) -> LineShape {
    // "Not the guns, though."
    let is_exception =
        passes(line, roster, |cursor| cursor.sees("not")) && roster.names_own_troops(line);
    if !(is_sequel(line) || is_exception)
        || passes(line, roster, eat_sentences)
        || passes(line, roster, has_main_clause)
        || roster.stands_alone(line)
    {
        LineShape::Whole
    } else if without_comment(line).trim().ends_with([',', ':']) {
        LineShape::LeadIn
    } else {
        LineShape::Fragment
    }
}

/// Whether a line that starts with "if", "then" or the like goes on to order a unit, however badly
/// it is written. "If the vanguard retires" does not: there the unit is part of the condition.
fn has_main_clause(cursor: &mut Cursor) -> bool {
    if !cursor.eat("if|when|unless|until") {
        cursor.skip("and|but|then|otherwise");
        return sees_subject_and_order(cursor);
    }
    let start = cursor.at;
    let is_about_own_unit = cursor.look_ahead(eat_subject);
    let condition_end = condition(cursor).ok().map(|_| cursor.at);

    // The main clause may start at any token, once the condition has had two.
    for position in start + 2..cursor.tokens.len() {
        cursor.at = position - 1;
        let follows_break =
            cursor.sees_mark(",:;") || cursor.sees("then") || condition_end == Some(position);
        let is_inside_phrase =
            cursor.sees("and|or|of|to|at|on|by|near|behind|from|with|the|my|our");

        cursor.at = position;
        if follows_break && cursor.look_ahead(|cursor| eat_subject(cursor) && !cursor.is_done()) {
            return true;
        }
        if is_inside_phrase {
            continue;
        }
        if sees_subject_and_order(cursor) || (is_about_own_unit && sees_pronoun_and_verb(cursor)) {
            return true;
        }
    }
    false
}

fn sees_pronoun_and_verb(cursor: &mut Cursor) -> bool {
    cursor.look_ahead(|cursor| cursor.eat("it|they") && sees_verb(cursor))
}

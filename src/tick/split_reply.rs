//! Sorts the lines of a reply into orders, requests and chat.
//!
//! Every line of new text goes to just one of the lists in `Reply`, and the answer shows them all.

use super::mail_commands::Request;
use super::roles::{Neighbours, Role, role};
use super::signature::{is_sign_off, is_thanks};
use super::unwrapping::{Paragraph, paragraphs};
use crate::email::{Content, Origin, STRIKE, Thread, origins, unquoted};
use crate::error::{Fault, Mistake};
use crate::orders::{Likeness, Roster, Signal};
use crate::scenario::Scenario;

/// A reply with more lines than this is not one.
pub const MAX_LINES: usize = 30_000;
const MAX_STRANDED: usize = 100;

#[derive(Default)]
pub struct Reply {
    /// Each with its line number.
    pub orders: Vec<(usize, String)>,
    pub requests: Vec<Request>,
    /// What looks like an order, but stands where it cannot safely be read.
    pub stranded: Vec<Fault>,
    pub passed_over: Vec<String>,
    /// Those of the lines passed over that ask something.
    pub questions: Vec<String>,
    /// How many orders there are in the player's earlier mail, quoted below.
    pub earlier: usize,
}

/// What a reply is read against.
pub struct Context<'a> {
    pub roster: &'a Roster,
    pub scenario: &'a Scenario,
    pub thread: &'a dyn Thread,
}

/// Whether a mail with no key has anything in it for this commander's game. With no roster, the game is over.
pub fn is_meant_for_game(content: &Content, roster: Option<&Roster>) -> bool {
    let lines = content.texts().flat_map(str::lines).take(200);
    lines.filter(|line| !line.starts_with('>')).any(|line| match Request::parse(line) {
        Some(Request::Help | Request::Status | Request::Resend) => true,
        Some(Request::Message(message)) => message.is_for_umpire(),
        _ => roster.is_some_and(|roster| roster.is_order(line)),
    })
}

impl Reply {
    pub fn read(content: &Content, context: &Context) -> Self {
        let mut reply = Self::default();
        let mut first_number = 1;
        let attached = content.attached.iter().map(|attached| (&attached.text, false, attached.is_mail));
        for (text, may_be_wrapped, is_old) in
            [(&content.text, content.may_be_wrapped, false)].into_iter().chain(attached)
        {
            let lines: Vec<&str> = text.lines().collect();
            let mut new = Vec::new();
            for ((number, line), origin) in (first_number..).zip(&lines).zip(origins(&lines, is_old, context.thread)) {
                match origin {
                    Origin::New => new.push((number, reply.without_struck_words(line))),
                    Origin::Misplaced => reply.take_misplaced(number, line, context.roster),
                    Origin::Earlier => reply.earlier += usize::from(context.roster.is_order(unquoted(line))),
                    Origin::NotTheirs => {}
                }
            }
            let new: Vec<(usize, &str)> = new.iter().map(|(number, line)| (*number, line.as_str())).collect();
            reply.take_new(&paragraphs(&new, may_be_wrapped, context.roster), context);
            // The gap keeps one text's last line from joining the next one's first.
            first_number += lines.len() + 1;
        }
        reply
    }

    fn without_struck_words(&mut self, line: &str) -> String {
        let line = line.replace('\u{feff}', "");
        if !line.contains(STRIKE) {
            return line;
        }
        let (mut kept, mut struck) = (String::new(), String::new());
        let mut letters = line.chars().peekable();
        while let Some(letter) = letters.next() {
            let is_struck = letters.next_if_eq(&STRIKE).is_some();
            if is_struck || letter.is_whitespace() {
                struck.push(letter);
            }
            if !is_struck || letter.is_whitespace() {
                kept.push(letter);
            }
        }
        self.passed_over.push(format!("(struck out) {}", struck.split_whitespace().collect::<Vec<_>>().join(" ")));
        kept.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn strand(&mut self, number: usize, line: &str, cause: &str, remedy: &str) {
        if self.stranded.len() < MAX_STRANDED {
            self.stranded.push(Mistake::new(0..line.len(), cause, remedy).locate(line, number));
        }
    }

    fn take_misplaced(&mut self, number: usize, line: &str, roster: &Roster) {
        let line = self.without_struck_words(&without_marks(unquoted(line)));
        if Request::parse(&line).is_some() || roster.likeness(&line) > Likeness::Chat {
            let remedy = "Send it again at the very top of your reply, above any quoted text or dated heading.";
            self.strand(number, &line, "this stands inside the quoted mail, so it was not read", remedy);
        } else if line.contains(char::is_alphanumeric) {
            self.passed_over.push(line);
        }
    }

    /// Adds a line that stands apart from the rest.
    pub fn add_order(&mut self, line: &str) {
        let number = self.orders.last().map_or(1, |(number, _)| number + 2);
        self.orders.push((number, line.to_owned()));
    }

    fn take_new(&mut self, paragraphs: &[Paragraph], context: &Context) {
        let roster = context.roster;
        let is_heading_for = |text: &str, when: &str| text.ends_with(':') && text.to_lowercase().contains(when);
        let parts_the_turns = paragraphs.iter().any(|paragraph| is_heading_for(&paragraph.text, "this turn"));
        let (mut is_signed, mut is_for_later) = (false, false);
        // The line on which the latest order ended.
        let mut order_end = None;
        for (place, paragraph) in paragraphs.iter().enumerate() {
            let (number, text) = (paragraph.number, &from_table_row(&paragraph.text, roster));
            is_signed |= is_sign_off(text) || (is_thanks(text) && order_end.is_some());
            is_for_later = (is_for_later || (parts_the_turns && is_heading_for(text, "next turn")))
                && !is_heading_for(text, "this turn");
            if !text.contains(char::is_alphanumeric) {
                continue;
            }
            if paragraph.is_doubtful {
                let remedy = "Nothing in it was stored or sent. Send it again with shorter lines, or a blank line between the two.";
                self.strand(number, text, "this may be one line that was wrapped, or two", remedy);
                continue;
            }
            // "Deputy" under a name is a job.
            let is_job_title =
                is_signed && text.starts_with(char::is_uppercase) && Request::parse(text) == Some(Request::Deputy);
            if !is_job_title && self.take_request(number, text, context) {
                continue;
            }
            let next = paragraphs.get(place + 1);
            let neighbours = Neighbours {
                has_line_above: place > 0 && paragraphs[place - 1].last_number + 1 == number,
                order_above: self
                    .orders
                    .last()
                    .filter(|_| order_end == Some(number - 1))
                    .map(|(_, line)| line.as_str()),
                below: next.filter(|next| next.number == paragraph.last_number + 1).map(|next| next.text.as_str()),
                next: next.map(|next| next.text.as_str()),
                is_signed,
            };
            // Lines that were wrapped leave no gap, which would part an order from its condition.
            let follows = self.orders.last().filter(|_| neighbours.order_above.is_some()).map(|(last, _)| last + 1);
            match role(text, &neighbours, roster) {
                Role::Order if is_for_later && roster.signal(text).is_none() => {
                    let remedy = "Send it next turn, or put it after this turn's order with \"then\".";
                    self.strand(number, text, "this is for a later turn, and orders take effect at once", remedy);
                }
                Role::Order => {
                    self.orders.push((follows.unwrap_or(number), text.clone()));
                    order_end = Some(paragraph.last_number);
                }
                Role::OrderOrName => {
                    let remedy = "If it is an order, send it again with a colon after the unit. If not, say \"ready\".";
                    self.strand(number, text, "this may be an order, or part of your signature", remedy);
                }
                Role::Chat => {
                    if text.ends_with('?') && !is_signed {
                        self.questions.push(text.clone());
                    }
                    self.passed_over.push(text.clone());
                }
            }
        }
    }

    /// Says whether the line was dealt with.
    fn take_request(&mut self, number: usize, text: &str, context: &Context) -> bool {
        let roster = context.roster;
        let request = match Request::parse(text) {
            None if roster.signal(text) == Some(Signal::Withdraw) => Request::Withdraw,
            None => return false,
            Some(request) => request,
        };
        if let Request::Message(message) = &request {
            let as_order = message.as_order();
            let is_for_nobody = message.is_for_nobody(context.scenario);
            // "To all: advance 3" must not go to the enemy.
            if roster.is_order(&as_order) || (is_for_nobody && roster.likeness(&as_order) > Likeness::Chat) {
                let remedy =
                    "Nothing was stored or sent. For an order, leave out the \"to\". For a message, name the player.";
                self.strand(number, text, "this could be an order or a message", remedy);
                return true;
            }
            if is_for_nobody {
                if roster.likeness(&message.text) > Likeness::Chat {
                    return false;
                }
                self.passed_over.push(text.to_owned());
            }
        }
        self.requests.push(request);
        true
    }
}

/// Makes `| Hussars | walk 2 |` into `Hussars: walk 2`.
fn from_table_row(line: &str, roster: &Roster) -> String {
    let cells: Vec<&str> = line.split('|').map(str::trim).filter(|cell| !cell.is_empty()).collect();
    match &cells[..] {
        [unit, orders @ ..] if !orders.is_empty() && roster.is_heading(&format!("{unit}:")) => {
            format!("{unit}: {}", orders.join("; "))
        }
        _ => line.to_owned(),
    }
}

fn without_marks(line: &str) -> String {
    let Some((before, rest)) = line.split_once("[[GALLOPER") else { return line.to_owned() };
    format!("{before} {}", rest.split_once("]]").map_or("", |(_, after)| after)).trim().to_owned()
}

//! Goes through a reply, sets aside what it only quotes, and has `new_text` sort the rest.

use super::commands::MailCommand;
use super::new_text::NewTextSorter;
use super::sorted::SortedReply;
use super::unwrapping::{Wrapping, unwrap_lines};
use crate::email::{Content, Origin, STRIKE, Thread, origins, unquoted};
use crate::orders::{Likeness, Line, Roster};
use crate::scenario::Scenario;

/// What a reply is read against.
pub struct ReplyContext<'a> {
    pub roster: &'a Roster,
    pub scenario: &'a Scenario,
    pub thread: &'a dyn Thread,
}

/// The body of a mail, or a text that is attached to it.
struct MailText<'a> {
    text: &'a str,
    wrapping: Wrapping,
    /// Whether it is a whole mail that is enclosed, and so not newly written.
    is_enclosed_mail: bool,
}

pub fn sort_reply(content: &Content, context: &ReplyContext) -> SortedReply {
    let body = MailText {
        text: &content.text,
        wrapping: if content.may_be_wrapped {
            Wrapping::Possible
        } else {
            Wrapping::None
        },
        is_enclosed_mail: false,
    };
    let attached = content.attached.iter().map(|attached| MailText {
        text: &attached.text,
        wrapping: Wrapping::None,
        is_enclosed_mail: attached.is_mail,
    });

    let mut reply = SortedReply::default();
    let mut first_number = 1;
    for text in std::iter::once(body).chain(attached) {
        let line_count = sort_text(&mut reply, &text, first_number, context);
        // The gap keeps one text's last line from joining the next one's first.
        first_number += line_count + 1;
    }
    reply
}

/// Sorts one text, whose first line has that number. Returns how many lines it has.
fn sort_text(
    reply: &mut SortedReply,
    text: &MailText,
    first_number: usize,
    context: &ReplyContext,
) -> usize {
    let lines: Vec<&str> = text.text.lines().collect();
    let origins = origins(&lines, text.is_enclosed_mail, context.thread);
    let mut new_lines = Vec::new();
    for (index, (line, origin)) in lines.iter().zip(origins).enumerate() {
        let number = first_number + index;
        match origin {
            Origin::New => new_lines.push((number, remove_struck_words(reply, line))),
            Origin::Misplaced => sort_misplaced(reply, number, line, context.roster),
            Origin::Earlier if context.roster.is_order(unquoted(line)) => reply.quoted_orders += 1,
            Origin::Earlier | Origin::NotTheirs => {}
        }
    }
    let new_lines: Vec<Line> = new_lines
        .iter()
        .map(|(number, line)| (*number, line.as_str()))
        .collect();
    let typed_lines = unwrap_lines(&new_lines, text.wrapping, context.roster);
    NewTextSorter::new(reply, &typed_lines, context.roster, context.scenario).sort_all();
    lines.len()
}

/// Returns a line without the words that are struck out in it, and lists those as passed over.
fn remove_struck_words(reply: &mut SortedReply, line: &str) -> String {
    let line = line.replace('\u{feff}', "");
    if !line.contains(STRIKE) {
        return line;
    }
    let mut kept = String::new();
    let mut struck = String::new();
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_struck = letters.next_if_eq(&STRIKE).is_some();
        if letter.is_whitespace() {
            kept.push(letter);
            struck.push(letter);
        } else if is_struck {
            struck.push(letter);
        } else {
            kept.push(letter);
        }
    }
    reply
        .passed_over
        .push(format!("(struck out) {}", single_spaced(&struck)));
    single_spaced(&kept)
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Sorts a line that the player typed inside the quoted mail. It is never acted on.
fn sort_misplaced(reply: &mut SortedReply, number: usize, line: &str, roster: &Roster) {
    let line = remove_struck_words(reply, &without_mark(unquoted(line)));
    if MailCommand::parse(&line).is_some() || roster.likeness(&line) > Likeness::Chat {
        let cause = "this stands inside the quoted mail, so it was not read";
        let remedy = "Send it again at the very top of your reply, above any quoted text or \
                      dated heading.";
        reply.strand(number, &line, cause, remedy);
    } else if line.contains(char::is_alphanumeric) {
        reply.passed_over.push(line);
    }
}

/// Takes out the `[[GALLOPER ...]]` mark that begins and ends our mail.
fn without_mark(line: &str) -> String {
    let Some((before, rest)) = line.split_once("[[GALLOPER") else {
        return line.to_owned();
    };
    let after = rest.split_once("]]").map_or("", |(_, after)| after);
    format!("{before} {after}").trim().to_owned()
}

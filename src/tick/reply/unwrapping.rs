//! Joins the lines that a mail client has broken, so that half a sentence is never taken for the
//! whole of something else.

use super::commands::MailCommand;
use super::signature::is_sign_off;
use crate::orders::{Likeness, Line, Roster, Signal};

/// No client wraps narrower than this.
const NARROWEST_WRAP: usize = 64;
/// No client wraps wider, so a longer line was not wrapped.
const WIDEST_WRAP: usize = 80;
/// No more is joined to a line of this length.
const MAX_JOINED_LENGTH: usize = 4000;
/// A line no longer than this is judged whole each time that it grows.
const MAX_JUDGED_WHOLE: usize = 200;
/// How many lines, from the first long one, are searched for an order.
const MAX_LINES_SEARCHED: usize = 200;
/// The most words of a heading such as "Plan A".
const MAX_HEADING_WORDS: usize = 4;

/// Words with which no sentence ends.
const DANGLING_WORDS: [&str; 22] = [
    "to", "my", "the", "a", "an", "your", "our", "their", "of", "or", "not", "let", "shall",
    "would", "must", "might", "could", "should", "never", "i", "i'll", "i’ll",
];

/// Whether the client may have broken lines without marking where.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wrapping {
    None,
    Possible,
}

/// What its writer typed as one line.
pub struct TypedLine {
    /// The numbers of the first and the last line of the mail that it covers.
    pub first_number: usize,
    pub last_number: usize,
    pub text: String,
    /// Whether it may as well be two lines that mean something else.
    pub is_doubtful: bool,
    /// Whether it began as "to NAME:" alone, so that the lines under it are the message.
    is_open_message: bool,
    /// How many bytes at the start of the text have been found to be chat.
    known_chat_length: usize,
}

/// How a line of the mail stands to the one above it.
#[derive(PartialEq)]
enum Continuity {
    Joined,
    Separate,
    /// It could be either, and a wrong guess would do harm.
    Doubtful,
}

impl TypedLine {
    fn new(number: usize, line: &str) -> Self {
        let is_open_message = match MailCommand::parse(line) {
            Some(MailCommand::Message(message)) => message.text.is_empty(),
            _ => false,
        };
        Self {
            first_number: number,
            last_number: number,
            text: line.to_owned(),
            is_doubtful: false,
            is_open_message,
            known_chat_length: 0,
        }
    }

    pub fn is_directly_above(&self, number: usize) -> bool {
        self.last_number + 1 == number
    }

    fn has_room_for(&self, number: usize) -> bool {
        self.is_directly_above(number) && self.text.len() < MAX_JOINED_LENGTH
    }

    /// Whether its own words show that more is to come.
    fn is_unfinished(&self, roster: &Roster) -> bool {
        self.is_open_message || (dangles(&self.text) && !roster.is_order(&self.text))
    }

    fn append(&mut self, number: usize, line: &str) {
        self.text.push(' ');
        self.text.push_str(line);
        self.last_number = number;
    }

    /// The finished sentences of a long text are not judged again, which would be slow.
    fn is_chat_so_far(&mut self, roster: &Roster) -> bool {
        let is_chat = roster.likeness(&self.text[self.known_chat_length..]) == Likeness::Chat;
        if is_chat && self.text.len() > MAX_JUDGED_WHOLE {
            self.known_chat_length = self.text.rfind(". ").map_or(0, |stop| stop + ". ".len());
        }
        is_chat
    }
}

/// Joins the numbered lines of a mail into those that were typed, and drops the blank ones.
pub fn unwrap_lines(lines: &[Line], wrapping: Wrapping, roster: &Roster) -> Vec<TypedLine> {
    let may_be_wrapped = wrapping == Wrapping::Possible && !shows_no_wrapping(lines, roster);
    let mut typed_lines: Vec<TypedLine> = Vec::new();
    let mut line_above = None;
    for &(number, untrimmed) in lines {
        let line = untrimmed.trim();
        if line.is_empty() {
            continue;
        }
        let may_have_overflowed =
            may_be_wrapped && line_above.is_some_and(|above| is_full_before(above, line));
        line_above = Some(untrimmed);

        let Some(last) = typed_lines.last_mut() else {
            typed_lines.push(TypedLine::new(number, line));
            continue;
        };
        let may_continue =
            last.has_room_for(number) && (may_have_overflowed || last.is_unfinished(roster));
        let continuity = if may_continue {
            continuity(last, line, roster)
        } else {
            Continuity::Separate
        };
        match continuity {
            Continuity::Separate => typed_lines.push(TypedLine::new(number, line)),
            Continuity::Joined => last.append(number, line),
            Continuity::Doubtful => {
                last.append(number, line);
                last.is_doubtful = true;
            }
        }
    }
    typed_lines
}

/// Whether a long line shows that the client wrapped nothing. One below all the orders does not,
/// since a mail server may have added it.
fn shows_no_wrapping(lines: &[Line], roster: &Roster) -> bool {
    let is_too_wide = |line: &str| line.chars().count() > WIDEST_WRAP && line.trim().contains(' ');
    let Some(first_wide) = lines.iter().position(|(_, line)| is_too_wide(line)) else {
        return false;
    };
    let mut from_there = lines[first_wide..].iter().take(MAX_LINES_SEARCHED);
    from_there.any(|(_, line)| roster.is_order(line))
}

/// Whether some client would have found no room on the line above for the first word of `line`.
fn is_full_before(above: &str, line: &str) -> bool {
    let width = above.trim_end().chars().count();
    let word_width = line.chars().take_while(|c| !c.is_whitespace()).count();
    width <= WIDEST_WRAP && width + 1 + word_width > NARROWEST_WRAP
}

/// Whether a text ends in a word with which no sentence ends.
fn dangles(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let Some(last) = words.next_back() else {
        return false;
    };
    // "Plan A" and "Corps I" are headings.
    let is_one_capital = last.len() == 1 && last.chars().all(char::is_uppercase);
    if is_one_capital && words.clone().count() < MAX_HEADING_WORDS {
        return false;
    }
    let has_other_words = words.next().is_some();
    has_other_words && DANGLING_WORDS.contains(&last.to_lowercase().as_str())
}

/// What the text above a possible break is.
#[derive(Clone, Copy, PartialEq)]
enum TextKind {
    Message,
    Chat,
    /// An order, or an attempt at one.
    Order,
}

/// How `line` stands to the text above it, which may have been broken off there.
fn continuity(typed: &mut TypedLine, line: &str, roster: &Roster) -> Continuity {
    let kind = if is_message(&typed.text) {
        TextKind::Message
    } else if typed.is_chat_so_far(roster) {
        TextKind::Chat
    } else {
        TextKind::Order
    };
    let above = typed.text.as_str();
    let is_labelled = starts_with_unit_label(line, roster);
    if (is_labelled && !dangles(above)) || is_message(line) {
        return Continuity::Separate;
    }
    if kind == TextKind::Order {
        return continuity_after_order(above, line, roster);
    }
    if dangles(above) && !is_labelled {
        return Continuity::Joined;
    }
    if line.starts_with('#') {
        return Continuity::Separate;
    }
    if kind == TextKind::Message {
        if is_sign_off(line) {
            return Continuity::Separate;
        }
        // A new sentence about their own troops may be meant for the umpire, and not the enemy.
        if line.starts_with(char::is_uppercase) && roster.names_own_troops(line) {
            return Continuity::Doubtful;
        }
    }
    if let Some(continuity) = continuity_of_command(above, line, roster) {
        return continuity;
    }
    if is_labelled {
        return Continuity::Separate;
    }
    continuity_by_likeness(above, kind, line, roster)
}

fn is_message(text: &str) -> bool {
    matches!(MailCommand::parse(text), Some(MailCommand::Message(_)))
}

/// Whether a line starts like "Hussars: ...".
fn starts_with_unit_label(line: &str, roster: &Roster) -> bool {
    line.split_once(':')
        .is_some_and(|(label, _)| roster.has_own_subject(&format!("{label}:")))
}

fn ends_sentence(text: &str) -> bool {
    text.ends_with(['.', '!', '?', ':', ')'])
}

/// For a line under chat or a message that reads as a command or a signal, such as "ready".
/// `None` for any other line.
fn continuity_of_command(above: &str, line: &str, roster: &Roster) -> Option<Continuity> {
    let command = MailCommand::parse(line);
    let signal = roster.signal(line);
    if command.is_none() && signal.is_none() {
        return None;
    }
    // One word with a full stop and no capital is the end of a sentence.
    let is_last_word = line.starts_with(char::is_lowercase) && line.ends_with(['.', '!', '?']);
    let gives_up = command == Some(MailCommand::Resign) || signal == Some(Signal::Withdraw);
    if !ends_sentence(above) && (is_last_word || gives_up) {
        Some(Continuity::Joined)
    } else {
        Some(Continuity::Separate)
    }
}

/// For a line under chat or a message, by how much it is like an order.
fn continuity_by_likeness(above: &str, kind: TextKind, line: &str, roster: &Roster) -> Continuity {
    let likeness = roster.likeness(line);
    if likeness == Likeness::Chat {
        Continuity::Joined
    } else if kind == TextKind::Message {
        // Nothing that might be an order is ever passed on in a message.
        Continuity::Doubtful
    } else if ends_sentence(above) {
        Continuity::Separate
    } else if likeness == Likeness::Order {
        Continuity::Doubtful
    } else if line.starts_with(char::is_uppercase) {
        Continuity::Separate
    } else {
        Continuity::Joined
    }
}

fn continuity_after_order(above: &str, line: &str, roster: &Roster) -> Continuity {
    let likeness = roster.likeness(line);
    let is_order = likeness == Likeness::Order;
    let ends_in_comment = above.contains('#');
    if ends_in_comment {
        return if is_order {
            Continuity::Doubtful
        } else {
            Continuity::Joined
        };
    }
    let is_whole_above = roster.is_order(above);
    if roster.is_order(&format!("{above} {line}")) {
        let could_be_two = is_whole_above && is_order && !above.ends_with(['.', ';']);
        return if could_be_two {
            Continuity::Doubtful
        } else {
            Continuity::Joined
        };
    }
    let is_command = MailCommand::parse(line).is_some() || roster.signal(line).is_some();
    let stands_alone = (is_order || is_command || roster.has_own_subject(line)) && !dangles(above);
    let starts_sentence = line.starts_with(|c: char| !c.is_lowercase() && !c.is_ascii_digit());
    let is_new_remark = likeness == Likeness::Chat && starts_sentence;
    if stands_alone || (is_whole_above && is_new_remark) {
        Continuity::Separate
    } else {
        Continuity::Joined
    }
}

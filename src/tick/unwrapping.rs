//! Joins the lines that a mail client has broken, so that half a sentence is never taken for the whole of something else.

use super::mail_commands::Request;
use super::signature::is_sign_off;
use crate::orders::{Likeness, Roster, Signal, names_own_troops};

/// No client wraps narrower than this.
const NARROWEST_WRAP: usize = 64;
/// No client wraps wider, so a longer line was not wrapped.
const WIDEST_WRAP: usize = 80;
/// No more is joined to a paragraph of this length.
const MAX_PARAGRAPH: usize = 4000;
/// A paragraph no longer than this is judged whole each time that it grows.
const SHORT_PARAGRAPH: usize = 200;

/// Words with which no sentence ends.
const DANGLING: [&str; 22] = [
    "to", "my", "the", "a", "an", "your", "our", "their", "of", "or", "not", "let", "shall", "would", "must", "might",
    "could", "should", "never", "i", "i'll", "i’ll",
];

/// What its writer typed as one line.
pub struct Paragraph {
    /// That of its first line and its last.
    pub number: usize,
    pub last_number: usize,
    pub text: String,
    /// Whether it may as well be two lines that mean something else.
    pub is_doubtful: bool,
    /// Whether it began as "to NAME:" alone, so that the lines under it are the message.
    is_letter: bool,
    /// The sentences before this point in the text have been found to be chat.
    chat_ends: usize,
}

impl Paragraph {
    fn is_chat_so_far(&mut self, roster: &Roster) -> bool {
        let is_chat = roster.likeness(&self.text[self.chat_ends..]) == Likeness::Chat;
        if is_chat && self.text.len() > SHORT_PARAGRAPH {
            self.chat_ends = self.text.rfind(". ").map_or(0, |stop| stop + 2);
        }
        is_chat
    }
}

#[derive(PartialEq)]
enum Link {
    Joined,
    Separate,
    Doubtful,
}

/// `may_be_wrapped` says whether the client may have broken lines without marking where.
pub fn paragraphs(lines: &[(usize, &str)], may_be_wrapped: bool, roster: &Roster) -> Vec<Paragraph> {
    let is_too_wide = |line: &str| line.chars().count() > WIDEST_WRAP && line.trim().contains(' ');
    // A long line shows that nothing above it was wrapped. A mail server may still add one below.
    let unwrapped_to =
        lines.iter().position(|(_, line)| is_too_wide(line)).filter(|&at| has_order(&lines[at..], roster));
    let is_wrapped = may_be_wrapped && unwrapped_to.is_none();

    let mut paragraphs: Vec<Paragraph> = Vec::new();
    let mut above = "";
    for &(number, line) in lines {
        let Some(first_word) = line.split_whitespace().next() else { continue };
        let width = above.trim_end().chars().count();
        let is_full = is_wrapped && width <= WIDEST_WRAP && width + 1 + first_word.chars().count() > NARROWEST_WRAP;
        let last =
            paragraphs.last_mut().filter(|last| last.last_number + 1 == number && last.text.len() < MAX_PARAGRAPH);
        let last =
            last.filter(|last| is_full || last.is_letter || (dangles(&last.text) && !roster.is_order(&last.text)));
        match last.map(|last| (link(last, line.trim(), roster), last)) {
            Some((link, last)) if link != Link::Separate => {
                last.text = format!("{} {}", last.text, line.trim());
                last.last_number = number;
                last.is_doubtful |= link == Link::Doubtful;
            }
            _ => paragraphs.push(Paragraph {
                number,
                last_number: number,
                text: line.trim().to_owned(),
                is_doubtful: false,
                is_letter: matches!(Request::parse(line), Some(Request::Message(message)) if message.text.is_empty()),
                chat_ends: 0,
            }),
        }
        above = line;
    }
    paragraphs
}

fn has_order(lines: &[(usize, &str)], roster: &Roster) -> bool {
    lines.iter().take(200).any(|(_, line)| roster.is_order(line))
}

fn dangles(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let last = words.next_back().unwrap_or_default();
    // "Plan A" and "Corps I" are headings.
    let is_numeral = last.len() == 1 && last.chars().all(char::is_uppercase) && words.clone().count() < 4;
    words.next().is_some() && !is_numeral && DANGLING.contains(&last.to_lowercase().as_str())
}

/// How `line` stands to the paragraph above it, which may have been broken off there.
fn link(paragraph: &mut Paragraph, line: &str, roster: &Roster) -> Link {
    let is_message = matches!(Request::parse(&paragraph.text), Some(Request::Message(_)));
    let is_like_an_order = !is_message && !paragraph.is_chat_so_far(roster);
    let above = paragraph.text.as_str();
    let request = Request::parse(line);
    let is_labelled = line.split_once(':').is_some_and(|(label, _)| roster.has_own_subject(&format!("{label}:")));
    if is_labelled && !dangles(above) || matches!(request, Some(Request::Message(_))) {
        return Link::Separate;
    }
    if is_like_an_order {
        return link_to_order(above, line, roster);
    }
    if dangles(above) && !is_labelled {
        return Link::Joined;
    }
    if line.starts_with('#') || (is_message && is_sign_off(line)) {
        return Link::Separate;
    }
    // A new sentence about their own troops may be meant for the umpire's eyes, and not the enemy's.
    if is_message && line.starts_with(char::is_uppercase) && names_own_troops(line, roster) {
        return Link::Doubtful;
    }
    let has_ended = above.ends_with(['.', '!', '?', ':', ')']);
    let signal = roster.signal(line);
    if request.is_some() || signal.is_some() {
        // One word with a full stop and no capital is the end of a sentence.
        let ends_sentence = line.starts_with(char::is_lowercase) && line.ends_with(['.', '!', '?']);
        let gives_up = request == Some(Request::Resign) || signal == Some(Signal::Withdraw);
        return if !has_ended && (ends_sentence || gives_up) { Link::Joined } else { Link::Separate };
    }
    match roster.likeness(line) {
        _ if is_labelled => Link::Separate,
        Likeness::Chat => Link::Joined,
        // Nothing that might be an order is ever passed on in a message.
        _ if is_message => Link::Doubtful,
        _ if has_ended => Link::Separate,
        Likeness::Order => Link::Doubtful,
        Likeness::Attempt if line.starts_with(char::is_uppercase) => Link::Separate,
        Likeness::Attempt => Link::Joined,
    }
}

fn link_to_order(above: &str, line: &str, roster: &Roster) -> Link {
    let likeness = roster.likeness(line);
    if above.contains('#') {
        return if likeness == Likeness::Order { Link::Doubtful } else { Link::Joined };
    }
    let (is_whole, reads_joined) = (roster.is_order(above), roster.is_order(&format!("{above} {line}")));
    if reads_joined {
        let could_be_two = is_whole && likeness == Likeness::Order && !above.ends_with(['.', ';']);
        return if could_be_two { Link::Doubtful } else { Link::Joined };
    }
    let is_request = Request::parse(line).is_some() || roster.signal(line).is_some();
    let stands_alone = (likeness == Likeness::Order || is_request || roster.has_own_subject(line)) && !dangles(above);
    let is_new_remark =
        likeness == Likeness::Chat && line.starts_with(|c: char| !c.is_lowercase() && !c.is_ascii_digit());
    if stands_alone || (is_whole && is_new_remark) { Link::Separate } else { Link::Joined }
}

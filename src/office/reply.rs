//! Sorts the lines of a reply into orders, requests and chat.

use super::requests::Request;
use crate::error::{Fault, Slip};
use crate::orders::{Likeness, Roster};
use crate::post::{Content, Zone, foreign_lines, zones};

/// No client wraps narrower than this.
const NARROWEST_WRAP: usize = 64;
/// No client wraps wider, so a longer line shows that nothing was wrapped.
const WIDEST_WRAP: usize = 80;
/// A reply with more lines than this is not one.
pub const MAX_LINES: usize = 30_000;

#[derive(Default)]
pub struct Reply {
    /// Each with its line number.
    pub orders: Vec<(usize, String)>,
    pub requests: Vec<Request>,
    /// What looks like an order, but stands where it cannot safely be read.
    pub stranded: Vec<Fault>,
    pub passed_over: Vec<String>,
    pub questions: Vec<String>,
    /// How many orders there are in the player's earlier mail, quoted below.
    pub earlier: usize,
}

/// Whether a mail with no key has anything in it for this commander's game.
pub fn is_meant_for_game(content: &Content, roster: &Roster) -> bool {
    let lines = content.text.lines().chain(content.attached.iter().flat_map(|text| text.lines())).take(200);
    lines.filter(|line| !line.starts_with('>')).any(|line| {
        roster.is_order(line) || matches!(Request::parse(line), Some(Request::Help | Request::Status | Request::Resend))
    })
}

impl Reply {
    /// `sent` gives the forms in which we sent the mail that is quoted. It is called only if they are needed.
    pub fn read(content: &Content, roster: &Roster, sent: impl FnOnce() -> Vec<String>) -> Self {
        let lines: Vec<&str> = content.text.lines().collect();
        let zones = zones(&lines);
        let in_zone = |wanted: Zone| -> Vec<(usize, &str)> {
            (1..)
                .zip(&lines)
                .zip(&zones)
                .filter(|(_, zone)| **zone == wanted)
                .map(|((n, line), _)| (n, *line))
                .collect()
        };
        let unquoted = |line: &'_ str| line.trim_start_matches(['>', ' ', '\u{a0}']).trim_end().to_owned();
        let mut reply = Self::default();
        let fresh = in_zone(Zone::Fresh);
        let is_wrapped = content.may_be_wrapped
            && fresh.iter().all(|(_, line)| line.chars().count() <= WIDEST_WRAP || !line.trim().contains(' '));
        let fresh = if is_wrapped {
            reply.unwrapped(&fresh, roster)
        } else {
            fresh.iter().map(|(n, line)| (*n, (*line).to_owned())).collect()
        };
        reply.sort(fresh, roster);
        let mut number = lines.len();
        for text in content.attached.iter().filter(|text| crate::post::Token::in_marks(text).is_none()) {
            reply.sort((number + 1..).zip(text.lines().map(str::to_owned)).collect(), roster);
            number += text.lines().count();
        }
        let ours = in_zone(Zone::Ours);
        let quoted: Vec<&str> = ours.iter().map(|(_, line)| *line).collect();
        let forms = if ours.is_empty() { Vec::new() } else { sent() };
        let foreign = forms
            .iter()
            .map(|form| foreign_lines(&quoted, form))
            .min_by_key(Vec::len)
            .unwrap_or_else(|| (0..ours.len()).collect());
        for (number, line) in foreign
            .into_iter()
            .map(|place| ours[place])
            .chain(in_zone(Zone::Doubtful))
            .map(|(n, line)| (n, unquoted(line)))
        {
            let is_request = Request::parse(&line).is_some();
            if reply.stranded.len() < 20 && (is_request || roster.likeness(&line) >= Likeness::Attempt) {
                reply.strand(
                    number,
                    &line,
                    "this stands inside the quoted mail, so it was not read",
                    "Send it again, above the quoted text.",
                );
            }
        }
        reply.earlier =
            in_zone(Zone::Earlier).iter().take(200).filter(|(_, line)| roster.is_order(&unquoted(line))).count();
        reply
    }

    fn strand(&mut self, number: usize, line: &str, cause: &str, remedy: &str) {
        self.stranded.push(Slip::new(0..line.len(), cause, remedy).locate(line, number));
    }

    /// Joins the lines that a client has broken, so that the first half of an order is never taken for the whole.
    fn unwrapped(&mut self, lines: &[(usize, &str)], roster: &Roster) -> Vec<(usize, String)> {
        let mut whole: Vec<(usize, String)> = Vec::new();
        let mut last_width = 0;
        for &(number, line) in lines {
            let first_word = line.split_whitespace().next().map(|word| word.chars().count());
            let may_be_broken = first_word.is_some_and(|word| last_width + 1 + word > NARROWEST_WRAP);
            last_width = line.trim_end().chars().count();
            let Some((start, before)) = whole.last_mut().filter(|(_, before)| may_be_broken && before.len() < 1000)
            else {
                whole.push((number, line.to_owned()));
                continue;
            };
            let joined = format!("{} {}", before.trim_end(), line.trim());
            let (is_whole, other, is_whole_joined) =
                (roster.is_order(before), roster.likeness(line), roster.is_order(&joined));
            let is_sign_off = other == Likeness::Chat
                && line.trim_start().starts_with(|c: char| !c.is_lowercase() && !c.is_ascii_digit());
            let stands_alone = other >= Likeness::Attempt || Request::parse(line).is_some();
            let is_joined = match Request::parse(before) {
                // Nothing that might be an order is ever passed on in a message.
                Some(Request::Message(..)) => other <= Likeness::Mentions && !stands_alone && !line.contains(':'),
                _ if before.contains('#') => other != Likeness::Order,
                _ if is_whole_joined
                    && is_whole
                    && other == Likeness::Order
                    && !before.trim_end().ends_with(['.', ';']) =>
                {
                    let (start, joined) = (*start, joined);
                    whole.pop();
                    self.strand(
                        start,
                        &joined,
                        "this may be one order that was wrapped, or two",
                        "Send it again with shorter lines, or a blank line between orders.",
                    );
                    last_width = 0;
                    continue;
                }
                _ => is_whole_joined || !(stands_alone || (is_sign_off && is_whole)),
            };
            if is_joined { *before = joined } else { whole.push((number, line.to_owned())) }
        }
        whole
    }

    fn sort(&mut self, lines: Vec<(usize, String)>, roster: &Roster) {
        const SIGN_OFFS: [&str; 9] =
            ["--", "regards", "kind regards", "best regards", "best wishes", "best", "cheers", "yours", "sincerely"];
        let mut is_signature = false;
        for (number, line) in lines {
            let text = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            is_signature |= SIGN_OFFS.contains(&text.trim_end_matches([',', '.']).to_lowercase().as_str());
            if text.starts_with('#') || !text.contains(char::is_alphanumeric) {
                continue;
            }
            if let Some(request) = Request::parse(text) {
                self.requests.push(request);
                continue;
            }
            if text.ends_with('?') && !is_signature {
                self.questions.push(text.to_owned());
            }
            // An address or a disclaimer may well have a place or a verb in it.
            match roster.likeness(text) {
                Likeness::Chat => self.passed_over.push(text.to_owned()),
                Likeness::Mentions if is_signature => self.passed_over.push(text.to_owned()),
                _ => self.orders.push((number, text.to_owned())),
            }
        }
    }
}

//! Tells what a reply's writer has just typed from the older text that their client put round it.
//!
//! Shape only says where old text may be. A line counts as old only if it is found in a mail that we sent or were
//! sent, so a heading or an indent that looks like a quotation can never make an order vanish.

use std::cell::OnceCell;
use std::ops::Range;

use super::comparing::{Source, letters_by_line};
use super::token::Token;
use super::zones::{Header, has_address, has_clock, has_date, headers, is_quoted, marked, unquoted};
use crate::text::is_hex;

/// The most mails of ours in one reply that are compared with what we sent.
const MAX_COMPARED: usize = 5;
/// How much of an earlier mail is compared, and how many lines at its top may be what was typed.
const MAX_EARLIER_TEXT: usize = 200_000;
const MAX_OPENING_LINES: usize = 200;
/// Fewer letters than this, such as "ready", are no sign of a quotation.
const SHORTEST_ORDER: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Typed for this mail, where a reply belongs.
    New,
    /// It stands among old text, but is not known to be old.
    Misplaced,
    /// From an earlier mail of the player's.
    Earlier,
    /// From a mail of ours, or put there by the client.
    NotTheirs,
}

/// A mail that this player sent before.
pub struct EarlierMail {
    pub text: String,
    pub is_of_this_round: bool,
    /// Whether the reply says that it answers this one.
    pub is_answered: bool,
}

/// What is known of the mail that went before. Nothing is asked for until it is needed.
pub trait Thread {
    /// The forms in which we sent the mail with that number in its marks; or with `None`, the latest few.
    fn ours(&self, label: Option<u32>) -> Vec<String>;
    fn theirs(&self) -> Vec<EarlierMail>;
    /// Whether the reply's headers name one of the player's own mails.
    fn answers_their_own(&self) -> bool;
    /// The name that their client gives them.
    fn writer(&self) -> Option<&str>;
    fn is_order(&self, line: &str) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    Fresh,
    Header,
    Ours,
    /// Behind `>` or under a header.
    Old {
        is_certain: bool,
    },
}

/// An earlier mail, made ready for comparing.
struct Known {
    mail: EarlierMail,
    source: Source,
    opening: String,
}

struct Sorter<'a> {
    lines: &'a [&'a str],
    thread: &'a dyn Thread,
    /// Those of each line.
    letters: Vec<String>,
    theirs: OnceCell<Vec<Known>>,
    ours: OnceCell<Source>,
}

/// The origin of each line. `is_old` says that the whole text is an earlier mail, as one that is attached is.
pub fn origins(lines: &[&str], is_old: bool, thread: &dyn Thread) -> Vec<Origin> {
    let letters = letters_by_line(lines.iter().copied());
    let sorter = Sorter { lines, thread, letters, theirs: OnceCell::new(), ours: OnceCell::new() };
    let mut headers = headers(lines, &|line| thread.is_order(line));
    let our_mails = sorter.our_mails(&headers);
    let mut zones = vec![if is_old { Zone::Old { is_certain: true } } else { Zone::Fresh }; lines.len()];
    for &line in our_mails.iter().flatten() {
        zones[line] = Zone::Ours;
    }
    headers.retain(|header| zones[header.lines.start] != Zone::Ours);
    // A date above the first order is the heading of a despatch, unless an earlier mail is found under it.
    let first_order =
        (0..lines.len()).take(500).find(|&line| zones[line] == Zone::Fresh && thread.is_order(lines[line]));
    headers.retain(|header| header.is_certain || first_order.is_none_or(|order| order < header.lines.start));
    sorter.recognise_earlier_mail(&zones, &mut headers);
    sorter.mark_old_text(&mut zones, &headers);

    let mut origins: Vec<Origin> =
        zones.iter().enumerate().map(|(number, &zone)| sorter.origin(zone, number)).collect();
    for mail in our_mails.iter().take(MAX_COMPARED) {
        for line in sorter.typed_inside(mail) {
            origins[line] = Origin::Misplaced;
        }
    }
    origins
}

impl Sorter<'_> {
    fn theirs(&self) -> &[Known] {
        let known = |mail: EarlierMail| {
            let text = &mail.text[..mail.text.floor_char_boundary(MAX_EARLIER_TEXT)];
            Known { source: Source::new(text), opening: opening_of(text, self.thread), mail }
        };
        self.theirs.get_or_init(|| self.thread.theirs().into_iter().map(known).collect())
    }

    fn next_text(&self, from: usize) -> Option<usize> {
        (from..self.lines.len()).find(|&line| !unquoted(self.lines[line]).is_empty())
    }

    /// The lines of each mail of ours.
    fn our_mails(&self, headers: &[Header]) -> Vec<Vec<usize>> {
        let mut mails: Vec<Vec<usize>> = Vec::new();
        let marks = marked(self.lines);
        if marks.is_empty() && is_a_report(self.lines) && headers.is_empty() {
            return vec![(0..self.lines.len()).collect()];
        }
        let mut taken = 0;
        for (nth, &(start, end)) in marks.iter().enumerate() {
            let under_header = headers.iter().map(|header| header.lines.end).rfind(|&line| Some(line) <= end);
            let next = marks.get(nth + 1).and_then(|(start, _)| *start).unwrap_or(self.lines.len());
            let span = start.or(under_header).unwrap_or(0).max(taken)..end.map_or(next, |end| end + 1);
            // If a quotation has lost a mark and is marked with ">", that shows its extent.
            let goes_by_quoting =
                (start.is_none() || end.is_none()) && start.or(end).is_some_and(|line| is_quoted(self.lines[line]));
            taken = taken.max(span.end);
            mails.push(span.filter(|&line| !goes_by_quoting || is_quoted(self.lines[line])).collect());
        }
        mails
    }

    /// Adds a header wherever a line of no known shape is followed by the whole of what the player wrote before.
    fn recognise_earlier_mail(&self, zones: &[Zone], headers: &mut Vec<Header>) {
        let answers_their_own = self.thread.answers_their_own();
        let mut has_order_above = false;
        for (number, line) in self.lines.iter().map(|line| line.trim()).enumerate().take(500) {
            let is_plain = zones[number] == Zone::Fresh && !is_quoted(line) && !line.is_empty();
            if !is_plain || headers.iter().any(|header| header.lines.contains(&number)) {
                continue;
            }
            if self.thread.is_order(line) {
                has_order_above = true;
                continue;
            }
            let introduces = line.ends_with([':', '：', '-', '_']);
            let is_certain =
                has_address(line) || (introduces && self.thread.writer().is_some_and(|name| line.contains(name)));
            let is_dated = has_clock(line) || has_date(line);
            let could_introduce = (has_order_above && (introduces || is_dated)) || (introduces && is_dated);
            let shortest = if is_certain && introduces { 1 } else { SHORTEST_ORDER };
            if (is_certain || could_introduce || answers_their_own)
                && let Some(mail) = self.earlier_mail_from(number + 1, shortest)
                // Under a plain heading, last turn's orders are being given again.
                && (is_certain || is_dated || mail.is_answered || mail.is_of_this_round)
            {
                headers.push(Header { lines: number..number + 1, is_certain: is_certain || mail.is_answered });
                headers.sort_by_key(|header| header.lines.start);
                return;
            }
        }
    }

    /// The earlier mail whose own words, of at least so many letters, stand here whole.
    fn earlier_mail_from(&self, line: usize, shortest: usize) -> Option<&EarlierMail> {
        let stands_here = |known: &&Known| {
            let following = self.letters[line..].iter().take(2 * MAX_OPENING_LINES).flat_map(|line| line.bytes());
            known.opening.len() >= shortest && following.take(known.opening.len()).eq(known.opening.bytes())
        };
        self.theirs().iter().find(stands_here).map(|known| &known.mail)
    }

    fn mark_old_text(&self, zones: &mut [Zone], headers: &[Header]) {
        let first_certain = headers.iter().find(|header| header.is_certain);
        for (number, line) in self.lines.iter().enumerate() {
            if zones[number] == Zone::Fresh && is_quoted(line) {
                let is_certain = first_certain.is_some_and(|header| header.lines.end <= number);
                zones[number] = Zone::Old { is_certain };
            }
        }
        // A header with plain text under it starts a mail that the client has not marked in any way.
        let is_bare =
            |header: &&Header| self.next_text(header.lines.end).is_some_and(|line| zones[line] == Zone::Fresh);
        if let Some(bare) = headers.iter().find(is_bare) {
            let start = bare.lines.end;
            // If only a banner stands between it and a mail of ours, a reply may have been typed below that.
            let is_last = headers.last().is_some_and(|last| last.lines == bare.lines);
            let our_end = zones.iter().rposition(|zone| *zone == Zone::Ours).filter(|&end| is_last && end > start);
            let span: Range<usize> = start..our_end.unwrap_or(zones.len());
            for zone in zones[span].iter_mut().filter(|zone| **zone == Zone::Fresh) {
                *zone = Zone::Old { is_certain: bare.is_certain };
            }
        }
        for header in headers {
            for zone in zones[header.lines.clone()].iter_mut().filter(|zone| **zone != Zone::Ours) {
                *zone = if header.is_certain { Zone::Header } else { Zone::Fresh };
            }
        }
    }

    fn origin(&self, zone: Zone, number: usize) -> Origin {
        let is_certain = match zone {
            Zone::Fresh => return Origin::New,
            Zone::Header | Zone::Ours => return Origin::NotTheirs,
            Zone::Old { is_certain } => is_certain,
        };
        let line = |number: usize| self.letters.get(number).map_or("", String::as_str);
        let around = [line(number.wrapping_sub(1)), line(number), line(number + 1)];
        if line(number).is_empty() {
            return Origin::NotTheirs;
        }
        // A player may well give last turn's order again, under a heading that only looks like a header.
        let mut theirs = self.theirs().iter().filter(|known| is_certain || known.mail.is_of_this_round);
        if theirs.any(|known| known.source.has_line(around)) {
            return Origin::Earlier;
        }
        let ours = self.ours.get_or_init(|| Source::new(&self.thread.ours(None).join("\n")));
        if ours.has_line(around) { Origin::NotTheirs } else { Origin::Misplaced }
    }

    /// Which of these lines, quoted from a mail of ours, are not in what we sent.
    fn typed_inside(&self, mail: &[usize]) -> Vec<usize> {
        let texts: Vec<&str> = mail.iter().map(|&line| self.lines[line]).collect();
        let quoted: Vec<String> = mail.iter().map(|&line| self.letters[line].clone()).collect();
        let label = Token::in_marks(&texts.join("\n")).map(|(_, label)| label);
        let is_order = |place: &usize| self.thread.is_order(unquoted(texts[*place]));
        let mut fewest: Option<Vec<usize>> = None;
        for form in self.thread.ours(label) {
            let sent = Source::new(&form);
            let mut foreign = sent.foreign_lines(&quoted);
            // A line of ours that is only out of place matters if it could be an order.
            foreign.retain(|place| !sent.contains(&quoted[*place]) || is_order(place));
            if fewest.as_ref().is_none_or(|fewest| foreign.len() < fewest.len()) {
                fewest = Some(foreign);
            }
        }
        let typed = fewest.unwrap_or_else(|| (0..texts.len()).filter(is_order).collect());
        typed.into_iter().map(|place| mail[place]).collect()
    }
}

/// A report that was saved as a file has no marks, but it ends in its proofs.
fn is_a_report(lines: &[&str]) -> bool {
    let is_hash = |word: &str| word.len() == 64 && is_hex(word);
    let has = |words: &str| lines.iter().any(|line| line.contains(words));
    has("promised as") && has("Receipt") && lines.iter().any(|line| line.split_whitespace().any(is_hash))
}

/// The letters of what was typed at the top of a mail.
fn opening_of(text: &str, thread: &dyn Thread) -> String {
    let lines: Vec<&str> = text.lines().take(MAX_OPENING_LINES).collect();
    let header = headers(&lines, &|line| thread.is_order(line)).first().map(|header| header.lines.start);
    let mark = marked(&lines).first().and_then(|(start, _)| *start);
    let end = [header, mark, lines.iter().position(|line| is_quoted(line))].into_iter().flatten().min();
    letters_by_line(lines[..end.unwrap_or(lines.len())].iter().copied()).concat()
}

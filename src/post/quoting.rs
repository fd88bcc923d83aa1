//! Tells what a reply's writer has just typed from the older text that their client put round it.
//!
//! Shape only says where old text may be. A line counts as old only if it is found in a mail that we sent or were
//! sent, so a heading or an indent that looks like a quotation can never make an order vanish.

use std::cell::OnceCell;
use std::ops::Range;

use super::token::Token;
use super::zones::{Header, has_address, has_clock, has_date, headers, is_quoted, marked, unquoted};

/// The most mails of ours in one reply that are compared with what we sent.
const MAX_COMPARED: usize = 5;
/// So many letters in a row do not match ours by chance.
const DISTINCTIVE: usize = 30;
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

/// What is left of a text however it is wrapped, quoted or styled.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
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

struct Sorter<'a> {
    lines: &'a [&'a str],
    thread: &'a dyn Thread,
    theirs: OnceCell<Vec<(EarlierMail, String)>>,
    ours: OnceCell<String>,
}

/// The origin of each line. `is_old` says that the whole text is an earlier mail, as one that is attached is.
pub fn origins(lines: &[&str], is_old: bool, thread: &dyn Thread) -> Vec<Origin> {
    let sorter = Sorter { lines, thread, theirs: OnceCell::new(), ours: OnceCell::new() };
    let mut headers = headers(lines, &|line| thread.is_order(line));
    let our_mails = sorter.our_mails(&headers);
    let mut zones = vec![if is_old { Zone::Old { is_certain: true } } else { Zone::Fresh }; lines.len()];
    for &line in our_mails.iter().flatten() {
        zones[line] = Zone::Ours;
    }
    headers.retain(|header| zones[header.lines.start] != Zone::Ours);
    sorter.recognise_earlier_mail(&zones, &mut headers);
    sorter.mark_old_text(&mut zones, &headers);

    let mut origins: Vec<Origin> = zones.iter().zip(lines).map(|(&zone, line)| sorter.origin(zone, line)).collect();
    for mail in our_mails.iter().take(MAX_COMPARED) {
        for line in sorter.typed_inside(mail) {
            origins[line] = Origin::Misplaced;
        }
    }
    origins
}

impl Sorter<'_> {
    /// Each with its letters.
    fn theirs(&self) -> &[(EarlierMail, String)] {
        let with_letters = |mail: EarlierMail| {
            let letters = letters(&mail.text);
            (mail, letters)
        };
        self.theirs.get_or_init(|| self.thread.theirs().into_iter().map(with_letters).collect())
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
            let could_introduce = has_order_above && (introduces || has_clock(line) || has_date(line));
            let shortest = if is_certain && introduces { 1 } else { SHORTEST_ORDER };
            if (is_certain || could_introduce || answers_their_own)
                && let Some(mail) = self.earlier_mail_from(number + 1, shortest)
            {
                headers.push(Header { lines: number..number + 1, is_certain: is_certain || mail.is_answered });
                headers.sort_by_key(|header| header.lines.start);
                return;
            }
        }
    }

    /// The earlier mail whose own words, of at least so many letters, stand here whole.
    fn earlier_mail_from(&self, line: usize, shortest: usize) -> Option<&EarlierMail> {
        let following = letters(&self.lines[line..self.lines.len().min(line + 200)].concat());
        let stands_here = |mail: &&EarlierMail| {
            let opening = opening_of(&mail.text, self.thread);
            opening.len() >= shortest && following.starts_with(&opening)
        };
        self.theirs().iter().map(|(mail, _)| mail).find(stands_here)
    }

    fn mark_old_text(&self, zones: &mut [Zone], headers: &[Header]) {
        for (number, line) in self.lines.iter().enumerate() {
            if zones[number] == Zone::Fresh && is_quoted(line) {
                let is_certain = headers.iter().any(|header| header.is_certain && header.lines.end <= number);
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

    fn origin(&self, zone: Zone, line: &str) -> Origin {
        let is_certain = match zone {
            Zone::Fresh => return Origin::New,
            Zone::Header | Zone::Ours => return Origin::NotTheirs,
            Zone::Old { is_certain } => is_certain,
        };
        let line = letters(&without_links(line, &mut None));
        if line.is_empty() {
            return Origin::NotTheirs;
        }
        // A player may well give last turn's order again, under a heading that only looks like a header.
        let mut theirs = self.theirs().iter().filter(|(mail, _)| is_certain || mail.is_of_this_round);
        if theirs.any(|(_, letters)| has_as_ours(letters, &line)) {
            return Origin::Earlier;
        }
        let ours = self.ours.get_or_init(|| letters(&self.thread.ours(None).concat()));
        if has_as_ours(ours, &line) { Origin::NotTheirs } else { Origin::Misplaced }
    }

    /// Which of these lines, quoted from a mail of ours, are not in what we sent.
    fn typed_inside(&self, mail: &[usize]) -> Vec<usize> {
        let texts: Vec<&str> = mail.iter().map(|&line| self.lines[line]).collect();
        let label = Token::in_marks(&texts.join("\n")).map(|(_, label)| label);
        let mut open_link = None;
        let quoted: Vec<String> = texts.iter().map(|line| letters(&without_links(line, &mut open_link))).collect();
        let by_form = self.thread.ours(label).into_iter().map(|form| {
            let mut open_link = None;
            let sent: String = form.lines().map(|line| letters(&without_links(line, &mut open_link))).collect();
            // A line that is out of place matters only if it could be an order.
            let matters =
                |place: &usize| !sent.contains(&quoted[*place]) || self.thread.is_order(unquoted(texts[*place]));
            foreign_lines(&quoted, &sent).into_iter().filter(matters).collect::<Vec<_>>()
        });
        let orders = || (0..texts.len()).filter(|&place| self.thread.is_order(unquoted(texts[place]))).collect();
        by_form.min_by_key(Vec::len).unwrap_or_else(orders).into_iter().map(|place| mail[place]).collect()
    }
}

/// A report that was saved as a file has no marks, but it ends in its proofs.
fn is_a_report(lines: &[&str]) -> bool {
    let is_hash = |word: &str| word.len() == 64 && word.bytes().all(|digit| digit.is_ascii_hexdigit());
    let has = |words: &str| lines.iter().any(|line| line.contains(words));
    has("promised as") && has("Receipt") && lines.iter().any(|line| line.split_whitespace().any(is_hash))
}

/// The letters of what was typed at the top of a mail.
fn opening_of(text: &str, thread: &dyn Thread) -> String {
    let lines: Vec<&str> = text.lines().take(200).collect();
    let header = headers(&lines, &|line| thread.is_order(line)).first().map(|header| header.lines.start);
    let mark = marked(&lines).first().and_then(|(start, _)| *start);
    let end = [header, mark, lines.iter().position(|line| is_quoted(line))].into_iter().flatten().min();
    letters(&lines[..end.unwrap_or(lines.len())].concat())
}

/// Whether `text` has this line, other than as one of our examples with its "e.g." cut off.
fn has_as_ours(text: &str, line: &str) -> bool {
    text.match_indices(line).any(|(at, _)| !text[..at].ends_with("eg"))
}

/// Without what clients write for a link or a picture, such as `<mailto:...>`. `open` is the bracket that will close one
/// which has been wrapped.
fn without_links(line: &str, open: &mut Option<char>) -> String {
    const STARTS: [(&str, char); 6] =
        [("<mailto:", '>'), ("<http", '>'), ("[mailto:", ']'), ("[http", ']'), ("[cid:", ']'), ("[image:", ']')];
    let (mut kept, mut rest) = (String::new(), unquoted(line));
    if let Some(close) = open.take() {
        match rest.split_once(close).filter(|(tail, _)| !tail.contains(' ')) {
            Some((_, after)) => rest = after,
            None if !rest.contains(' ') && !rest.is_empty() => (rest, *open) = ("", Some(close)),
            None => {}
        }
    }
    while let Some((at, close)) = STARTS.iter().filter_map(|(start, close)| Some((rest.find(start)?, *close))).min() {
        kept += &rest[..at];
        match rest[at..].split_once(close) {
            Some((_, after)) => rest = after,
            None => (rest, *open) = ("", Some(close)),
        }
    }
    kept + rest
}

/// Which of `lines` do not come in `sent` where they should, however the client has re-wrapped it.
fn foreign_lines(lines: &[String], sent: &str) -> Vec<usize> {
    let lines: Vec<(usize, &String)> = lines.iter().enumerate().filter(|(_, line)| !line.is_empty()).collect();
    let (mut at, mut foreign) = (0, Vec::new());
    for (place, &(number, line)) in lines.iter().enumerate() {
        let find = |text: &str| sent[at..].find(text).map(|ahead| at + ahead).or_else(|| sent.find(text));
        // After a cut, a short line is ours only if its neighbour follows it in our text too.
        let found = if sent[at..].starts_with(line.as_str()) {
            Some(at)
        } else {
            let with_next = lines.get(place + 1).and_then(|(_, next)| find(&format!("{line}{next}")));
            with_next.or_else(|| find(line).filter(|_| line.len() >= DISTINCTIVE))
        };
        match found {
            // A cut of just the "e.g." makes an example into the player's own order.
            Some(start) if start != at && sent[..start].ends_with("eg") => {
                foreign.push(number);
                at = start + line.len();
            }
            Some(start) => at = start + line.len(),
            None => foreign.push(number),
        }
    }
    foreign
}

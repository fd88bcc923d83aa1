//! Divides a reply into regions: where new text belongs, and where old text may be.

use super::clues::{has_address, has_date, has_time, is_quoted, unquoted};
use super::headers::QuoteHeader;
use super::reply::ReplyText;

/// How many lines are searched for the first order, and for a header of unknown shape.
const MAX_SEARCHED_LINES: usize = 500;
/// Fewer letters than this, such as "ready", are no sign of a quotation.
const SHORTEST_ORDER: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReplyRegion {
    New,
    Header,
    /// In a mail of ours.
    Ours,
    /// Behind `>` or under a header.
    Old {
        is_certain: bool,
    },
}

/// The region of each line. One that nothing marks out is in the `default` region.
pub fn find_regions(
    reply: &ReplyText,
    default: ReplyRegion,
    our_mails: &[Vec<usize>],
    mut headers: Vec<QuoteHeader>,
) -> Vec<ReplyRegion> {
    let mut regions = vec![default; reply.lines.len()];
    for &number in our_mails.iter().flatten() {
        regions[number] = ReplyRegion::Ours;
    }
    headers.retain(|header| regions[header.lines.start] != ReplyRegion::Ours);
    // A date above the first order is the player's own heading, unless an earlier mail is found
    // under it.
    if let Some(first_order) = first_new_order(reply, &regions) {
        headers.retain(|header| header.is_certain || first_order < header.lines.start);
    }
    if let Some(header) = find_unusual_header(reply, &regions, &headers) {
        headers.push(header);
        headers.sort_by_key(|header| header.lines.start);
    }
    mark_quoted_lines(reply.lines, &headers, &mut regions);
    mark_unquoted_mail(reply.lines, &headers, &mut regions);
    mark_headers(&headers, &mut regions);
    regions
}

fn first_new_order(reply: &ReplyText, regions: &[ReplyRegion]) -> Option<usize> {
    (0..reply.lines.len())
        .take(MAX_SEARCHED_LINES)
        .find(|&number| {
            regions[number] == ReplyRegion::New && reply.thread.is_order(reply.lines[number])
        })
}

/// The first line of no known shape that is followed by the whole of what the player wrote before.
fn find_unusual_header(
    reply: &ReplyText,
    regions: &[ReplyRegion],
    headers: &[QuoteHeader],
) -> Option<QuoteHeader> {
    let answers_their_own = reply.thread.answers_their_own();
    let mut has_order_above = false;
    for (number, line) in reply.lines.iter().enumerate().take(MAX_SEARCHED_LINES) {
        let line = line.trim();
        let is_plain = regions[number] == ReplyRegion::New && !is_quoted(line) && !line.is_empty();
        if !is_plain || headers.iter().any(|header| header.lines.contains(&number)) {
            continue;
        }
        if reply.thread.is_order(line) {
            has_order_above = true;
            continue;
        }
        let introduces = line.ends_with([':', '：', '-', '_']);
        let is_certain = has_address(line) || (introduces && names_writer(reply, line));
        let is_dated = has_time(line) || has_date(line);
        let looks_like_header = if has_order_above {
            introduces || is_dated
        } else {
            introduces && is_dated
        };
        if !is_certain && !looks_like_header && !answers_their_own {
            continue;
        }
        let min_letters = if is_certain && introduces {
            1
        } else {
            SHORTEST_ORDER
        };
        let Some(mail) = reply.earlier_mail_at(number + 1, min_letters) else {
            continue;
        };
        // Under a plain heading, last turn's orders are being given again.
        if is_certain || is_dated || mail.is_answered || mail.is_of_this_round {
            return Some(QuoteHeader {
                lines: number..number + 1,
                is_certain: is_certain || mail.is_answered,
            });
        }
    }
    None
}

fn names_writer(reply: &ReplyText, line: &str) -> bool {
    reply
        .thread
        .writer()
        .is_some_and(|name| line.contains(name))
}

fn mark_quoted_lines(lines: &[&str], headers: &[QuoteHeader], regions: &mut [ReplyRegion]) {
    let first_certain = headers.iter().find(|header| header.is_certain);
    for (number, line) in lines.iter().enumerate() {
        if regions[number] == ReplyRegion::New && is_quoted(line) {
            let is_certain = first_certain.is_some_and(|header| header.lines.end <= number);
            regions[number] = ReplyRegion::Old { is_certain };
        }
    }
}

/// A header with plain text under it starts a mail that the client has not marked in any way.
fn mark_unquoted_mail(lines: &[&str], headers: &[QuoteHeader], regions: &mut [ReplyRegion]) {
    let Some(header) = headers
        .iter()
        .find(|header| has_plain_text_below(header, lines, regions))
    else {
        return;
    };
    let start = header.lines.end;
    let mut end = regions.len();
    // If only a banner stands between the header and a mail of ours, a reply may have been typed
    // below that mail.
    let is_last_header = headers
        .last()
        .is_some_and(|last| last.lines == header.lines);
    if is_last_header
        && let Some(our_last_line) = regions
            .iter()
            .rposition(|&region| region == ReplyRegion::Ours)
        && our_last_line > start
    {
        end = our_last_line;
    }
    for region in &mut regions[start..end] {
        if *region == ReplyRegion::New {
            *region = ReplyRegion::Old {
                is_certain: header.is_certain,
            };
        }
    }
}

fn has_plain_text_below(header: &QuoteHeader, lines: &[&str], regions: &[ReplyRegion]) -> bool {
    let next_text =
        (header.lines.end..lines.len()).find(|&number| !unquoted(lines[number]).is_empty());
    next_text.is_some_and(|number| regions[number] == ReplyRegion::New)
}

/// A header that the player may have typed counts as new text.
fn mark_headers(headers: &[QuoteHeader], regions: &mut [ReplyRegion]) {
    for header in headers {
        let marked = if header.is_certain {
            ReplyRegion::Header
        } else {
            ReplyRegion::New
        };
        for region in &mut regions[header.lines.clone()] {
            if *region != ReplyRegion::Ours {
                *region = marked;
            }
        }
    }
}

//! Finds the lines that hold the START and END marks of our mails, however they have been quoted
//! and wrapped.

use crate::email::reply_key::{ReplyKey, squeezed};

/// The most places that are looked at for a mark.
const MAX_CANDIDATES: usize = 1000;
const MAX_MARK_BYTES: usize = 120;

/// The first and last line of a mail of ours. Either mark may have been trimmed away.
pub struct MarkedLines {
    pub first: Option<usize>,
    pub last: Option<usize>,
}

pub fn find_marks(lines: &[&str]) -> Vec<MarkedLines> {
    let mut text = String::new();
    let mut line_ends = Vec::new();
    for line in lines {
        text += &squeezed(line);
        line_ends.push(text.len());
    }
    let line_at = |offset: usize| line_ends.partition_point(|&end| end <= offset);
    let start_mark = squeezed(ReplyKey::START);
    let end_mark = squeezed(ReplyKey::END);

    let mut mails: Vec<MarkedLines> = Vec::new();
    for (offset, _) in text.match_indices("[[").take(MAX_CANDIDATES) {
        let candidate = &text[offset..text.len().min(offset + MAX_MARK_BYTES)];
        if candidate.starts_with(&start_mark) {
            mails.push(MarkedLines {
                first: Some(line_at(offset)),
                last: None,
            });
        } else if candidate.starts_with(&end_mark) {
            // A mark that has been wrapped ends on the line of its last bracket.
            let last_bracket = candidate.find("]]").map_or(0, |brackets| brackets + 1);
            let last = Some(line_at(offset + last_bracket));
            match mails.last_mut() {
                Some(mail) if mail.last.is_none() => mail.last = last,
                _ => mails.push(MarkedLines { first: None, last }),
            }
        }
    }
    mails
}

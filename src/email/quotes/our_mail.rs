//! Finds where a reply quotes mail of ours, and any lines that the player typed inside it.

use super::clues::{is_quoted, unquoted};
use super::headers::QuoteHeader;
use super::marks::{MarkedLines, find_marks};
use super::original::OriginalText;
use super::reply::ReplyText;
use crate::email::reply_key::MailMark;
use crate::text::is_hex;

const HASH_LENGTH: usize = 64;

/// The numbers of the lines of each mail of ours.
pub fn find_our_mails(lines: &[&str], headers: &[QuoteHeader]) -> Vec<Vec<usize>> {
    let marks = find_marks(lines);
    if marks.is_empty() && headers.is_empty() && is_saved_report(lines) {
        let every_line = (0..lines.len()).collect();
        return vec![every_line];
    }
    let mut mails = Vec::new();
    let mut first_free_line = 0;
    for (index, marked) in marks.iter().enumerate() {
        let start = start_of(marked, headers).max(first_free_line);
        let end = match marked.last {
            Some(last) => last + 1,
            None => marks
                .get(index + 1)
                .and_then(|next| next.first)
                .unwrap_or(lines.len()),
        };
        first_free_line = first_free_line.max(end);
        let mut numbers: Vec<usize> = (start..end).collect();
        // If a quotation has lost a mark and is quoted with ">", that shows its extent.
        if lone_mark(marked).is_some_and(|number| is_quoted(lines[number])) {
            numbers.retain(|&number| is_quoted(lines[number]));
        }
        mails.push(numbers);
    }
    mails
}

/// A mail that has lost its first mark starts under the nearest header, or else at the top.
fn start_of(marked: &MarkedLines, headers: &[QuoteHeader]) -> usize {
    if let Some(first) = marked.first {
        return first;
    }
    let mut header_ends = headers.iter().map(|header| header.lines.end);
    header_ends
        .rfind(|&end| marked.last.is_some_and(|last| end <= last))
        .unwrap_or(0)
}

/// The line of the one mark that is left, if the other has been trimmed away.
fn lone_mark(marked: &MarkedLines) -> Option<usize> {
    marked.first.xor(marked.last)
}

/// A report that was saved as a file has no marks, but it ends in its proofs.
fn is_saved_report(lines: &[&str]) -> bool {
    let says = |words: &str| lines.iter().any(|line| line.contains(words));
    let mut words = lines.iter().flat_map(|line| line.split_whitespace());
    says("promised as") && says("Receipt") && words.any(is_hash)
}

fn is_hash(word: &str) -> bool {
    word.len() == HASH_LENGTH && is_hex(word)
}

/// Which of these lines, where the reply quotes a mail of ours, are not in what we sent.
pub fn lines_typed_inside(reply: &ReplyText, numbers: &[usize]) -> Vec<usize> {
    let texts: Vec<&str> = numbers.iter().map(|&number| reply.lines[number]).collect();
    let letters: Vec<&str> = numbers
        .iter()
        .map(|&number| reply.letters[number].as_str())
        .collect();
    let label = MailMark::first_in(&texts.join("\n")).map(|mark| mark.label);
    let is_order = |index: usize| reply.thread.is_order(unquoted(texts[index]));

    // The form that was quoted is the one that leaves the fewest lines unexplained.
    let mut fewest: Option<Vec<usize>> = None;
    for form in reply.thread.ours(label) {
        let sent = OriginalText::new(&form);
        let mut foreign = sent.foreign_lines(&letters);
        // A line of ours that is only out of place matters if it could be an order.
        foreign.retain(|&index| !sent.contains(letters[index]) || is_order(index));
        if fewest
            .as_ref()
            .is_none_or(|fewest| foreign.len() < fewest.len())
        {
            fewest = Some(foreign);
        }
    }
    let typed = match fewest {
        Some(foreign) => foreign,
        // With nothing to compare them with, any order may have been typed.
        None => (0..texts.len()).filter(|&index| is_order(index)).collect(),
    };
    typed.into_iter().map(|index| numbers[index]).collect()
}

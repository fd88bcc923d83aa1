//! The reply that is being read, with the earlier mails to compare it with. Those are loaded only
//! when they are first needed.

use std::cell::OnceCell;

use super::clues::is_quoted;
use super::headers::find_headers;
use super::letters::letters_by_line;
use super::marks::find_marks;
use super::original::{LineInContext, OriginalText};
use super::thread::{EarlierMail, Thread};

/// How much of an earlier mail is compared.
const MAX_EARLIER_BYTES: usize = 200_000;
/// How many lines at the top of an earlier mail may be what was typed for it.
const MAX_OPENING_LINES: usize = 200;
/// How many lines those may take up once a client has wrapped them.
const MAX_WRAPPED_OPENING_LINES: usize = 2 * MAX_OPENING_LINES;

pub struct ReplyText<'a> {
    pub lines: &'a [&'a str],
    /// The letters of each line.
    pub letters: Vec<String>,
    pub thread: &'a dyn Thread,
    their_mails: OnceCell<Vec<ComparableMail>>,
    our_recent_mail: OnceCell<OriginalText>,
}

/// An earlier mail of the player's, made ready for comparing.
pub struct ComparableMail {
    pub mail: EarlierMail,
    pub text: OriginalText,
    /// The letters of what was typed at its top.
    opening: String,
}

impl<'a> ReplyText<'a> {
    pub fn new(lines: &'a [&'a str], thread: &'a dyn Thread) -> Self {
        Self {
            lines,
            letters: letters_by_line(lines.iter().copied()),
            thread,
            their_mails: OnceCell::new(),
            our_recent_mail: OnceCell::new(),
        }
    }

    pub fn their_mails(&self) -> &[ComparableMail] {
        self.their_mails.get_or_init(|| {
            let mails = self.thread.theirs().into_iter();
            mails
                .map(|mail| ComparableMail::new(mail, self.thread))
                .collect()
        })
    }

    pub fn our_recent_mail(&self) -> &OriginalText {
        self.our_recent_mail
            .get_or_init(|| OriginalText::new(&self.thread.ours(None).join("\n")))
    }

    /// The letters of a line and of its neighbours. `None` if the line has none.
    pub fn line_in_context(&self, number: usize) -> Option<LineInContext<'_>> {
        Some(LineInContext {
            above: number
                .checked_sub(1)
                .and_then(|above| self.letters_of(above)),
            line: self.letters_of(number)?,
            below: self.letters_of(number + 1),
        })
    }

    fn letters_of(&self, number: usize) -> Option<&str> {
        self.letters
            .get(number)
            .map(String::as_str)
            .filter(|letters| !letters.is_empty())
    }

    /// The earlier mail whose opening, of at least `min_letters`, is repeated whole from this line.
    pub fn earlier_mail_at(&self, number: usize, min_letters: usize) -> Option<&EarlierMail> {
        self.their_mails()
            .iter()
            .find(|earlier| {
                earlier.opening.len() >= min_letters && self.has_at(number, &earlier.opening)
            })
            .map(|earlier| &earlier.mail)
    }

    fn has_at(&self, number: usize, letters: &str) -> bool {
        let lines = self.letters[number..]
            .iter()
            .take(MAX_WRAPPED_OPENING_LINES);
        let following = lines.flat_map(|line| line.bytes());
        following.take(letters.len()).eq(letters.bytes())
    }
}

impl ComparableMail {
    fn new(mail: EarlierMail, thread: &dyn Thread) -> Self {
        let text = &mail.text[..mail.text.floor_char_boundary(MAX_EARLIER_BYTES)];
        Self {
            text: OriginalText::new(text),
            opening: opening_of(text, thread),
            mail,
        }
    }
}

/// The letters of what stands above the first sign of older text.
fn opening_of(text: &str, thread: &dyn Thread) -> String {
    let lines: Vec<&str> = text.lines().take(MAX_OPENING_LINES).collect();
    let first_header = find_headers(&lines, thread)
        .first()
        .map(|header| header.lines.start);
    let first_mark = find_marks(&lines).first().and_then(|marked| marked.first);
    let first_quote = lines.iter().position(|line| is_quoted(line));
    let end = [first_header, first_mark, first_quote]
        .into_iter()
        .flatten()
        .min()
        .unwrap_or(lines.len());
    letters_by_line(lines[..end].iter().copied()).concat()
}

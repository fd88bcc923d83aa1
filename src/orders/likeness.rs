//! What a line of a mail is like, for those who must tell orders from the chat round them.

use super::english::{self, Verdict, passages};
use super::grammar::line::without_comment;
use super::roster::Roster;
use super::statement::{Content, MAX_LINE_CHARS, statements};

/// Words with which a line may speak of the troops in the line before.
pub(super) const PRONOUNS: [&str; 3] = ["they", "it", "he"];

/// How much a line looks like an order, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Chat,
    /// It tells the writer's own troops to do something, but cannot be read.
    Attempt,
    Order,
}

impl Roster {
    /// The rules are not asked, and of a very long line only the start is judged.
    pub fn likeness(&self, line: &str) -> Likeness {
        let start = start_of(line);
        let mut likeness = Likeness::Chat;
        for statement in statements(start, self, &|_, _| Ok(())) {
            match statement.content {
                Content::Chat => {}
                Content::Unread(_) => return Likeness::Attempt,
                _ if start.len() < line.len() => return Likeness::Attempt,
                _ => likeness = Likeness::Order,
            }
        }
        likeness
    }

    /// Whether it gives an order or a signal, and has nothing in doubt.
    pub fn is_order(&self, line: &str) -> bool {
        self.likeness(line) == Likeness::Order
    }

    /// Whether it names any of the writer's own troops.
    pub fn names_own_troops(&self, line: &str) -> bool {
        english::names_own_troops(start_of(line), self)
    }

    /// Whether it tells "them" to do something, and so adds to the order before it.
    pub fn orders_them(&self, line: &str) -> bool {
        let tells_everyone = |rest| self.likeness(&format!("everyone {rest}")) > Likeness::Chat;
        after_pronoun(line).is_some_and(tells_everyone) && !self.orders_someone(line)
    }

    /// For a line that starts with a word such as "but" or "they": whether it is a whole order or mere
    /// talk, and so no part of the line before it.
    pub(super) fn stands_alone(&self, line: &str) -> bool {
        if after_pronoun(line).is_some() {
            return !self.orders_them(line);
        }
        self.orders_someone(line)
            || (english::is_talk(start_of(line), self) && self.likeness(line) == Likeness::Chat)
    }

    /// Whether it names some troops, and tries to tell them something.
    pub(super) fn orders_someone(&self, line: &str) -> bool {
        let passages = passages(start_of(without_comment(line)), self, &|_, _| Ok(()));
        passages
            .iter()
            .any(|passage| passage.has_subject && !matches!(passage.verdict, Verdict::Chat))
    }
}

fn start_of(line: &str) -> &str {
    let end = line.char_indices().nth(MAX_LINE_CHARS);
    &line[..end.map_or(line.len(), |(end, _)| end)]
}

/// The rest of a line that starts with "they", "it" or "he".
pub(super) fn after_pronoun(line: &str) -> Option<&str> {
    let (first, rest) = line.trim_start().split_once(' ')?;
    let is_pronoun = PRONOUNS
        .iter()
        .any(|pronoun| first.eq_ignore_ascii_case(pronoun));
    is_pronoun.then_some(rest)
}

//! What one line says. A line in the tidy words of the order language is read by `grammar` as it
//! stands. Any other is put into those words by `english`, a passage at a time.

use std::collections::BTreeSet;
use std::ops::Range;

use super::english::{DOES_NOT_FIT, Passage, RuleCheck, Verdict, passages};
use super::grammar::alarm::alarm;
use super::grammar::answer::{answer, may_be_answer};
use super::grammar::condition::condition;
use super::grammar::cursor::Cursor;
use super::grammar::line::{ParsedLine, passes, peek_signal, with_cursor, without_comment};
use super::grammar::naming::naming;
use super::grammar::sentence::ParsedSentence;
use super::offers::Answer;
use super::roster::Roster;
use super::syntax::{Alarm, Group, Signal};
use crate::error::Mistake;
use crate::id::UnitId;

/// The longest line, which may be a whole paragraph.
pub const MAX_LINE_CHARS: usize = 4000;
/// A line with more than this before its colon is not a message.
const MAX_ADDRESS_BYTES: usize = 90;

/// A line, or a passage of one.
pub struct Statement {
    /// Its bytes in the line.
    pub span: Range<usize>,
    pub content: Content,
}

pub enum Content {
    Signal(Signal),
    Alarm(Alarm),
    Group(Group),
    Answer(Answer),
    Orders(ReadOrders),
    Unread(Unread),
    Chat,
}

/// Orders that are good grammar, though the rules may yet refuse them.
pub struct ReadOrders {
    pub sentences: Vec<ParsedSentence>,
    /// What the sentences were read from.
    pub words: String,
    /// Whether those are the very words that were typed, so that a mistake can be pointed at.
    pub is_as_typed: bool,
    /// The parts of the line that only comment on the orders.
    pub notes: Vec<String>,
}

pub struct Unread {
    pub mistake: Mistake,
    /// What may have been meant, in tidy words, likeliest first.
    pub readings: Vec<String>,
    /// The units that it is for, as far as that is known.
    pub units: BTreeSet<UnitId>,
}

pub fn statements(line: &str, roster: &Roster, check: RuleCheck) -> Vec<Statement> {
    let text = without_comment(line).trim_end();
    let whole = |content| {
        vec![Statement {
            span: 0..text.len(),
            content,
        }]
    };
    if text.chars().count() > MAX_LINE_CHARS {
        let remedy = format!(
            "Keep each to {MAX_LINE_CHARS} characters. Several lines for one unit are joined."
        );
        return whole(unread(
            Mistake::new(0..1, "this line is too long", remedy),
            [],
        ));
    }
    if !text.contains(char::is_alphanumeric) {
        return whole(Content::Chat);
    }
    match tidy_content(line, roster) {
        // "To France: the hussars advance" orders nobody.
        content if as_message(text).is_some() => whole(content),
        Content::Unread(refused) if roster.offers.has_open() => {
            statements_beside_offers(text, roster, check, refused)
        }
        Content::Unread(refused) => free_statements(text, roster, check, refused),
        content => whole(content),
    }
}

/// While offers are open, no "yes" or objection may be taken for chat.
fn statements_beside_offers(
    text: &str,
    roster: &Roster,
    check: RuleCheck,
    refused: Unread,
) -> Vec<Statement> {
    let is_about_offers = |words: &str| passes(words, roster, may_be_answer);
    let mut statements = free_statements(text, roster, check, refused);
    let mut has_lost_yes = false;
    for Statement { span, content } in &mut statements {
        let words = &text[span.clone()];
        match content {
            Content::Chat if is_about_offers(words) => *content = Content::Answer(Answer::Unclear),
            // "Yes, and send the hussars to K4."
            Content::Orders(_) | Content::Unread(_) => {
                has_lost_yes |= passes(words, roster, |cursor| cursor.sees("yes"))
            }
            _ => {}
        }
    }
    if has_lost_yes {
        statements.push(Statement {
            span: 0..text.len(),
            content: Content::Answer(Answer::Unclear),
        });
    }
    statements
}

/// The name and the words, in a line of the form `to NAME: words`.
pub fn as_message(line: &str) -> Option<(&str, &str)> {
    let (address, text) = line.trim().split_once(':')?;
    let (first_word, name) = address.split_once(char::is_whitespace)?;
    let is_address = first_word.eq_ignore_ascii_case("to") && address.len() <= MAX_ADDRESS_BYTES;
    is_address.then(|| (name.trim(), text.trim()))
}

fn unread(mistake: Mistake, units: impl IntoIterator<Item = UnitId>) -> Content {
    Content::Unread(Unread {
        mistake,
        readings: Vec::new(),
        units: units.into_iter().collect(),
    })
}

/// What the words say if they are tidy, and otherwise the first mistake in them.
pub fn tidy_content(words: &str, roster: &Roster) -> Content {
    let read = |cursor: &mut Cursor| {
        if let Some(request) = request(cursor)? {
            return Ok(request);
        }
        let ParsedLine { sentences, named } = ParsedLine::read(cursor);
        Ok(match sentences {
            Err(mistake) => unread(mistake, named),
            Ok(sentences) => Content::Orders(ReadOrders {
                sentences,
                words: without_comment(words).trim_end().to_owned(),
                is_as_typed: true,
                notes: Vec::new(),
            }),
        })
    };
    with_cursor(words, roster, read)
        .flatten()
        .unwrap_or_else(|mistake| unread(mistake, []))
}

/// Whatever a line can say that is not an order to troops.
fn request(cursor: &mut Cursor) -> Result<Option<Content>, Mistake> {
    if let Some(signal) = peek_signal(cursor) {
        return Ok(Some(Content::Signal(signal)));
    }
    match answer(cursor) {
        // With nothing on offer, a bare "yes" is talk.
        Some(Answer::AllBut(_)) if !cursor.roster.offers.has_open() => {
            return Ok(Some(Content::Chat));
        }
        Some(answer) => return Ok(Some(Content::Answer(answer))),
        None => {}
    }
    if let Some(alarm) = cursor.attempt(alarm)? {
        return Ok(Some(Content::Alarm(alarm)));
    }
    Ok(naming(cursor)?.map(Content::Group))
}

/// For a line that the grammar, or else the rules, have `refused` as it stands.
pub fn free_statements(
    text: &str,
    roster: &Roster,
    check: RuleCheck,
    refused: Unread,
) -> Vec<Statement> {
    let passages = passages(text, roster, check);
    if passages.len() <= 1 {
        let passage = passages.into_iter().next().unwrap_or(Passage {
            span: 0..text.len(),
            verdict: Verdict::Chat,
            has_subject: false,
        });
        return vec![statement_of(passage, text, roster, refused)];
    }
    let mut statements = Vec::new();
    for passage in passages {
        let span = passage.span.clone();
        let typed = &text[span.clone()];
        statements.push(match tidy_content(typed, roster) {
            Content::Unread(mut refused) => {
                refused.mistake.span =
                    span.start + refused.mistake.span.start..span.start + refused.mistake.span.end;
                statement_of(passage, text, roster, refused)
            }
            // "Wait. I forgot." Only a whole line may hold the turn up, give the battle up or name a group.
            Content::Signal(Signal::Wait) => Statement {
                span,
                content: Content::Chat,
            },
            Content::Signal(Signal::Withdraw) | Content::Group(_) => {
                let mistake = Mistake::new(
                    span.clone(),
                    "this counts only alone on a line",
                    "Give it a line of its own.",
                );
                Statement {
                    span,
                    content: unread(mistake, []),
                }
            }
            Content::Orders(_) => {
                let cause = "this could not be read";
                let refused = Unread {
                    mistake: Mistake::new(
                        span.start..span.start,
                        cause,
                        "Give it a line of its own.",
                    ),
                    readings: Vec::new(),
                    units: BTreeSet::new(),
                };
                statement_of(passage, text, roster, refused)
            }
            content => Statement { span, content },
        });
    }
    statements
}

/// `refused` is what the grammar made of the passage as it was typed.
fn statement_of(passage: Passage, text: &str, roster: &Roster, refused: Unread) -> Statement {
    let Passage { span, verdict, .. } = passage;
    let typed = &text[span.clone()];
    let content = match verdict {
        _ if roster.is_request(typed) || roster.is_heading(typed) => Content::Unread(refused),
        Verdict::Chat if passes(typed, roster, is_only_condition) => {
            let remedy = "Put it on the same line as its order.";
            unread(
                Mistake::new(span.clone(), "this condition has no order with it", remedy),
                [],
            )
        }
        Verdict::Chat => Content::Chat,
        Verdict::Read { tidy, notes } => match tidy_content(&tidy, roster) {
            Content::Orders(orders) => Content::Orders(ReadOrders {
                is_as_typed: false,
                notes: notes
                    .into_iter()
                    .map(|note| text[note].to_owned())
                    .collect(),
                ..orders
            }),
            Content::Unread(Unread { mistake, units, .. })
                if mistake.cause != refused.mistake.cause =>
            {
                unread(
                    Mistake {
                        span: span.clone(),
                        ..mistake
                    },
                    units,
                )
            }
            _ => Content::Unread(refused),
        },
        Verdict::Doubtful {
            mistake,
            readings,
            mut units,
        } => {
            let is_subject_lost = units.is_empty() && !refused.units.is_empty();
            let mistake = if is_subject_lost || is_more_telling(&refused, &mistake, &readings, text)
            {
                refused.mistake
            } else {
                mistake
            };
            units.extend(refused.units);
            Content::Unread(Unread {
                mistake,
                readings,
                units,
            })
        }
    };
    Statement { span, content }
}

fn is_only_condition(cursor: &mut Cursor) -> bool {
    if !cursor.eat("if|when|unless|until") || condition(cursor).is_err() {
        return false;
    }
    cursor.eat_mark(",.:");
    cursor.is_done()
}

/// Where the grammar has got as far as `english` did, it knows better what should stand there.
fn is_more_telling(refused: &Unread, other: &Mistake, readings: &[String], text: &str) -> bool {
    let span = &refused.mistake.span;
    let is_before_colon = text
        .get(span.end..)
        .is_some_and(|rest| rest.starts_with(':'));
    let has_subject = !refused.units.is_empty() || is_before_colon;
    let is_same_word = span.start == other.span.start && readings.is_empty();
    let is_further = span.start >= other.span.start && other.cause.ends_with(DOES_NOT_FIT);
    let is_cut_short = span.start >= text.len();
    has_subject && (is_same_word || is_further || is_cut_short)
}

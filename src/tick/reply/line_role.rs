//! Decides whether one line of a reply goes to the order reader, from what it says and from the
//! lines round it.

use super::signature::{MailPart, is_capitalised, is_street_or_motto};
use crate::orders::{Likeness, Roster, is_sequel};

/// Words that show a line to be talk between people.
const PERSONAL_WORDS: &[&str] = &[
    "i", "you", "your", "me", "thanks", "thank", "sorry", "please",
];
const BATTLE_WORDS: &[&str] = &[
    "enemy", "charged", "charging", "within", "losses", "flank", "flanked", "fire", "fired",
    "range",
];
/// Words that begin a limit on an order.
const LIMIT_OPENERS: &[&str] = &[
    "if",
    "when",
    "unless",
    "until",
    "otherwise",
    "then",
    "once",
    "only",
    "except",
    "provided",
];
/// Words that make a limit of a line that begins with "and" or "but".
const LIMIT_WORDS: &[&str] = &["if", "when", "unless", "until", "then", "not"];

pub enum LineRole {
    /// An order, a part of one, or an attempt at one.
    Order,
    /// It reads as an order, but stands in a signature and is written as a name is.
    OrderOrName,
    Chat,
}

/// What stands round a line.
pub struct NearbyLines<'a> {
    pub has_line_above: bool,
    /// The line directly above, if it was taken for an order.
    pub order_above: Option<&'a str>,
    /// The line directly below.
    pub below: Option<&'a str>,
    /// The next line, whether or not there is a gap before it.
    pub next: Option<&'a str>,
    pub part: MailPart,
}

pub fn role_of(line: &str, around: &NearbyLines, roster: &Roster) -> LineRole {
    if line.starts_with('#') {
        return LineRole::Chat;
    }
    if roster.is_heading(line) {
        let has_orders_under_it = around
            .next
            .is_some_and(|next| !roster.has_own_subject(next));
        return if has_orders_under_it {
            LineRole::Order
        } else {
            LineRole::Chat
        };
    }
    let likeness = roster.likeness(line);
    if likeness == Likeness::Chat {
        let is_under_heading = around
            .order_above
            .is_some_and(|above| roster.is_heading(above));
        let is_told_more = around.order_above.is_some() && roster.orders_them(line);
        if is_under_heading || is_told_more || qualifies_an_order(line, around, roster) {
            return LineRole::Order;
        }
        return LineRole::Chat;
    }

    // It looks like an order, but so can a line of an address or a signature.
    if !could_be_in_a_signature(line, around, roster) {
        return LineRole::Order;
    }
    if is_street_or_motto(line, around.part) {
        return LineRole::Chat;
    }
    let is_written_as_name = around.part == MailPart::Signature && is_capitalised(line);
    if !is_written_as_name {
        LineRole::Order
    } else if likeness == Likeness::Order {
        LineRole::OrderOrName
    } else {
        LineRole::Chat
    }
}

/// Whether a line stands under a sign-off or among chat, with no plain order next to it.
fn could_be_in_a_signature(line: &str, around: &NearbyLines, roster: &Roster) -> bool {
    let has_chat_above = around.has_line_above && around.order_above.is_none();
    let has_chat_below = around
        .below
        .is_some_and(|below| roster.likeness(below) == Likeness::Chat);
    if around.part == MailPart::Body && !has_chat_above && !has_chat_below {
        return false;
    }
    for neighbour in [around.order_above, around.below].into_iter().flatten() {
        let is_plain_order =
            roster.has_own_subject(neighbour) && !is_street_or_motto(neighbour, around.part);
        // With chat below, it takes an order that is itself written as a name is.
        if is_plain_order && (!has_chat_below || is_capitalised(neighbour)) {
            return false;
        }
    }
    roster.signal(line).is_none()
}

/// Whether a line that is no order by itself limits or adds to the one that it touches, which must
/// then not pass as if it were whole.
fn qualifies_an_order(line: &str, around: &NearbyLines, roster: &Roster) -> bool {
    let lower = line.to_lowercase();
    let words: Vec<&str> = lower
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    let has_any = |choices: &[&str]| words.iter().any(|word| choices.contains(word));
    if has_any(PERSONAL_WORDS) || line.ends_with(['?', '!']) {
        return false;
    }
    if is_sequel(line) && has_any(BATTLE_WORDS) {
        return true;
    }
    let is_limit = match words.first() {
        Some(&("and" | "but")) => has_any(LIMIT_WORDS),
        Some(&"not") => roster.names_own_troops(line),
        Some(first) => LIMIT_OPENERS.contains(first),
        None => false,
    };
    let follows_order = around
        .order_above
        .is_some_and(|above| roster.signal(above).is_none());
    let leads_to_order = line.ends_with([',', ':'])
        && around
            .below
            .is_some_and(|below| roster.has_own_subject(below));
    is_limit && (follows_order || leads_to_order)
}

//! Decides whether one line of a reply goes to the order reader, from what it says and from the lines round it.

use super::signature::{is_capitalised, is_only_a_name};
use crate::orders::{Likeness, Roster, is_sequel};

pub enum Role {
    /// An order, a part of one, or an attempt at one.
    Order,
    /// It reads as an order, but stands in a signature and is written as a name is.
    OrderOrName,
    Chat,
}

pub struct Neighbours<'a> {
    pub has_line_above: bool,
    /// That line, if it was taken for an order.
    pub order_above: Option<&'a str>,
    /// The line directly below, and the next whether or not there is a gap before it.
    pub below: Option<&'a str>,
    pub next: Option<&'a str>,
    /// Whether a sign-off has come before.
    pub is_signed: bool,
}

pub fn role(line: &str, around: &Neighbours, roster: &Roster) -> Role {
    let order_if = |is_order| if is_order { Role::Order } else { Role::Chat };
    if line.starts_with('#') {
        return Role::Chat;
    }
    if roster.is_heading(line) {
        return order_if(around.next.is_some_and(|next| !roster.has_own_subject(next)));
    }
    let likeness = roster.likeness(line);
    if likeness == Likeness::Chat {
        let is_under_heading = around.order_above.is_some_and(|above| roster.is_heading(above));
        return order_if(is_under_heading || qualifies_an_order(line, around, roster));
    }
    let has_chat_below = around.below.is_some_and(|below| roster.likeness(below) == Likeness::Chat);
    let is_like_this = |other: &str| {
        let is_plain_order = roster.has_own_subject(other) && !is_only_a_name(other, around.is_signed);
        is_plain_order && (!has_chat_below || is_capitalised(other))
    };
    let is_among_orders = around.order_above.into_iter().chain(around.below).any(is_like_this);
    let is_among_chat = has_chat_below || (around.has_line_above && around.order_above.is_none());
    if is_among_orders || roster.signal(line).is_some() || !(around.is_signed || is_among_chat) {
        Role::Order
    } else if is_only_a_name(line, around.is_signed) {
        Role::Chat
    } else if around.is_signed && is_capitalised(line) {
        if likeness == Likeness::Order { Role::OrderOrName } else { Role::Chat }
    } else {
        Role::Order
    }
}

/// Whether a line that is no order by itself limits or adds to the one that it touches, which must then not pass as
/// if it were whole.
fn qualifies_an_order(line: &str, around: &Neighbours, roster: &Roster) -> bool {
    let lower = line.to_lowercase();
    let words: Vec<&str> = lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has = |choices: &str| choices.split(' ').any(|choice| words.contains(&choice));
    let starts_with = |choices: &str| choices.split(' ').any(|choice| words.first() == Some(&choice));
    if has("i you your me thanks thank sorry please") || line.ends_with(['?', '!']) {
        return false;
    }
    let is_about_war = has("enemy charged charging within losses flank flanked fire fired range");
    let leads_on = line.ends_with([',', ':']) && around.below.is_some_and(|below| roster.has_own_subject(below));
    let follows_order = around.order_above.is_some_and(|above| roster.signal(above).is_none());
    let is_limit = starts_with("if when unless until otherwise then once only except provided")
        || (starts_with("and but") && has("if when unless until then not"))
        || (starts_with("not") && crate::orders::names_own_troops(line, roster));
    (is_sequel(line) && is_about_war) || (is_limit && (follows_order || leads_on))
}

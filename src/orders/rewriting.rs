//! Puts tidy words in place of free ones, in orders that are still being written.

use super::joining::{JoinedOrder, join_lines};
use super::roster::Roster;
use super::sheet::Sheet;
use super::statement::{Content, Statement, statements};
use crate::id::UnitId;

/// The `text` that `sheet` was read from, with an offered reading in place of the words that were in doubt.
pub fn with_offer_written_out(text: &str, reading: &str, sheet: &Sheet, roster: &Roster) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let mut open = sheet
        .offers
        .open()
        .filter(|line| line.offers.iter().any(|offer| offer.words == reading));
    let orders = join_lines(text.lines().enumerate(), roster);
    let found = open.find_map(|line| {
        let position = orders
            .iter()
            .position(|order| order.text.contains(&line.words))?;
        Some((position, &line.words))
    });
    if let Some((position, doubtful)) = found {
        let order = &orders[position];
        let stop = if order.text.trim_end().ends_with(doubtful) {
            ""
        } else {
            "."
        };
        let words = order
            .text
            .replacen(doubtful, &format!("{reading}{stop}"), 1);
        replace(&mut lines, order, vec![words], orders.get(position + 1));
    }
    lines.join("\n")
}

/// Puts `words` where the lines of an order were. If the `next` order is under a heading, it stays so.
fn replace(
    lines: &mut Vec<String>,
    order: &JoinedOrder,
    mut words: Vec<String>,
    next: Option<&JoinedOrder>,
) {
    let numbers: Vec<usize> = order.line_numbers().collect();
    if let (Some(&first), Some(&last)) = (numbers.first(), numbers.last()) {
        words.extend(next.and_then(JoinedOrder::heading).map(str::to_owned));
        lines.splice(first..=last, words);
    }
}

/// The text with any free English that orders the unit put into tidy words, so that its clauses can be told apart.
pub fn tidied_for(unit: UnitId, text: &str, roster: &Roster) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let orders = join_lines(text.lines().enumerate(), roster);
    for (position, order) in orders.iter().enumerate().rev() {
        let mut passages = Vec::new();
        let mut is_for_unit = false;
        for Statement { span, content } in statements(&order.text, roster, &|_, _| Ok(())) {
            match content {
                Content::Orders(orders) if !orders.is_as_typed => {
                    let mut subjects = orders.sentences.iter().map(|sentence| &sentence.subject);
                    is_for_unit |=
                        subjects.any(|subject| subject.lists(unit) || subject.rest.is_some());
                    passages.push(orders.words);
                }
                _ => passages.push(order.text[span].to_owned()),
            }
        }
        if is_for_unit {
            replace(&mut lines, order, passages, orders.get(position + 1));
        }
    }
    lines.join("\n")
}

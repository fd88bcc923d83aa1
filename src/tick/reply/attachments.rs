//! Judges whether a part of a mail that cannot be read is where its orders are.

use super::sorted::SortedReply;
use crate::email::{Content, Unreadable};
use crate::error::{Fault, Mistake};
use crate::orders::Roster;

const MAX_PARTS_NOTED: usize = 5;

/// Strands each unreadable part that may well hold orders, and lists other files as passed over.
pub fn note_unreadable_parts(reply: &mut SortedReply, content: &Content, roster: &Roster) {
    for part in content.unreadable.iter().take(MAX_PARTS_NOTED) {
        match part {
            // Outlook's rich text repeats the plain text in winmail.dat, when there is any.
            Unreadable::RichText if has_orders_or_commands(reply) => {}
            Unreadable::RichText => {
                let remedy = "Outlook sent your mail as Rich Text. Choose Format Text, then HTML \
                              or Plain Text, and send it again.";
                reply
                    .misplaced_orders
                    .push(unreadable_fault("winmail.dat", remedy));
            }
            Unreadable::Sealed => {
                let remedy = "Galloper cannot open S/MIME or PGP encryption. Turn it off, and \
                              send your mail again.";
                reply
                    .misplaced_orders
                    .push(unreadable_fault("(encrypted text)", remedy));
            }
            Unreadable::File(name) if may_hold_orders(name, reply, content, roster) => {
                let remedy = "Type any orders in the mail itself, or attach them as plain text.";
                reply.misplaced_orders.push(unreadable_fault(name, remedy));
            }
            Unreadable::File(name) => {
                reply
                    .passed_over
                    .push(format!("(attached, and not opened) {name}"));
            }
        }
    }
}

fn has_orders_or_commands(reply: &SortedReply) -> bool {
    !reply.orders.is_empty() || !reply.commands.is_empty()
}

fn may_hold_orders(
    file_name: &str,
    reply: &SortedReply,
    content: &Content,
    roster: &Roster,
) -> bool {
    let mut about_attachments = reply
        .passed_over
        .iter()
        .filter(|line| mentions(line, "attach"));
    if reply.orders_a_unit(roster) {
        // Beside orders that can be read, it takes both the file's name and a line about it.
        return mentions(file_name, "orders") && about_attachments.next().is_some();
    }
    let is_announced = about_attachments.any(|line| mentions(line, "order"));
    let is_all_there_is = !has_orders_or_commands(reply) && content.text.trim().is_empty();
    mentions(file_name, "order") || is_announced || is_all_there_is
}

fn mentions(text: &str, word: &str) -> bool {
    text.to_lowercase().contains(word)
}

fn unreadable_fault(name: &str, remedy: &str) -> Fault {
    // It is on no line of the mail, and those are numbered from 1.
    Mistake::new(0..name.len(), "this attachment cannot be read", remedy).locate(name, 0)
}

//! Judges whether a part of a mail that cannot be read is where its orders are.

use super::split_reply::Reply;
use crate::email::{Content, Unreadable};
use crate::error::{Fault, Mistake};

/// The fault for a part of a mail that cannot be read, if the orders may well be in it. `has_orders` says whether the
/// rest of the mail orders any unit.
pub fn lost_orders(unreadable: &Unreadable, content: &Content, reply: &Reply, has_orders: bool) -> Option<Fault> {
    let (name, remedy) = match unreadable {
        // Outlook's rich text repeats the plain text in winmail.dat, when there is any.
        Unreadable::RichText if !reply.orders.is_empty() || !reply.requests.is_empty() => return None,
        Unreadable::RichText => (
            "winmail.dat",
            "Outlook sent your mail as Rich Text. Choose Format Text, then HTML or Plain Text, and send it again.",
        ),
        Unreadable::Sealed => (
            "(encrypted text)",
            "Galloper cannot open S/MIME or PGP encryption. Turn it off, and send your mail again.",
        ),
        Unreadable::File(name) => {
            let speaks_of_orders = |text: &str| text.to_lowercase().contains("order");
            let is_announced =
                reply.passed_over.iter().any(|line| speaks_of_orders(line) && line.to_lowercase().contains("attach"));
            let is_all_there_is =
                reply.orders.is_empty() && reply.requests.is_empty() && content.text.trim().is_empty();
            let is_pointed_to = name.to_lowercase().contains("orders")
                && reply.passed_over.iter().any(|line| line.to_lowercase().contains("attach"));
            let may_hold_all = !has_orders && (speaks_of_orders(name) || is_announced || is_all_there_is);
            if !is_pointed_to && !may_hold_all {
                return None;
            }
            (name.as_str(), "Type any orders in the mail itself, or attach them as plain text.")
        }
    };
    Some(Mistake::new(0..name.len(), "this attachment cannot be read", remedy).locate(name, 0))
}

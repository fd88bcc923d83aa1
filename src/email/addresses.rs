//! Checks email addresses, and tells whether two of them belong to the same person.

use lettre::Address;
use lettre::message::Mailbox;

use crate::error::{Error, Result};

/// Checks an address, and takes it out of a form such as `Ann <ann@example.org>`.
pub fn address(text: &str) -> Result<Address> {
    match text.trim().parse::<Mailbox>() {
        Ok(mailbox) => Ok(mailbox.email),
        Err(_) => Err(Error::new(
            format!("\"{text}\" is not an email address"),
            "Write it like ann@example.org.",
        )),
    }
}

/// The mailbox to which an address is delivered, and the tag after its "+".
pub fn mailbox_and_tag(address: &str) -> Option<(String, Option<String>)> {
    let lower = address.to_lowercase();
    let (local, domain) = lower.rsplit_once('@')?;
    let (name, tag) = match local.split_once('+') {
        Some((name, tag)) => (name, Some(tag.to_owned())),
        None => (local, None),
    };
    let mailbox = match domain {
        // Gmail ignores the dots in a name.
        "gmail.com" | "googlemail.com" => format!("{}@gmail.com", name.replace('.', "")),
        _ => format!("{name}@{domain}"),
    };
    Some((mailbox, tag))
}

/// Whether mail from `from` is from the player who is registered as `registered`. People sign up as
/// `ann+war@example.org`, and their client then answers as `ann@example.org`. Two different tags
/// are two people.
pub fn is_same_person(from: &str, registered: &str) -> bool {
    let Some((from_mailbox, from_tag)) = mailbox_and_tag(from) else {
        return false;
    };
    let Some((registered_mailbox, registered_tag)) = mailbox_and_tag(registered) else {
        return false;
    };
    let tags_agree = from_tag == registered_tag || from_tag.is_none() || registered_tag.is_none();
    from_mailbox == registered_mailbox && tags_agree
}

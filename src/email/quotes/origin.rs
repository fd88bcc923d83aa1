//! Says where each line of a reply came from, by checking what looks old against earlier mail.

use super::headers::find_headers;
use super::our_mail::{find_our_mails, lines_typed_inside};
use super::regions::{ReplyRegion, find_regions};
use super::reply::ReplyText;
use super::thread::Thread;

/// The most mails of ours in one reply that are compared with what we sent.
const MAX_COMPARED_MAILS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Typed for this mail, where a reply belongs.
    New,
    /// It stands among old text, but is not known to be old.
    Misplaced,
    /// From an earlier mail of the player's.
    Earlier,
    /// From a mail of ours, or put there by the client.
    NotTheirs,
}

/// The origin of each line. `is_old` says that the whole text is an earlier mail, as an attached
/// one is.
pub fn origins(lines: &[&str], is_old: bool, thread: &dyn Thread) -> Vec<Origin> {
    let reply = ReplyText::new(lines, thread);
    let headers = find_headers(lines, thread);
    let our_mails = find_our_mails(lines, &headers);
    let default_region = if is_old {
        ReplyRegion::Old { is_certain: true }
    } else {
        ReplyRegion::New
    };
    let regions = find_regions(&reply, default_region, &our_mails, headers);

    let mut origins: Vec<Origin> = regions
        .iter()
        .enumerate()
        .map(|(number, &region)| origin_of(&reply, number, region))
        .collect();
    for mail in our_mails.iter().take(MAX_COMPARED_MAILS) {
        for number in lines_typed_inside(&reply, mail) {
            origins[number] = Origin::Misplaced;
        }
    }
    origins
}

fn origin_of(reply: &ReplyText, number: usize, region: ReplyRegion) -> Origin {
    let is_certainly_old = match region {
        ReplyRegion::New => return Origin::New,
        ReplyRegion::Header | ReplyRegion::Ours => return Origin::NotTheirs,
        ReplyRegion::Old { is_certain } => is_certain,
    };
    let Some(line) = reply.line_in_context(number) else {
        return Origin::NotTheirs;
    };
    // A player may well give last turn's order again, under a heading that only looks like a
    // header.
    let is_from_their_mail = reply
        .their_mails()
        .iter()
        .filter(|earlier| is_certainly_old || earlier.mail.is_of_this_round)
        .any(|earlier| earlier.text.has_line(&line));
    if is_from_their_mail {
        Origin::Earlier
    } else if reply.our_recent_mail().has_line(&line) {
        Origin::NotTheirs
    } else {
        Origin::Misplaced
    }
}

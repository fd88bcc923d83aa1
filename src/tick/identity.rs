//! Ties a mail to a commander, by the reply key in it or by its sender's address.

use crate::email::{ReplyKey, is_same_person};
use crate::error::Result;
use crate::game::Record;
use crate::history::Mail;
use crate::id::CommanderId;
use crate::store::Secrets;

/// The reply key that a commander's mail carries in that round. It changes with the seat's player.
pub fn reply_token(
    record: &Record,
    secrets: &Secrets,
    commander: CommanderId,
    round: u32,
) -> ReplyKey {
    let player = record.state.seats.players.get(&commander);
    let tenure = player.map_or(0, |player| player.tenure);
    ReplyKey::new(
        &record.dir.name,
        round,
        &format!("{commander}/{tenure}"),
        &secrets.keys,
    )
}

/// The commander whose reply key this is.
pub fn commander_with_key(record: &Record, reply_key: &ReplyKey) -> Result<Option<CommanderId>> {
    let secrets = record.dir.secrets()?;
    let has_key = |commander: &CommanderId| {
        reply_token(record, &secrets, *commander, reply_key.round).key == reply_key.key
    };
    Ok(record.state.correspondents().find(has_key))
}

/// The commander who plays from that address. An exact match beats another form of the address.
pub fn commander_with_address(record: &Record, from: &str) -> Option<CommanderId> {
    find_by_address(record, |address| address.eq_ignore_ascii_case(from))
        .or_else(|| find_by_address(record, |address| is_same_person(from, address)))
}

/// The first commander whose address passes the test.
pub fn find_by_address(record: &Record, test: impl Fn(&str) -> bool) -> Option<CommanderId> {
    let state = &record.state;
    state.correspondents().find(|&commander| {
        let address = state.player(commander).address;
        address.is_some_and(|address| test(&address))
    })
}

/// The mail that the log has from a commander, the latest first.
pub fn mail_from(record: &Record, commander: CommanderId) -> impl Iterator<Item = &Mail> {
    let commits = record.commits.iter().rev();
    let mails = commits.filter_map(|commit| commit.private.as_ref()?.mail.as_ref());
    mails.filter(move |mail| mail.from == commander)
}

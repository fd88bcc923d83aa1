//! After a game is restored from a backup, finds the mail whose effects were lost with its log.

use super::context::TickContext;
use super::mail_store::MailFolder;
use crate::email::Incoming;
use crate::error::Result;
use crate::game::Record;

/// Puts back in the queue the mail for a game's open round that has been read, but that its log
/// knows nothing of. Mail that was once held stays as the umpire left it.
pub fn requeue_lost_mail(context: &mut TickContext, name: &str) -> Result<()> {
    let state = Record::read(context.home, name)?.state;
    let Some(round) = &state.round else {
        return Ok(());
    };
    let store = &mut context.mail_store;
    for id in store.ids_in(MailFolder::Read) {
        let raw = store.read(MailFolder::Read, &id)?;
        if let Some(mail) = Incoming::parse(&raw)
            && let Some(reply_key) = mail.reply_key()
            && reply_key.game == name
            && round.takes_key_of(reply_key.round)
            && !state.mail.received.contains(&mail.id)
            && !store.was_held(&id)?
        {
            store.move_mail(&id, MailFolder::Read, MailFolder::Waiting)?;
        }
    }
    Ok(())
}

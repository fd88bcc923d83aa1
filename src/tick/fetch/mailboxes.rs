//! Reads each mailbox that the settings name, from where the last tick left off.
//!
//! The index remembers what has been seen, but that holds only within one *era*. A new era begins
//! if the `mail` folder is put back to an earlier state, and then every mailbox is read afresh.

use jiff::Timestamp;

use super::filter::GameMailFilter;
use super::missed::{AwaitedMail, report_missed};
use crate::dice::Digest;
use crate::email::{INBOX, ImapCursor, MailServer, Mailbox, Missed, read_spool};
use crate::error::{Error, Result};
use crate::tick::context::TickContext;

/// Where the index keeps the journal's length at the last fetch, and the name of the era.
const ERA_KEY: &str = "era";

/// Fails if a whole mailbox could not be read. Otherwise it returns the single mails that could
/// not, and are still worth waiting for.
pub fn fetch_mail(context: &mut TickContext) -> Result<Vec<AwaitedMail>> {
    let games_by_mail = context
        .hints
        .values()
        .filter(|hint| !hint.addresses.is_empty());
    let Some(first_game_began) = games_by_mail.map(|hint| hint.began).min() else {
        return Ok(Vec::new());
    };
    let era = current_era(context);
    let account = context.config.mail.clone();
    let now = context.now();

    // Every mailbox is tried, even if one fails.
    let mut results = Vec::new();
    for path in [account.maildir, account.mbox].into_iter().flatten() {
        let mut filter =
            GameMailFilter::new(context.home, &context.hints, &mut context.mail_store, now);
        results.push(read_spool(&path, &era, &mut context.index, &mut filter));
    }
    if let Some(server) = &account.imap {
        results.push(fetch_by_imap(
            context,
            server,
            &era,
            first_game_began.min(now),
        ));
    }
    let length = journal_length(context);
    context.index.set(ERA_KEY, &(length, era));

    let mut all_missed = Vec::new();
    for result in results {
        all_missed.extend(result?);
    }
    let mut awaited = Vec::new();
    for missed in &all_missed {
        awaited.extend(report_missed(context, missed)?);
    }
    Ok(awaited)
}

/// Has the next tick look at the whole of each mailbox again.
pub fn forget_what_was_seen(context: &mut TickContext) {
    context.index.set(ERA_KEY, &());
}

/// The journal only grows, so if it has shrunk then `mail` has been put back.
fn current_era(context: &TickContext) -> String {
    match context.index.get::<(u64, String)>(ERA_KEY) {
        Some((length, era)) if length <= journal_length(context) => era,
        _ => format!("{:.8}", Digest::random()),
    }
}

fn journal_length(context: &TickContext) -> u64 {
    let metadata = context.mail_store.journal_path().metadata();
    metadata.map_or(0, |file| file.len())
}

/// Reads the inbox and the junk folders.
fn fetch_by_imap(
    context: &mut TickContext,
    server: &MailServer,
    era: &str,
    since: Timestamp,
) -> Result<Vec<Missed>> {
    let mut mailbox = Mailbox::open(server, context.config.address())?;
    let mut missed = fetch_folder(context, &mut mailbox, server, INBOX, era, since)?;

    // Game mail is seldom in a junk folder, so trouble with one stops nothing.
    let mut errors = Vec::new();
    match mailbox.junk_folders() {
        Ok(folders) => {
            for folder in folders {
                match fetch_folder(context, &mut mailbox, server, &folder, era, since) {
                    Ok(more) => missed.extend(more),
                    Err(error) => errors.push(error),
                }
            }
        }
        Err(error) => errors.push(error),
    }
    for error in &errors {
        report_unreadable_junk(context, error)?;
    }
    Ok(missed)
}

fn fetch_folder(
    context: &mut TickContext,
    mailbox: &mut Mailbox,
    server: &MailServer,
    folder: &str,
    era: &str,
    since: Timestamp,
) -> Result<Vec<Missed>> {
    let user = server.user.as_deref().unwrap_or(context.config.address());
    let key = format!("imap/{}/{user}/{folder}", server.host);
    let mut cursor = match context.index.get::<(String, ImapCursor)>(&key) {
        Some((cursor_era, cursor)) if cursor_era == era => cursor,
        _ => ImapCursor::default(),
    };
    let now = context.now();
    let mut filter =
        GameMailFilter::new(context.home, &context.hints, &mut context.mail_store, now);
    let fetched = mailbox.fetch(folder, &mut cursor, since, &mut filter);
    context.index.set(&key, &(era, cursor));
    fetched
}

/// Tells the umpire at most once a week.
fn report_unreadable_junk(context: &mut TickContext, error: &Error) -> Result<()> {
    let error = Error::new(
        format!("the junk folder cannot be read: {}", error.cause),
        "The games go on. Look there yourself for orders, and move any to the inbox.",
    );
    let week = context.now().strftime("%G-%V");
    context.report_trouble_once(format!("junk/{week}"), None, error)?;
    Ok(())
}

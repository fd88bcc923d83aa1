//! Mail that is in a mailbox but cannot be fetched. The umpire is told, and a round that may need
//! it waits for a while.

use jiff::{SignedDuration, Timestamp};

use crate::email::{Incoming, Missed};
use crate::error::{Error, Result};
use crate::game::Record;
use crate::tick::context::TickContext;
use crate::tick::identity::commander_with_address;
use crate::tick::mail_store::time_written;

/// How long a round waits for a mail, and how the umpire is told that.
struct WaitLimit {
    duration: SignedDuration,
    in_words: &'static str,
}

const WAIT_WITH_HEADERS: WaitLimit = WaitLimit {
    duration: SignedDuration::from_hours(24),
    in_words: "a day",
};
const WAIT_WITHOUT_HEADERS: WaitLimit = WaitLimit {
    duration: SignedDuration::from_hours(1),
    in_words: "an hour",
};

/// A mail that could not be fetched, and is still being waited for.
pub enum AwaitedMail {
    /// Not even its headers came, so it may be anybody's.
    Unknown,
    /// What its headers say.
    Known {
        from: Option<String>,
        game: Option<String>,
        written: Timestamp,
    },
}

impl AwaitedMail {
    fn of(missed: &Missed, now: Timestamp) -> Self {
        let Some(head) = &missed.head else {
            return Self::Unknown;
        };
        let Some(mail) = Incoming::parse(&head.raw) else {
            return Self::Unknown;
        };
        Self::Known {
            game: mail.reply_key().map(|reply_key| reply_key.game),
            written: time_written(&mail, head.time.unwrap_or(now)),
            from: mail.from,
        }
    }

    /// Whether to play the game's open round now might lose somebody's orders.
    pub fn holds_up(&self, record: &Record) -> bool {
        let Some(round) = &record.state.round else {
            return false;
        };
        let Self::Known {
            from,
            game,
            written,
        } = self
        else {
            return !round.missing().is_empty();
        };
        if game.as_ref().is_some_and(|game| *game != record.dir.name) {
            return false;
        }
        let sender = from
            .as_deref()
            .and_then(|from| commander_with_address(record, from));
        let Some(sender) = sender else {
            return false;
        };
        let latest_stored = round.status_of(sender).written;
        latest_stored.is_none_or(|stored| stored < *written)
    }
}

/// Tells the umpire of a mail that could not be fetched. Returns it if it is still to be waited
/// for.
pub fn report_missed(context: &mut TickContext, missed: &Missed) -> Result<Option<AwaitedMail>> {
    let now = context.now();
    let awaited = AwaitedMail::of(missed, now);
    let mut which = missed.place.clone();
    let (game, wait) = match &awaited {
        AwaitedMail::Unknown => (None, WAIT_WITHOUT_HEADERS),
        AwaitedMail::Known { from, game, .. } => {
            which += &format!(", from {:.100},", from.as_deref().unwrap_or_default());
            (game.as_deref(), WAIT_WITH_HEADERS)
        }
    };
    let cause = format!("{which} cannot be fetched: {}", missed.why);
    let remedy = format!(
        "Every tick tries again, and a turn that may need it waits up to {}. If it holds orders, \
         save it from your mail program and give it to `galloper receive`.",
        wait.in_words
    );
    let error = Error::new(cause, remedy).on_page(
        "Galloper keeps trying, and a turn that may need it waits a while. If it holds orders, \
         read it in your mail program, and enter them on the game's page.",
    );
    let first_missed =
        context.report_trouble_once(format!("missed/{}", missed.place), game, error)?;
    let is_still_awaited = now.duration_since(first_missed).abs() < wait.duration;
    Ok(is_still_awaited.then_some(awaited))
}

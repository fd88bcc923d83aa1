//! Collects mail from wherever the home is told to look, and keeps what belongs to a game.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};

use super::Office;
use super::hints::{Hints, keyless_game, seat_of};
use super::mail_store::{Arrived, MailStore, file_id};
use crate::dice::Digest;
use crate::email::{
    Arrival, Collector, Cursor, INBOX, Incoming, Mailbox, Missed, Nature, Server, mailbox_and_tag, read_spool,
};
use crate::error::{Error, Result};
use crate::game::Record;
use crate::store::Home;

/// How long a turn waits for a player's mail that is in the mailbox but cannot be fetched, and for one that may be
/// anybody's.
const WAIT_FOR_PLAYER: SignedDuration = SignedDuration::from_hours(24);
const WAIT_FOR_UNKNOWN: SignedDuration = SignedDuration::from_hours(1);

/// A mail that could not be fetched, and is still being waited for.
pub enum Awaited {
    Unknown,
    From { address: String, game: Option<String>, written: Timestamp },
}

impl Awaited {
    /// Whether to play the game's open round now might lose somebody's orders.
    pub fn holds_up(&self, record: &Record) -> bool {
        let Some(round) = &record.state.round else { return false };
        match self {
            Self::Unknown => !round.missing().is_empty(),
            Self::From { game: Some(game), .. } if *game != record.dir.name => false,
            Self::From { address, written, .. } => seat_of(record, address)
                .is_some_and(|seat| round.desk(seat).written.is_none_or(|stored| stored < *written)),
        }
    }
}

/// When a mail was written, as far as that can be believed.
pub fn written(mail: &Incoming, arrived: Timestamp) -> Timestamp {
    mail.date.map_or(arrived, |date| date.min(arrived))
}

/// Picks game mail out of a mailbox that may be the umpire's own.
struct Sieve<'a> {
    home: &'a Home,
    games: &'a Hints,
    /// Those of all the players, so that a stranger's mail need not be held against each game.
    mailboxes: HashSet<String>,
    mail_store: &'a mut MailStore,
    now: Timestamp,
}

impl<'a> Sieve<'a> {
    fn new(home: &'a Home, games: &'a Hints, mail_store: &'a mut MailStore, now: Timestamp) -> Self {
        let addresses = games.values().flat_map(|hint| &hint.addresses);
        let mailboxes = addresses.filter_map(|address| mailbox_and_tag(address)).map(|(mailbox, _)| mailbox).collect();
        Self { home, games, mailboxes, mail_store, now }
    }

    fn may_be_a_player(&self, address: &str) -> bool {
        mailbox_and_tag(address).is_some_and(|(mailbox, _)| self.mailboxes.contains(&mailbox))
    }

    /// Such mail is kept whatever its date, since its sender's clock may be wrong.
    fn has_key_of_a_game(&self, mail: &Incoming) -> bool {
        mail.token().is_some_and(|token| self.home.game(&token.game).is_ok())
    }
}

impl Collector for Sieve<'_> {
    fn wants(&self, head: &Arrival) -> bool {
        let Some(mail) = Incoming::parse(&head.raw) else { return false };
        let written = written(&mail, head.time.unwrap_or(self.now));
        let mut games = self.games.values().filter(|hint| hint.had_begun(written));
        let answers_ours = mail.references.iter().any(|id| id.starts_with("galloper."));
        match mail.nature {
            Nature::Ours => false,
            _ if answers_ours || self.has_key_of_a_game(&mail) => true,
            Nature::Bounce => games.next().is_some(),
            _ => mail.from.is_some_and(|from| self.may_be_a_player(&from) && games.any(|hint| hint.has_player(&from))),
        }
    }

    fn keep(&mut self, arrival: Arrival) -> Result<()> {
        let Some(mail) = Incoming::parse(&arrival.raw) else { return Ok(()) };
        if self.mail_store.has(&file_id(&mail.id)) {
            return Ok(());
        }
        let written = written(&mail, arrival.time.unwrap_or(self.now));
        let is_game_mail = match mail.token() {
            Some(_) => self.has_key_of_a_game(&mail),
            None => keyless_game(self.home, self.games, &mail, written).is_some(),
        };
        if is_game_mail { admit(self.mail_store, &arrival, Some(&mail), self.now) } else { Ok(()) }
    }
}

/// Stores a mail, unless it is known already or is our own.
pub fn admit(mail_store: &mut MailStore, arrival: &Arrival, mail: Option<&Incoming>, now: Timestamp) -> Result<()> {
    let id = file_id(&mail.map_or_else(|| Digest::of(&arrival.raw), |mail| mail.id));
    if mail_store.has(&id) || mail.is_some_and(|mail| mail.nature == Nature::Ours) {
        return Ok(());
    }
    let arrived = Arrived { time: arrival.time.map_or(now, |time| time.min(now)), is_cut: arrival.is_cut, serial: 0 };
    mail_store.store(&id, &arrival.raw, arrived, now)
}

impl Office<'_> {
    /// Fails if a whole mailbox could not be read. Otherwise it returns the single mails that could not.
    pub(super) fn fetch(&mut self) -> Result<Vec<Awaited>> {
        let by_mail = self.games.values().filter(|hint| !hint.addresses.is_empty());
        let Some(since) = by_mail.map(|hint| hint.began).min() else { return Ok(Vec::new()) };
        let (era, account, now) = (self.era(), self.config.mail.clone(), (self.clock)());
        let mut results = Vec::new();
        for path in [account.maildir, account.mbox].into_iter().flatten() {
            let mut sieve = Sieve::new(self.home, &self.games, &mut self.mail_store, now);
            results.push(read_spool(&path, &era, &mut self.index, &mut sieve));
        }
        if let Some(server) = &account.imap {
            results.push(self.fetch_by_imap(server, &era, since.min(now)));
        }
        self.index.set("era", &(self.journal_length(), era));
        let mut awaited = Vec::new();
        for missed in results.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            awaited.extend(self.note_missed(&missed)?);
        }
        Ok(awaited)
    }

    fn journal_length(&self) -> u64 {
        self.mail_store.journal_path().metadata().map_or(0, |file| file.len())
    }

    /// What has been seen holds only within one era. Another begins if `mail` is put back to an earlier state.
    fn era(&self) -> String {
        match self.index.get::<(u64, String)>("era") {
            Some((length, era)) if length <= self.journal_length() => era,
            _ => format!("{:.8}", Digest::random()),
        }
    }

    /// Has the next pass look at the whole of each mailbox again.
    pub(super) fn forget_what_was_seen(&mut self) {
        self.index.set("era", &());
    }

    fn fetch_by_imap(&mut self, server: &Server, era: &str, since: Timestamp) -> Result<Vec<Missed>> {
        let mut mailbox = Mailbox::open(server, self.config.address())?;
        let mut missed = self.fetch_folder(&mut mailbox, server, INBOX, era, since)?;
        // Game mail is seldom in a junk folder, so trouble with one stops nothing.
        let mut troubles = Vec::new();
        for folder in mailbox.junk_folders().map_err(|error| troubles.push(error)).unwrap_or_default() {
            match self.fetch_folder(&mut mailbox, server, &folder, era, since) {
                Ok(more) => missed.extend(more),
                Err(error) => troubles.push(error),
            }
        }
        for error in troubles {
            let error = Error::new(
                format!("the junk folder cannot be read: {}", error.cause),
                "The games go on. Look there yourself for orders, and move any to the inbox.",
            );
            self.trouble_once(format!("junk/{}", (self.clock)().strftime("%G-%V")), None, error)?;
        }
        Ok(missed)
    }

    fn fetch_folder(
        &mut self,
        mailbox: &mut Mailbox,
        server: &Server,
        folder: &str,
        era: &str,
        since: Timestamp,
    ) -> Result<Vec<Missed>> {
        let key = format!("imap/{}/{}/{folder}", server.host, server.user.as_deref().unwrap_or(self.config.address()));
        let known = self.index.get::<(String, Cursor)>(&key).filter(|(known, _)| known == era);
        let mut cursor = known.map(|(_, cursor)| cursor).unwrap_or_default();
        let mut sieve = Sieve::new(self.home, &self.games, &mut self.mail_store, (self.clock)());
        let fetched = mailbox.fetch(folder, &mut cursor, since, &mut sieve);
        self.index.set(&key, &(era, cursor));
        fetched
    }

    /// Tells the umpire of a mail that could not be fetched, and says whether it is still to be waited for.
    fn note_missed(&mut self, missed: &Missed) -> Result<Option<Awaited>> {
        let now = (self.clock)();
        let mail = missed.head.as_ref().and_then(|head| Some((Incoming::parse(&head.raw)?, head.time)));
        let awaited = mail.map_or(Awaited::Unknown, |(mail, arrived)| Awaited::From {
            game: mail.token().map(|token| token.game),
            written: written(&mail, arrived.unwrap_or(now)),
            address: mail.from.unwrap_or_default(),
        });
        let (whose, game, wait, how_long) = match &awaited {
            Awaited::Unknown => (String::new(), None, WAIT_FOR_UNKNOWN, "an hour"),
            Awaited::From { address, game, .. } => {
                (format!(", from {address:.100},"), game.as_deref(), WAIT_FOR_PLAYER, "a day")
            }
        };
        let error = Error::new(
            format!("{}{whose} cannot be fetched: {}", missed.place, missed.why),
            format!(
                "Every tick tries again, and a turn that may need it waits up to {how_long}. If it holds orders, save it \
                 from your mail program and give it to `galloper receive`."
            ),
        ).on_page("Galloper keeps trying, and a turn that may need it waits a while. If it holds orders, read it in your mail program, and enter them on the game's page.");
        let first_missed = self.trouble_once(format!("missed/{}", missed.place), game, error)?;
        Ok((now.duration_since(first_missed).abs() < wait).then_some(awaited))
    }
}

//! Picks game mail out of a mailbox that may be the umpire's own, and stores it.

use std::collections::HashSet;

use jiff::Timestamp;

use crate::email::{Collector, Incoming, MailKind, RawMessage, mailbox_and_tag};
use crate::error::Result;
use crate::store::Home;
use crate::tick::hints::Hints;
use crate::tick::keyless::game_of_keyless_mail;
use crate::tick::mail_store::{MailStore, file_id, time_written};

pub struct GameMailFilter<'a> {
    home: &'a Home,
    hints: &'a Hints,
    /// Those of all games, so that a stranger's mail need not be checked against each game.
    player_mailboxes: HashSet<String>,
    mail_store: &'a mut MailStore,
    now: Timestamp,
}

impl<'a> GameMailFilter<'a> {
    pub fn new(
        home: &'a Home,
        hints: &'a Hints,
        mail_store: &'a mut MailStore,
        now: Timestamp,
    ) -> Self {
        let player_mailboxes = hints
            .values()
            .flat_map(|hint| &hint.addresses)
            .filter_map(|address| mailbox_and_tag(address))
            .map(|(mailbox, _)| mailbox)
            .collect();
        Self {
            home,
            hints,
            player_mailboxes,
            mail_store,
            now,
        }
    }

    fn may_be_a_player(&self, address: &str) -> bool {
        mailbox_and_tag(address)
            .is_some_and(|(mailbox, _)| self.player_mailboxes.contains(&mailbox))
    }

    /// Such mail is kept whatever its date, since its sender's clock may be wrong.
    fn has_key_of_a_game(&self, mail: &Incoming) -> bool {
        mail.reply_key()
            .is_some_and(|reply_key| self.home.game(&reply_key.game).is_ok())
    }
}

impl Collector for GameMailFilter<'_> {
    /// Judges by the headers alone whether the rest is worth fetching.
    fn wants(&self, head: &RawMessage) -> bool {
        let Some(mail) = Incoming::parse(&head.raw) else {
            return false;
        };
        if mail.kind == MailKind::Ours {
            return false;
        }
        let answers_our_mail = mail.references.iter().any(|id| id.starts_with("galloper."));
        if answers_our_mail || self.has_key_of_a_game(&mail) {
            return true;
        }
        let written = time_written(&mail, head.time.unwrap_or(self.now));
        let mut begun_games = self.hints.values().filter(|hint| hint.had_begun(written));
        if mail.kind == MailKind::Bounce {
            return begun_games.next().is_some();
        }
        let Some(from) = &mail.from else {
            return false;
        };
        self.may_be_a_player(from) && begun_games.any(|hint| hint.has_player(from))
    }

    fn keep(&mut self, arrival: RawMessage) -> Result<()> {
        let Some(mail) = Incoming::parse(&arrival.raw) else {
            return Ok(());
        };
        if self.mail_store.has(&file_id(&mail.id)) {
            return Ok(());
        }
        let is_game_mail = if mail.reply_key().is_some() {
            self.has_key_of_a_game(&mail)
        } else {
            let written = time_written(&mail, arrival.time.unwrap_or(self.now));
            game_of_keyless_mail(self.home, self.hints, &mail, written).is_some()
        };
        if is_game_mail {
            self.mail_store
                .store_as_waiting(&arrival, Some(&mail), self.now)?;
        }
        Ok(())
    }
}

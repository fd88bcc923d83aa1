//! Collects mail from wherever the home is told to look, and keeps what belongs to a game.

use std::path::Path;

use super::Office;
use super::mailroom::Arrived;
use crate::dice::Digest;
use crate::error::Result;
use crate::post::{Arrival, Cursor, Incoming, Mailbox, Nature, read_mail};
use crate::store::stamp;

impl Office<'_> {
    pub(super) fn fetch(&mut self) -> Result<()> {
        let Some(since) = self.games.values().filter_map(|hint| Some(hint.in_play.as_ref()?.0)).min() else {
            return Ok(());
        };
        // What has been seen holds only while `mail` has not been put back to an earlier state.
        let journal_length = |office: &Self| office.mailroom.journal_path().metadata().map_or(0, |file| file.len());
        let era = match self.index.get::<(u64, String)>("era") {
            Some((length, era)) if length <= journal_length(self) => era,
            _ => format!("{:.8}", Digest::random()),
        };
        let account = self.config.mail.clone();
        let mut results: Vec<Result<()>> =
            [account.maildir, account.mbox].into_iter().flatten().map(|path| self.fetch_folder(&path, &era)).collect();
        if let Some(server) = &account.imap {
            results.push(Mailbox::open(server, self.config.address()).and_then(|mut mailbox| {
                mailbox.folders()?.iter().try_for_each(|folder| {
                    let key = format!(
                        "imap/{era}/{}/{}/{folder}",
                        server.host,
                        server.user.as_deref().unwrap_or(self.config.address())
                    );
                    let mut cursor: Cursor = self.index.get(&key).unwrap_or_default();
                    let fetched = mailbox.fetch(folder, &mut cursor, since, &mut |arrival| self.admit(arrival, false));
                    self.index.set(&key, &cursor);
                    fetched
                })
            }));
        }
        self.index.set("era", &(journal_length(self), era));
        results.into_iter().collect()
    }

    fn fetch_folder(&mut self, path: &Path, era: &str) -> Result<()> {
        // A mail client renames a Maildir file after the colon when it sets a flag.
        let key = |file: &Path| {
            format!(
                "seen/{era}/{}",
                file.file_name().unwrap_or_default().to_string_lossy().split(':').next().unwrap_or_default()
            )
        };
        let (known, mut opened) = (self.index.under::<String>(&format!("seen/{era}/")), Vec::new());
        let mut is_new = |file: &Path| {
            let (key, stamp) = (key(file), stamp(file));
            known.get(&key) != Some(&stamp) && {
                opened.push((key, stamp));
                true
            }
        };
        read_mail(path, &mut is_new, &mut |arrival| self.admit(arrival, false))?;
        opened.iter().for_each(|(key, stamp)| self.index.set(key, stamp));
        Ok(())
    }

    /// Stores a mail, unless it is known already. From a mailbox, which may be the umpire's own, only game mail is kept.
    pub(super) fn admit(&mut self, arrival: Arrival, is_addressed_to_us: bool) -> Result<()> {
        let mail = Incoming::parse(&arrival.raw);
        let id = format!("{:.32}", mail.as_ref().map_or_else(|| Digest::of(&arrival.raw), |mail| mail.id));
        if self.mailroom.has(&id) || mail.as_ref().is_some_and(|mail| mail.nature == Nature::Ours) {
            return Ok(());
        }
        let is_game_mail = |mail: &Incoming| {
            mail.token().is_some_and(|token| self.home.game(&token.game).is_ok()) || self.keyless_game(mail).is_some()
        };
        if !is_addressed_to_us && !mail.as_ref().is_some_and(is_game_mail) {
            return Ok(());
        }
        let now = (self.clock)();
        let arrived =
            Arrived { time: arrival.time.map_or(now, |time| time.min(now)), is_cut: arrival.is_cut, serial: 0 };
        self.mailroom.store(&id, &arrival.raw, arrived, now)
    }
}

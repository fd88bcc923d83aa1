//! The entry points of this folder: a whole tick, and the commands that run a part of one.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::authenticate::process_waiting_mail;
use super::context::{Clock, TickContext};
use super::tally::TickSummary;
use super::{fetch, held, lost_mail, schedule, send};
use crate::email::{Incoming, RawMessage, read_mail};
use crate::error::Result;
use crate::export::{Mended, restore_game};
use crate::game::is_in_the_future;
use crate::store::{Home, Lock};

/// Runs one tick, or one command on stored mail, and is used up by it.
pub struct TickRunner<'a> {
    context: TickContext<'a>,
    _home_lock: Option<Lock>,
}

impl<'a> TickRunner<'a> {
    /// Holds the home's lock, so any number of ticks can be started at once.
    pub fn open(home: &'a Home, clock: Clock<'a>) -> Result<Self> {
        let mut context = TickContext::new(home, clock)?;
        let lock = home.lock()?;
        context.load_hints()?;
        Ok(Self {
            context,
            _home_lock: Some(lock),
        })
    }

    /// Only for `accept` and `dismiss`. It does not wait for a running tick, which a mail server
    /// may be holding up.
    pub fn for_held_mail(home: &'a Home, clock: Clock<'a>) -> Result<Self> {
        Ok(Self {
            context: TickContext::new(home, clock)?,
            _home_lock: None,
        })
    }

    pub fn tick(mut self) -> Result<TickSummary> {
        let context = &mut self.context;

        // A round is resolved only after a fetch that began once it was due, and worked.
        let fetch_began = context.now();
        let fetched = fetch::fetch_mail(context);
        if let Err(error) = &fetched {
            context.tally.troubles.push(error.clone());
        }
        mend_clocks(context, fetch_began);

        let unfinished = process_waiting_mail(context)?;

        for name in context.games_where(|hint| hint.is_due(fetch_began)) {
            // The mail that it still has waiting may be orders.
            if unfinished.contains(&name) {
                continue;
            }
            match &fetched {
                Ok(awaited) => schedule::do_what_is_due(context, &name, fetch_began, awaited),
                Err(error) => schedule::note_fetch_failed(context, &name, fetch_began, error)?,
            }
        }

        send::send_mail(context)?;
        Ok(self.close())
    }

    /// Takes in the mail at these paths and acts on it. The answers go with the next tick.
    pub fn receive(mut self, paths: &[PathBuf]) -> Result<TickSummary> {
        let context = &mut self.context;
        for path in paths {
            let mut store = |arrival: RawMessage| {
                let mail = Incoming::parse(&arrival.raw);
                let now = context.now();
                context
                    .mail_store
                    .store_as_waiting(&arrival, mail.as_ref(), now)
            };
            if let Err(error) = read_mail(path, &mut store) {
                context.tally.unstored.push(error.clone());
                context.tally.troubles.push(error);
            }
        }
        process_waiting_mail(context)?;
        Ok(self.close())
    }

    /// Mends one game from a backup. Orders that came by mail for its open round, and were lost
    /// with its log, are taken again.
    pub fn restore_game(mut self, backup: &Path, name: &str) -> Result<Mended> {
        let context = &mut self.context;
        let mended = restore_game(context.home, backup, name, context.now())?;
        context.refresh_hint(name)?;
        if mended == Mended::FromBackup {
            lost_mail::requeue_lost_mail(context, name)?;
            fetch::forget_what_was_seen(context);
        }
        process_waiting_mail(context)?;
        self.close();
        Ok(mended)
    }

    /// Acts on a held mail as if it had come from that commander, for the open round. Returns
    /// their name.
    pub fn accept(
        mut self,
        id: &str,
        game: Option<String>,
        commander: Option<String>,
        reason: Option<&str>,
    ) -> Result<String> {
        held::accept(&mut self.context, id, game, commander.as_deref(), reason)
    }

    /// Takes a held mail off the list. It stays in `mail/read`.
    pub fn dismiss(self, id: &str) -> Result<()> {
        held::dismiss(&self.context, id)
    }

    fn close(self) -> TickSummary {
        self.context.index.save();
        self.context.tally
    }
}

/// Sets back the clock of each game whose log is dated in the future.
fn mend_clocks(context: &mut TickContext, now: Timestamp) {
    for name in context.games_where(|hint| is_in_the_future(hint.latest, now)) {
        // Opening a game is what mends its clock, so there is nothing more to do with it.
        if let Err(error) = context.change_game(&name, |_, _| Ok(())) {
            context.report_game_trouble(&name, error);
        }
    }
}

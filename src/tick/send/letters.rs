//! Sends each game's letters in order. A letter is marked as sent only afterwards, so a crash may
//! repeat one but never loses one.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lettre::Message;

use super::digest::send_digest;
use super::failures::{give_up, is_reader_missing, is_worth_retrying, note_for_retry};
use crate::email::{Blame, Config, SendFailure, Sender};
use crate::error::Result;
use crate::game::Record;
use crate::history::{AdminEvent, Letter, State};
use crate::report::map::Rasteriser;
use crate::tick::compose::{compose_letter, deadline_for};
use crate::tick::context::TickContext;

pub fn send_mail(context: &mut TickContext) -> Result<()> {
    let config = context.config.clone();
    let mut sender = LetterSender {
        config: &config,
        transport: Sender::new(context.home, &config),
        rasteriser: Rasteriser::default(),
        deferred_addresses: BTreeSet::new(),
        is_server_down: false,
    };
    for name in context.games_where(|hint| hint.owes_mail) {
        if let Err(error) = sender.send_letters_of(context, &name) {
            context.report_game_trouble(&name, error);
        }
        if sender.is_server_down {
            return Ok(());
        }
    }
    send_digest(context, &mut sender.transport)
}

/// Sends the letters of one tick, and remembers what the server has said so far.
struct LetterSender<'a> {
    config: &'a Config,
    transport: Sender<'a>,
    rasteriser: Rasteriser,
    /// Those that can take nothing just now. Their later letters wait too, to stay in order.
    deferred_addresses: BTreeSet<String>,
    is_server_down: bool,
}

impl LetterSender<'_> {
    /// The game's lock is taken only between letters, so more may be owed, or taken back by the
    /// umpire, while this goes on.
    fn send_letters_of(&mut self, context: &mut TickContext, name: &str) -> Result<()> {
        let mut record = Record::read(context.home, name)?;
        record.check_not_gone_back()?;
        let mut first_untried = 0;
        while !self.is_server_down
            && let Some(number) = next_unsent(&record.state, first_untried)
        {
            first_untried = number + 1;
            let events = self.deal_with(context, &record, number)?;
            if !events.is_empty() {
                let mut game = record.lock()?;
                game.record_admin(events, context.now())?;
                context.update_hint(game.record());
                record = game.release();
            }
        }
        Ok(())
    }

    /// Sends one letter if it should go, and returns what the log is to record. With nothing
    /// recorded, the next tick tries it again.
    fn deal_with(
        &mut self,
        context: &mut TickContext,
        record: &Record,
        number: u32,
    ) -> Result<Vec<AdminEvent>> {
        let state = &record.state;
        let item = &state.mail.outbox[number as usize];
        if item.letter == Letter::Reminder && !is_reader_missing(state, item) {
            return Ok(vec![AdminEvent::Withdrawn { letter: number }]);
        }
        let address = state.player(item.to).address;
        if address.is_some_and(|address| self.deferred_addresses.contains(&address)) {
            return Ok(Vec::new());
        }
        let now = context.now();
        let deadline = deadline_for(state, item, now);
        match self.send(record, number, deadline, now) {
            Ok(()) => {
                context.tally.sent += 1;
                Ok(vec![AdminEvent::Sent {
                    letter: number,
                    deadline,
                }])
            }
            Err(failure) => self.handle_failure(context, record, number, failure),
        }
    }

    fn send(
        &mut self,
        record: &Record,
        number: u32,
        deadline: Option<Timestamp>,
        now: Timestamp,
    ) -> Result<(), SendFailure> {
        let (message, file_name) = self
            .build_message(record, number, deadline, now)
            .map_err(|error| SendFailure::for_now(Blame::Content, error))?;
        self.transport.send(&message, &file_name)
    }

    /// Composes a letter and draws its maps. Returns it with a name for its file.
    fn build_message(
        &mut self,
        record: &Record,
        number: u32,
        deadline: Option<Timestamp>,
        now: Timestamp,
    ) -> Result<(Message, String)> {
        let mut letter = compose_letter(record, self.config, number, deadline)?;
        if let Some(svg) = &letter.map_svg {
            letter.mail.map = Some(self.rasteriser.png(svg)?.to_vec());
        }
        if let Some(svg) = &letter.close_up_svg {
            letter.mail.close_up = Some(self.rasteriser.png(svg)?.to_vec());
        }
        let message = letter.mail.message(self.config.address(), now)?;
        Ok((message, letter.file_name))
    }

    /// Reports a failure, and returns what the log is to record of it.
    fn handle_failure(
        &mut self,
        context: &mut TickContext,
        record: &Record,
        number: u32,
        failure: SendFailure,
    ) -> Result<Vec<AdminEvent>> {
        let now = context.now();
        if failure.blame == Blame::MailServer {
            self.is_server_down = true;
            context.tally.troubles.push(failure.error);
            return Ok(Vec::new());
        }
        if !is_worth_retrying(context, record, number, &failure, now)? {
            return give_up(context, record, number, failure);
        }
        if failure.blame == Blame::Recipient {
            let reader = record.state.mail.outbox[number as usize].to;
            self.deferred_addresses
                .extend(record.state.player(reader).address);
        }
        note_for_retry(context, record, number, failure.error, now)?;
        Ok(Vec::new())
    }
}

/// The number of the first unsent letter, from `first` on.
fn next_unsent(state: &State, first: u32) -> Option<u32> {
    let mut numbers = state.unsent().map(|(number, _)| number);
    numbers.find(|&number| number >= first)
}

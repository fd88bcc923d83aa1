//! Sends what the games owe. A letter is marked as sent only afterwards, so a crash may repeat one but never loses one.

use std::collections::BTreeSet;

use super::{Office, letters};
use crate::error::Result;
use crate::game::Record;
use crate::history::{Letter, Postal};
use crate::post::{Failure, Sender};
use crate::report::map;

impl Office<'_> {
    pub(super) fn dispatch(&mut self) -> Result<()> {
        let config = self.config.clone();
        let mut sender = Sender::new(self.home, &config);
        let owing: Vec<String> =
            self.games.iter().filter(|(_, hint)| hint.owes_mail).map(|(name, _)| name.clone()).collect();
        let mut is_down = false;
        for name in owing {
            self.attempt(&name, |office| office.send_letters(&name, &mut sender).map(|is_up| is_down = !is_up));
            if is_down {
                return Ok(());
            }
        }
        self.send_digest(&mut sender)
    }

    fn settle(&mut self, record: Record, postal: Postal) -> Result<Record> {
        let mut game = record.lock()?;
        game.record(vec![postal], (self.clock)())?;
        self.remember(&game);
        Ok(game.release())
    }

    /// Says whether mail can still be sent. The game's lock is taken only between sendings.
    fn send_letters(&mut self, name: &str, sender: &mut Sender) -> Result<bool> {
        let mut record = Record::read(self.home, name)?;
        let (mut refused, mut press) = (BTreeSet::new(), map::Press::default());
        for letter in record.state.unsent().map(|(letter, _)| letter).collect::<Vec<_>>() {
            let (state, now) = (&record.state, (self.clock)());
            // The umpire may have taken it back meanwhile.
            let Some(owing) = state.post.letters.get(letter as usize).filter(|owing| owing.settled.is_none()) else {
                continue;
            };
            let is_wanted = state
                .round
                .as_ref()
                .is_some_and(|round| round.opening.round == owing.round && round.missing().contains(&owing.to));
            if owing.letter == Letter::Reminder && !is_wanted {
                record = self.settle(record, Postal::Withdrawn { letter })?;
                continue;
            }
            // One player's letters go in order.
            if refused.contains(&owing.to) {
                continue;
            }
            let mut draft = letters::write(&record, &self.config, letter, letters::deadline_for(state, owing, now))?;
            draft.mail.map = draft.svg.map(|svg| press.png(&svg).map(<[u8]>::to_vec)).transpose()?;
            match sender.send(&draft.mail.message(self.config.address(), now)?, &draft.name) {
                Ok(()) => {
                    self.tally.sent += 1;
                    record = self.settle(record, Postal::Sent { letter, deadline: draft.deadline })?;
                }
                Err(Failure::Refused(error)) => {
                    refused.insert(owing.to);
                    self.mailroom.tell(format!("refused/{name}/{letter}"), Some(name), error.to_string(), now)?;
                    self.tally.troubles.push(error);
                }
                Err(Failure::Down(error)) => {
                    self.tally.troubles.push(error);
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

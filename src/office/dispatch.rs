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

    /// Says whether mail can still be sent. The game's lock is taken only between sendings.
    fn send_letters(&mut self, name: &str, sender: &mut Sender) -> Result<bool> {
        let record = Record::read(self.home, name)?;
        let state = &record.state;
        let (mut refused, mut drawn) = (BTreeSet::new(), (String::new(), Vec::new()));
        for (letter, owing) in state.unsent() {
            let now = (self.clock)();
            let is_wanted = state
                .round
                .as_ref()
                .is_some_and(|round| round.opening.round == owing.round && round.missing().contains(&owing.to));
            if owing.letter == Letter::Reminder && !is_wanted {
                self.change(name, |_, game| game.record(vec![Postal::Withdrawn { letter }], now))?;
                continue;
            }
            // One player's letters go in order.
            if refused.contains(&owing.to) {
                continue;
            }
            let mut draft = letters::write(&record, &self.config, letter, letters::deadline_for(state, owing, now))?;
            if let Some(svg) = draft.svg {
                drawn = if svg == drawn.0 { drawn } else { (svg.clone(), map::png(&svg)?) };
                draft.mail.map = Some(drawn.1.clone());
            }
            match sender.send(&draft.mail.message(self.config.address(), now)?, &draft.name) {
                Ok(()) => {
                    self.tally.sent += 1;
                    self.change(name, |_, game| {
                        game.record(vec![Postal::Sent { letter, deadline: draft.deadline }], now)
                    })?;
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

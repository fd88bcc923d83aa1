//! Sends what the games owe. A letter is marked as sent only afterwards, so a crash may repeat one but never loses one.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::{Office, compose};
use crate::email::{Blame, Failure, Sender};
use crate::error::{Error, Result};
use crate::game::Record;
use crate::history::{AdminEvent, Letter, OutboxItem, State};
use crate::id::CommanderId;
use crate::report::map;

/// How long a letter that a server keeps putting off is tried for. RFC 5321, 4.5.4.1, asks for four or five days.
const PATIENCE: SignedDuration = SignedDuration::from_hours(5 * 24);

/// The sending of one pass.
struct Delivery<'a> {
    sender: Sender<'a>,
    press: map::Rasteriser,
    /// The addresses that can take nothing just now, so that their letters stay in order.
    put_off: BTreeSet<String>,
    is_down: bool,
}

/// What the umpire is told when a player cannot be reached with the report of the open round.
pub fn cut_off_advice(game: &str, commander: CommanderId) -> String {
    format!(
        "They will not be timed out, and their report is tried again each day for a week. Use \
         `galloper umpire player {game} {commander} ADDRESS` for a new address, `galloper umpire resend {game} {commander}` \
         to try now, or `galloper resolve {game} --force` to go on without them."
    )
}

impl Office<'_> {
    pub(super) fn dispatch(&mut self) -> Result<()> {
        let config = self.config.clone();
        let sender = Sender::new(self.home, &config);
        let mut delivery =
            Delivery { sender, press: map::Rasteriser::default(), put_off: BTreeSet::new(), is_down: false };
        for name in self.games_where(|hint| hint.owes_mail) {
            self.attempt(&name, |office| office.send_letters(&name, &mut delivery));
            if delivery.is_down {
                return Ok(());
            }
        }
        self.send_digest(&mut delivery.sender)
    }

    fn settle(&mut self, record: Record, admin: Vec<AdminEvent>) -> Result<Record> {
        let mut game = record.lock()?;
        game.record_admin(admin, (self.clock)())?;
        self.remember(game.record());
        Ok(game.release())
    }

    /// The game's lock is taken only between sendings.
    fn send_letters(&mut self, name: &str, delivery: &mut Delivery) -> Result<()> {
        let mut record = Record::read(self.home, name)?;
        record.check_not_gone_back()?;
        let mut next = 0;
        // Letters may be owed, or taken back by the umpire, while this goes on.
        while !delivery.is_down {
            let Some((letter, owing)) = record.state.unsent().find(|(letter, _)| *letter >= next) else { break };
            let owing = owing.clone();
            next = letter + 1;
            let address = record.state.player(owing.to).address.unwrap_or_default();
            let admin = if owing.letter == Letter::Reminder && !is_still_missing(&record.state, &owing) {
                vec![AdminEvent::Withdrawn { letter }]
            } else if delivery.put_off.contains(&address) {
                Vec::new()
            } else {
                match self.send_letter(&record, letter, delivery) {
                    Ok(deadline) => vec![AdminEvent::Sent { letter, deadline }],
                    Err(failure) => self.take_failure(&record, letter, failure, delivery)?,
                }
            };
            if !admin.is_empty() {
                record = self.settle(record, admin)?;
            }
        }
        Ok(())
    }

    /// Returns the deadline that it gave.
    fn send_letter(
        &mut self,
        record: &Record,
        letter: u32,
        delivery: &mut Delivery,
    ) -> Result<Option<Timestamp>, Failure> {
        let now = (self.clock)();
        let deadline = compose::deadline_for(&record.state, &record.state.mail.outbox[letter as usize], now);
        let mut compose = || {
            let mut draft = compose::write(record, &self.config, letter, deadline)?;
            let mut draw = |svg: String| delivery.press.png(&svg).map(<[u8]>::to_vec);
            draft.mail.map = draft.svg.map(&mut draw).transpose()?;
            draft.mail.close_up = draft.close_up.map(&mut draw).transpose()?;
            Ok((draft.mail.message(self.config.address(), now)?, draft.name))
        };
        let (message, name) = compose().map_err(|error| Failure::for_now(Blame::Content, error))?;
        delivery.sender.send(&message, &name)?;
        self.tally.sent += 1;
        Ok(deadline)
    }

    /// Reports a failure, and returns what the log is to record of it.
    fn take_failure(
        &mut self,
        record: &Record,
        letter: u32,
        failure: Failure,
        delivery: &mut Delivery,
    ) -> Result<Vec<AdminEvent>> {
        let (state, name, now) = (&record.state, &record.dir.name, (self.clock)());
        let (Failure { blame, is_final, error }, owing) = (failure, &state.mail.outbox[letter as usize]);
        if blame == Blame::Server {
            delivery.is_down = true;
            self.tally.troubles.push(error);
            return Ok(Vec::new());
        }
        let key = format!("put-off/{name}/{:.16}/{letter}", record.commits[owing.commit].hash);
        let first_tried = self.mail_store.told_at(&key)?.unwrap_or(now);
        if !is_final && now.duration_since(first_tried) < PATIENCE {
            if blame == Blame::Recipient {
                delivery.put_off.extend(state.player(owing.to).address);
            }
            self.mail_store.tell(key, Some(name), error.in_words(), now)?;
            self.tally.troubles.push(error);
            return Ok(Vec::new());
        }

        let advice = if owing.letter == Letter::Report && is_still_missing(state, owing) {
            cut_off_advice(name, owing.to)
        } else {
            format!("It is not tried again. `galloper umpire resend {name} {}` sends them the latest report.", owing.to)
        };
        let remedy = if is_final { format!("{} {advice}", error.remedy) } else { advice };
        self.trouble_once(format!("given-up/{key}"), Some(name), Error::new(error.cause, remedy).on_page("On the game's page you can send their report again, give the seat a new address, or resolve without them."))?;
        let word = word_of_loss(state, owing)
            .filter(|_| blame != Blame::Recipient || matches!(owing.letter, Letter::Message { .. }));
        Ok([AdminEvent::Undelivered { letter }].into_iter().chain(word).collect())
    }
}

fn is_still_missing(state: &State, owing: &OutboxItem) -> bool {
    state.round.as_ref().is_some_and(|round| round.opening.round == owing.round && round.missing().contains(&owing.to))
}

/// A short note for the player who would otherwise never learn that a letter was lost. It has none of their own words,
/// which are what a server most often objects to.
fn word_of_loss(state: &State, owing: &OutboxItem) -> Option<AdminEvent> {
    let (to, text) = match owing.letter {
        Letter::Message { from } => (
            from,
            format!(
                "The mail server refused your message to {}, so they have not had it.",
                state.table.name_of(owing.to)
            ),
        ),
        Letter::Answer { is_empty: false } => {
            let text = "Your mail was acted on, but the mail server refused the answer to it, perhaps for a link that it \
                        repeated. To have your orders read back, send them again with no link or signature.";
            (owing.to, text.to_owned())
        }
        _ => return None,
    };
    state.player(to).address.map(|_| AdminEvent::Owed { to, letter: Letter::Notice(text) })
}

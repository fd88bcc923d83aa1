//! Resolves a round, and opens the next.

use std::sync::Arc;

use jiff::Timestamp;

use super::Game;
use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::history::{Entry, Letter, Opening, Private, Resolution};
use crate::id::Id;
use crate::rules::{self, Battle};
use crate::store::Secrets;
use crate::words::listed;

fn round_secret(secrets: &Secrets, nonce: &str) -> Digest {
    secrets.dice.derive(&format!("round/{nonce}"))
}

pub(super) fn open_round(
    battle: &Battle,
    resigned: Vec<Id>,
    round: u32,
    secrets: &Secrets,
    is_seeded: bool,
) -> Opening {
    let nonce = if is_seeded { round.to_string() } else { format!("{round}-{:.32}", Digest::random()) };
    Opening {
        round,
        commitment: round_secret(secrets, &nonce).commitment(),
        nonce,
        owing: battle.owing().into_iter().filter(|id| !resigned.contains(id)).collect(),
    }
}

impl Game {
    /// Resolves the open round at the umpire's word. With `turn`, it will resolve no other.
    pub fn resolve(&mut self, turn: Option<u32>, force: bool, now: Timestamp) -> Result<()> {
        let (state, game) = (&self.state, &self.dir.name);
        let open = state.battle.turn_in_hand();
        match turn {
            Some(turn) if turn < open => {
                let remedy = format!("Nothing was done. `galloper report {game} --turn {turn}` shows it.");
                return Err(Error::new(format!("turn {turn} is already resolved"), remedy));
            }
            Some(turn) if turn > open && state.round.is_some() => {
                return Err(Error::new(format!("turn {turn} is not open yet"), format!("The open turn is {open}.")));
            }
            _ => {}
        }
        let round = state.open_round()?;
        let (missing, waiting) = (round.missing(), round.waiting());
        let with_unread = |id: &Id| {
            if round.desk(*id).unread.is_some() { format!("{id} (who has an unread line)") } else { id.to_string() }
        };
        if !force && !missing.is_empty() {
            let cause = format!("turn {open} is waiting for {}", listed(missing.iter().map(with_unread), "and"));
            let remedy = format!(
                "Use `galloper submit {game} --as {} FILE`, or add --force to go on with their standing orders.",
                missing[0]
            );
            return Err(Error::new(cause, remedy));
        }
        if !force && !waiting.is_empty() {
            let cause = format!("{} asked for turn {open} to wait", listed(&waiting, "and"));
            return Err(Error::new(cause, "They can say \"ready\", or you can add --force."));
        }
        self.run_round(!missing.is_empty() || !waiting.is_empty(), now)
    }

    pub fn run_round(&mut self, forced: bool, now: Timestamp) -> Result<()> {
        let (state, secrets) = (&self.state, self.dir.secrets()?);
        let round = state.open_round()?;
        let secret = round_secret(&secrets, &round.opening.nonce);
        if secret.commitment() != round.opening.commitment {
            let cause = format!(
                "the secret in {} is not the one that this round's dice were promised from",
                self.dir.path.display()
            );
            return Err(Error::new(cause, "Restore this game's own `secret` file from a backup."));
        }
        let (battle, events) = rules::play_round(state.battle.clone(), &mut { secret })?;
        let revision = rules::rule_set(&battle.terms)?.revision;
        let resolution = Resolution {
            round: round.opening.round,
            revision,
            secret: Some(secret),
            missing: round.missing(),
            forced,
            events,
        };
        let mut entries = vec![Entry::Resolved(Arc::new(resolution))];
        if battle.outcome.is_none() {
            entries.push(Entry::Opened(open_round(
                &battle,
                state.resigned(),
                state.last_round + 1,
                &secrets,
                state.start.seeded,
            )));
        }
        entries.extend(self.owed_to_all(&Letter::Report));
        self.commit(now, entries, Private::default())
    }
}

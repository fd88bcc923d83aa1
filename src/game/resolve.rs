//! Resolves a round, and opens the next.

use std::sync::Arc;

use jiff::Timestamp;

use super::deputies::stand_in;
use super::issue::Occasion;
use super::{Game, Record};
use crate::dice::Digest;
use crate::engine::Battle;
use crate::error::{Error, Result};
use crate::history::{Entry, Opening, Private, Resolution, State};
use crate::id::CommanderId;
use crate::model::Event;
use crate::rules::{self};
use crate::store::Secrets;
use crate::text::listed;
use crate::view::View;

pub(super) fn open_round(
    battle: &Battle,
    resigned: Vec<CommanderId>,
    round: u32,
    secrets: &Secrets,
    is_seeded: bool,
) -> Opening {
    let nonce = if is_seeded { round.to_string() } else { format!("{round}-{:.32}", Digest::random()) };
    Opening {
        round,
        commitment: secrets.of_round(&nonce).commitment(),
        nonce,
        owing: battle.owing().into_iter().filter(|id| !resigned.contains(id)).collect(),
        continues: None,
    }
}

fn resolution(state: &State, secret: Digest, forced: bool) -> Result<(Battle, Resolution)> {
    let round = state.open_round()?;
    let (battle, events) = rules::play_round(state.battle().clone(), &mut { secret })?;
    let resolution = Resolution {
        round: round.opening.round,
        revision: rules::rule_set(&battle.settings)?.revision,
        // Under fog, the secret would let a player work out what was rolled out of their sight.
        secret: (!battle.has_fog).then_some(secret),
        missing: round.missing(),
        forced,
        events,
    };
    Ok((battle, resolution))
}

impl Record {
    /// Checks that the game's `secret` file can be read, and is its own.
    pub(super) fn check_secret(&self) -> Result<()> {
        let secrets = self.dir.secrets()?;
        let opening = self.state.round.as_ref().map(|round| &round.opening);
        if opening.is_some_and(|opening| secrets.of_round(&opening.nonce).commitment() != opening.commitment) {
            return Err(Error::new(
                format!(
                    "the secret in {} is not the one that this round's dice were promised from",
                    self.dir.path.display()
                ),
                format!("`galloper restore BACKUP --game {}` brings back its own.", self.dir.name),
            ).on_page("On the desk, restore your latest backup. That mends the game, and keeps all of it that is still whole."));
        }
        Ok(())
    }

    /// The umpire's view of the open round, played with the orders that stand and dice that are not the real ones.
    pub fn preview(&self, now: Timestamp) -> Result<View> {
        let state = self.state.after(&stand_in(&self.state, true)?, now)?;
        let (_, resolution) = resolution(&state, Digest::random(), false)?;
        let resolution = Resolution { secret: None, missing: Vec::new(), ..resolution };
        let mut view = state.after(&[Entry::Resolved(Arc::new(resolution))], now)?.view(None);
        view.notices.insert(
            0,
            "This is a preview with trial dice. Nothing was stored, and the real dice will differ.".to_owned(),
        );
        view.proofs.clear();
        Ok(view)
    }
}

impl Game {
    /// The next call for orders, with new dice.
    pub(super) fn call(&self, battle: &Battle, round: u32) -> Result<Entry> {
        Ok(Entry::Opened(self.opening(battle, round)?))
    }

    pub(super) fn opening(&self, battle: &Battle, round: u32) -> Result<Opening> {
        Ok(open_round(
            battle,
            self.state().resigned(),
            round,
            &self.record().dir.secrets()?,
            self.state().table.start().seeded,
        ))
    }

    /// Resolves the open round at the umpire's word. With `turn`, it will resolve no other.
    pub fn resolve(&mut self, turn: Option<u32>, force: bool, now: Timestamp) -> Result<()> {
        if self.march_on(now)? {
            return Ok(());
        }
        let (state, game) = (&self.state(), &self.record().dir.name);
        let open = state.battle().track.turn_in_hand();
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
        if round.is_locked {
            return self.run_round(false, now);
        }
        if state.mail.unapproved.is_some() {
            let remedy = format!(
                "Send them with `galloper umpire approve {game}`, or take the turn back with `galloper umpire rollback`."
            );
            return Err(Error::new("the last turn's reports are waiting for your approval", remedy)
                .on_page("Let the players see that turn, or roll it back."));
        }
        let (missing, waiting) = (round.missing(), round.waiting());
        let with_unread = |id: &CommanderId| {
            if round.desk(*id).unread.is_some() { format!("{id} (who has an unread line)") } else { id.to_string() }
        };
        if !force && !missing.is_empty() {
            let cause = format!("turn {open} is waiting for {}", listed(missing.iter().map(with_unread), "and"));
            let remedy = format!(
                "Use `galloper submit {game} --as {} FILE`, or add --force to go on with their standing orders.",
                missing[0]
            );
            return Err(
                Error::new(cause, remedy).on_page("Enter their orders for them, or press “Resolve without waiting”.")
            );
        }
        if !force && !waiting.is_empty() {
            let cause =
                format!("{} asked for turn {open} to wait, or has something to confirm", listed(&waiting, "and"));
            return Err(Error::new(cause, "They can say \"ready\", or you can add --force.")
                .on_page("They can say that they are ready, or you can press “Resolve without waiting”."));
        }
        self.run_round(!missing.is_empty() || !waiting.is_empty(), now)
    }

    pub fn run_round(&mut self, forced: bool, now: Timestamp) -> Result<()> {
        let (state, secrets) = (&self.state(), self.record().dir.secrets()?);
        let round = state.open_round()?;
        self.record().check_secret()?;
        self.record().check_dice_are_unseen()?;
        let secret = secrets.of_round(&round.opening.nonce);
        if let Some(outcome) = round.withdrawal(state.scenario()) {
            return self.issue(
                vec![Entry::Closed { events: vec![Event::Over(outcome)] }],
                Occasion::News,
                Private::default(),
                now,
            );
        }
        let mut entries = if round.is_locked { Vec::new() } else { stand_in(state, forced)? };
        let (battle, resolution) = resolution(&state.after(&entries, now)?, secret, forced)?;
        entries.push(Entry::Resolved(Arc::new(resolution)));
        if battle.outcome.is_none() {
            entries.push(self.call(&battle, state.last_round + 1)?);
        }
        self.issue(entries, Occasion::News, Private::default(), now)
    }
}

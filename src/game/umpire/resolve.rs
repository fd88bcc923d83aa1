//! Resolves the open round when the umpire says so, or explains what it is waiting for.

use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::game::locked::Game;
use crate::game::record::Record;
use crate::history::Round;
use crate::id::CommanderId;
use crate::text::listed;

impl Game {
    /// Resolves the open round, or opens a campaign's next battle if that is due. With `turn`, it
    /// will resolve no other. With `force`, it does not wait for the players.
    pub fn resolve(&mut self, turn: Option<u32>, force: bool, now: Timestamp) -> Result<()> {
        if self.open_next_battle(now)? {
            return Ok(());
        }
        let record = &self.record;
        if let Some(turn) = turn {
            check_turn_is_open(record, turn)?;
        }
        let round = record.state.open_round()?;
        if round.is_locked {
            return self.run_round(false, now);
        }
        check_last_turn_is_approved(record)?;
        match check_nobody_is_awaited(record, round) {
            Ok(()) => self.run_round(false, now),
            Err(_) if force => self.run_round(true, now),
            Err(error) => Err(error),
        }
    }
}

fn check_turn_is_open(record: &Record, turn: u32) -> Result<()> {
    let open_turn = record.state.battle().track.turn_in_hand();
    if turn < open_turn {
        let game = &record.dir.name;
        let cause = format!("turn {turn} is already resolved");
        let remedy = format!("Nothing was done. `galloper report {game} --turn {turn}` shows it.");
        return Err(Error::new(cause, remedy).on_page("Nothing was done."));
    }
    if turn > open_turn && record.state.round.is_some() {
        return Err(Error::new(
            format!("turn {turn} is not open yet"),
            format!("The open turn is {open_turn}."),
        ));
    }
    Ok(())
}

fn check_last_turn_is_approved(record: &Record) -> Result<()> {
    if record.state.mail.unapproved.is_none() {
        return Ok(());
    }
    let game = &record.dir.name;
    let cause = "the last turn's reports are waiting for your approval";
    let remedy = format!(
        "Send them with `galloper umpire approve {game}`, \
         or take the turn back with `galloper umpire rollback`."
    );
    Err(Error::new(cause, remedy).on_page("Let the players see that turn, or roll it back."))
}

fn check_nobody_is_awaited(record: &Record, round: &Round) -> Result<()> {
    let game = &record.dir.name;
    let turn = record.state.battle().track.turn_in_hand();

    let missing = round.missing();
    if let Some(first) = missing.first() {
        let names = missing
            .iter()
            .map(|&commander| describe_missing(round, commander));
        let cause = format!("turn {turn} is waiting for {}", listed(names, "and"));
        let remedy = format!(
            "Use `galloper submit {game} --as {first} FILE`, \
             or add --force to go on with their standing orders."
        );
        return Err(Error::new(cause, remedy)
            .on_page("Enter their orders for them, or press “Resolve without waiting”."));
    }

    let waiting = round.waiting();
    if !waiting.is_empty() {
        let names = listed(&waiting, "and");
        let cause = format!("{names} asked for turn {turn} to wait, or has something to confirm");
        let remedy = "They can say \"ready\", or you can add --force.";
        return Err(Error::new(cause, remedy).on_page(
            "They can say that they are ready, or you can press “Resolve without waiting”.",
        ));
    }
    Ok(())
}

fn describe_missing(round: &Round, commander: CommanderId) -> String {
    if round.status_of(commander).unread.is_some() {
        format!("{commander} (who has an unread line)")
    } else {
        commander.to_string()
    }
}

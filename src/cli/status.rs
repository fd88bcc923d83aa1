//! `galloper status`: says who owes orders and by when, and lists the mail that is held for the
//! umpire.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::output::{print_json, print_line};
use crate::error::Result;
use crate::game::Record;
use crate::history::{Round, State};
use crate::id::CommanderId;
use crate::report::wrapped;
use crate::scenario::Commander;
use crate::store::Home;
use crate::text::count;
use crate::tick::{Held, held_mail, outlook, progress, runs_at, standing};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper status ford")]
pub struct Args {
    /// [default: every game]
    game: Option<String>,
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let names = match &args.game {
        Some(game) => vec![game.clone()],
        None => home.games()?,
    };
    let mut held = held_mail(home)?;
    if args.game.is_some() {
        // A mail that names no game may be meant for this one.
        held.retain(|mail| mail.game.is_none() || mail.game == args.game);
    }
    if !args.json {
        return print_text(home, &names, &held);
    }
    let mut object = match &args.game {
        Some(name) => game_json(name, &Record::read(home, name)?),
        None => games_json(home, &names)?,
    };
    object["held"] = json!(held);
    print_json(&object)
}

fn print_text(home: &Home, names: &[String], held: &[Held]) -> Result<()> {
    // One damaged game must not hide the rest.
    let mut errors = Vec::new();
    for name in names {
        match Record::read(home, name) {
            Ok(record) => print_line(game_text(name, &record))?,
            Err(error) => errors.push(error),
        }
    }
    if names.is_empty() {
        print_line("There are no games yet. Start one with `galloper new GAME --scenario ford`.")?;
    }
    if !held.is_empty() {
        print_held_mail(home, held)?;
    }
    match errors.into_iter().next() {
        Some(first) => Err(first),
        None => Ok(()),
    }
}

fn print_held_mail(home: &Home, held: &[Held]) -> Result<()> {
    let folder = home.path("mail").join("held");
    print_line(format_args!("Held mail, in {}:", folder.display()))?;
    for mail in held {
        let short_id = format!("  {:.8} ", mail.id);
        print_line(wrapped(
            &short_id,
            format!("from {}: {}.", mail.from, mail.reason),
        ))?;
    }
    print_line("Use `galloper umpire accept ID` or `galloper umpire dismiss ID`.")
}

fn game_text(name: &str, record: &Record) -> String {
    let state = &record.state;
    if let Err(error) = record.check_not_gone_back() {
        return format!(
            "{name}: {}\n{}",
            state.table.title(),
            wrapped("  ", error.in_words())
        );
    }
    let title = if state.table.is_over() {
        state.table.title()
    } else {
        state.battle().settings.title.clone()
    };
    let mut lines = vec![format!("{name}: {title}"), progress(state)];
    if let Some(round) = &state.round {
        for commander in &state.scenario().commanders {
            lines.push(commander_text(state, round, commander.id));
        }
        lines.extend(outlook(state, Timestamp::now()));
        if round.is_locked {
            lines.push(format!("It waits for `galloper resolve {name}`."));
        }
    }
    if state.mail.unapproved.is_some() {
        lines.push(format!(
            "The reports wait for `galloper umpire approve {name}`."
        ));
    }
    let unsent = state.unsent().count();
    if unsent > 0 {
        lines.push(format!(
            "{} to send: `galloper tick` sends mail.",
            count(unsent, "mail")
        ));
    }
    lines.join("\n  ")
}

fn commander_text(state: &State, round: &Round, commander: CommanderId) -> String {
    let player = state.player(commander);
    let mut line = commander.to_string();
    if let Some(address) = player.address {
        line.push_str(&format!(" <{address}>"));
    }
    line.push_str(&format!(": {}", standing(state, round, commander)));
    if let Some(until) = player.away_until {
        line.push_str(&format!(" (away until {until})"));
    }
    line
}

/// Fails if any game is damaged, so that a script never takes part of the list for the whole.
fn games_json(home: &Home, names: &[String]) -> Result<Value> {
    let mut games = Vec::new();
    for name in names {
        games.push(game_json(name, &Record::read(home, name)?));
    }
    Ok(json!({ "games": games }))
}

fn game_json(name: &str, record: &Record) -> Value {
    let state = &record.state;
    let round = state.round.as_ref();
    let why_paused = match record.check_not_gone_back() {
        Ok(()) => state.clock.pause.clone(),
        Err(error) => Some(error.cause),
    };
    let is_over = state.table.is_over();
    let winner = if is_over { state.table.winner() } else { None };
    let commanders: Vec<Value> = state
        .scenario()
        .commanders
        .iter()
        .map(|commander| commander_json(state, commander))
        .collect();
    json!({
        "game": name,
        "turn": state.battle().track.turn,
        "over": is_over,
        "round": round.map(|round| round.opening.round),
        "waiting_for": round.map(Round::missing).unwrap_or_default(),
        "deadline": state.deadline(),
        "runs_at": runs_at(state),
        "paused": why_paused,
        "winner": winner,
        "awaiting_approval": state.mail.unapproved.is_some(),
        "unsent": state.unsent().count(),
        "commanders": commanders,
    })
}

fn commander_json(state: &State, commander: &Commander) -> Value {
    let player = state.player(commander.id);
    let round = state.round.as_ref();
    json!({
        "id": commander.id,
        "side": commander.side,
        "address": player.address,
        "away_until": player.away_until,
        "in": round.is_some_and(|round| round.status_of(commander.id).is_in()),
        "state": round.map(|round| standing(state, round, commander.id)),
    })
}

use serde_json::{Value, json};

use super::{say, say_json};
use crate::error::Result;
use crate::game::Record;
use crate::history::{Round, State};
use crate::report::wrapped;
use crate::store::Home;
use crate::text::count;
use crate::tick::{held_mail, outlook, progress, runs_at, standing};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  galloper status ford")]
pub struct Args {
    /// [default: every game]
    game: Option<String>,
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let names = args.game.clone().map_or_else(|| home.games(), |game| Ok(vec![game]))?;
    let mut held = held_mail(home)?;
    held.retain(|held| args.game.is_none() || held.game.is_none() || held.game == args.game);
    // One damaged game must not hide the rest.
    let (mut games, mut failure) = (Vec::new(), Ok(()));
    for name in &names {
        match Record::read(home, name) {
            Ok(record) if args.json => games.push(facts(name, &record)),
            Ok(record) => say(words(name, &record))?,
            Err(error) => failure = failure.and(Err(error)),
        }
    }
    if args.json {
        let mut all = if args.game.is_some() { games.pop().unwrap_or(json!({})) } else { json!({ "games": games }) };
        all["held"] = json!(held);
        return failure.and_then(|()| say_json(&all));
    }
    if names.is_empty() {
        say("There are no games yet. Start one with `galloper new GAME --scenario ford`.")?;
    }
    if !held.is_empty() {
        say(format_args!("Held mail, in {}:", home.path("mail").join("held").display()))?;
        held.iter().try_for_each(|held| {
            say(wrapped(&format!("  {:.8} ", held.id), format!("from {}: {}.", held.from, held.reason)))
        })?;
        say("Use `galloper umpire accept ID` or `galloper umpire dismiss ID`.")?;
    }
    failure
}

fn unsent(state: &State) -> usize {
    state.unsent().count()
}

fn words(name: &str, record: &Record) -> String {
    let state = &record.state;
    if let Err(error) = record.check_not_gone_back() {
        return format!("{name}: {}\n{}", state.table.title(), wrapped("  ", error.in_words()));
    }
    let title = if state.table.is_over() { state.table.title() } else { state.battle().settings.title.clone() };
    let mut lines = vec![format!("{name}: {title}"), progress(state)];
    if let Some(round) = &state.round {
        for commander in &state.scenario().commanders {
            let player = state.player(commander.id);
            let address = player.address.map(|address| format!(" <{address}>")).unwrap_or_default();
            let away = player.away_until.map(|until| format!(" (away until {until})")).unwrap_or_default();
            lines.push(format!("{}{address}: {}{away}", commander.id, standing(state, round, commander.id)));
        }
        lines.extend(outlook(state, jiff::Timestamp::now()));
        lines.extend(round.is_locked.then(|| format!("It waits for `galloper resolve {name}`.")));
    }
    lines.extend(state.mail.unapproved.map(|_| format!("The reports wait for `galloper umpire approve {name}`.")));
    lines.extend(
        (unsent(state) > 0).then(|| format!("{} to send: `galloper tick` sends mail.", count(unsent(state), "mail"))),
    );
    lines.join("\n  ")
}

fn facts(name: &str, record: &Record) -> Value {
    let state = &record.state;
    let paused = record.check_not_gone_back().err().map(|error| error.cause).or(state.clock.pause.clone());
    let commanders = state.scenario().commanders.iter().map(|commander| {
        let (id, player, round) = (commander.id, state.player(commander.id), state.round.as_ref());
        json!({
            "id": id, "side": commander.side, "address": player.address, "away_until": player.away_until,
            "in": round.is_some_and(|round| round.desk(id).is_in()), "state": round.map(|round| standing(state, round, id)),
        })
    });
    json!({
        "game": name, "turn": state.battle().track.turn, "over": state.table.is_over(), "round": state.round.as_ref().map(|round| round.opening.round),
        "waiting_for": state.round.as_ref().map(Round::missing).unwrap_or_default(), "deadline": state.deadline(), "runs_at": runs_at(state),
        "paused": paused, "winner": state.table.winner().filter(|_| state.table.is_over()), "awaiting_approval": state.mail.unapproved.is_some(), "unsent": unsent(state), "commanders": commanders.collect::<Vec<_>>(),
    })
}

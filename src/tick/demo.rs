//! `galloper demo`: plays a game by mail in a folder of its own, with players who answer the mail
//! that they are sent as the deputy would.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::context::Clock;
use super::handle::without_comment;
use super::runner::TickRunner;
use super::tally::TickSummary;
use crate::email::{Config, Incoming, Outgoing, Schedule};
use crate::error::{AtPath, Error, Result};
use crate::export::replay;
use crate::game::{Game, GameSource, Record, Setup, draft};
use crate::history::State;
use crate::id::CommanderId;
use crate::rules::built_ins;
use crate::store::{Home, write_private};

/// The demonstration's clock moves on by this much each time that it is read.
const CLOCK_STEP: SignedDuration = SignedDuration::from_secs(1);
/// How long its players take to answer.
const TIME_TO_ANSWER: SignedDuration = SignedDuration::from_hours(20);

struct DemoPlayer {
    commander: CommanderId,
    address: String,
}

/// Plays the battle in `folder`, telling `progress` of each turn, and returns the folder of the
/// last reports.
pub fn demo(source: &str, folder: &Path, progress: &dyn Fn(&str) -> Result<()>) -> Result<PathBuf> {
    let game_source = GameSource::load(source)?;
    let is_built_in = built_ins().any(|built_in| built_in.name == source);
    let name = if is_built_in { source } else { "demo" };
    // A folder with settings in it could send real mail.
    if folder
        .read_dir()
        .is_ok_and(|mut files| files.next().is_some())
    {
        let cause = format!("{} is not empty", folder.display());
        return Err(Error::new(cause, "Name a new folder with --out."));
    }
    let home = Home::new(Some(folder.to_owned()))?;
    let time = Cell::new(Timestamp::now());
    let clock = || time.replace(time.get() + CLOCK_STEP);
    let players = create_game(&home, name, game_source, &clock)?;

    loop {
        let tally = TickRunner::open(&home, &clock)?.tick()?;
        check_no_trouble(&tally)?;
        for (_, headline) in &tally.resolved {
            progress(headline)?;
        }
        let record = Record::read(&home, name)?;
        let Some(round) = &record.state.round else {
            write_private(&folder.join("replay.html"), replay(&record.state)?)?;
            return record.write_reports();
        };

        time.set(time.get() + TIME_TO_ANSWER);
        let missing = round.missing();
        let mut replies = Vec::new();
        for player in &players {
            if missing.contains(&player.commander) {
                replies.push(write_reply(
                    &home,
                    &record,
                    round.opening.round,
                    player,
                    &clock,
                )?);
            }
        }
        check_no_trouble(&TickRunner::open(&home, &clock)?.receive(&replies)?)?;
    }
}

/// Starts the game with a made-up player for each commander, and returns those.
fn create_game(
    home: &Home,
    name: &str,
    source: GameSource,
    clock: Clock,
) -> Result<Vec<DemoPlayer>> {
    let mut players = Vec::new();
    for (index, commander) in source.first().commanders.iter().enumerate() {
        let address = format!("player{}@example.org", index + 1);
        players.push(DemoPlayer {
            commander: commander.id,
            address,
        });
    }
    let setup = Setup {
        name: name.to_owned(),
        plan: source,
        players: players
            .iter()
            .map(|player| (player.commander.to_string(), player.address.clone()))
            .collect(),
        zones: Vec::new(),
        pace: Schedule::parse(None, &Config::default())?,
        seed: Some("demo".to_owned()),
    };
    Game::create(home, setup, clock())?
        .record()
        .write_reports()?;
    Ok(players)
}

fn check_no_trouble(tally: &TickSummary) -> Result<()> {
    match tally.troubles.first() {
        Some(trouble) => Err(trouble.clone()),
        None => Ok(()),
    }
}

/// Answers the latest mail to a player, and returns the file that the answer is in.
fn write_reply(
    home: &Home,
    record: &Record,
    round: u32,
    player: &DemoPlayer,
    clock: Clock,
) -> Result<PathBuf> {
    let commander = player.commander;
    let path = latest_mail(&home.path("outbox"), commander)?;
    let raw = fs::read(&path).at("read", &path)?;
    let Some(sent) = Incoming::parse(&raw) else {
        return Err(Error::internal("our own mail cannot be read"));
    };
    let reply = Outgoing {
        to: Config::default().address().to_owned(),
        subject: format!("Re: {}", sent.subject),
        text: deputys_reply(&record.state, commander)?,
        id: format!("demo.{round}.{commander}.{}", clock().as_second()),
        answers: sent.message_id,
        ..Outgoing::default()
    };
    let file_name = format!("{}-round-{round:02}-{commander}.eml", record.dir.name);
    let path = home.path("replies").join(file_name);
    write_private(
        &path,
        reply
            .as_from_a_person(&player.address, clock())?
            .formatted(),
    )?;
    Ok(path)
}

fn deputys_reply(state: &State, commander: CommanderId) -> Result<String> {
    let mut text = String::new();
    for line in draft(&state.view(Some(commander)))?.lines() {
        text += without_comment(line);
        text += "\n\n";
    }
    Ok(text + "ready\n")
}

/// The names of a game's letters sort in the order that they were written.
fn latest_mail(outbox: &Path, commander: CommanderId) -> Result<PathBuf> {
    let label = format!("-{commander}-");
    let files = fs::read_dir(outbox).at("read", outbox)?.flatten();
    let theirs = files.filter(|file| file.file_name().to_string_lossy().contains(&label));
    let latest = theirs.map(|file| file.path()).max();
    latest.ok_or_else(|| Error::internal(format!("no mail was written for {commander}")))
}

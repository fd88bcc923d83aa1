//! Plays a game through the post, with players who answer the mail that they are sent as the deputy would.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::Office;
use crate::email::{Config, Incoming, Outgoing, Schedule};
use crate::error::{AtPath, Error, Result};
use crate::game::{Game, GameSource, Record, Setup, draft, replay};
use crate::rules::built_ins;
use crate::store::{Home, write_private};

/// Plays the battle in `folder`, telling `progress` of each turn, and returns the folder of the last reports.
pub fn demo(source: &str, folder: &Path, progress: &dyn Fn(&str) -> Result<()>) -> Result<PathBuf> {
    let plan = GameSource::load(source)?;
    let name = built_ins().map(|built_in| built_in.name).find(|&name| name == source).unwrap_or("demo");
    // A folder with settings in it could send real mail.
    if folder.read_dir().is_ok_and(|mut files| files.next().is_some()) {
        return Err(Error::new(format!("{} is not empty", folder.display()), "Name a new folder with --out."));
    }
    let (home, time) = (Home::new(Some(folder.to_owned()))?, Cell::new(Timestamp::now()));
    let clock = || time.replace(time.get() + SignedDuration::from_secs(1));
    let players: Vec<_> = plan
        .first()
        .commanders
        .iter()
        .enumerate()
        .map(|(number, commander)| (commander.id.to_string(), format!("player{}@example.org", number + 1)))
        .collect();
    let seed = Some("demo".to_owned());
    let setup = Setup {
        name: name.to_owned(),
        plan,
        players: players.clone(),
        zones: Vec::new(),
        pace: Schedule::parse(None, &Config::default())?,
        seed,
    };
    Game::create(&home, setup, clock())?.record().write_reports()?;
    loop {
        let tally = Office::open(&home, &clock)?.tick()?;
        tally.troubles.into_iter().try_for_each(Err)?;
        tally.resolved.iter().try_for_each(|(_, headline)| progress(headline))?;
        let record = Record::read(&home, name)?;
        let state = &record.state;
        let Some(round) = &state.round else {
            write_private(&folder.join("replay.html"), replay(state)?)?;
            return record.write_reports();
        };
        time.set(time.get() + SignedDuration::from_hours(20));
        let mut replies = Vec::new();
        for (commander, address) in
            players.iter().filter(|(commander, _)| round.missing().iter().any(|owing| owing.as_str() == commander))
        {
            let path = latest_mail(&home.path("outbox"), commander)?;
            let raw = fs::read(&path).at("read", &path)?;
            let sent = Incoming::parse(&raw).ok_or_else(|| Error::internal("our own mail cannot be read"))?;
            let text = draft(&state.view(Some(state.commander(commander)?.id)))?
                .lines()
                .map(|line| format!("{}\n\n", line.split("  #").next().unwrap_or_default()))
                .collect::<String>()
                + "ready\n";
            let id = format!("demo.{}.{commander}.{}", round.opening.round, clock().as_second());
            let reply = Outgoing {
                to: Config::default().address().to_owned(),
                subject: format!("Re: {}", sent.subject),
                id,
                answers: sent.message_id,
                text,
                ..Outgoing::default()
            };
            let path = replies.push_mut(
                home.path("replies").join(format!("{name}-round-{:02}-{commander}.eml", round.opening.round)),
            );
            write_private(path, reply.as_from_a_person(address, clock())?.formatted())?;
        }
        Office::open(&home, &clock)?.receive(&replies)?.troubles.into_iter().try_for_each(Err)?;
    }
}

fn latest_mail(outbox: &Path, commander: &str) -> Result<PathBuf> {
    let files = fs::read_dir(outbox).at("read", outbox)?.flatten().map(|entry| entry.path());
    let theirs = files
        .filter(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains(&format!("-{commander}-"))));
    theirs.max().ok_or_else(|| Error::internal(format!("no mail was written for {commander}")))
}

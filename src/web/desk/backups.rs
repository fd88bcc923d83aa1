//! Saves a backup of every game as a download, and restores one that is uploaded.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use axum::extract::Multipart;
use jiff::Timestamp;
use tempfile::NamedTempFile;

use crate::error::{AtPath, Error, Result};
use crate::export::{Mended, RestoredSettings};
use crate::game::Record;
use crate::store::Home;
use crate::text::{count, listed};
use crate::tick::TickRunner;
use crate::web::access::UmpireAccess;
use crate::web::action::{ActionOutcome, PostedForm};
use crate::web::responses::{WebResult, blocking, download};

/// The largest backup that the desk takes.
pub const MAX_BYTES: usize = 2_000_000_000;

/// How many times a restore looks for the tick to have ended, and how long it waits in between.
const TICK_POLLS: usize = 50;
const TICK_POLL_INTERVAL: Duration = Duration::from_millis(100);

pub async fn save(umpire: UmpireAccess) -> WebResult {
    umpire.check_is_local()?;
    blocking(move || {
        let home = &umpire.site.home;
        let folder = tempfile::tempdir_in(home.path("")).at("write in", &home.path(""))?;
        let file = folder.path().join("backup.zip");
        crate::export::back_up(home, &file)?;
        let name = format!("galloper-{}.zip", Timestamp::now().strftime("%F"));
        Ok(download(&name, std::fs::read(&file).at("read", &file)?))
    })
    .await
}

/// Keeps the file that is being sent, for as long as it is needed.
pub async fn receive(umpire: &UmpireAccess, mut upload: Multipart) -> Result<NamedTempFile> {
    umpire.check_is_local()?;
    let folder = umpire.site.home.path("");
    let cut_short = |_| {
        Error::new(
            "the backup did not all arrive, or is over 2 GB",
            "Nothing was changed. Try again.",
        )
    };
    let mut file = NamedTempFile::new_in(&folder).at("write in", &folder)?;
    if let Some(mut field) = upload.next_field().await.map_err(cut_short)? {
        while let Some(bytes) = field.chunk().await.map_err(cut_short)? {
            file.write_all(&bytes).at("write in", &folder)?;
        }
    }
    Ok(file)
}

pub fn restore(posted: &PostedForm, file: &Path) -> Result<ActionOutcome> {
    let home = &posted.umpire.site.home;
    let names = crate::export::games_in(file).map_err(|error| hide_path(error, file))?;
    wait_for_tick_to_end(home)?;
    let mut lines = if crate::export::is_vacant(home)? {
        crate::export::restore(home, file, RestoredSettings::Harmless, posted.now)
            .map_err(|error| hide_path(error, file))?;
        vec![format!("Restored {}.", count(names.len(), "game"))]
    } else {
        restore_each_game(home, file, &names)?
    };
    let paused: Vec<&String> = names
        .iter()
        .filter(|name| is_paused_after_restore(home, name))
        .collect();
    if !paused.is_empty() {
        lines.push(format!(
            "Paused, until you go on from its own page: {}. On a new computer, first stop \
             Galloper on the old one and set up the mail account here.",
            listed(paused, "and")
        ));
    }
    Ok(ActionOutcome::Done(lines.join("\n")))
}

/// The umpire never saw the temporary name that the upload has here.
fn hide_path(error: Error, file: &Path) -> Error {
    let cause = error
        .cause
        .replace(&file.display().to_string(), "that file");
    error.caused_by(cause)
}

/// A restore cannot begin during a tick, which a mail server can hold up for minutes.
fn wait_for_tick_to_end(home: &Home) -> Result<()> {
    for _ in 0..TICK_POLLS {
        if !home.is_locked() {
            return Ok(());
        }
        std::thread::sleep(TICK_POLL_INTERVAL);
    }
    Err(Error::new(
        "Galloper is waiting for the mail server",
        "Nothing was changed. Try again in a minute.",
    ))
}

/// For a desk that is in use already. Returns lines that say what became of each game.
fn restore_each_game(home: &Home, file: &Path, names: &[String]) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let mut skipped = Vec::new();
    for name in names {
        match restore_game(home, file, name) {
            Ok(line) => lines.push(line),
            Err(error) => {
                let cause = hide_path(error, file).cause;
                skipped.push(format!("Left {name} as it is: {cause}."));
            }
        }
    }
    if lines.is_empty() {
        return Err(Error::new("nothing was restored", skipped.join("\n")));
    }
    lines.extend(skipped);
    let note = "This desk was in use already, so it keeps its own mail account and held mail.";
    lines.push(note.to_owned());
    Ok(lines)
}

fn restore_game(home: &Home, file: &Path, name: &str) -> Result<String> {
    let tick = TickRunner::open(home, &Timestamp::now)?;
    Ok(match tick.restore_game(file, name)? {
        Mended::Whole => format!("Mended {name}, and nothing was lost."),
        Mended::FromBackup => format!("Restored {name}."),
    })
}

fn is_paused_after_restore(home: &Home, name: &str) -> bool {
    let Ok(record) = Record::read(home, name) else {
        return false;
    };
    record.state.clock.pause.is_some() && record.is_from_backup()
}

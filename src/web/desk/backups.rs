//! Saves a backup, and restores one.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use axum::extract::Multipart;
use jiff::Timestamp;
use tempfile::NamedTempFile;

use crate::error::{AtPath, Error, Result};
use crate::export::{Mended, RestoredSettings};
use crate::game::{self, Record};
use crate::store::Home;
use crate::text::{count, listed};
use crate::tick::Office;
use crate::web::access::Umpire;
use crate::web::action::{Outcome, Sent};
use crate::web::responses::{Reply, blocking, download};

/// The largest backup that the desk takes.
pub const MAX_BYTES: usize = 2_000_000_000;

pub async fn save(umpire: Umpire) -> Reply {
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
pub async fn receive(umpire: &Umpire, mut upload: Multipart) -> Result<NamedTempFile> {
    umpire.check_is_local()?;
    let folder = umpire.site.home.path("");
    let cut_short = |_| Error::new("the backup did not all arrive, or is over 2 GB", "Nothing was changed. Try again.");
    let mut file = NamedTempFile::new_in(&folder).at("write in", &folder)?;
    if let Some(mut field) = upload.next_field().await.map_err(cut_short)? {
        while let Some(bytes) = field.chunk().await.map_err(cut_short)? {
            file.write_all(&bytes).at("write in", &folder)?;
        }
    }
    Ok(file)
}

pub fn restore(sent: &Sent, file: &Path) -> Result<Outcome> {
    let home = &sent.umpire.site.home;
    // The umpire never saw the name that it has here.
    let renamed = |error: Error| {
        let cause = error.cause.replace(&file.display().to_string(), "that file");
        error.caused_by(cause)
    };
    let names = crate::export::games_in(file).map_err(renamed)?;
    wait_for_the_mail(home)?;
    let mut words = Vec::new();
    if crate::export::is_vacant(home)? {
        crate::export::restore(home, file, RestoredSettings::Harmless, sent.now).map_err(renamed)?;
        words.push(format!("Restored {}.", count(names.len(), "game")));
    } else {
        let mut left = Vec::new();
        for name in &names {
            match mend(home, file, name) {
                Ok(done) => words.push(done),
                Err(error) => left.push(format!("Left {name} as it is: {}.", renamed(error).cause)),
            }
        }
        if words.is_empty() {
            return Err(Error::new("nothing was restored", left.join("\n")));
        }
        words.extend(left);
        words.push("This desk was in use already, so it keeps its own mail account and held mail.".to_owned());
    }
    let is_waiting = |name: &&String| {
        Record::read(home, name).is_ok_and(|record| record.state.clock.pause.is_some() && record.is_from_backup())
    };
    let paused: Vec<&String> = names.iter().filter(is_waiting).collect();
    if !paused.is_empty() {
        words.push(format!(
            "Paused, until you go on from its own page: {}. On a new computer, first stop Galloper on the old one and \
             set up the mail account here.",
            listed(paused, "and")
        ));
    }
    Ok(Outcome::Done(words.join("\n")))
}

/// A restore cannot begin during a pass of the post, which a mail server can hold up for minutes.
fn wait_for_the_mail(home: &Home) -> Result<()> {
    for _ in 0..50 {
        if !home.is_locked() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    Err(Error::new("Galloper is waiting for the mail server", "Nothing was changed. Try again in a minute."))
}

fn mend(home: &Home, file: &Path, name: &str) -> Result<String> {
    Ok(match Office::open(home, &Timestamp::now)?.restore_game(file, name)? {
        Mended::Whole => format!("Mended {name}, and nothing was lost."),
        Mended::FromBackup => format!("Restored {name}."),
    })
}

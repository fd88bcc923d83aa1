//! Opens a backup: lists its games, or unpacks it into a temporary home to be checked there.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tempfile::TempDir;
use zip::ZipArchive;

use crate::error::{AtPath, Error, Result};
use crate::store::{Home, write_synced_with};

/// The most that a backup may hold once it is unpacked.
const MAX_GIGABYTES: u128 = 20;
const BYTES_PER_GIGABYTE: u128 = 1 << 30;

/// A backup's files, in a home of their own that is deleted when this is dropped.
pub(super) struct Unpacked {
    pub home: Home,
    _folder: TempDir,
}

/// The names of the games in a backup.
pub fn games_in(file: &Path) -> Result<Vec<String>> {
    let zip = open(file)?;
    let paths = zip.file_names().flatten();
    let games: Vec<String> = paths.filter_map(|path| game_of_log(&path)).collect();
    if games.is_empty() {
        return Err(holds_no_games(file));
    }
    Ok(games)
}

/// The game's name, if `path` is that of a log.
fn game_of_log(path: &str) -> Option<String> {
    let name = path.strip_prefix("games/")?.strip_suffix("/log.jsonl")?;
    Some(name.to_owned())
}

/// Unpacks a backup, or only one folder of it. The temporary home lies inside `home`, so that its
/// folders can be moved into place.
pub(super) fn unpack(home: &Home, file: &Path, only_folder: Option<&str>) -> Result<Unpacked> {
    let mut zip = open(file)?;
    if zip
        .decompressed_size()
        .is_none_or(|bytes| bytes > MAX_GIGABYTES * BYTES_PER_GIGABYTE)
    {
        return Err(unusable(
            file,
            format!("it holds more than {MAX_GIGABYTES} GB"),
        ));
    }
    let root = home.path("");
    let folder = tempfile::Builder::new()
        .prefix(".restoring-")
        .tempdir_in(&root)
        .at("write in", &root)?;
    let unpacked = Unpacked {
        home: Home::new(Some(folder.path().to_owned()))?,
        _folder: folder,
    };
    for index in 0..zip.len() {
        let mut packed = zip.by_index(index).map_err(|error| unusable(file, error))?;
        let Some(name) = packed.enclosed_name() else {
            continue;
        };
        let is_wanted = only_folder.is_none_or(|folder| name.starts_with(folder));
        if !packed.is_file() || !is_wanted {
            continue;
        }
        // The checksum is tested only when a read reaches the end, hence the extra byte.
        let limit = packed.size() + 1;
        let mut contents = packed.by_ref().take(limit);
        write_synced_with(&unpacked.home.path(name), |out| {
            io::copy(&mut contents, out).map_err(|error| unusable(file, error))?;
            Ok(())
        })?;
    }
    if unpacked.home.games()?.is_empty() {
        return Err(holds_no_games(file));
    }
    Ok(unpacked)
}

fn open(file: &Path) -> Result<ZipArchive<File>> {
    let opened = File::open(file).at("read", file)?;
    ZipArchive::new(opened).map_err(|_| unusable(file, "it is not a whole zip file"))
}

fn holds_no_games(file: &Path) -> Error {
    unusable(file, "it holds no games")
}

fn unusable(file: &Path, why: impl Display) -> Error {
    Error::new(
        format!("{} cannot be restored: {why}", file.display()),
        "Nothing was changed. Give a file that `galloper backup` wrote.",
    )
    .on_page("Nothing was changed. Choose a backup that Galloper saved.")
}

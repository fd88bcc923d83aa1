//! Move sheets, each of which lists what has changed since the one before.
//!
//! Nothing in the game says when a real table was last put right. So the desk notes where the log stood when each
//! sheet was first opened, and the next starts from there, however many rounds and rulings have come between.

use askama::Template;
use serde::Deserialize;

use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::game::Record;
use crate::report::{MoveSheet, map};
use crate::view::View;
use crate::visibility::Viewer;
use crate::web::access::Umpire;
use crate::web::forms::{Query, Tick};
use crate::web::notebook::Notebook;
use crate::web::responses::{Page, Reply, blocking};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Which {
    /// Whose table it is for: a side's, or the `umpire`'s. With neither it is the one that everyone sees.
    table: String,
    /// An earlier sheet.
    number: Option<usize>,
    /// Whether to start from an empty table.
    afresh: Tick,
}

#[derive(Template)]
#[template(path = "web/sheet.html")]
struct Layout {
    sheet: MoveSheet,
    map: String,
    table: String,
    number: usize,
    latest: usize,
    /// Whether it was asked for by its number, and so may not be the table as it stands.
    is_by_number: bool,
    /// The stage of the sheet before, unless this one starts from an empty table.
    since: Option<String>,
    /// Who alone may see it.
    secret_to: Option<String>,
    /// Under fog: each table that can be kept, with its name.
    tables: Vec<(String, String)>,
    is_held: bool,
}

/// The table as one onlooker had it at some commit.
struct Position {
    battle: usize,
    view: View,
}

impl Position {
    fn at(record: &Record, commit: usize, viewer: Viewer) -> Result<Self> {
        let state = record.state_at(commit)?;
        Ok(Self { battle: state.table.earlier_battles(), view: state.table.view_from(viewer) })
    }

    /// A ruling that this onlooker cannot see must not start a new sheet, or they would know that there was one.
    fn is_same_as(&self, other: &Self) -> bool {
        let is_same_stage = crate::report::stage(&self.view) == crate::report::stage(&other.view);
        self.battle == other.battle && is_same_stage && MoveSheet::new(Some(&self.view), &other.view).is_empty()
    }
}

/// The commit of each sheet, from their hashes.
fn commits_of(record: &Record, hashes: &[Digest]) -> Vec<usize> {
    (0..record.commits.len()).filter(|&commit| hashes.contains(&record.commits[commit].hash)).collect()
}

/// Starts a new sheet if the table has changed. It must be shown, or the next would leave its changes out.
fn bring_up_to_date(record: &Record, hashes: &mut Vec<Digest>, viewer: Viewer) -> Result<()> {
    let now = record.commits.len() - 1;
    let is_current = match commits_of(record, hashes).last() {
        Some(&last) => Position::at(record, last, viewer)?.is_same_as(&Position::at(record, now, viewer)?),
        None => false,
    };
    if !is_current {
        hashes.push(record.commits[now].hash);
    }
    Ok(())
}

pub async fn show(umpire: Umpire, Query(which): Query<Which>) -> Reply<Page> {
    blocking(move || Ok(page(&umpire, which)?)).await
}

fn page(umpire: &Umpire, which: Which) -> Result<Page> {
    let game = umpire.open()?;
    let sides = &game.public().state.battle().settings.sides;
    let (record, viewer, secret_to) = match sides.iter().find(|side| side.id.as_str() == which.table) {
        Some(side) => (game.public(), Viewer::Side(side.id), Some(format!("the side “{}”", side.name))),
        None if which.table == "umpire" => (&game.whole, Viewer::Umpire, Some("the umpire".to_owned())),
        None if which.table.is_empty() => (game.public(), Viewer::Room, None),
        None => return Err(Error::new("there is no such table", "Open the move sheet from the game's page.")),
    };
    let commits = Notebook::change(&record.dir, |notebook| {
        let hashes = notebook.sheets.entry(which.table.clone()).or_default();
        if which.number.is_none() || commits_of(record, hashes).is_empty() {
            bring_up_to_date(record, hashes, viewer)?;
        }
        Ok(commits_of(record, hashes))
    })?;
    let number = which.number.unwrap_or(commits.len()).clamp(1, commits.len());
    let position = Position::at(record, commits[number - 1], viewer)?;
    let before =
        if number > 1 && !which.afresh.0 { Some(Position::at(record, commits[number - 2], viewer)?) } else { None };
    let before = before.filter(|before| before.battle == position.battle).map(|before| before.view);
    let mut tables = Vec::new();
    if game.public().state.table.is_fogged() || secret_to.is_some() {
        tables.push((String::new(), "both sides".to_owned()));
        tables.extend(sides.iter().map(|side| (side.id.to_string(), side.name.clone())));
        tables.push(("umpire".to_owned(), "the umpire".to_owned()));
    }
    Page::of(&Layout {
        sheet: MoveSheet::new(before.as_ref(), &position.view),
        map: map::svg(&position.view)?,
        number,
        latest: commits.len(),
        is_by_number: which.number.is_some(),
        since: before.as_ref().map(crate::report::stage),
        is_held: game.is_held() && viewer != Viewer::Umpire,
        table: which.table,
        secret_to,
        tables,
    })
}

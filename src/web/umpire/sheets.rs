//! Move sheets for a real table, each of which lists what has changed since the one before.
//!
//! Nothing in the game says when a real table was last put right. So the desk notes where the log
//! stood when each sheet was first opened, and the next starts from there, however many rounds and
//! rulings have come between.

use askama::Template;
use serde::Deserialize;

use crate::dice::Digest;
use crate::error::{Error, Result};
use crate::game::Record;
use crate::report::{self, MoveSheet, map};
use crate::view::View;
use crate::visibility::Viewer;
use crate::web::access::UmpireAccess;
use crate::web::cached_game::CachedGame;
use crate::web::desk_notes::DeskNotes;
use crate::web::extract::Query;
use crate::web::fields::Checkbox;
use crate::web::responses::{HtmlPage, WebResult, blocking};

/// How links and the desk's notes name the table that everyone sees, and the umpire's own. A side's
/// table goes by the side's id.
const SHARED_TABLE: &str = "";
const UMPIRE_TABLE: &str = "umpire";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SheetQuery {
    /// Whose table it is for.
    table: String,
    /// An earlier sheet.
    number: Option<usize>,
    /// Whether to start from an empty table.
    afresh: Checkbox,
}

#[derive(Template)]
#[template(path = "web/sheet.html")]
struct SheetPage {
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
    /// Under fog: each table that can be kept.
    tables: Vec<TableLink>,
    /// Whether it leaves out a turn that waits for the umpire's approval.
    omits_held_turn: bool,
}

struct TableLink {
    table: String,
    label: String,
}

impl TableLink {
    fn new(table: &str, label: &str) -> Self {
        Self {
            table: table.to_owned(),
            label: label.to_owned(),
        }
    }
}

pub async fn show(umpire: UmpireAccess, Query(query): Query<SheetQuery>) -> WebResult<HtmlPage> {
    blocking(move || Ok(render(&umpire, query)?)).await
}

fn render(umpire: &UmpireAccess, query: SheetQuery) -> Result<HtmlPage> {
    let game = umpire.game()?;
    let table = RealTable::named(&game, &query.table)?;
    let commits = table.update_sheets(&query)?;
    let latest = commits.len();
    let number = query.number.unwrap_or(latest).clamp(1, latest);
    let index = number - 1;
    let current = table.layout_at(commits[index])?;

    let mut previous_view = None;
    if index > 0 && !query.afresh.is_checked {
        let previous = table.layout_at(commits[index - 1])?;
        if previous.battle == current.battle {
            previous_view = Some(previous.view);
        }
    }
    let has_choice = game.public().state.table.is_fogged() || table.secret_to.is_some();
    HtmlPage::render(&SheetPage {
        sheet: MoveSheet::new(previous_view.as_ref(), &current.view),
        map: map::svg(&current.view)?,
        number,
        latest,
        is_by_number: query.number.is_some(),
        since: previous_view.as_ref().map(report::stage),
        omits_held_turn: game.awaits_approval() && table.viewer != Viewer::Umpire,
        table: query.table,
        secret_to: table.secret_to,
        tables: if has_choice {
            table_links(&game)
        } else {
            Vec::new()
        },
    })
}

fn table_links(game: &CachedGame) -> Vec<TableLink> {
    let mut links = vec![TableLink::new(SHARED_TABLE, "both sides")];
    for side in &game.public().state.battle().settings.sides {
        links.push(TableLink::new(side.id.as_str(), &side.name));
    }
    links.push(TableLink::new(UMPIRE_TABLE, "the umpire"));
    links
}

/// A table with figures on it, and how much of the game may be shown there.
struct RealTable<'a> {
    record: &'a Record,
    viewer: Viewer,
    /// Who alone may see it, in words.
    secret_to: Option<String>,
}

impl<'a> RealTable<'a> {
    fn named(game: &'a CachedGame, name: &str) -> Result<Self> {
        let sides = &game.public().state.battle().settings.sides;
        if let Some(side) = sides.iter().find(|side| side.id.as_str() == name) {
            return Ok(Self {
                record: game.public(),
                viewer: Viewer::Side(side.id),
                secret_to: Some(format!("the side “{}”", side.name)),
            });
        }
        match name {
            UMPIRE_TABLE => Ok(Self {
                record: &game.record,
                viewer: Viewer::Umpire,
                secret_to: Some("the umpire".to_owned()),
            }),
            SHARED_TABLE => Ok(Self {
                record: game.public(),
                viewer: Viewer::Room,
                secret_to: None,
            }),
            _ => Err(Error::new(
                "there is no such table",
                "Open the move sheet from the game's page.",
            )),
        }
    }

    /// Returns the commit of each of its sheets, of which there is at least one.
    ///
    /// A new sheet is started only when it will be shown, or the next would leave its changes out.
    fn update_sheets(&self, query: &SheetQuery) -> Result<Vec<usize>> {
        DeskNotes::change(&self.record.dir, |notes| {
            let hashes = notes.sheets.entry(query.table.clone()).or_default();
            if query.number.is_none() || self.commits_of(hashes).is_empty() {
                self.start_sheet_if_changed(hashes)?;
            }
            Ok(self.commits_of(hashes))
        })
    }

    fn start_sheet_if_changed(&self, hashes: &mut Vec<Digest>) -> Result<()> {
        let latest_commit = self.record.commits.len() - 1;
        if let Some(&sheet_commit) = self.commits_of(hashes).last() {
            let on_sheet = self.layout_at(sheet_commit)?;
            if on_sheet.is_same_as(&self.layout_at(latest_commit)?) {
                return Ok(());
            }
        }
        hashes.push(self.record.commits[latest_commit].hash);
        Ok(())
    }

    /// The index of each commit that has one of these hashes.
    fn commits_of(&self, hashes: &[Digest]) -> Vec<usize> {
        let commits = &self.record.commits;
        (0..commits.len())
            .filter(|&index| hashes.contains(&commits[index].hash))
            .collect()
    }

    fn layout_at(&self, commit: usize) -> Result<TableLayout> {
        let state = self.record.state_at(commit)?;
        Ok(TableLayout {
            battle: state.table.earlier_battles(),
            view: state.table.view_from(self.viewer),
        })
    }
}

/// What should be on a real table at some commit.
struct TableLayout {
    battle: usize,
    view: View,
}

impl TableLayout {
    /// A ruling that the table's viewer cannot see must not start a new sheet, or they would know
    /// that there was one.
    fn is_same_as(&self, other: &Self) -> bool {
        self.battle == other.battle
            && report::stage(&self.view) == report::stage(&other.view)
            && MoveSheet::new(Some(&self.view), &other.view).is_empty()
    }
}

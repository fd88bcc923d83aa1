//! Lays out the desk, with its list of games.

use askama::Template;

use super::account::{Encryption, SetUpAccount};
use super::held::HeldMailList;
use super::scenarios::{self, ScenarioCard};
use crate::email::{Account, Config};
use crate::error::Result;
use crate::tick::PRESETS;
use crate::web::access::UmpireAccess;
use crate::web::desk_notes::DeskNotes;
use crate::web::extract::Query;
use crate::web::flash::FlashQuery;
use crate::web::game_summary::GameSummary;
use crate::web::keys;
use crate::web::last_form::LastForm;
use crate::web::responses::{HtmlPage, WebResult, blocking};
use crate::web::site::Site;
use crate::web::tick_errors::{self, DatedError};

#[derive(Template)]
#[template(path = "web/desk.html")]
struct DeskPage<'a> {
    games: Vec<GameRow>,
    put_away: Vec<GameRow>,
    cards: &'a [ScenarioCard],
    held_mail: HeldMailList,
    tick_errors: Vec<DatedError>,
    account: Account,
    account_form: SetUpAccount,
    is_local: bool,
    last_form: LastForm,
}

pub async fn show(umpire: UmpireAccess, Query(query): Query<FlashQuery>) -> WebResult<HtmlPage> {
    let last_form = LastForm::with_flash(umpire.site.flash.find(&query));
    blocking(move || Ok(render(&umpire, last_form)?)).await
}

pub fn render(umpire: &UmpireAccess, last_form: LastForm) -> Result<HtmlPage> {
    let site = &umpire.site;
    let rows = site
        .home
        .games()?
        .into_iter()
        .map(|name| GameRow::new(site, name));
    let (put_away, games) = rows.partition(|row| row.is_put_away);
    let account = Config::read(&site.home).unwrap_or_default().mail;
    HtmlPage::render(&DeskPage {
        games,
        put_away,
        cards: scenarios::cards(),
        held_mail: HeldMailList::new(site, None)?,
        tick_errors: tick_errors::list(site),
        account_form: SetUpAccount::filled_from(&account),
        account,
        is_local: umpire.is_local,
        last_form,
    })
}

/// One game in the desk's list.
struct GameRow {
    name: String,
    summary: Result<GameSummary>,
    /// How many messages to the umpire are unread.
    unread: usize,
    /// For a game against the computer: its player's page.
    solo_link: Option<String>,
    is_put_away: bool,
}

impl GameRow {
    fn new(site: &Site, name: String) -> Self {
        let mut row = Self {
            summary: site.game_summary(&name),
            name,
            unread: 0,
            solo_link: None,
            is_put_away: false,
        };
        if let Ok(summary) = &row.summary {
            let notes = DeskNotes::read(&site.home.place_for(&row.name));
            let times = summary.message_times.iter();
            row.unread = times.filter(|&&time| !notes.has_read(time)).count();
            row.solo_link = solo_link(site, &row.name, summary);
            row.is_put_away = notes.is_put_away && summary.is_over && row.unread == 0;
        }
        row
    }
}

fn solo_link(site: &Site, name: &str, summary: &GameSummary) -> Option<String> {
    if !summary.is_solo || summary.is_over {
        return None;
    }
    let (commander, _) = summary.humans.first()?;
    let game = site.game(name).ok()?;
    Some(format!("../../{}", keys::player_path(&game, *commander)))
}

//! The umpire's front page: the games, the scenarios, held mail, the mail account and backups.

pub mod account;
pub mod backups;
pub mod held;
pub mod new_game;
pub mod scenarios;

use askama::Template;
use serde::Deserialize;

use super::access::Umpire;
use super::action::{Action, Outcome, Sent};
use super::cache::Spine;
use super::forms::{Kept, Query};
use super::keys;
use super::notebook::Notebook;
use super::responses::{Page, Reply, blocking};
use super::site::Site;
use crate::email::{Account, Config, Schedule, moment};
use crate::error::{Error, Result};
use crate::tick::PRESETS;
use held::Tray;
use scenarios::Card;

/// Which form's doings a page is to tell of.
#[derive(Deserialize)]
pub struct After {
    done: Option<String>,
}

impl After {
    pub fn kept(&self, site: &Site) -> Kept {
        Kept { done: self.done.as_ref().and_then(|id| site.news(id)), ..Kept::default() }
    }
}

/// What has gone wrong in the post, each with when.
pub fn troubles(site: &Site) -> Vec<(String, Error)> {
    let troubles = site.postman.troubles();
    // The umpire's pages ask every second, so the settings are read only when there is a time to show.
    if troubles.is_empty() {
        return Vec::new();
    }
    let pace = Config::read(&site.home).and_then(|config| Schedule::parse(None, &config));
    let zone = pace.map_or("UTC".to_owned(), |pace| pace.zone);
    let told = troubles.into_iter().map(|trouble| {
        let when = moment(trouble.since, &zone);
        (if trouble.is_current { format!("Since {when}") } else { format!("Earlier, on {when}") }, trouble.error)
    });
    told.collect()
}

#[derive(Deserialize)]
pub struct ForgetTroubles {}

impl Action for ForgetTroubles {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.umpire.site.postman.forget_troubles();
        Ok(Outcome::Done("The errors are cleared. Any that happens again will come back.".to_owned()))
    }
}

struct Listed {
    name: String,
    spine: Result<Spine>,
    unread: usize,
    /// For a game against the computer: its player's page.
    link: Option<String>,
}

#[derive(Template)]
#[template(path = "web/desk.html")]
struct Desk<'a> {
    games: Vec<Listed>,
    put_away: Vec<Listed>,
    cards: &'a [Card],
    tray: Tray,
    troubles: Vec<(String, Error)>,
    account: Account,
    settings: account::SetUp,
    is_local: bool,
    kept: Kept,
}

pub async fn show(umpire: Umpire, Query(after): Query<After>) -> Reply<Page> {
    blocking(move || Ok(page(&umpire, after.kept(&umpire.site))?)).await
}

fn solo_link(site: &Site, name: &str, spine: &Spine) -> Option<String> {
    let (seat, _) = spine.persons.first().filter(|_| spine.is_solo && !spine.is_over)?;
    let game = site.shelf.open(&site.home, name).ok()?;
    Some(format!("../../p/{name}/{}/", keys::of_seat(&game, *seat)))
}

pub fn page(umpire: &Umpire, kept: Kept) -> Result<Page> {
    let site = &umpire.site;
    let (mut games, mut put_away) = (Vec::new(), Vec::new());
    for name in site.home.games()? {
        let (spine, notebook) = (site.shelf.spine(&site.home, &name), Notebook::of(&site.home.place_for(&name)));
        let sound = spine.as_ref().ok();
        let is_put_away = notebook.is_put_away && sound.is_some_and(|spine| spine.is_over);
        let unread = sound.map_or(0, |spine| spine.messages.iter().filter(|&&time| !notebook.has_read(time)).count());
        let link = sound.and_then(|spine| solo_link(site, &name, spine));
        let list = if is_put_away && unread == 0 { &mut put_away } else { &mut games };
        list.push(Listed { name, spine, unread, link });
    }
    let account = Config::read(&site.home).unwrap_or_default().mail;
    Page::of(&Desk {
        games,
        put_away,
        cards: scenarios::cards(),
        tray: Tray::new(site, None)?,
        troubles: troubles(site),
        settings: account::SetUp::of(&account),
        account,
        is_local: umpire.is_local,
        kept,
    })
}

//! The forms that start a game.

use askama::Template;
use serde::Deserialize;

use super::scenarios::{Chosen, built_in};
use crate::email::{Config, Schedule};
use crate::error::{Error, Result};
use crate::game::{COMPUTER, Game, GameSource, Setup};
use crate::history::RoomClock;
use crate::scenario::CounterMoves;
use crate::web::access::Umpire;
use crate::web::action::{Action, Outcome, Sent};
use crate::web::forms::{Fields, Kept, Query, Tick, Typed, sitting};
use crate::web::keys;
use crate::web::responses::{Page, Reply, blocking};
use crate::web::site::Site;

/// A built-in plan or the text of one, but never both. A page never names a file.
fn plan(scenario: &str, source: &str) -> Result<GameSource> {
    match (scenario.is_empty(), source.trim().is_empty()) {
        (true, false) => GameSource::pasted(source),
        (_, true) => built_in(scenario),
        (false, false) => Err(Error::new("both a scenario and a file were given", "Choose one of them on the desk.")),
    }
}

fn free_name(site: &Site, stem: &str) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}-{number}")));
    names.find(|name| !site.home.place_for(name).path.exists()).unwrap_or_default()
}

#[derive(Template)]
#[template(path = "web/start.html")]
struct Players {
    plan: GameSource,
    name: String,
    pace: String,
    can_send: bool,
    kept: Kept,
}

pub async fn show(umpire: Umpire, Query(chosen): Query<Chosen>) -> Reply<Page> {
    let fields = Fields([("scenario".to_owned(), chosen.scenario)].into());
    blocking(move || Ok(page(&umpire.site, Kept { fields, ..Kept::default() })?)).await
}

/// The page that asks who plays.
pub fn page(site: &Site, kept: Kept) -> Result<Page> {
    let (scenario, config) = (kept.fields.text("scenario"), Config::read(&site.home)?);
    Page::of(&Players {
        plan: plan(scenario, kept.fields.text("source"))?,
        name: kept.or("start", "name", free_name(site, if scenario.is_empty() { "game" } else { scenario })),
        pace: kept.or("start", "pace", Schedule::parse(None, &config)?),
        can_send: config.can_send(),
        kept,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct OwnScenario {
    source: Typed,
}

impl Action for OwnScenario {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        self.source.required("a scenario file, or its text")?;
        let fields = Fields([("source".to_owned(), self.source.text().to_owned())].into());
        page(&sent.umpire.site, Kept { fields, ..Kept::default() }).map(Outcome::Show)
    }
}

/// It also has `address-ID` and `computer-ID` for each of the scenario's commanders.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Start {
    scenario: String,
    source: Typed,
    name: Typed,
    fog: Tick,
    live: Tick,
    hold: Tick,
    prompt: Tick,
    minutes: Typed,
    pace: Typed,
}

/// Each commander who has an address, or whom the computer plays.
fn players(plan: &GameSource, fields: &Fields) -> Result<Vec<(String, String)>> {
    let mut players = Vec::new();
    for seat in &plan.first().commanders {
        let is_computer = fields.0.contains_key(&format!("computer-{}", seat.id));
        let address = fields.text(&format!("address-{}", seat.id)).trim();
        if is_computer && !address.is_empty() {
            let cause = format!("{} is given both an address and the computer", seat.name);
            return Err(Error::new(cause, "Clear one of the two."));
        }
        if is_computer || !address.is_empty() {
            players.push((seat.id.to_string(), if is_computer { COMPUTER } else { address }.to_owned()));
        }
    }
    Ok(players)
}

impl Action for Start {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let site = &sent.umpire.site;
        let (mut plan, config) = (plan(&self.scenario, self.source.text())?, Config::read(&site.home)?);
        let usual = plan.first().settings.clone();
        let counter_moves = if self.live.0 { CounterMoves::Live } else { CounterMoves::Sealed };
        // A campaign's later battles keep their own settings, unless the umpire changed the first's.
        plan.vary(
            Some(counter_moves).filter(|&how| how != usual.counter_moves),
            Some(self.fog.0).filter(|&fog| fog != usual.fog),
        );
        let players = players(&plan, &sent.fields)?;
        let is_by_mail = players.iter().any(|(_, address)| !address.eq_ignore_ascii_case(COMPUTER));
        if is_by_mail && !config.can_send() {
            let remedy = "Set up mail on the desk first, or leave the addresses blank and hand out links.";
            return Err(Error::new("there is no mail account to send the briefings from", remedy));
        }
        let sitting = sitting(&self.minutes, self.prompt)?;
        if is_by_mail && sitting.minutes > 0 {
            let remedy = "Clear the countdown, or else the addresses.";
            return Err(Error::new("a game by mail has deadlines, and no countdown", remedy));
        }
        let name = self.name.required("a name for the game")?.to_owned();
        let pace = Schedule::parse(if is_by_mail { Some(self.pace.required("a pace")?) } else { None }, &config)?;
        let setup = Setup { name: name.clone(), plan, players, zones: Vec::new(), pace, seed: None };
        let mut game = Game::create(&site.home, setup, sent.now)?;
        if self.hold.0 {
            game.set_vetting(true, sent.now)?;
        }
        if !is_by_mail {
            game.sit(sitting, sent.now)?;
        }
        game.record().write_reports()?;
        let next =
            if is_by_mail { "The briefings are being mailed." } else { "Hand out its “Links and QR codes”." };
        Ok(Outcome::GoTo(format!("{name}/?done={}", site.keep_news(format!("The game has begun. {next}")))))
    }
}

/// Starts a game in which one person has a side, and opens their page.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PlayComputer {
    scenario: String,
    side: String,
}

impl Action for PlayComputer {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        let (site, plan) = (&sent.umpire.site, built_in(&self.scenario)?);
        let seat = plan.first().commanders_called(&self.side)?[0];
        let others = plan.first().commanders.iter().filter(|other| other.id != seat);
        let players = others.map(|other| (other.id.to_string(), COMPUTER.to_owned())).collect();
        let (name, pace) = (free_name(site, &self.scenario), Schedule::parse(None, &Config::default())?);
        let setup = Setup { name: name.clone(), plan, players, zones: Vec::new(), pace, seed: None };
        let mut game = Game::create(&site.home, setup, sent.now)?;
        game.sit(RoomClock::new(0, true)?, sent.now)?;
        game.play_on(sent.now)?;
        game.record().write_reports()?;
        let key = keys::of_seat(&*site.shelf.open(&site.home, &name)?, seat);
        Ok(Outcome::GoTo(format!("../../p/{name}/{key}/")))
    }
}

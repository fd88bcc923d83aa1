//! The page that asks who plays, and the forms that start a game.

use askama::Template;
use serde::Deserialize;

use super::scenarios::{ScenarioQuery, built_in, first_paragraph};
use crate::email::{Config, Schedule};
use crate::error::{Error, Result};
use crate::game::{COMPUTER, Game, GameSource, Setup};
use crate::history::RoomClock;
use crate::scenario::CounterMoves;
use crate::web::access::UmpireAccess;
use crate::web::action::{ActionOutcome, PostedForm, UmpireAction, play_on_and_report};
use crate::web::extract::Query;
use crate::web::fields::{Checkbox, FormFields, TextField, room_clock};
use crate::web::keys;
use crate::web::last_form::LastForm;
use crate::web::responses::{HtmlPage, WebResult, blocking};
use crate::web::site::Site;

/// A built-in scenario or the text of one, but never both. A page never names a file.
fn game_source(built_in_name: &str, pasted: &str) -> Result<GameSource> {
    if pasted.trim().is_empty() {
        built_in(built_in_name)
    } else if built_in_name.is_empty() {
        GameSource::pasted(pasted)
    } else {
        Err(Error::new(
            "both a scenario and a file were given",
            "Choose one of them on the desk.",
        ))
    }
}

/// The first of `stem`, `stem-2`, `stem-3` and so on that no game has.
fn unused_name(site: &Site, stem: &str) -> String {
    let mut name = stem.to_owned();
    let mut number = 1;
    while site.home.place_for(&name).path.exists() {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}

#[derive(Template)]
#[template(path = "web/start.html")]
struct NewGamePage<'a> {
    source: &'a GameSource,
    situation: &'a str,
    name: String,
    schedule: String,
    can_send: bool,
    last_form: LastForm,
}

pub async fn show(umpire: UmpireAccess, Query(query): Query<ScenarioQuery>) -> WebResult<HtmlPage> {
    let last_form = LastForm::with_field("scenario", query.scenario);
    blocking(move || Ok(render(&umpire.site, last_form)?)).await
}

pub fn render(site: &Site, last_form: LastForm) -> Result<HtmlPage> {
    let config = Config::read(&site.home)?;
    let scenario = last_form.fields.text("scenario");
    let source = game_source(scenario, last_form.fields.text("source"))?;
    let stem = if scenario.is_empty() {
        "game"
    } else {
        scenario
    };
    HtmlPage::render(&NewGamePage {
        source: &source,
        situation: first_paragraph(&source),
        name: last_form.text_or("start", "name", unused_name(site, stem)),
        schedule: last_form.text_or("start", "pace", Schedule::parse(None, &config)?),
        can_send: config.can_send(),
        last_form,
    })
}

/// Takes the text of the umpire's own scenario on to the page that asks who plays.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct OwnScenario {
    source: TextField,
}

impl UmpireAction for OwnScenario {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        self.source.required("a scenario file, or its text")?;
        let last_form = LastForm::with_field("source", self.source.text().to_owned());
        render(&posted.umpire.site, last_form).map(ActionOutcome::Show)
    }
}

/// The form also has `address-ID` and `computer-ID` for each of the scenario's commanders.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StartGame {
    scenario: String,
    source: TextField,
    name: TextField,
    fog: Checkbox,
    #[serde(rename = "live")]
    live_counter_moves: Checkbox,
    #[serde(rename = "hold")]
    hold_turns: Checkbox,
    prompt: Checkbox,
    minutes: TextField,
    #[serde(rename = "pace")]
    schedule: TextField,
}

impl StartGame {
    /// A campaign's later battles keep their own settings, unless the umpire changed the first's.
    fn apply_options(&self, source: &mut GameSource) {
        let counter_moves = if self.live_counter_moves.is_checked {
            CounterMoves::Live
        } else {
            CounterMoves::Sealed
        };
        let settings = &source.first().settings;
        let counter_moves = if_changed(counter_moves, settings.counter_moves);
        let fog = if_changed(self.fog.is_checked, settings.fog);
        source.vary(counter_moves, fog);
    }
}

fn if_changed<T: PartialEq>(chosen: T, initial: T) -> Option<T> {
    if chosen == initial {
        None
    } else {
        Some(chosen)
    }
}

/// Each commander who has an address, or whom the computer plays, as `Setup` takes them.
fn players(source: &GameSource, fields: &FormFields) -> Result<Vec<(String, String)>> {
    let mut players = Vec::new();
    for commander in &source.first().commanders {
        let is_computer = fields.contains(&format!("computer-{}", commander.id));
        let address = fields.text(&format!("address-{}", commander.id)).trim();
        if is_computer && !address.is_empty() {
            let cause = format!(
                "{} is given both an address and the computer",
                commander.name
            );
            return Err(Error::new(cause, "Clear one of the two."));
        }
        if is_computer {
            players.push((commander.id.to_string(), COMPUTER.to_owned()));
        } else if !address.is_empty() {
            players.push((commander.id.to_string(), address.to_owned()));
        }
    }
    Ok(players)
}

impl UmpireAction for StartGame {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let site = &posted.umpire.site;
        let mut source = game_source(&self.scenario, self.source.text())?;
        let config = Config::read(&site.home)?;
        self.apply_options(&mut source);
        let players = players(&source, &posted.fields)?;
        let is_by_mail = players
            .iter()
            .any(|(_, address)| !address.eq_ignore_ascii_case(COMPUTER));
        if is_by_mail && !config.can_send() {
            return Err(no_mail_account());
        }
        let clock = room_clock(&self.minutes, self.prompt)?;
        if is_by_mail && clock.minutes > 0 {
            return Err(countdown_by_mail());
        }
        let name = self.name.required("a name for the game")?;
        let schedule = if is_by_mail {
            Schedule::parse(Some(self.schedule.required("a pace")?), &config)?
        } else {
            Schedule::parse(None, &config)?
        };

        let setup = setup(name, source, players, schedule);
        let mut game = Game::create(&site.home, setup, posted.now)?;
        if self.hold_turns.is_checked {
            game.set_needs_approval(true, posted.now)?;
        }
        if !is_by_mail {
            game.set_room_clock(clock, posted.now)?;
        }
        game.record().write_reports()?;

        let next = if is_by_mail {
            "The briefings are being mailed."
        } else {
            "Hand out its “Links and QR codes”."
        };
        let flash = site.flash.add(format!("The game has begun. {next}"));
        Ok(ActionOutcome::Redirect(format!("{name}/?done={flash}")))
    }
}

fn no_mail_account() -> Error {
    Error::new(
        "there is no mail account to send the briefings from",
        "Set up mail on the desk first, or leave the addresses blank and hand out links.",
    )
}

fn countdown_by_mail() -> Error {
    Error::new(
        "a game by mail has deadlines, and no countdown",
        "Clear the countdown, or else the addresses.",
    )
}

fn setup(
    name: &str,
    source: GameSource,
    players: Vec<(String, String)>,
    schedule: Schedule,
) -> Setup {
    Setup {
        name: name.to_owned(),
        plan: source,
        players,
        zones: Vec::new(),
        pace: schedule,
        seed: None,
    }
}

/// Starts a game in which one person has a side, and opens their page.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PlayComputer {
    scenario: String,
    side: String,
}

impl UmpireAction for PlayComputer {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        let site = &posted.umpire.site;
        let source = built_in(&self.scenario)?;
        let human = source.first().commanders_called(&self.side)?[0];
        let mut players = Vec::new();
        for commander in &source.first().commanders {
            if commander.id != human {
                players.push((commander.id.to_string(), COMPUTER.to_owned()));
            }
        }
        let name = unused_name(site, &self.scenario);
        let schedule = Schedule::parse(None, &Config::default())?;

        let setup = setup(&name, source, players, schedule);
        let mut game = Game::create(&site.home, setup, posted.now)?;
        // No countdown, and each round runs as soon as the player is ready.
        game.set_room_clock(RoomClock::new(0, true)?, posted.now)?;
        play_on_and_report(&mut game, posted.now)?;

        let cached = site.game(&name)?;
        let path = keys::player_path(&cached, human);
        Ok(ActionOutcome::Redirect(format!("../../{path}")))
    }
}

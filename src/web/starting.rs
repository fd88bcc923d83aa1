//! The form that starts a game.

use askama::Template;
use hyper::StatusCode;
use jiff::Timestamp;

use super::Site;
use super::desk::Kept;
use super::http::{self, Answer, Form};
use crate::error::{Error, Result};
use crate::game::{COMPUTER, Game, Plan, Setup};
use crate::history::Sitting;
use crate::post::{Config, Pace};
use crate::scenario::{CounterMoves, built_ins};

#[derive(Template)]
#[template(path = "web/start.html")]
struct Page {
    plan: Plan,
    name: String,
    pace: String,
    kept: Kept,
}

impl Page {
    /// As it was sent, or else as it is to begin with.
    fn is_ticked(&self, field: &str, usually: bool) -> bool {
        if self.kept.is("start") { self.kept.form.has(field) } else { usually }
    }
}

/// The text that was given, or else a built-in plan. A page never names a file.
fn plan(form: &Form) -> Result<Plan> {
    let built_in = built_ins().find(|plan| plan.name == form.text("scenario"));
    let text = form.given("source").map(|_| form.text("source")).or(built_in.map(|plan| plan.text));
    Plan::pasted(
        text.ok_or_else(|| Error::new("no scenario was chosen", "Choose one from the list, or give your own."))?,
    )
}

pub fn page(site: &Site, kept: Kept) -> Result<Answer> {
    let stem = kept.form.given("scenario").filter(|_| kept.form.given("source").is_none()).unwrap_or("game".to_owned());
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
    let name = kept.form.given("name").or_else(|| names.find(|name| site.home.game(name).is_err())).unwrap_or_default();
    let usual = Pace::parse(None, &Config::read(&site.home)?)?.to_string();
    http::page(&Page { plan: plan(&kept.form)?, name, pace: kept.form.given("pace").unwrap_or(usual), kept })
}

pub fn start(site: &Site, form: &Form) -> Result<Answer> {
    create(site, form).map(|name| http::redirect(&format!("{name}/"))).or_else(|error| {
        Ok(http::with_status(StatusCode::CONFLICT, page(site, Kept { form: form.clone(), error: Some(error) })?))
    })
}

fn create(site: &Site, form: &Form) -> Result<String> {
    let (mut plan, config, now) = (plan(form)?, Config::read(&site.home)?, Timestamp::now());
    let usual = plan.first().terms.clone();
    let counter_moves = if form.has("live") { CounterMoves::Live } else { CounterMoves::Sealed };
    // A campaign's later battles keep their own settings, unless the umpire changed the first's.
    plan.vary(
        Some(counter_moves).filter(|&how| how != usual.counter_moves),
        Some(form.has("fog")).filter(|&fog| fog != usual.fog),
    );
    let players = plan.first().commanders.iter().filter_map(|seat| {
        let is_computer = form.has(&format!("computer-{}", seat.id));
        let address = if is_computer { Some(COMPUTER.to_owned()) } else { form.given(&format!("address-{}", seat.id)) };
        Some((seat.id.to_string(), address?))
    });
    let players: Vec<(String, String)> = players.collect();
    let is_by_mail = players.iter().any(|(_, address)| !address.eq_ignore_ascii_case(COMPUTER));
    if is_by_mail && !config.can_send() {
        let remedy = "Set up mail on the desk first, or leave the addresses blank and hand out links.";
        return Err(Error::new("there is no mail account to send the briefings from", remedy));
    }
    let sitting = Sitting::new(form.number("minutes")?.unwrap_or(0), form.has("prompt"))?;
    let (name, pace) = (form.text("name").trim().to_owned(), Pace::parse(form.given("pace").as_deref(), &config)?);
    let mut game = Game::create(&site.home, Setup { name, plan, players, zones: Vec::new(), pace, seed: None }, now)?;
    if form.has("hold") {
        game.set_vetting(true, now)?;
    }
    if !is_by_mail {
        game.sit(sitting, now)?;
    }
    game.write_reports()?;
    Ok(game.dir.name.clone())
}

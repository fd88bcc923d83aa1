//! The umpire's front page: the games, held mail, and the mail account.

use askama::Template;
use hyper::StatusCode;
use jiff::Timestamp;

use super::http::{self, Answer, Form, Visit};
use super::{Site, starting};
use crate::error::{AtPath, Error, Result};
use crate::game::back_up;
use crate::office::{self, Answers, Held, Office, PRESETS, Question};
use crate::post::Config;
use crate::scenario::{MAX_MEGABYTES, built_ins};

/// The most held mails that are shown at once.
const MAX_HELD: usize = 30;

/// A form that was refused, so that nothing has to be typed again.
#[derive(Default)]
pub struct Kept {
    pub form: Form,
    pub error: Option<Error>,
}

impl Kept {
    pub fn is(&self, form: &str) -> bool {
        self.form.text("form") == form
    }

    pub fn chose(&self, form: &str, field: &str, choice: impl ToString) -> bool {
        choice.to_string().eq(self.of(form, field))
    }

    pub fn of(&self, form: &str, field: &str) -> &str {
        if self.is(form) { self.form.text(field) } else { "" }
    }
}

/// Carries a form out with `act`, which says where to go next. If it is refused, `page` shows it again.
pub fn submitted(
    site: &Site,
    visit: &Visit,
    act: impl FnOnce(&Form) -> Result<Answer>,
    page: impl FnOnce(Kept) -> Result<Answer>,
) -> Result<Answer> {
    let form = match visit.form(MAX_MEGABYTES) {
        Ok(form) => form,
        Err(refusal) => return Ok(*refusal),
    };
    let done = act(&form);
    site.postman.call();
    done.or_else(|error| Ok(http::with_status(StatusCode::CONFLICT, page(Kept { form, error: Some(error) })?)))
}

#[derive(Template)]
#[template(path = "web/desk.html")]
struct Page<'a> {
    /// Each one's title and how it stands, and its name.
    games: Vec<((String, String), String)>,
    scenarios: &'a [(&'static str, String)],
    held: Vec<(Held, String)>,
    all_held: usize,
    troubles: Vec<Error>,
    account: Option<String>,
    is_local: bool,
    is_done: bool,
    kept: Kept,
}

fn page(site: &Site, visit: &Visit, kept: Kept) -> Result<Answer> {
    let (home, held) = (&site.home, office::held_mail(&site.home)?);
    let games = home.games()?.into_iter().map(|name| (site.shelf.spine(home, &name), name));
    static SCENARIOS: std::sync::LazyLock<Vec<(&str, String)>> = std::sync::LazyLock::new(|| {
        let plans = built_ins();
        plans.filter_map(|plan| Some((plan.name, crate::game::Plan::load(plan.name).ok()?.outline()))).collect()
    });
    http::page(&Page {
        games: games.collect(),
        scenarios: &SCENARIOS,
        all_held: held.len(),
        held: held.into_iter().take(MAX_HELD).map(|held| (held.clone(), office::held_text(home, &held))).collect(),
        troubles: site.postman.troubles(),
        account: Config::read(home).ok().and_then(|config| config.mail.address),
        is_local: visit.is_local,
        is_done: visit.query.has("done"),
        kept,
    })
}

pub fn answer(site: &Site, name: &str, visit: &Visit) -> Result<Answer> {
    match (name, visit.is_post) {
        ("", false) => page(site, visit, Kept::default()),
        ("", true) => submitted(site, visit, |form| act(site, visit, form), |kept| page(site, visit, kept)),
        ("backup", false) => {
            on_this_computer(visit)?;
            let folder = tempfile::tempdir_in(site.home.path("")).at("write in", &site.home.path(""))?;
            let file = folder.path().join("backup.zip");
            back_up(&site.home, &file)?;
            let name = format!("galloper-{}.zip", Timestamp::now().strftime("%F"));
            Ok(http::download(&name, std::fs::read(&file).at("read", &file)?))
        }
        _ => Ok(http::missing()),
    }
}

/// Plain HTTP is no way to send a password or a game's secrets across a room.
fn on_this_computer(visit: &Visit) -> Result<()> {
    let remedy = "Open the desk on the computer that runs Galloper.";
    if visit.is_local { Ok(()) } else { Err(Error::new("that would cross the network unencrypted", remedy)) }
}

fn act(site: &Site, visit: &Visit, form: &Form) -> Result<Answer> {
    let office = || Office::open(&site.home, &Timestamp::now);
    match form.text("act") {
        "choose" => return starting::page(site, Kept { form: form.clone(), error: None }),
        "start" => return starting::start(site, form),
        "accept" => {
            let reason = form.given("reason");
            office()?
                .accept(form.text("id"), form.given("game"), form.given("commander"), reason.as_deref())
                .map(drop)?
        }
        "dismiss" => office()?.dismiss(form.text("id"))?,
        "mail" => on_this_computer(visit).and_then(|()| set_up_mail(site, form))?,
        _ => return Ok(http::missing()),
    }
    Ok(http::redirect("./?done"))
}

/// A page can give a password, but never a file to read it from or a command to run.
fn set_up_mail(site: &Site, form: &Form) -> Result<()> {
    let [address, imap, smtp, user, umpire] =
        ["address", "imap", "smtp", "user", "umpire"].map(|name| form.given(name));
    let ask = |question| match question {
        Question::Password => form.given("password").ok_or_else(|| Error::new("no password was given", "Type it in.")),
        Question::Address => Err(Error::new("no address was given", "Type it in.")),
        Question::Imap | Question::Smtp => Err(Error::new(
            "Galloper does not know that provider's servers",
            "Give its IMAP and SMTP servers, which its help pages will name.",
        )),
    };
    let answers = Answers { address, imap, smtp, user, umpire, ..Answers::default() };
    office::set_up(&site.home, answers, &ask, &|_| Ok(())).map(drop)
}

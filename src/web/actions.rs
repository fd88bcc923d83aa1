//! The umpire's forms, each carried out as its command would be.

use jiff::Timestamp;

use super::Site;
use super::http::{self, Answer, Form};
use crate::error::{Error, Result};
use crate::game::{Game, Hand, Request, numbered};
use crate::history::Sitting;
use crate::post::{Config, Pace};

pub fn carry_out(site: &Site, name: &str, form: &Form) -> Result<Answer> {
    let (mut game, now) = (Game::open_to_recover(&site.home, name)?, Timestamp::now());
    if !["resume", "recover"].contains(&form.text("act")) {
        game.check_not_gone_back()?;
    }
    // A button that is pressed twice must not play two turns, or take the same losses again.
    if form.number("edition")? != Some(game.state.edition()) {
        let remedy = "Nothing was done. Look at it as it is now, and send the form again if you still mean to.";
        return Err(Error::new("the game has changed since that page was shown", remedy));
    }
    let (reason, why) = (form.text("reason"), form.given("reason"));
    let pace = |text: Option<String>| Pace::parse(text.as_deref(), &Config::read(&site.home)?);
    let commander = game.state.commander(form.text("commander")).map(|seat| seat.id);
    match form.text("act") {
        act @ ("resolve" | "force") => game.resolve(None, act == "force", now)?,
        "approve" => game.approve(now)?,
        act @ ("hold" | "release") => game.set_vetting(act == "hold", now)?,
        "sit" => game.sit(Sitting::new(form.number("minutes")?.unwrap_or(0), form.has("prompt"))?, now)?,
        "narrate" => drop(game.narrate(form.given("commander").as_slice(), form.text("text"), now)?),
        act @ ("rollback" | "reopen") => game.roll_back(form.number("turn")?, act == "reopen", reason, now)?,
        "orders" => {
            let (commander, lines) = (commander?, numbered(form.text("text")));
            let reading = game.check(commander, &lines)?;
            if let Some(fault) = reading.sheet.faults.first() {
                return Err(fault.in_file(""));
            } else if reading.is_blank() {
                return Err(Error::new("there were no orders to enter", "Write some, or \"ready\"."));
            }
            game.submit(commander, &lines, Hand::Umpire { reason }, now)?;
        }
        "player" => {
            let address = form.given("address").unwrap_or("person".to_owned());
            game.seat(commander?, &address, pace(None)?, why.as_deref(), now)?
        }
        "extend" => game.extend(form.number("days")?.unwrap_or(1).clamp(1, 365), why.as_deref(), now)?,
        "pause" => game.hold_clock(why.as_deref(), now)?,
        "resume" => game.resume(why.as_deref(), now)?,
        "recover" => game.recover(why.as_deref(), now)?,
        "pace" => game.set_pace(pace(form.given("pace"))?, now)?,
        _ => match ruling(form)? {
            Some(request) => drop(game.rule(request.act(&game.state)?, &request.reason(&game.state, reason)?, now)?),
            None => return Ok(http::missing()),
        },
    }
    // It is done and safe whatever happens now, so the form must not come back as refused.
    if let Err(error) = game.play_on(now).and_then(|()| game.write_reports()) {
        site.postman.note(error);
    }
    Ok(http::redirect("./?done"))
}

fn ruling(form: &Form) -> Result<Option<Request>> {
    let (unit, losses) = (form.text("unit").to_owned(), form.number("losses")?);
    let list = |name: &str| {
        form.text(name).split([',', '\n']).map(str::trim).filter(|pair| !pair.is_empty()).map(str::to_owned).collect()
    };
    let unused: &[&str] = match form.text("act") {
        "move" => &["losses"],
        "damage" | "restore" => &["to", "facing", "formation"],
        _ => &[],
    };
    if let Some(field) = unused.iter().find(|field| form.given(field).is_some()) {
        let remedy = "Nothing was done. A move and a change of strength are two rulings: clear one, and make it next.";
        return Err(Error::new(format!("that button does not use the \"{field}\" box"), remedy));
    }
    Ok(Some(match form.text("act") {
        "move" => match ["to", "facing", "formation"].map(|name| form.given(name)) {
            [None, None, None] => {
                return Err(Error::new("nothing was to change", "Give a place, a facing or a formation."));
            }
            [to, facing, formation] => Request::Move { unit, to, facing, formation },
        },
        "damage" => {
            let none = || Error::new("no losses were given", "Say how many figures, hits or DPs.");
            Request::Damage { unit, losses: losses.filter(|&losses| losses > 0).ok_or_else(none)? }
        }
        "restore" => Request::Restore { unit, losses },
        "remove" => Request::Remove { unit },
        "add" => {
            let named =
                ["id", "side", "kind", "name"].into_iter().filter_map(|key| Some((key.to_owned(), form.given(key)?)));
            Request::Add { at: form.text("at").to_owned(), named: named.collect(), more: list("more") }
        }
        "end" => Request::End { winner: form.given("winner"), losses: list("fallen") },
        _ => return Ok(None),
    }))
}

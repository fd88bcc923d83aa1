//! A player's page. All that it shows comes from their `View`.

use askama::Template;
use hyper::StatusCode;
use jiff::Timestamp;
use serde_json::json;

use super::Site;
use super::http::{self, Answer, Form, Visit};
use super::shelf::Open;
use crate::error::{Error, Result};
use crate::game::{self, Chapter, Game, Hand, Reading, numbered};
use crate::geometry::Point;
use crate::id::Id;
use crate::orders::{MAX_MEGABYTES, Signal, Standing};
use crate::report::{self, Mark, ReadBack, Report, map};
use crate::rules;
use crate::view::View;

/// The three sheets of a map that can be touched.
pub struct Layers {
    pub ground: String,
    pub troops: String,
    pub handles: String,
}

impl Layers {
    pub fn of(view: &View) -> Result<Self> {
        Ok(Self { ground: map::ground(view)?, troops: map::overlay(view, None)?, handles: map::handles(view)? })
    }
}

/// What became of some orders.
#[derive(Template, Default)]
#[template(path = "web/answer.html")]
struct Reply {
    refusal: Option<Error>,
    /// Present if they were stored.
    stored: Option<String>,
    reading: Option<ReadBack>,
    plans: String,
}

impl Reply {
    fn to(reading: &Reading) -> Result<Self> {
        let back = Some(reading).filter(|reading| !reading.is_blank()).map(Reading::read_back).transpose()?;
        let plans = back.as_ref().map(|back| map::overlay(&reading.view, Some(&back.forecasts))).transpose()?;
        Ok(Self { reading: back, plans: plans.unwrap_or_default(), ..Self::default() })
    }

    fn refused(error: Error) -> Self {
        Self { refusal: Some(error), ..Self::default() }
    }
}

#[derive(Template)]
#[template(path = "web/player.html")]
struct Page<'a> {
    view: &'a View,
    report: Report,
    layers: Layers,
    chapters: Vec<Chapter>,
    is_latest: bool,
    is_held: bool,
    is_over: bool,
    draft: &'a str,
    reply: Reply,
}

impl Page<'_> {
    /// The round that orders can be sent for, or 0.
    fn round(&self) -> u32 {
        self.view.call.as_ref().filter(|call| !call.is_locked).map_or(0, |call| call.round)
    }
}

fn page(game: &Open, seat: Id, chapter: Option<Chapter>, draft: &str, reply: Reply) -> Result<Answer> {
    let record = game.public();
    let earlier = chapter.map(|chapter| record.chapter_for(seat, chapter)).transpose()?;
    let mut view = record.watched_by(earlier.as_ref().unwrap_or(&record.state), seat);
    view.call.take_if(|_| chapter.is_some() || game.is_held());
    http::page(&Page {
        report: Report::on_screen(&view, &rules::advise(&view)?),
        layers: Layers::of(&view)?,
        chapters: record.chapters(),
        is_latest: chapter.is_none(),
        is_held: game.is_held(),
        is_over: record.state.is_over(),
        view: &view,
        draft,
        reply,
    })
}

pub fn answer(site: &Site, game: &Open, seat: Id, name: &str, visit: &Visit) -> Result<Answer> {
    let record = game.public();
    if visit.is_post {
        let form = match visit.form(MAX_MEGABYTES) {
            Ok(form) => form,
            Err(refusal) => return Ok(*refusal),
        };
        return match name {
            "" => take(site, game, seat, &form),
            "check" => Ok(http::html(report::rendered(&check(game, seat, form.text("orders")))?)),
            _ => Ok(http::missing()),
        };
    }
    match name {
        "" => {
            let (battle, turn) = (visit.query.number("battle")?.unwrap_or(1), visit.query.number("turn")?);
            let chapter = turn.map(|turn| Chapter { battle, turn });
            if chapter.is_some_and(|chapter| !record.chapters().contains(&chapter)) {
                return Ok(http::missing());
            }
            game.page(format!("{seat} {chapter:?}"), || page(game, seat, chapter, "", Reply::default()))
        }
        "tap" => tap(&record.state.table_for(seat), &visit.query),
        "replay" | "export" if record.state.is_over() => super::papers::archive(game, record, name),
        _ => Ok(http::missing()),
    }
}

fn check(game: &Open, seat: Id, text: &str) -> Reply {
    game.public().check(seat, &numbered(text)).and_then(|reading| Reply::to(&reading)).unwrap_or_else(Reply::refused)
}

/// The order form. Whatever was not stored comes back in the box.
fn take(site: &Site, game: &Open, seat: Id, form: &Form) -> Result<Answer> {
    let text = form.text("orders");
    match form.text("act") {
        "send" | "ready" => {}
        "suggest" => {
            let (record, draft) = (game.public(), game::draft(&game.public().state.view(Some(seat)))?);
            let own = record.check(seat, &numbered(text))?.sheet;
            let is_free = |line: &&str| {
                let unit = line.split([':', ' ']).next().and_then(Id::new).unwrap_or_default();
                !own.orders.contains_key(&unit) && !own.unmended.contains(&unit)
            };
            let draft =
                [text.trim_end()].into_iter().chain(draft.lines().filter(is_free)).collect::<Vec<_>>().join("\n");
            return page(game, seat, None, draft.trim_start(), check(game, seat, draft.trim_start()));
        }
        _ => return page(game, seat, None, text, check(game, seat, text)),
    }
    let reply = send(site, game, seat, form).unwrap_or_else(Reply::refused);
    let is_whole = reply.stored.is_some() && reply.reading.as_ref().is_none_or(|reading| reading.faults.is_empty());
    let status = if reply.stored.is_some() { StatusCode::OK } else { StatusCode::CONFLICT };
    let now = site.shelf.open(&site.home, &game.whole.dir.name)?;
    Ok(http::with_status(status, page(&now, seat, None, if is_whole { "" } else { text }, reply)?))
}

fn send(site: &Site, known: &Open, seat: Id, form: &Form) -> Result<Reply> {
    let (mut game, now) = (Game::open(&site.home, &known.whole.dir.name)?, Timestamp::now());
    // A form can be slow to arrive, and its link may have died meanwhile.
    if game.state.player(seat).tenure != known.whole.state.player(seat).tenure {
        return Err(Error::new("this seat has changed hands", "Ask the umpire."));
    }
    let round = form.number("round")?.unwrap_or(0);
    game.admit(seat, round)?;
    // It goes first, so that a "wait" or "withdraw the army" in the text overrules it. The gap keeps the first line from joining it.
    let ready = (form.text("act") == "ready").then_some((0, "ready"));
    let lines: Vec<_> = ready.into_iter().chain((2..).zip(form.text("orders").lines())).collect();
    let reading = game.submit(seat, &lines, Hand::Own, now)?;
    if reading.is_blank() {
        return Err(Error::new(
            "there were no orders to send",
            "Write some, or press Ready if your standing orders will do.",
        ));
    }
    let receipt = game.state.receipt;
    if let Err(error) = game.play_on(now) {
        site.postman.note(error);
    }
    let is_played = game.state.round.as_ref().is_none_or(|open| open.opening.round != round);
    if game.release().state.post.pace.is_some() {
        site.postman.call();
    }
    let reply = if is_played { Reply::default() } else { Reply::to(&reading)? };
    let words = match reading.sheet.faults.len() {
        0 if is_played => "Your orders were stored, and the round has been played.",
        0 => "Your orders are stored.",
        _ => "The good lines are stored, but you are NOT in. Mend the rest, and send again.",
    };
    Ok(Reply { stored: Some(format!("{words} Receipt {receipt:.16}.")), ..reply })
}

/// What a tap means, with `unit` chosen: a tap `on` another unit, or at the place `x`,`y`.
fn tap(view: &View, query: &Form) -> Result<Answer> {
    let find = |name: &str| view.pieces().find(|piece| piece.id.as_str() == query.text(name) && piece.is_on_table());
    let Some(piece) = find("unit") else { return Ok(http::missing()) };
    let arms = rules::consult(view, |tactics, _| tactics.arms(piece))?;
    let hundredths = |name: &str| Ok::<_, Error>(query.number::<i32>(name)?.map(i64::from));
    let mark = match (find("on"), hundredths("x")?.zip(hundredths("y")?)) {
        (Some(other), _) => Mark::Unit(other),
        (None, Some((x, y))) => Mark::Place(Point::new(x, y)),
        (None, None) => Mark::Nothing,
    };
    let (is_mine, roster) = (view.standing_of(piece) == Standing::Mine, view.roster());
    let tried = if is_mine { report::offers(view, piece, &arms, &mark) } else { Vec::new() };
    let sheets = rules::read_each(view, &roster, tried.iter().map(|offer| [(1, offer.line.as_str())]))?;
    let (mut offers, mut objection) = (Vec::new(), None);
    for (place, (offer, mut sheet)) in tried.iter().zip(sheets).enumerate() {
        match sheet.faults.pop() {
            None => offers.push(offer),
            // If it cannot go there, a tap must not turn into some other order.
            Some(fault) if place == 0 && matches!(mark, Mark::Place(_)) => objection = Some(fault.cause),
            Some(_) => {}
        }
    }
    let answer = json!({ "name": piece.name, "reach": map::reach(view, piece, &arms)?, "offers": offers, "objection": objection });
    Ok(http::content("application/json", answer.to_string()))
}

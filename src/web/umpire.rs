//! The umpire's page for one game.

use askama::Template;
use jiff::Timestamp;

use super::desk::{Kept, submitted};
use super::http::{self, Answer, Visit};
use super::player::Layers;
use super::{Site, actions, keys, papers};
use crate::audit;
use crate::error::{Error, Result};
use crate::game::{Chapter, Format, render};
use crate::history::State;
use crate::office::{outlook, progress, standing};
use crate::report::{Report, map};
use crate::rules;
use crate::view::View;

#[derive(Template)]
#[template(path = "web/umpire.html")]
struct Page<'a> {
    name: &'a str,
    state: &'a State,
    view: View,
    report: Report,
    layers: Layers,
    lines: Vec<String>,
    /// Each commander's id, name, address and standing.
    seats: Vec<(&'a str, &'a str, String, &'static str)>,
    chapters: Vec<Chapter>,
    room_key: String,
    kinds: Vec<crate::scenario::Kind>,
    troubles: Vec<Error>,
    has_gone_back: bool,
    is_done: bool,
    kept: Kept,
}

fn page(site: &Site, name: &str, visit: &Visit, kept: Kept) -> Result<Answer> {
    let game = site.shelf.open(&site.home, name)?;
    let (state, view) = (&game.whole.state, game.whole.state.view(None));
    let seats = state.scenario().commanders.iter().map(|seat| {
        let standing = state.round.as_ref().map_or("", |round| standing(state, round, seat.id));
        (seat.id.as_str(), seat.name.as_str(), state.player(seat.id).address.unwrap_or_default(), standing)
    });
    let gone_back = game.whole.check_not_gone_back().err().map(|error| error.in_words());
    http::page(&Page {
        name,
        state,
        report: Report::new(&view, &rules::advise(&view)?),
        layers: Layers::of(&view)?,
        kinds: rules::load(&view.terms, &view.field)?.musters().into_iter().map(|(kind, _)| kind).collect(),
        view,
        lines: [Some(progress(state)), gone_back.clone().or(outlook(state, Timestamp::now()))]
            .into_iter()
            .flatten()
            .collect(),
        seats: seats.collect(),
        chapters: game.whole.chapters(),
        room_key: keys::of_room(&game),
        troubles: site.postman.troubles(),
        has_gone_back: gone_back.is_some(),
        is_done: visit.query.has("done"),
        kept,
    })
}

#[derive(Template)]
#[template(path = "web/audit.html")]
struct Audit<'a> {
    name: &'a str,
    receipt: &'a str,
    verdict: Result<String>,
}

pub fn answer(site: &Site, name: &str, which: &str, visit: &Visit) -> Result<Answer> {
    let (query, show) = (&visit.query, |view: View| Ok(http::html(render(&view, Format::Html)?)));
    match (which, visit.is_post) {
        ("", true) => {
            return submitted(
                site,
                visit,
                |form| actions::carry_out(site, name, form),
                |kept| page(site, name, visit, kept),
            );
        }
        (_, true) => return Ok(http::missing()),
        // A damaged log is what an audit is for, so this does not need the game to open.
        ("audit", _) => {
            let verdict = audit::examine(&site.home.game(name)?, query.given("receipt").as_slice(), &[]);
            return http::page(&Audit {
                name,
                receipt: query.text("receipt"),
                verdict: verdict.map(|verdict| verdict.words()),
            });
        }
        _ => {}
    }
    let game = site.shelf.open(&site.home, name)?;
    match which {
        "" => page(site, name, visit, Kept::default()),
        "preview" => show(game.whole.preview(Timestamp::now())?),
        "report" => {
            let state = game.whole.state_after(query.number("battle")?, query.number("turn")?)?;
            show(state.view(query.given("as").map(|name| Ok::<_, Error>(state.commander(&name)?.id)).transpose()?))
        }
        "sheet" => papers::move_sheet(&game.whole, query),
        "slips" => papers::slips(game.public()),
        "codes" => papers::codes(site, &game, query),
        "replay" | "export" => papers::archive(&game, &game.whole, which),
        _ => Ok(http::missing()),
    }
}

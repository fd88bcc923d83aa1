//! What the umpire reads, prints or takes away: reports, order slips, links, the audit, the replay and the export.

use askama::Template;
use jiff::Timestamp;
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;

use crate::audit::{self, Reader};
use crate::error::{Error, Result};
use crate::game::{Format, render};
use crate::report::OrderSlip;
use crate::rules;
use crate::web::access::Umpire;
use crate::web::action::{Action, Outcome, Sent};
use crate::web::forms::{Query, Typed};
use crate::web::responses::{Page, Reply, blocking};
use crate::web::{cache, keys};

pub async fn preview(umpire: Umpire) -> Reply<Page> {
    blocking(move || Ok(Page::new(render(&umpire.open()?.whole.preview(Timestamp::now())?, Format::Html)?))).await
}

#[derive(Deserialize)]
pub struct WhichReport {
    battle: Option<usize>,
    turn: Option<u32>,
    #[serde(rename = "as")]
    reader: Option<String>,
}

pub async fn report(umpire: Umpire, Query(which): Query<WhichReport>) -> Reply<Page> {
    blocking(move || {
        let state = umpire.open()?.whole.state_after(which.battle, which.turn)?;
        let reader = which.reader.map(|name| state.commander(&name).map(|seat| seat.id)).transpose()?;
        Ok(Page::new(render(&state.view(reader), Format::Html)?))
    })
    .await
}

#[derive(Template)]
#[template(path = "web/slips.html")]
struct Slips {
    slips: Vec<OrderSlip>,
    /// Why there are none, if there are none.
    why_none: &'static str,
}

pub async fn slips(umpire: Umpire) -> Reply<Page> {
    blocking(move || {
        let game = umpire.open()?;
        let state = &game.whole.state;
        let (round, why_none) = match &state.round {
            _ if game.is_held() => (None, "The players have not seen the last turn yet."),
            None => (None, "The fighting is over."),
            Some(round) if round.is_locked => (None, "This turn is to be played again with the orders that it had."),
            Some(round) => (Some(round), "Nobody is asked for orders in this round."),
        };
        let mut slips = Vec::new();
        for seat in round.into_iter().flat_map(|round| round.persons()) {
            let view = state.view(Some(seat));
            slips.push(OrderSlip::new(&view, &rules::advise(&view)?));
        }
        Ok(Page::of(&Slips { slips, why_none })?)
    })
    .await
}

#[derive(Template)]
#[template(path = "web/codes.html")]
struct Codes {
    title: String,
    /// Each a name, a link and its code.
    cards: Vec<(String, String, String)>,
    origins: Vec<String>,
}

#[derive(Deserialize)]
pub struct WhichNetwork {
    network: Option<usize>,
}

pub async fn codes(umpire: Umpire, Query(which): Query<WhichNetwork>) -> Reply<Page> {
    blocking(move || {
        let (game, network) = (umpire.open()?, &umpire.site.network);
        let (origins, state, name) = (network.origins(), &game.whole.state, &game.whole.dir.name);
        let origin = origins.get(which.network.unwrap_or(0)).cloned().unwrap_or_else(|| network.own_origin());
        let mut cards = Vec::new();
        for seat in state.scenario().commanders.iter().filter(|seat| !state.player(seat.id).is_computer) {
            cards.push(card(&seat.name, format!("{origin}/p/{name}/{}/", keys::of_seat(&game, seat.id)))?);
        }
        cards.push(card("The projector", format!("{origin}/r/{name}/{}/", keys::of_room(&game)))?);
        Ok(Page::of(&Codes { title: state.table.title(), cards, origins })?)
    })
    .await
}

fn card(name: &str, link: String) -> Result<(String, String, String)> {
    let code = QrCode::new(&link).map_err(Error::internal)?.render::<svg::Color>().min_dimensions(220, 220).build();
    Ok((name.to_owned(), link, code[code.find("<svg").unwrap_or(0)..].to_owned()))
}

#[derive(Deserialize)]
pub struct OpenToRoom {}

impl Action for OpenToRoom {
    fn carry_out(self, sent: &Sent) -> Result<Outcome> {
        sent.umpire.check_is_local()?;
        if !sent.is_sure() {
            let question = "Let other devices on this computer's networks reach Galloper, until it is stopped? Each still \
                            needs a link. The pages are not encrypted, so use a network whose members you trust.";
            return Ok(Outcome::Question(question.to_owned()));
        }
        sent.umpire.site.network.open_to_room()?;
        Ok(Outcome::GoTo("codes".to_owned()))
    }
}

#[derive(Template)]
#[template(path = "web/audit.html")]
struct Audit<'a> {
    name: &'a str,
    receipt: &'a str,
    verdict: Result<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Receipt {
    receipt: Typed,
}

/// A damaged log is what an audit is for, so this does not need the game to open.
pub async fn audit(umpire: Umpire, Query(Receipt { receipt }): Query<Receipt>) -> Reply<Page> {
    blocking(move || {
        let name = umpire.game_name();
        let verdict = audit::examine(&umpire.site.home.game(name)?, receipt.owned().as_slice(), &[]);
        let verdict = verdict.map(|verdict| verdict.words(Reader::Page));
        Ok(Page::of(&Audit { name, receipt: receipt.text(), verdict })?)
    })
    .await
}

pub async fn replay(umpire: Umpire) -> Reply {
    blocking(move || {
        let game = umpire.open()?;
        Ok(game.replay(&game.whole)?)
    })
    .await
}

pub async fn export(umpire: Umpire) -> Reply {
    blocking(move || Ok(cache::export(&umpire.open()?.whole)?)).await
}

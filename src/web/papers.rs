//! What is printed or taken away: the move sheet, order slips, QR codes, the replay and the export.

use askama::Template;
use qrcode::QrCode;
use qrcode::render::svg;

use super::http::{self, Answer, Form};
use super::shelf::Open;
use super::{Site, keys};
use crate::error::{Error, Result};
use crate::game::{self, Record};
use crate::history::Eye;
use crate::report::{MoveSheet, Slip, map};
use crate::rules;

#[derive(Template)]
#[template(path = "web/sheet.html")]
struct Sheet {
    sheet: MoveSheet,
    map: String,
}

/// Under fog it has only what may go on a table that everyone sees, unless `all` is asked for.
pub fn move_sheet(record: &Record, query: &Form) -> Result<Answer> {
    let (battle, eye) = (query.number("battle")?, if query.has("all") { Eye::Umpire } else { Eye::Room });
    let view = record.state_after(battle, query.number("turn")?)?.view_from(eye);
    let before = view.turn_shown().checked_sub(1).map(|turn| record.state_after(battle, Some(turn))).transpose()?;
    let sheet = MoveSheet::new(before.map(|state| state.view_from(eye)).as_ref(), &view);
    http::page(&Sheet { sheet, map: map::svg(&view)? })
}

#[derive(Template)]
#[template(path = "web/slips.html")]
struct Slips {
    slips: Vec<Slip>,
}

pub fn slips(record: &Record) -> Result<Answer> {
    let seats = record.state.open_round()?.persons();
    let slip = |seat| {
        let view = record.state.table_for(seat);
        Ok(Slip::new(&view, rules::advise(&view)?.examples))
    };
    http::page(&Slips { slips: seats.map(slip).collect::<Result<_>>()? })
}

#[derive(Template)]
#[template(path = "web/codes.html")]
struct Codes {
    title: String,
    /// Each a name, a link and its code.
    cards: Vec<(String, String, String)>,
    origins: Vec<String>,
    port: u16,
}

pub fn codes(site: &Site, game: &Open, query: &Form) -> Result<Answer> {
    let (origins, state, name) = (site.origins(), &game.whole.state, &game.whole.dir.name);
    let origin = origins.get(query.number("network")?.unwrap_or(0)).cloned().unwrap_or_else(|| site.own_origin());
    let seats = state.scenario().commanders.iter().filter(|seat| !state.player(seat.id).is_computer);
    let links = seats.map(|seat| (seat.name.clone(), format!("{origin}/p/{name}/{}/", keys::of_seat(game, seat.id))));
    let room = ("The projector".to_owned(), format!("{origin}/r/{name}/{}/", keys::of_room(game)));
    let card = |(name, link): (String, String)| {
        let code = QrCode::new(&link).map_err(Error::internal)?.render::<svg::Color>().min_dimensions(220, 220).build();
        Ok((name, link, code[code.find("<svg").unwrap_or(0)..].to_owned()))
    };
    let cards = links.chain([room]).map(card).collect::<Result<_>>()?;
    http::page(&Codes { title: state.title(), cards, origins, port: site.address.port() })
}

/// The `replay`, or else the export.
pub fn archive(game: &Open, record: &Record, name: &str) -> Result<Answer> {
    game.page(format!("/{name} {}", record.commits.len()), || match name {
        "replay" => Ok(http::replay(game::replay(&record.state)?)),
        _ => Ok(http::download(&format!("{}.jsonl", record.dir.name), record.export(record.commits.len())?)),
    })
}

//! The page of links and QR codes to hand out, and the form that lets other devices open them.

use askama::Template;
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::web::access::UmpireAccess;
use crate::web::action::{ActionOutcome, PostedForm, UmpireAction};
use crate::web::extract::Query;
use crate::web::game_summary::human_commanders;
use crate::web::keys;
use crate::web::responses::{HtmlPage, WebResult, blocking};

const MIN_QR_PIXELS: u32 = 220;

#[derive(Template)]
#[template(path = "web/codes.html")]
struct LinksPage {
    title: String,
    cards: Vec<LinkCard>,
    origins: Vec<String>,
}

struct LinkCard {
    name: String,
    link: String,
    qr_svg: String,
}

impl LinkCard {
    fn new(name: &str, link: String) -> Result<Self> {
        let code = QrCode::new(&link).map_err(Error::internal)?;
        let mut qr_svg = code
            .render::<svg::Color>()
            .min_dimensions(MIN_QR_PIXELS, MIN_QR_PIXELS)
            .build();
        // The XML declaration has no place inside a page.
        if let Some(start) = qr_svg.find("<svg") {
            qr_svg.drain(..start);
        }
        Ok(Self {
            name: name.to_owned(),
            link,
            qr_svg,
        })
    }
}

#[derive(Deserialize)]
pub struct LinksQuery {
    /// An index among this computer's networks.
    network: Option<usize>,
}

pub async fn show(umpire: UmpireAccess, Query(query): Query<LinksQuery>) -> WebResult<HtmlPage> {
    blocking(move || Ok(render(&umpire, &query)?)).await
}

fn render(umpire: &UmpireAccess, query: &LinksQuery) -> Result<HtmlPage> {
    let game = umpire.game()?;
    let state = &game.record.state;
    let network = &umpire.site.network;
    let origins = network.public_origins();
    let origin = match origins.get(query.network.unwrap_or(0)) {
        Some(origin) => origin.clone(),
        None => network.local_origin(),
    };
    let mut cards = Vec::new();
    for commander in human_commanders(state) {
        let link = format!("{origin}/{}", keys::player_path(&game, commander.id));
        cards.push(LinkCard::new(&commander.name, link)?);
    }
    let link = format!("{origin}/r/{}/{}/", game.name(), keys::projector_key(&game));
    cards.push(LinkCard::new("The projector", link)?);
    HtmlPage::render(&LinksPage {
        title: state.table.title(),
        cards,
        origins,
    })
}

#[derive(Deserialize)]
pub struct OpenToRoom {}

impl UmpireAction for OpenToRoom {
    fn perform(self, posted: &PostedForm) -> Result<ActionOutcome> {
        posted.umpire.check_is_local()?;
        if !posted.is_confirmed() {
            let question = "Let other devices on this computer's networks reach Galloper, until \
                            it is stopped? Each still needs a link. The pages are not encrypted, \
                            so use a network whose members you trust.";
            return Ok(ActionOutcome::Question(question.to_owned()));
        }
        posted.umpire.site.network.open_to_room()?;
        Ok(ActionOutcome::Redirect("codes".to_owned()))
    }
}

//! Every address that the server answers. Links between pages are relative, so that they work behind a proxy.

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, FromRequestParts, Multipart};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect};
use axum::routing::{MethodRouter, get, post};
use jiff::Timestamp;

use super::access::{Player, Room, Umpire};
use super::action::{Action, Outcome, Sent};
use super::desk::{self, account, backups, held, new_game, scenarios};
use super::forms::{Fields, Form, Kept};
use super::player::{self, sending, taps};
use super::responses::{ErrorPage, Reply, blocking, finish};
use super::site::Site;
use super::umpire::{self, clock, printouts, rulings, seats, sheets, turns};
use super::{projector, responses};
use crate::error::Result;
use crate::scenario::MAX_MEGABYTES;

type Routes = Router<Arc<Site>>;

const SCRIPTS: [(&str, &str); 7] = [
    ("live.js", include_str!("../../templates/web/live.js")),
    ("map.js", include_str!("../../templates/web/map.js")),
    ("draft.js", include_str!("../../templates/web/draft.js")),
    ("taps.js", include_str!("../../templates/web/taps.js")),
    ("player.js", include_str!("../../templates/web/player.js")),
    ("desk.js", include_str!("../../templates/web/desk.js")),
    ("projector.js", include_str!("../../templates/web/projector.js")),
];

pub fn router(site: Arc<Site>) -> Router {
    let player = [
        ("", get(player::show).post(sending::take)),
        ("check", post(sending::check)),
        ("sent", post(sending::trace)),
        ("tap", post(taps::tap)),
        ("replay", get(player::replay)),
        ("export", get(player::export)),
    ];
    let desk = [
        ("", get(desk::show)),
        ("map", get(scenarios::map)),
        ("new", get(new_game::show)),
        ("own", act::<new_game::OwnScenario>()),
        ("start", act::<new_game::Start>()),
        ("solo", act::<new_game::PlayComputer>()),
        ("mail", act::<account::SetUp>()),
        ("backup", get(backups::save)),
        ("restore", post(restore).layer(DefaultBodyLimit::max(backups::MAX_BYTES))),
        ("accept", act::<held::Accept>()),
        ("dismiss", act::<held::Dismiss>()),
        ("forget", act::<desk::ForgetTroubles>()),
    ];
    let game = [
        ("", get(umpire::show)),
        ("preview", get(printouts::preview)),
        ("report", get(printouts::report)),
        ("sheet", get(sheets::show)),
        ("slips", get(printouts::slips)),
        ("codes", get(printouts::codes)),
        ("audit", get(printouts::audit)),
        ("replay", get(printouts::replay)),
        ("export", get(printouts::export)),
        ("open-to-room", act::<printouts::OpenToRoom>()),
        ("resolve", act::<turns::Resolve>()),
        ("force", act::<turns::Force>()),
        ("approve", act::<turns::Approve>()),
        ("hold", act::<turns::Hold>()),
        ("release", act::<turns::Release>()),
        ("rollback", act::<turns::RollBack>()),
        ("move", act::<rulings::Move>()),
        ("damage", act::<rulings::Damage>()),
        ("give-back", act::<rulings::GiveBack>()),
        ("remove", act::<rulings::Remove>()),
        ("add", act::<rulings::Add>()),
        ("end", act::<rulings::EndBattle>()),
        ("end-campaign", act::<rulings::EndCampaign>()),
        ("orders", act::<seats::EnterOrders>()),
        ("narrate", act::<seats::Narrate>()),
        ("player", act::<seats::Replace>()),
        ("resend", act::<seats::Resend>()),
        ("sit", act::<clock::SetCountdown>()),
        ("extend", act::<clock::Extend>()),
        ("pace", act::<clock::ChangePace>()),
        ("pause", act::<clock::Pause>()),
        ("resume", act::<clock::Resume>()),
        ("recover", act::<clock::Recover>()),
        ("read", act::<umpire::MarkRead>()),
        ("put-away", act::<umpire::PutAway>()),
        ("bring-back", act::<umpire::BringBack>()),
        ("accept", act::<held::Accept>()),
        ("dismiss", act::<held::Dismiss>()),
        ("forget", act::<desk::ForgetTroubles>()),
    ];
    Router::new()
        .merge(folder::<Player>("/p/{game}/{key}", player))
        .merge(folder::<Room>("/r/{game}/{key}", [("", get(projector::show))]))
        .merge(folder::<Umpire>("/u/{key}", desk))
        .merge(folder::<Umpire>("/u/{key}/{game}", game))
        .fallback(async || ErrorPage::missing())
        .method_not_allowed_fallback(async || ErrorPage::missing())
        .layer(axum::middleware::from_fn(finish))
        .with_state(site)
}

/// Some pages under one link, with the scripts. `Visitor` is who may have those.
fn folder<Visitor>(link: &str, pages: impl IntoIterator<Item = (&'static str, MethodRouter<Arc<Site>>)>) -> Routes
where
    Visitor: FromRequestParts<Arc<Site>> + Send + 'static,
{
    let add_slash =
        async |_: Visitor, uri: Uri| Redirect::to(&format!("./{}/", uri.path().rsplit('/').next().unwrap_or_default()));
    let mut routes = Router::new().route(link, get(add_slash));
    for (name, text) in SCRIPTS {
        let script = async move |_: Visitor| ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], text);
        routes = routes.route(&format!("{link}/{name}"), get(script));
    }
    for (name, page) in pages {
        routes = routes.route(&format!("{link}/{name}"), page);
    }
    routes
}

fn act<A: Action>() -> MethodRouter<Arc<Site>> {
    post(async |umpire: Umpire, Form { value, fields }: Form<A, MAX_MEGABYTES>| {
        conclude(Sent { umpire, fields, now: Timestamp::now() }, |sent| value.carry_out(sent)).await
    })
}

async fn restore(umpire: Umpire, upload: Multipart) -> Reply {
    let file = backups::receive(&umpire, upload).await;
    let sent = Sent { umpire, fields: Fields::default(), now: Timestamp::now() };
    conclude(sent, |sent| backups::restore(sent, file?.path())).await
}

/// Carries a form out. One that is refused comes back on its page, with its text.
async fn conclude(sent: Sent, work: impl FnOnce(&Sent) -> Result<Outcome> + Send + 'static) -> Reply {
    blocking(move || match sent.check_is_fresh().and_then(|()| work(&sent)) {
        Ok(outcome) => Ok(sent.answer(outcome)?),
        Err(error) => {
            let kept = Kept { fields: sent.fields, error: Some(error), done: None };
            Ok((StatusCode::CONFLICT, page_of_form(&sent.umpire, kept)?).into_response())
        }
    })
    .await
}

fn page_of_form(umpire: &Umpire, kept: Kept) -> Result<responses::Page> {
    if umpire.game.is_some() {
        umpire::page(umpire, kept)
    } else if kept.is("start") {
        new_game::page(&umpire.site, kept)
    } else {
        desk::page(umpire, kept)
    }
}

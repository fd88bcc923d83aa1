//! Every address that the server answers. Links between pages are relative, so that they work
//! behind a proxy.

use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, FromRequestParts};
use axum::http::{Uri, header};
use axum::response::Redirect;
use axum::routing::{MethodRouter, get, post};

use super::access::{PlayerAccess, ProjectorAccess, UmpireAccess};
use super::action::UmpireAction;
use super::desk::{self, account, backups, held, new_game, scenarios};
use super::headers::finish_response;
use super::player::{order_form, reports, taps};
use super::responses::ErrorPage;
use super::site::Site;
use super::umpire::{self, clock, links, notes, printouts, rulings, seats, sheets, turns};
use super::{dispatch, projector, tick_errors};

/// The last part of an address, and what answers there.
type Route = (&'static str, MethodRouter<Arc<Site>>);

const SCRIPTS: [(&str, &str); 7] = [
    ("live.js", include_str!("../../templates/web/live.js")),
    ("map.js", include_str!("../../templates/web/map.js")),
    ("draft.js", include_str!("../../templates/web/draft.js")),
    ("taps.js", include_str!("../../templates/web/taps.js")),
    ("player.js", include_str!("../../templates/web/player.js")),
    ("desk.js", include_str!("../../templates/web/desk.js")),
    (
        "projector.js",
        include_str!("../../templates/web/projector.js"),
    ),
];

pub fn router(site: Arc<Site>) -> Router {
    Router::new()
        .merge(folder::<PlayerAccess>("/p/{game}/{key}", player_routes()))
        .merge(folder::<ProjectorAccess>(
            "/r/{game}/{key}",
            vec![("", get(projector::show))],
        ))
        .merge(folder::<UmpireAccess>("/u/{key}", desk_routes()))
        .merge(folder::<UmpireAccess>("/u/{key}/{game}", game_routes()))
        .fallback(async || ErrorPage::not_found())
        .method_not_allowed_fallback(async || ErrorPage::not_found())
        .layer(axum::middleware::from_fn(finish_response))
        .with_state(site)
}

fn player_routes() -> Vec<Route> {
    vec![
        ("", get(reports::show).post(order_form::take)),
        ("check", post(order_form::check)),
        ("sent", post(order_form::confirm_arrival)),
        ("tap", post(taps::tap)),
        ("replay", get(reports::replay)),
        ("export", get(reports::export)),
    ]
}

fn desk_routes() -> Vec<Route> {
    let backup_limit = DefaultBodyLimit::max(backups::MAX_BYTES);
    vec![
        ("", get(desk::page::show)),
        ("map", get(scenarios::map)),
        ("new", get(new_game::show)),
        ("own", form::<new_game::OwnScenario>()),
        ("start", form::<new_game::StartGame>()),
        ("solo", form::<new_game::PlayComputer>()),
        ("mail", form::<account::SetUpAccount>()),
        ("backup", get(backups::save)),
        ("restore", post(dispatch::take_backup).layer(backup_limit)),
        ("accept", form::<held::AcceptMail>()),
        ("dismiss", form::<held::DismissMail>()),
        ("forget", form::<tick_errors::ClearErrors>()),
    ]
}

fn game_routes() -> Vec<Route> {
    vec![
        ("", get(umpire::page::show)),
        ("preview", get(printouts::preview)),
        ("report", get(printouts::report)),
        ("sheet", get(sheets::show)),
        ("slips", get(printouts::slips)),
        ("codes", get(links::show)),
        ("audit", get(printouts::audit)),
        ("replay", get(printouts::replay)),
        ("export", get(printouts::export)),
        ("open-to-room", form::<links::OpenToRoom>()),
        ("resolve", form::<turns::Resolve>()),
        ("force", form::<turns::ForceResolve>()),
        ("approve", form::<turns::Approve>()),
        ("hold", form::<turns::HoldTurns>()),
        ("release", form::<turns::StopHoldingTurns>()),
        ("rollback", form::<turns::RollBack>()),
        ("move", form::<rulings::MoveUnit>()),
        ("damage", form::<rulings::DamageUnit>()),
        ("give-back", form::<rulings::GiveLossesBack>()),
        ("remove", form::<rulings::RemoveUnit>()),
        ("add", form::<rulings::AddUnit>()),
        ("end", form::<rulings::EndBattle>()),
        ("end-campaign", form::<rulings::EndCampaign>()),
        ("orders", form::<seats::EnterOrders>()),
        ("narrate", form::<seats::Narrate>()),
        ("player", form::<seats::ReplacePlayer>()),
        ("resend", form::<seats::Resend>()),
        ("sit", form::<clock::SetCountdown>()),
        ("extend", form::<clock::ExtendDeadline>()),
        ("pace", form::<clock::ChangeSchedule>()),
        ("pause", form::<clock::Pause>()),
        ("resume", form::<clock::Resume>()),
        ("recover", form::<clock::Recover>()),
        ("read", form::<notes::MarkRead>()),
        ("put-away", form::<notes::PutAway>()),
        ("bring-back", form::<notes::BringBack>()),
        ("accept", form::<held::AcceptMail>()),
        ("dismiss", form::<held::DismissMail>()),
        ("forget", form::<tick_errors::ClearErrors>()),
    ]
}

fn form<A: UmpireAction>() -> MethodRouter<Arc<Site>> {
    post(dispatch::take_form::<A>)
}

/// Puts some routes under one link, with the scripts. `Access` is who may have those.
fn folder<Access>(link: &str, routes: Vec<Route>) -> Router<Arc<Site>>
where
    Access: FromRequestParts<Arc<Site>> + Send + 'static,
{
    let mut router = Router::new().route(link, get(async |_: Access, uri: Uri| add_slash(&uri)));
    for (name, source) in SCRIPTS {
        let headers = [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")];
        let script = move |_: Access| std::future::ready((headers, source));
        router = router.route(&format!("{link}/{name}"), get(script));
    }
    for (name, handler) in routes {
        router = router.route(&format!("{link}/{name}"), handler);
    }
    router
}

/// Relative links work only from an address that ends in a slash.
fn add_slash(uri: &Uri) -> Redirect {
    let last_part = uri.path().rsplit('/').next().unwrap_or_default();
    Redirect::to(&format!("./{last_part}/"))
}

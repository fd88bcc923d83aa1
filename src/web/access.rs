//! Checks who is asking. Each handler takes one of these extractors first, so nobody without a key
//! has their form read.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use serde::Deserialize;

use super::cached_game::CachedGame;
use super::keys;
use super::responses::{ErrorPage, WebResult, blocking};
use super::site::Site;
use crate::error::{Error, Result};
use crate::id::CommanderId;

/// Where a connection comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Peer {
    ThisComputer,
    Elsewhere,
}

#[derive(Deserialize)]
struct PathParams {
    key: String,
    game: Option<String>,
}

impl PathParams {
    async fn of(request: &mut Parts) -> WebResult<Self> {
        match Path::<Self>::from_request_parts(request, &()).await {
            Ok(Path(params)) => Ok(params),
            Err(_) => Err(ErrorPage::not_found()),
        }
    }

    async fn load_game(&self, site: &Arc<Site>) -> WebResult<Arc<CachedGame>> {
        let name = self.game.clone().ok_or_else(ErrorPage::not_found)?;
        let site = site.clone();
        blocking(move || site.game(&name).map_err(|_| ErrorPage::not_found())).await
    }
}

/// Refuses a form that a browser says another site sent.
fn check_origin(request: &Parts, site: &Site) -> WebResult<()> {
    if request.method != Method::POST {
        return Ok(());
    }
    let is_same_site = matches!(
        header_text(request, "sec-fetch-site"),
        None | Some("same-origin" | "none")
    );
    let origin = header_text(request, "origin");
    if is_same_site && origin.is_none_or(|origin| is_own_origin(origin, request, site)) {
        return Ok(());
    }
    Err(ErrorPage::new(
        StatusCode::FORBIDDEN,
        "this form came from another site",
        "Nothing was done. Open your own link, and send it from there.",
    ))
}

fn is_own_origin(origin: &str, request: &Parts, site: &Site) -> bool {
    // With no referrer, our own forms have the origin `null`.
    if origin == "null" {
        return true;
    }
    let origin_host = origin.split_once("://").map(|(_, host)| host);
    if origin_host == header_text(request, "host") {
        return true;
    }
    let Some(proxy_url) = &site.network.url else {
        return false;
    };
    format!("{proxy_url}/").starts_with(&format!("{origin}/"))
}

fn header_text<'a>(request: &'a Parts, name: &str) -> Option<&'a str> {
    let value = request.headers.get(name)?;
    Some(value.to_str().unwrap_or_default())
}

/// Someone with a player's link.
pub struct PlayerAccess {
    pub site: Arc<Site>,
    pub game: Arc<CachedGame>,
    pub commander: CommanderId,
}

impl FromRequestParts<Arc<Site>> for PlayerAccess {
    type Rejection = ErrorPage;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> WebResult<Self> {
        let params = PathParams::of(request).await?;
        let game = params.load_game(site).await?;
        let commander =
            keys::commander_with_key(&game, &params.key).ok_or_else(ErrorPage::not_found)?;
        check_origin(request, site)?;
        Ok(Self {
            site: site.clone(),
            game,
            commander,
        })
    }
}

/// Someone with the projector's link.
pub struct ProjectorAccess(pub Arc<CachedGame>);

impl FromRequestParts<Arc<Site>> for ProjectorAccess {
    type Rejection = ErrorPage;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> WebResult<Self> {
        let params = PathParams::of(request).await?;
        let game = params.load_game(site).await?;
        if !keys::is_match(&params.key, &keys::projector_key(&game)) {
            return Err(ErrorPage::not_found());
        }
        Ok(Self(game))
    }
}

/// Someone with the desk's link.
pub struct UmpireAccess {
    pub site: Arc<Site>,
    /// The game whose page they are on, if they are not at the desk itself.
    game_name: Option<String>,
    /// Whether the request has crossed no network.
    pub is_local: bool,
}

impl FromRequestParts<Arc<Site>> for UmpireAccess {
    type Rejection = ErrorPage;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> WebResult<Self> {
        let params = PathParams::of(request).await?;
        if !keys::is_match(&params.key, &site.desk_key) {
            return Err(ErrorPage::not_found());
        }
        check_origin(request, site)?;
        let headers = &request.headers;
        let is_forwarded =
            headers.contains_key("forwarded") || headers.contains_key("x-forwarded-for");
        let is_local = request.extensions.get() == Some(&Peer::ThisComputer) && !is_forwarded;
        Ok(Self {
            site: site.clone(),
            game_name: params.game,
            is_local,
        })
    }
}

impl UmpireAccess {
    pub fn is_on_game_page(&self) -> bool {
        self.game_name.is_some()
    }

    /// For the handlers under a game's address, which always have one.
    pub fn game_name(&self) -> &str {
        self.game_name.as_deref().unwrap_or_default()
    }

    /// The game whose page they are on.
    pub fn game(&self) -> Result<Arc<CachedGame>> {
        self.site.game(self.game_name())
    }

    /// Plain HTTP is no way to send a password or a game's secrets across a room.
    pub fn check_is_local(&self) -> Result<()> {
        if self.is_local {
            return Ok(());
        }
        Err(Error::new(
            "that would cross the network unencrypted",
            "Open the desk on the computer that runs Galloper.",
        ))
    }
}

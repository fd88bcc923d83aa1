//! Who is asking. Each handler takes one of these first, so nobody without a key has their form read.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use serde::Deserialize;

use super::cache::Open;
use super::keys;
use super::responses::{ErrorPage, Reply, blocking};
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
struct Link {
    key: String,
    game: Option<String>,
}

impl Link {
    async fn of(request: &mut Parts) -> Reply<Self> {
        let link = Path::<Self>::from_request_parts(request, &()).await;
        link.map(|Path(link)| link).map_err(|_| ErrorPage::missing())
    }

    async fn open(&self, site: &Arc<Site>) -> Reply<Arc<Open>> {
        let (site, name) = (site.clone(), self.game.clone().unwrap_or_default());
        blocking(move || site.shelf.open(&site.home, &name).map_err(|_| ErrorPage::missing())).await
    }
}

/// Refuses a form that a browser says another site sent. With no referrer, our own forms have the origin `null`.
fn check_origin(request: &Parts, site: &Site) -> Reply<()> {
    let header = |name: &str| request.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_own = |origin: &str| {
        origin == "null"
            || origin.split_once("://").map(|(_, host)| host) == header("host")
            || site.network.url.as_ref().is_some_and(|url| format!("{url}/").starts_with(&format!("{origin}/")))
    };
    let is_from_here = header("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site));
    if request.method != Method::POST || (is_from_here && header("origin").is_none_or(is_own)) {
        return Ok(());
    }
    let remedy = "Nothing was done. Open your own link, and send it from there.";
    Err(ErrorPage::new(StatusCode::FORBIDDEN, "this form came from another site", remedy))
}

/// Someone with a player's link.
pub struct Player {
    pub site: Arc<Site>,
    pub game: Arc<Open>,
    pub seat: CommanderId,
}

impl FromRequestParts<Arc<Site>> for Player {
    type Rejection = ErrorPage;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> Reply<Self> {
        let link = Link::of(request).await?;
        let game = link.open(site).await?;
        let seat = keys::holder(&game, &link.key).ok_or_else(ErrorPage::missing)?;
        check_origin(request, site)?;
        Ok(Self { site: site.clone(), game, seat })
    }
}

/// Someone with the projector's link.
pub struct Room(pub Arc<Open>);

impl FromRequestParts<Arc<Site>> for Room {
    type Rejection = ErrorPage;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> Reply<Self> {
        let link = Link::of(request).await?;
        let game = link.open(site).await?;
        if keys::fits(&link.key, &keys::of_room(&game)) { Ok(Self(game)) } else { Err(ErrorPage::missing()) }
    }
}

/// Someone with the desk's link.
pub struct Umpire {
    pub site: Arc<Site>,
    /// The game whose page they are on, if they are not at the desk itself.
    pub game: Option<String>,
    /// Whether the request has crossed no network.
    pub is_local: bool,
}

impl FromRequestParts<Arc<Site>> for Umpire {
    type Rejection = ErrorPage;

    async fn from_request_parts(request: &mut Parts, site: &Arc<Site>) -> Reply<Self> {
        let link = Link::of(request).await?;
        if !keys::fits(&link.key, &site.desk_key) {
            return Err(ErrorPage::missing());
        }
        check_origin(request, site)?;
        let is_forwarded = ["forwarded", "x-forwarded-for"].iter().any(|name| request.headers.contains_key(*name));
        let is_local = request.extensions.get() == Some(&Peer::ThisComputer) && !is_forwarded;
        Ok(Self { site: site.clone(), game: link.game, is_local })
    }
}

impl Umpire {
    pub fn game_name(&self) -> &str {
        self.game.as_deref().unwrap_or_default()
    }

    /// The game whose page they are on.
    pub fn open(&self) -> Result<Arc<Open>> {
        self.site.shelf.open(&self.site.home, self.game_name())
    }

    /// Plain HTTP is no way to send a password or a game's secrets across a room.
    pub fn check_is_local(&self) -> Result<()> {
        let remedy = "Open the desk on the computer that runs Galloper.";
        if self.is_local { Ok(()) } else { Err(Error::new("that would cross the network unencrypted", remedy)) }
    }
}

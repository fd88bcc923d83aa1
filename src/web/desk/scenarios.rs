//! The built-in scenarios and campaigns, as the desk offers them.

use std::sync::LazyLock;

use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::game::{self, GameSource};
use crate::report::map;
use crate::rules::built_ins;
use crate::visibility::Viewer;
use crate::web::access::Umpire;
use crate::web::forms::Query;
use crate::web::responses::{Reply, blocking};

/// A built-in scenario or campaign, as the desk shows it.
pub struct Card {
    pub name: &'static str,
    pub plan: GameSource,
}

impl Card {
    /// The start of its situation: whole sentences, and more than a date.
    pub fn story(&self) -> &str {
        let paragraph = self.plan.situation().split("\n\n").next().unwrap_or_default();
        let mut stops = paragraph.match_indices('.').map(|(stop, _)| stop);
        stops.find(|&stop| stop > 60).map_or(paragraph, |stop| &paragraph[..=stop])
    }
}

/// The smallest first, since that is the one to learn on.
pub fn cards() -> &'static [Card] {
    static CARDS: LazyLock<Vec<Card>> = LazyLock::new(|| {
        let card = |name| Some(Card { name, plan: GameSource::load(name).ok()? });
        let mut cards: Vec<Card> = built_ins().filter_map(|built_in| card(built_in.name)).collect();
        cards.sort_by_key(|card| (matches!(card.plan, GameSource::Campaign(_)), card.plan.first().units.len()));
        cards
    });
    &CARDS
}

pub fn built_in(name: &str) -> Result<GameSource> {
    let card = cards().iter().find(|card| card.name == name);
    card.map(|card| card.plan.clone()).ok_or_else(|| Error::new("no scenario was chosen", "Choose one on the desk."))
}

#[derive(Deserialize)]
pub struct Chosen {
    pub scenario: String,
}

/// Whoever looks at it may be about to play, so under fog it has no troops.
pub async fn map(_: Umpire, Query(chosen): Query<Chosen>) -> Reply {
    blocking(move || {
        let view = game::opening("", built_in(&chosen.scenario)?.first().clone())?.table.view_from(Viewer::Room);
        Ok(([(header::CONTENT_TYPE, "image/svg+xml")], map::plan_svg(&view, &[])?).into_response())
    })
    .await
}

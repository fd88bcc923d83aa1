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
use crate::web::access::UmpireAccess;
use crate::web::extract::Query;
use crate::web::responses::{WebResult, blocking};

/// A blurb is longer than this, in bytes, since a situation may open with only a date.
const MIN_BLURB: usize = 60;

/// A built-in scenario or campaign, as the desk shows it.
pub struct ScenarioCard {
    pub name: &'static str,
    pub source: GameSource,
}

impl ScenarioCard {
    /// The start of its situation, in whole sentences.
    pub fn blurb(&self) -> &str {
        let paragraph = first_paragraph(&self.source);
        for (stop, _) in paragraph.match_indices('.') {
            if stop > MIN_BLURB {
                return &paragraph[..=stop];
            }
        }
        paragraph
    }
}

/// The first paragraph of the situation.
pub fn first_paragraph(source: &GameSource) -> &str {
    source.situation().split("\n\n").next().unwrap_or_default()
}

pub fn cards() -> &'static [ScenarioCard] {
    static CARDS: LazyLock<Vec<ScenarioCard>> = LazyLock::new(load_cards);
    &CARDS
}

/// The smallest first, since that is the one to learn on, and campaigns last.
fn load_cards() -> Vec<ScenarioCard> {
    let mut cards = Vec::new();
    for built_in in built_ins() {
        if let Ok(source) = GameSource::load(built_in.name) {
            cards.push(ScenarioCard {
                name: built_in.name,
                source,
            });
        }
    }
    cards.sort_by_key(|card| {
        let is_campaign = matches!(card.source, GameSource::Campaign(_));
        (is_campaign, card.source.first().units.len())
    });
    cards
}

pub fn built_in(name: &str) -> Result<GameSource> {
    match cards().iter().find(|card| card.name == name) {
        Some(card) => Ok(card.source.clone()),
        None => Err(Error::new(
            "no scenario was chosen",
            "Choose one on the desk.",
        )),
    }
}

#[derive(Deserialize)]
pub struct ScenarioQuery {
    pub scenario: String,
}

/// A card's map. Whoever looks at it may be about to play, so under fog it has no troops.
pub async fn map(_: UmpireAccess, Query(query): Query<ScenarioQuery>) -> WebResult {
    blocking(move || {
        let scenario = built_in(&query.scenario)?.first().clone();
        let view = game::opening("", scenario)?.table.view_from(Viewer::Room);
        let svg = map::plan_svg(&view, &[])?;
        Ok(([(header::CONTENT_TYPE, "image/svg+xml")], svg).into_response())
    })
    .await
}

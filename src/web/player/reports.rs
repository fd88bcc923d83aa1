//! What a player can read: the latest report, an earlier one, and at the end the replay and the
//! export.

use serde::Deserialize;

use super::feedback::Feedback;
use super::page;
use crate::game::Chapter;
use crate::web::access::PlayerAccess;
use crate::web::cached_game::download_export;
use crate::web::extract::Query;
use crate::web::responses::{ErrorPage, HtmlPage, WebResult, blocking};

/// Asks for an earlier report, if a turn is given.
#[derive(Deserialize)]
pub struct ChapterQuery {
    battle: Option<usize>,
    turn: Option<u32>,
}

pub async fn show(player: PlayerAccess, Query(query): Query<ChapterQuery>) -> WebResult<HtmlPage> {
    let PlayerAccess {
        game, commander, ..
    } = player;
    let chapter = query.turn.map(|turn| Chapter {
        battle: query.battle.unwrap_or(1),
        turn,
    });
    if let Some(chapter) = chapter
        && !game.public().chapters().contains(&chapter)
    {
        return Err(ErrorPage::not_found());
    }
    blocking(move || {
        let render = || page::render(&game, commander, chapter, "", Feedback::default());
        Ok(game.page(format!("{commander} {chapter:?}"), render)?)
    })
    .await
}

/// The replay and the export show everything, so a player has them only at the end.
fn check_is_over(player: &PlayerAccess) -> WebResult<()> {
    if player.game.public().state.table.is_over() {
        Ok(())
    } else {
        Err(ErrorPage::not_found())
    }
}

pub async fn replay(player: PlayerAccess) -> WebResult {
    check_is_over(&player)?;
    blocking(move || Ok(player.game.replay(player.game.public())?)).await
}

pub async fn export(player: PlayerAccess) -> WebResult {
    check_is_over(&player)?;
    blocking(move || Ok(download_export(player.game.public())?)).await
}

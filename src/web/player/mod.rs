//! A player's page. All that it shows comes from their `View`.

mod answer;
mod page;
mod requests;
pub mod sending;
mod standing;
pub mod taps;

use serde::Deserialize;

use super::access::Player;
use super::cache;
use super::forms::Query;
use super::responses::{ErrorPage, Page, Reply, blocking};
use crate::game::Chapter;
use answer::Answer;

/// An earlier report, if a turn is given.
#[derive(Deserialize)]
pub struct Which {
    battle: Option<usize>,
    turn: Option<u32>,
}

pub async fn show(Player { game, seat, .. }: Player, Query(which): Query<Which>) -> Reply<Page> {
    let chapter = which.turn.map(|turn| Chapter { battle: which.battle.unwrap_or(1), turn });
    if chapter.is_some_and(|chapter| !game.public().chapters().contains(&chapter)) {
        return Err(ErrorPage::missing());
    }
    blocking(move || {
        let make = || page::make(&game, seat, chapter, "", Answer::default());
        Ok(game.page(format!("{seat} {chapter:?}"), make)?)
    })
    .await
}

/// The replay and the export show everything, so a player has them only at the end.
fn check_is_over(player: &Player) -> Reply<()> {
    if player.game.public().state.table.is_over() { Ok(()) } else { Err(ErrorPage::missing()) }
}

pub async fn replay(player: Player) -> Reply {
    check_is_over(&player)?;
    blocking(move || Ok(player.game.replay(player.game.public())?)).await
}

pub async fn export(player: Player) -> Reply {
    check_is_over(&player)?;
    blocking(move || Ok(cache::export(player.game.public())?)).await
}

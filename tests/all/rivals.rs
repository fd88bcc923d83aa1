//! The deputy against two simple rivals. The benchmark uses this too.

use galloper::dice::Digest;
use galloper::game::{draft, opening};
use galloper::orders::Allegiance;
use galloper::scenario::Scenario;
use galloper::simulation::{OrderSource, fight};
use galloper::view::View;

use crate::generate::{orders, rng};

/// "Everyone advance on the nearest objective."
fn advance(view: &View) -> String {
    let mine = view
        .pieces()
        .filter(|piece| view.allegiance_of(piece) == Allegiance::Mine && !piece.status.is_gone());
    let order = |piece: &galloper::model::Piece| {
        let objective = view
            .field
            .objectives
            .iter()
            .min_by_key(|objective| objective.at.distance(piece.pose.at))?;
        Some(format!("{}: advance to {}\n", piece.id(), objective.at))
    };
    mine.filter_map(order).collect()
}

/// How many of `games` the deputy wins against random orders or else against `advance`, changing sides each time.
pub fn deputy_wins(scenario: &dyn Fn(u64) -> Scenario, is_random: bool, games: u64) -> u64 {
    let wins = |&game: &u64| {
        let (start, rank) = (
            opening("duel", scenario(game / 2)).unwrap().table,
            game as usize % 2,
        );
        let mut rng = rng(game);
        let mut rival = |view: &View| {
            Ok(if is_random {
                orders(&mut rng, view, 60)
            } else {
                advance(view)
            })
        };
        let mut players: [OrderSource; 2] = [&mut draft, &mut rival];
        players.rotate_left(rank);
        let end = fight(start, players, Digest::of(game.to_string()), |_, _| {}).unwrap();
        let end = end.battle();
        end.outcome.as_ref().unwrap().winner == Some(end.settings.sides[rank].id)
    };
    (0..games).filter(wins).count() as u64
}

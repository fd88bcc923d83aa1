//! The deputy against two simple rivals. The benchmark uses this too.

use galloper::dice::Digest;
use galloper::game::{draft, opening};
use galloper::model::Piece;
use galloper::orders::Allegiance;
use galloper::scenario::{Scenario, SideIndex};
use galloper::simulation::{OrderSource, fight};
use galloper::view::View;

use crate::generate::{orders, rng};

/// "Everyone advance on the nearest objective."
fn advance(view: &View) -> String {
    let mut text = String::new();
    let is_ready =
        |piece: &&Piece| view.allegiance_of(piece) == Allegiance::Mine && !piece.status.is_gone();
    for piece in view.pieces().filter(is_ready) {
        let places = view.field.objectives.iter().map(|objective| objective.at);
        if let Some(nearest) = places.min_by_key(|at| at.distance(piece.pose.at)) {
            text += &format!("{}: advance to {nearest}\n", piece.id());
        }
    }
    text
}

/// How many of `games` the deputy wins against random orders, or else against `advance`. It plays
/// each scenario twice, once from each side.
pub fn deputy_wins(scenario: &dyn Fn(u64) -> Scenario, is_random: bool, games: u64) -> u64 {
    let mut wins = 0;
    for game in 0..games {
        let start = opening("duel", scenario(game / 2)).unwrap().table;
        let mut rng = rng(game);
        let mut rival = |view: &View| {
            if is_random {
                Ok(orders(&mut rng, view, 60))
            } else {
                Ok(advance(view))
            }
        };
        let deputy_side = if game % 2 == 0 {
            SideIndex::First
        } else {
            SideIndex::Second
        };
        let players: [OrderSource; 2] = match deputy_side {
            SideIndex::First => [&mut draft, &mut rival],
            SideIndex::Second => [&mut rival, &mut draft],
        };
        let end = fight(start, players, Digest::of(game.to_string()), |_, _| {}).unwrap();
        let battle = end.battle();
        if battle.outcome.as_ref().unwrap().winner == Some(battle.settings.sides[deputy_side].id) {
            wins += 1;
        }
    }
    wins
}

//! Whole battles played in memory, with nothing logged.

mod tally;

use std::sync::Arc;

use rayon::prelude::*;

pub use tally::{Tally, interval};

use crate::dice::Digest;
use crate::error::Result;
use crate::game::{draft, numbered, opening};
use crate::history::TableState;
use crate::model::Event;
use crate::rules;
use crate::scenario::Scenario;
use crate::view::View;

/// Whatever writes one side's orders.
pub type Player<'a> = &'a mut dyn FnMut(&View) -> Result<String>;

/// Plays on from `table` to the end of the battle, showing `watch` each round's result.
pub fn fight(
    mut table: TableState,
    mut players: [Player; 2],
    seed: Digest,
    mut watch: impl FnMut(&TableState, &[Event]),
) -> Result<TableState> {
    for round in 0.. {
        if table.battle().outcome.is_some() {
            break;
        }
        // Everyone writes before anyone's orders are entered, as allies by mail would.
        let views: Vec<View> = table.battle().owing().into_iter().map(|commander| table.table_for(commander)).collect();
        for view in views {
            let Some(side) = view.side() else { continue };
            let text = players[view.settings.index_of(side)](&view)?;
            for (unit, orders) in rules::read_orders(&view, &view.roster(), numbered(&text))?.orders {
                table.current_mut().battle.order(unit, Arc::new(orders));
            }
        }
        let record = table.current_mut();
        let (battle, events) = rules::play_round(record.battle.clone(), &mut seed.derive(&round.to_string()))?;
        record.battle = battle;
        watch(&table, &events);
    }
    Ok(table)
}

/// Plays the deputy against itself, on every core. `progress` is told of each battle that ends.
pub fn simulate(scenario: Scenario, games: u32, seed: Digest, progress: impl Fn() + Sync) -> Result<Tally> {
    let start = opening("simulation", scenario)?.table;
    let one = |game: u32| {
        let mut tally = Tally::default();
        let end = fight(start.clone(), [&mut draft, &mut draft], seed.derive(&game.to_string()), |table, events| {
            tally.note_round(&table.battle(), events)
        })?;
        tally.note_end(&end.battle());
        progress();
        Ok(tally)
    };
    (0..games).into_par_iter().map(one).try_reduce(Tally::default, |one, other| Ok(one.joined(other)))
}

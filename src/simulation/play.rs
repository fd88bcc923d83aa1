//! Plays one battle from start to end, or many of them on every core.

use std::mem;
use std::sync::Arc;

use rayon::prelude::*;

use super::totals::SimulationTotals;
use crate::dice::Digest;
use crate::error::Result;
use crate::game::{draft, numbered, opening};
use crate::history::TableState;
use crate::model::Event;
use crate::rules;
use crate::scenario::{PerSide, Scenario};
use crate::view::View;

/// Whatever writes one side's orders.
pub type OrderSource<'a> = &'a mut dyn FnMut(&View) -> Result<String>;

/// Plays on from `table` to the end of the battle, showing `watch` each round's result.
pub fn fight(
    mut table: TableState,
    mut players: PerSide<OrderSource>,
    seed: Digest,
    mut watch: impl FnMut(&TableState, &[Event]),
) -> Result<TableState> {
    // The rules take the battle by value. This holds its place, to save a copy each round.
    let mut placeholder = table.battle().clone();
    let mut round = 0;
    while table.battle().outcome.is_none() {
        enter_orders(&mut table, &mut players)?;
        let record = table.current_mut();
        let before = mem::replace(&mut record.battle, placeholder);
        let (after, events) = rules::play_round(before, &mut seed.derive(&round.to_string()))?;
        placeholder = mem::replace(&mut record.battle, after);
        watch(&table, &events);
        round += 1;
    }
    Ok(table)
}

fn enter_orders(table: &mut TableState, players: &mut PerSide<OrderSource>) -> Result<()> {
    // Everyone's view is taken before anyone's orders are entered, as it is for allies by mail.
    let commanders = table.battle().owing();
    let views: Vec<View> = commanders
        .into_iter()
        .map(|commander| table.table_for(commander))
        .collect();
    for view in views {
        let Some(side) = view.side() else { continue };
        let text = players[view.settings.index_of(side)](&view)?;
        let sheet = rules::read_orders(&view, &view.roster(), numbered(&text))?;
        for (unit, orders) in sheet.orders {
            table.current_mut().battle.order(unit, Arc::new(orders));
        }
    }
    Ok(())
}

/// Plays the deputy against itself, on every core. `progress` is told of each battle that ends.
pub fn simulate(
    scenario: Scenario,
    games: u32,
    seed: Digest,
    progress: impl Fn() + Sync,
) -> Result<SimulationTotals> {
    let start = opening("simulation", scenario)?.table;
    (0..games)
        .into_par_iter()
        .map(|game| {
            let totals = simulate_one(start.clone(), seed.derive(&game.to_string()))?;
            progress();
            Ok(totals)
        })
        .try_reduce(SimulationTotals::default, |totals, more| {
            Ok(totals.plus(more))
        })
}

fn simulate_one(start: TableState, seed: Digest) -> Result<SimulationTotals> {
    let mut totals = SimulationTotals::default();
    let end = fight(start, [&mut draft, &mut draft], seed, |table, events| {
        totals.count_round(table.battle(), events);
    })?;
    totals.count_result(end.battle());
    Ok(totals)
}

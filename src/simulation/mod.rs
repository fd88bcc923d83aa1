//! Whole battles played in memory, with nothing logged.

mod tally;

use std::sync::Arc;

use rayon::prelude::*;

pub use tally::{Tally, interval};

use crate::dice::Digest;
use crate::error::Result;
use crate::game::{draft, numbered, opening};
use crate::history::Course;
use crate::model::Event;
use crate::rules;
use crate::scenario::Scenario;
use crate::view::View;

/// Whatever writes one side's orders.
pub type Player<'a> = &'a mut dyn FnMut(&View) -> Result<String>;

/// Plays on from `course` to the end of the battle, showing `watch` each round's result.
pub fn fight(
    mut course: Course,
    players: [Player; 2],
    seed: Digest,
    mut watch: impl FnMut(&Course, &[Event]),
) -> Result<Course> {
    for round in 0.. {
        if course.battle.outcome.is_some() {
            break;
        }
        // Everyone writes before anyone's orders are entered, as allies by mail would.
        let views: Vec<View> = course.battle.owing().into_iter().map(|commander| course.table_for(commander)).collect();
        for view in views {
            let text = players[view.settings.rank(view.side().unwrap_or_default())](&view)?;
            for (unit, orders) in rules::read_orders(&view, &view.roster(), numbered(&text))?.orders {
                course.battle.order(unit, Arc::new(orders));
            }
        }
        let events;
        (course.battle, events) = rules::play_round(course.battle, &mut seed.derive(&round.to_string()))?;
        watch(&course, &events);
    }
    Ok(course)
}

/// Plays the deputy against itself, on every core. `progress` is told of each battle that ends.
pub fn simulate(scenario: Scenario, games: u32, seed: Digest, progress: impl Fn() + Sync) -> Result<Tally> {
    let start = opening("simulation", scenario)?.course;
    let one = |game: u32| {
        let mut tally = Tally::default();
        let end = fight(start.clone(), [&mut draft, &mut draft], seed.derive(&game.to_string()), |course, events| {
            tally.note_round(&course.battle, events)
        })?;
        tally.note_end(&end.battle);
        progress();
        Ok(tally)
    };
    (0..games).into_par_iter().map(one).try_reduce(Tally::default, |one, other| Ok(one.joined(other)))
}

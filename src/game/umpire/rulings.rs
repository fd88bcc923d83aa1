//! Makes a ruling that changes the battle, and sends corrected reports. `request.rs` reads what the
//! umpire typed.

use std::sync::Arc;

use jiff::Timestamp;

use crate::engine::{Battle, RulingAct, drawn_onto_table};
use crate::error::Result;
use crate::game::issue::Occasion;
use crate::game::locked::Game;
use crate::game::reason::explained_ruling;
use crate::history::{Entry, Ruling};
use crate::id::SideId;
use crate::rules;

impl Game {
    /// Makes a ruling, and returns it. Under fog, the enemy hears of it only if they see the unit
    /// before or after.
    pub fn rule(&mut self, act: RulingAct, reason: &str, now: Timestamp) -> Result<Arc<Ruling>> {
        let state = &self.record.state;
        let round = state.open_round()?;
        let before = state.battle();
        let act = drawn_onto_table(before, act);
        let (after, events) = rules::apply_ruling(before.clone(), &act)?;

        // Moving or removing a unit can also change what it sees, which concerns its side alone.
        let mut told = Vec::new();
        for commander in &state.scenario().commanders {
            if can_see(commander.side, &act, before) || can_see(commander.side, &act, &after) {
                told.push(commander.id);
            }
        }
        // While a round is being played again, its report will carry the rulings.
        let corrected = if round.is_locked {
            Vec::new()
        } else {
            told.clone()
        };
        let ruling = explained_ruling(state, act, reason, told, events)?;
        self.issue(
            vec![Entry::Ruled(ruling.clone())],
            Occasion::Correction(corrected),
            now,
        )?;
        Ok(ruling)
    }
}

/// Whether `side` can see the unit that `act` is about. All can see an act that is about no unit.
fn can_see(side: SideId, act: &RulingAct, battle: &Battle) -> bool {
    let Some(id) = act.unit() else { return true };
    battle
        .unit(id)
        .is_some_and(|unit| unit.side() == side || unit.is_seen)
}

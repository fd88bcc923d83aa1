//! What a screen or paper that both sides see may show under fog.
//!
//! It is not enough that each side sees a thing. Nobody knows when they are being watched, so
//! showing a unit that its enemy sees would tell its owner so. Only of troops who fight hand to
//! hand does each side know that the other knows.

use std::collections::BTreeSet;

use super::audience::suits_shared_screen;
use super::base_view::base_view;
use crate::engine::Battle;
use crate::history::TableState;
use crate::id::UnitId;
use crate::model::{Activity, Event, Piece};
use crate::view::{Standings, View, VisibleUnit};

/// The ground and the melees. `earlier_fighters` are those who fought during `events`, as they
/// stood when they did.
pub fn view(table: &TableState, earlier_fighters: &[Piece], events: &[Event]) -> View {
    let battle = table.battle();
    let mut shown = BTreeSet::new();
    let mut units = Vec::new();
    for piece in fighters(battle)
        .into_iter()
        .chain(earlier_fighters.iter().cloned())
    {
        if shown.insert(piece.id()) {
            let idle = Activity::starting_at(piece.pose);
            units.push(VisibleUnit {
                piece,
                command: None,
                so_far: idle.clone(),
                last_turn: idle,
            });
        }
    }
    let events = events
        .iter()
        .filter(|event| is_known_to_both(event, &shown));
    View {
        campaign: standings(table),
        units,
        holders: vec![None; battle.holders.len()],
        events: events.cloned().collect(),
        ..base_view(table)
    }
}

/// The units that are in a melee.
pub fn fighters(battle: &Battle) -> Vec<Piece> {
    let pinned = battle.units.iter().filter(|unit| unit.is_pinned());
    pinned.map(|unit| unit.piece.clone()).collect()
}

/// How the campaign stands, without either army's strength.
pub fn standings(table: &TableState) -> Option<Standings> {
    let standings = table.standings(None)?;
    Some(Standings {
        army: Vec::new(),
        ..standings
    })
}

fn is_known_to_both(event: &Event, fighters: &BTreeSet<UnitId>) -> bool {
    suits_shared_screen(event) && event.parties().named().all(|unit| fighters.contains(&unit))
}

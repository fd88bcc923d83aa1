//! What a screen or paper that both sides see may show under fog.
//!
//! It is not enough that each side sees a thing. Nobody knows when they are being watched, so showing a unit that its
//! enemy sees would tell its owner so. Only of troops who fight hand to hand does each side know that the other knows.

use std::collections::BTreeSet;

use super::audience::suits_shared_screen;
use crate::dice::Digest;
use crate::engine::Battle;
use crate::history::TableState;
use crate::id::UnitId;
use crate::model::{Activity, Event, Parties, Piece, Score};
use crate::rules;
use crate::view::{Standings, View, VisibleUnit};

/// The units that are in a melee.
pub(super) fn fighters(battle: &Battle) -> Vec<Piece> {
    battle.units.iter().filter(|unit| unit.is_pinned()).map(|unit| unit.piece.clone()).collect()
}

impl TableState {
    /// The ground and the melees. `earlier` are those who fought during `events`, as they stood when they did.
    pub(super) fn shared_picture(&self, earlier: &[Piece], events: &[Event]) -> View {
        let (battle, scenario) = (&self.battle(), self.scenario());
        let mut shown = BTreeSet::new();
        let mut units = Vec::new();
        for piece in fighters(battle).into_iter().chain(earlier.iter().cloned()) {
            if shown.insert(piece.id()) {
                let still = Activity { start: piece.pose, ..Activity::default() };
                units.push(VisibleUnit { piece, command: None, so_far: still.clone(), last_turn: still });
            }
        }
        View {
            game: self.start().game.clone(),
            settings: scenario.settings.clone(),
            field: scenario.field.clone(),
            wording: rules::wording(&scenario.settings),
            ammunition: rules::all_ammunition(),
            seat: None,
            track: battle.track,
            campaign: self.shared_standings(),
            units,
            is_fogged: true,
            traces: Vec::new(),
            contacts: battle.contacts.clone(),
            holders: vec![None; battle.holders.len()],
            score: [Score::default(); 2],
            outcome: None,
            events: events.iter().filter(|event| is_known_to_both(event, &shown)).cloned().collect(),
            notices: Vec::new(),
            call: None,
            proofs: Vec::new(),
            is_seeded: self.start().seeded,
            receipt: Digest::default(),
        }
    }

    /// How the campaign stands, without either army's strength.
    pub(super) fn shared_standings(&self) -> Option<Standings> {
        self.standings(None).map(|standings| Standings { army: Vec::new(), ..standings })
    }
}

fn is_known_to_both(event: &Event, fighters: &BTreeSet<UnitId>) -> bool {
    let Parties { unit, others, mentioned } = event.parties();
    let mut named = unit.into_iter().chain(others).chain(mentioned);
    suits_shared_screen(event) && named.all(|unit| fighters.contains(&unit))
}

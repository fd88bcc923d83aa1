//! The part of a view that is the same for everyone. Every view starts from it and adds what its
//! viewer may know, so a field that is forgotten shows nothing.

use crate::dice::Digest;
use crate::history::TableState;
use crate::model::Score;
use crate::rules;
use crate::view::View;

/// The ground, the turn and who is in contact with whom. Nothing that is secret may be added here.
pub fn base_view(table: &TableState) -> View {
    let battle = table.battle();
    let start = table.start();
    let scenario = &start.scenario;
    View {
        game: start.game.clone(),
        settings: scenario.settings.clone(),
        field: scenario.field.clone(),
        wording: rules::wording(&scenario.settings),
        ammunition: rules::all_ammunition(),
        track: battle.track,
        // Units in contact see each other, and both sides know it.
        contacts: battle.contacts.clone(),
        is_seeded: start.seeded,

        seat: None,
        campaign: None,
        units: Vec::new(),
        is_fogged: true,
        last_seen: Vec::new(),
        own_groups: Vec::new(),
        turns_slept: Vec::new(),
        holders: Vec::new(),
        score: [Score::default(); 2],
        outcome: None,
        events: Vec::new(),
        notices: Vec::new(),
        call: None,
        proofs: Vec::new(),
        receipt: Digest::default(),
    }
}
